//! The optional features of a Vulkan device.

use std::fmt;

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
    BufferDeviceAddress = "bufferDeviceAddress",
    DotProduct = "shaderIntegerDotProduct",
    Fma32 = "shaderFmaFloat32",
    Fma64 = "shaderFmaFloat64",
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
