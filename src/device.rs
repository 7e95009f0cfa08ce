//! The description of the Vulkan device that code is compiled for.

use std::collections::BTreeSet;
use std::fmt;

/// What every Vulkan device has.
pub(crate) const MIN_PUSH_CONSTANT_BYTES: u32 = 128;

/// What one Vulkan device can do. Code that is compiled for it may need any of that, and nothing
/// else. Start from `Device::default()`, which has no optional feature.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// Its optional features. Every float control among them is turned on, and of the two that
    /// concern subnormal numbers of one width, preserving wins.
    pub features: BTreeSet<Feature>,
    /// `maxPushConstantsSize`
    pub max_push_constant_bytes: u32,
    /// The built-in functions, such as `fma` or `half_exp`, for which its own instructions are
    /// accurate enough.
    pub native_builtins: BTreeSet<String>,
    /// The size of the buffer that the host gives to `printf`.
    pub printf_buffer_bytes: u32,
    /// Whether the host binds a `CL_BGRA` image buffer as RGBA, so that reads must swap channels.
    pub swaps_bgra_texel_buffers: bool,
    /// Whether its driver gets `OpUMulExtended` wrong, as some of Qualcomm's do.
    pub has_faulty_extended_products: bool,
}

impl Default for Device {
    fn default() -> Self {
        Self {
            features: BTreeSet::new(),
            max_push_constant_bytes: MIN_PUSH_CONSTANT_BYTES,
            native_builtins: BTreeSet::new(),
            printf_buffer_bytes: 1 << 20,
            swaps_bgra_texel_buffers: false,
            has_faulty_extended_products: false,
        }
    }
}

impl Device {
    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Whether a kernel may be told of this extension or feature of OpenCL C.
    pub(crate) fn offers(&self, extension: &str) -> bool {
        match extension {
            "cl_khr_fp16" => self.has(Feature::Float16),
            "cl_khr_fp64" | "__opencl_c_fp64" => self.has(Feature::Float64),
            "__opencl_c_int64" => self.has(Feature::Int64),
            "cl_khr_int64_base_atomics" | "cl_khr_int64_extended_atomics" => {
                self.has(Feature::BufferInt64Atomics)
            }
            "__opencl_c_read_write_images" => self.has(Feature::ImageReadWithoutFormat),
            "cl_khr_3d_image_writes" | "__opencl_c_3d_image_writes" => {
                self.has(Feature::ImageWriteWithoutFormat)
            }
            "cl_khr_subgroups" | "__opencl_c_subgroups" | "cl_khr_subgroup_extended_types" => {
                self.has(Feature::SubGroupArithmetic) && self.has(Feature::SubGroupShuffle)
            }
            "cl_khr_subgroup_ballot" | "cl_khr_subgroup_non_uniform_vote" => {
                self.has(Feature::SubGroupBallot) && self.has(Feature::SubGroupShuffle)
            }
            _ if extension.starts_with("cl_khr_subgroup_") => self.has(Feature::SubGroupShuffle),
            _ => true,
        }
    }
}

macro_rules! features {
    ($($variant:ident = $name:literal,)*) => {
        /// An optional feature or property of a Vulkan device.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Feature {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Feature {
            /// Every feature.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name of its member or its flag in Vulkan, as the reflection lists it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

features! {
    Int8 = "shaderInt8",
    Int16 = "shaderInt16",
    Int64 = "shaderInt64",
    Float16 = "shaderFloat16",
    Float64 = "shaderFloat64",
    Storage8 = "storageBuffer8BitAccess",
    Storage16 = "storageBuffer16BitAccess",
    BufferInt64Atomics = "shaderBufferInt64Atomics",
    SharedInt64Atomics = "shaderSharedInt64Atomics",
    ImageReadWithoutFormat = "shaderStorageImageReadWithoutFormat",
    ImageWriteWithoutFormat = "shaderStorageImageWriteWithoutFormat",
    SubGroupBasic = "VK_SUBGROUP_FEATURE_BASIC_BIT",
    SubGroupArithmetic = "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
    SubGroupBallot = "VK_SUBGROUP_FEATURE_BALLOT_BIT",
    SubGroupShuffle = "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
    SpecialValues16 = "shaderSignedZeroInfNanPreserveFloat16",
    SpecialValues32 = "shaderSignedZeroInfNanPreserveFloat32",
    SpecialValues64 = "shaderSignedZeroInfNanPreserveFloat64",
    RoundToEven16 = "shaderRoundingModeRTEFloat16",
    RoundToEven32 = "shaderRoundingModeRTEFloat32",
    RoundToEven64 = "shaderRoundingModeRTEFloat64",
    DenormPreserve16 = "shaderDenormPreserveFloat16",
    DenormPreserve32 = "shaderDenormPreserveFloat32",
    DenormPreserve64 = "shaderDenormPreserveFloat64",
    DenormFlush16 = "shaderDenormFlushToZeroFloat16",
    DenormFlush32 = "shaderDenormFlushToZeroFloat32",
    DenormFlush64 = "shaderDenormFlushToZeroFloat64",
}

impl Feature {
    /// The feature that Vulkan calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|feature| feature.name() == name)
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
