//! The parameter block of a launch.

use ocl_reflection::{ArgumentKind, Content, Kernel, Location, SamplerSource};

use super::objects::Objects;
use crate::{Data, Error, Launch, bind};

/// No device takes a larger parameter block.
const MOST_BYTES: u32 = 32764;

/// Returns the parameter block, and the amount of dynamic shared memory.
pub(super) fn fill(
    kernel: &Kernel,
    launch: &Launch,
    global_offset: [u32; 3],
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
        let owner = owner.map(|owner| launch.holder(owner));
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
            (content, _) => {
                bind::plain(content, data, launch, global_offset).ok_or_else(unknown)?
            }
        };
        bind::put(&mut block, offset, size, &bytes).ok_or_else(unknown)?;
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
