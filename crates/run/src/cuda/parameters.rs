//! The parameter block and the block size of a launch.

use ocl_reflection::{ArgumentKind, Content, Kernel, Location, SamplerSource};

use super::objects::Objects;
use crate::{Data, Error, Launch, bind};

/// No device takes a larger parameter block.
const MOST_BYTES: u32 = 32764;

/// Returns the parameter block, and the amount of dynamic shared memory.
pub(super) fn fill(
    kernel: &Kernel,
    launch: &Launch,
    objects: &mut Objects,
) -> Result<(Vec<u8>, u32), Error> {
    let Some(length @ ..=MOST_BYTES) = kernel.parameter_bytes else {
        return Err(Error::Invalid("the reflection has no usable `parameter_bytes`".into()));
    };
    let mut block = vec![0; length as usize];
    let mut shared = 0u32;
    for (owner, binding) in bind::bindings(kernel) {
        let unknown = || bind::unknown(binding);
        let Location::Parameter { offset, size, .. } = binding.location else {
            return Err(unknown());
        };
        let data = owner.map(|owner| &launch.arguments[owner]);
        let bytes = match (&binding.content, owner.zip(data)) {
            (Content::Unused, _) => continue,
            (Content::Buffer, Some((owner, Data::Buffer(_)))) => {
                objects.address(owner).to_le_bytes().to_vec()
            }
            (Content::Surface, Some((owner, Data::Image(image)))) => {
                objects.surface(owner, image)?.to_le_bytes().to_vec()
            }
            (&Content::TextureObject { sampler }, Some((owner, Data::Image(image)))) => {
                let sampler = find_sampler(kernel, launch, sampler).ok_or_else(unknown)?;
                objects.texture(owner, image, sampler)?.to_le_bytes().to_vec()
            }
            (Content::LocalOffset, Some((owner, &Data::Local(bytes)))) => {
                let ArgumentKind::Local { alignment } = kernel.arguments[owner].kind else {
                    return Err(unknown());
                };
                let too_much = || Error::Invalid("the `local` arguments are too large".into());
                let start = shared.checked_next_multiple_of(alignment).ok_or_else(too_much)?;
                shared = start.checked_add(bytes).ok_or_else(too_much)?;
                start.to_le_bytes().to_vec()
            }
            (content, _) => bind::plain(content, data, launch).ok_or_else(unknown)?,
        };
        // A number may go to a wider place: it is little-endian, and the block starts as zeros.
        match block.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..size as usize)) {
            Some(place) if bytes.len() <= place.len() => {
                place[..bytes.len()].copy_from_slice(&bytes);
            }
            _ => return Err(unknown()),
        }
    }
    Ok((block, shared))
}

fn find_sampler(kernel: &Kernel, launch: &Launch, from: SamplerSource) -> Option<crate::Sampler> {
    match from {
        SamplerSource::Literal(index) => Some(kernel.literal_samplers.get(index as usize)?.sampler),
        SamplerSource::Argument(index) => match launch.arguments.get(index as usize)? {
            Data::Sampler(sampler) => Some(*sampler),
            _ => None,
        },
    }
}

/// A block size that divides `global`: an OpenCL kernel need not expect surplus work-items.
/// 256 threads fit on every device, however many registers each takes.
pub(super) fn block_size(global: [u32; 3]) -> [u32; 3] {
    let divisor = |n: u32, most: u32| (1..=most).rfind(|&d| n.is_multiple_of(d)).unwrap_or(1);
    let x = divisor(global[0], if global[1..] == [1, 1] { 256 } else { 32 });
    let y = divisor(global[1], 256 / x);
    [x, y, divisor(global[2], (256 / x / y).min(64))]
}
