//! OpenCL's vocabulary: image types, samplers and the names of built-ins. Nothing here uses LLVM.

mod builtin;
pub mod format;
pub mod mangling;
pub mod optional;
pub mod printf;
pub mod space;

pub use builtin::{Builtin, Coordinate, Getter, Query, Texel};
pub use mangling::{function_name, mangle};
pub use ocl_reflection::{Access, Addressing, Filter, ImageType, Sampler};

/// The function that clang calls to make a sampler from its bits.
pub const SAMPLER_INITIALIZER: &str = "__translate_sampler_initializer";

/// The sampler that OpenCL prescribes for a read without one.
pub const NO_SAMPLER: Sampler =
    Sampler { normalized: false, addressing: Addressing::None, filter: Filter::Nearest };

/// The number of lanes in a coordinate: the dimensions and the layer, with three padded to four.
pub fn coordinate_lanes(image: ImageType) -> u32 {
    (image.dimensions() + u32::from(image.is_array())).next_power_of_two()
}

/// Reads an access qualifier as `kernel_arg_access_qual` spells it.
pub fn access_named(name: &str) -> Option<Access> {
    let all = [Access::ReadOnly, Access::WriteOnly, Access::ReadWrite];
    all.into_iter().find(|access| access.to_string() == name.trim_start_matches("__"))
}

/// Reads an image type as `kernel_arg_type` spells it.
pub fn image_named(name: &str) -> Option<ImageType> {
    ImageType::ALL.iter().copied().find(|image| image.name() == name)
}
