//! Catches a kernel that writes past the end of a buffer, on any driver.
//!
//! Each writable buffer is followed by bytes of a known pattern, which must survive the run.

use ocl_reflection::{AddressSpace, Argument, ArgumentKind, Kernel};
use ocl_run::{Data, Error, Launch};

use crate::numbers::Element;

const LEAST_GUARD_BYTES: usize = 64 << 10;
const MOST_GUARD_BYTES: usize = 4 << 20;
/// Every Vulkan and OpenCL device takes a buffer of this size, so a guard may grow one up to it.
const PORTABLE_BYTES: u32 = 128 << 20;

/// The guarded arguments by index, each with its own length.
pub struct Guards(Vec<(usize, usize)>);

impl Guards {
    pub fn add(kernel: &Kernel, launch: &mut Launch) -> Self {
        let limit = kernel.max_buffer_bytes.unwrap_or(u32::MAX).min(PORTABLE_BYTES) / 4 * 4;
        let items = launch
            .global
            .iter()
            .fold(1, |items, &size| usize::saturating_mul(items, size as usize));
        let written = kernel.arguments.iter().enumerate().filter(|(_, it)| is_writable(it));
        let written = Vec::from_iter(written.map(|(index, _)| launch.holder(index)));
        let mut guarded = Vec::new();
        for (index, (argument, data)) in
            kernel.arguments.iter().zip(&mut launch.arguments).enumerate()
        {
            if let Data::Buffer(bytes) = data
                && !bytes.is_empty()
                && written.contains(&index)
            {
                // The commonest mistake is a buffer with fewer elements than there are work-items.
                let wanted = items.saturating_mul(Element::of(argument).map_or(1, Element::size));
                let room = (limit as usize).saturating_sub(bytes.len());
                guarded.push((index, bytes.len()));
                bytes.extend(
                    pattern(index)
                        .take(wanted.clamp(LEAST_GUARD_BYTES, MOST_GUARD_BYTES).min(room)),
                );
            }
        }
        Self(guarded)
    }

    /// Gives the buffers their own lengths again, unless a guard has changed.
    pub fn remove(self, kernel: &Kernel, launch: &mut Launch) -> Result<(), Error> {
        for (index, length) in self.0 {
            let Data::Buffer(bytes) = &mut launch.arguments[index] else { continue };
            let guard = bytes.split_off(length).into_iter().zip(pattern(index));
            if let Some((past, _)) = guard.enumerate().filter(|(_, (is, was))| is != was).last() {
                let (name, reached) = (&kernel.arguments[index].name, length + past + 1);
                return Err(Error::Invalid(format!(
                    "the kernel wrote past the end of `{name}`, which has {length} bytes and needs \
                     at least {reached}"
                )));
            }
        }
        Ok(())
    }
}

fn is_writable(argument: &Argument) -> bool {
    argument.kind == ArgumentKind::Buffer { address_space: AddressSpace::Global }
        && !argument.qualifiers.iter().any(|qualifier| qualifier == "const")
}

/// The pattern differs between arguments, so that copying one guard onto another shows. It has
/// neither 0 nor 255, which kernels often write.
fn pattern(argument: usize) -> impl Iterator<Item = u8> {
    (0x81..=0xf1).cycle().skip(argument)
}
