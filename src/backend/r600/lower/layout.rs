//! Assigns an id to each image and sampler, and an offset to each parameter.

use inkwell::targets::TargetData;
use ocl_reflection as reflection;
use ocl_reflection::{ArgumentKind, Binding, Content, LiteralSampler, Location};

use crate::analysis::access::{Operation, SamplerRef, literal_samplers};
use crate::analysis::kernel::{Kernel, Kind};
use crate::analysis::parameters::{ParameterBlock, size_and_alignment};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::opencl::Access;
use crate::options::Options;

/// The first RAT (random access target) for images. RAT 0 is global memory.
pub const RAT_BASE: u32 = 1;

/// The parameters follow a header with the group count, the global size and the local size.
const HEADER_BYTES: u32 = 36;

pub const RESOURCE_SLOTS: u32 = 176;
const MAX_TEXTURES: usize = 16;

/// The resource slot of the first read-only image.
pub fn texture_base(options: &Options) -> Result<u32> {
    let (base, most) =
        (options.r600.texture_base.unwrap_or(2), RESOURCE_SLOTS - MAX_TEXTURES as u32);
    match base <= most {
        true => Ok(base),
        false => {
            Err(Diagnostic::usage(format!("R600's texture base is at most {most}, not {base}"))
                .into())
        }
    }
}

/// The ids of one kernel. An id is a position in one of the lists.
pub struct Layout {
    /// The read-only images, as indices of arguments.
    textures: Vec<usize>,
    /// The write-only images.
    surfaces: Vec<usize>,
    /// The sampler arguments, and then the literals.
    samplers: Vec<SamplerRef>,
}

impl Layout {
    pub fn new(kernel: &Kernel, operations: &[Operation]) -> Self {
        let images = |wanted| {
            let matching = kernel.images().filter(|&(_, _, access)| access == wanted);
            matching.map(|(argument, ..)| argument.index).collect()
        };
        let arguments = kernel.arguments.iter().filter(|argument| argument.kind == Kind::Sampler);
        let samplers = (arguments.map(|argument| SamplerRef::Argument(argument.index)))
            .chain(literal_samplers(operations).into_iter().map(SamplerRef::Literal))
            .collect();
        Self { textures: images(Access::ReadOnly), surfaces: images(Access::WriteOnly), samplers }
    }

    /// Refuses `read_write` images. Textures and RATs are separate slots, so no image can be both.
    pub fn check_access(kernel: &Kernel) -> Result<()> {
        let both_ways = kernel.images().filter(|&(_, _, access)| access == Access::ReadWrite);
        let errors = both_ways.map(|(argument, ..)| {
            (kernel.error_in(argument, "R600 has no read_write images"))
                .help("pass one read_only image and one write_only image, or use a buffer")
        });
        Error::unless_empty(errors.collect())
    }

    /// Refuses too many images or samplers. The back end would silently truncate an id that is too
    /// large.
    pub fn check_limits(&self, kernel: &Kernel) -> Result<()> {
        let sampler_arguments: Vec<_> = (self.samplers.iter())
            .map(|sampler| match *sampler {
                SamplerRef::Argument(index) => Some(index),
                SamplerRef::Literal(_) => None,
            })
            .collect();
        let images = |indices: &[usize]| indices.iter().copied().map(Some).collect();
        let limits: [(Vec<_>, _, _, _); 3] = [
            (
                images(&self.textures),
                MAX_TEXTURES,
                "read_only images",
                "use an image array, or split the kernel",
            ),
            (
                images(&self.surfaces),
                11,
                "write_only images",
                "use an image array, or split the kernel",
            ),
            (
                sampler_arguments,
                16,
                "samplers",
                "use fewer; each distinct literal counts, and so does reading without a sampler",
            ),
        ];
        let errors = limits.into_iter().filter_map(|(arguments, limit, what, help)| {
            let message =
                format!("the kernel has {} {what}, but R600 has room for {limit}", arguments.len());
            let error = match *arguments.get(limit)? {
                Some(first_over) => kernel.error_in(&kernel.arguments[first_over], message),
                None => kernel.error(message),
            };
            Some(error.help(help))
        });
        Error::unless_empty(errors.collect())
    }

    pub fn image_id(&self, argument: usize) -> u32 {
        let id = |images: &[usize]| images.iter().position(|&image| image == argument);
        id(&self.textures).or(id(&self.surfaces)).expect("read_write was refused") as u32
    }

    pub fn sampler_id(&self, sampler: SamplerRef) -> u32 {
        self.samplers.iter().position(|&known| known == sampler).expect("all are listed") as u32
    }

    /// The reflection of `kernel`. It includes the hidden arguments, even if they are not added
    /// yet.
    pub fn describe(
        &self,
        kernel: &Kernel,
        data: &TargetData,
        texture_base: u32,
    ) -> Result<reflection::Kernel> {
        let mut block = ParameterBlock::after(HEADER_BYTES);
        let sampler_slot = |sampler| {
            Binding::new(Content::Sampler, Location::SamplerSlot { slot: self.sampler_id(sampler) })
        };
        let mut described = kernel.describe(data, |argument, kind| {
            let (size, alignment) = size_and_alignment(kernel, argument.index, data);
            let mut parameter =
                |content, size, alignment| Binding::new(content, block.place(size, alignment));
            match kind {
                ArgumentKind::Image { access, .. } => {
                    let id = self.image_id(argument.index);
                    let slot = match access {
                        Access::ReadOnly => Binding::new(
                            Content::Texture,
                            Location::TextureSlot { slot: texture_base + id },
                        ),
                        _ => Binding::new(
                            Content::Surface,
                            Location::RatSlot { slot: RAT_BASE + id },
                        ),
                    };
                    vec![
                        slot,
                        parameter(Content::Unused, size, alignment),
                        parameter(Content::ImageSize, 12, 4),
                        parameter(Content::ImageFormat, 8, 4),
                    ]
                }
                ArgumentKind::Sampler => vec![
                    sampler_slot(SamplerRef::Argument(argument.index)),
                    parameter(Content::SamplerBits, size, alignment),
                ],
                ArgumentKind::Buffer { .. } => vec![parameter(Content::Buffer, size, alignment)],
                ArgumentKind::Local { .. } => {
                    vec![parameter(Content::LocalOffset, size, alignment)]
                }
                _ => vec![parameter(Content::Value, size, alignment)],
            }
        })?;

        for &sampler in &self.samplers {
            if let SamplerRef::Literal(literal) = sampler {
                described
                    .literal_samplers
                    .push(LiteralSampler::new(literal, vec![sampler_slot(sampler)]));
            }
        }
        // libclc reads the last two through llvm.r600.implicitarg.ptr.
        let end = block.end().next_multiple_of(4);
        let launch = [
            (Content::NumGroups, 0, 12),
            (Content::GlobalSize, 12, 12),
            (Content::LocalSize, 24, 12),
            (Content::WorkDim, end, 4),
            (Content::GlobalOffset, end + 4, 12),
        ];
        described.launch = launch
            .map(|(content, offset, size)| {
                Binding::new(content, Location::Implicit { offset, size })
            })
            .into();
        described.parameter_bytes = Some(end + 16);
        Ok(described)
    }
}
