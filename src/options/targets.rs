//! The options that belong to one target.

use clap::Args;

use super::clspv::ClspvLayout;
use super::{Feature, Options, one_of};
use crate::Target::{self, Cuda, R600, Spirv, Vulkan};

const VULKAN: &str = "Vulkan";

/// The options of the target `r600`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct R600Options {
    /// R600: the resource slot of the first read-only image; by default 2
    #[arg(long = "r600-texture-base", value_name = "SLOT")]
    pub texture_base: Option<u32>,
}

/// The options of the target `cuda`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct CudaOptions {
    /// CUDA: give each kernel parameters for the launch's global offset
    #[arg(long = "cuda-global-offset")]
    pub global_offset: bool,
}

/// The options of the target `vulkan`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct VulkanOptions {
    /// What is known of the device.
    #[command(flatten)]
    pub device: Device,
    /// Put constant tables in a storage buffer, which the host fills
    #[arg(long = "vulkan-table-buffer", help_heading = VULKAN)]
    pub table_buffer: bool,
    /// Pass buffers as 64-bit device addresses, and not as descriptors
    #[arg(long = "vulkan-physical-addressing", help_heading = VULKAN)]
    pub physical_addressing: bool,
    /// Use the layout and the capabilities that clvk expects
    #[arg(long, help_heading = VULKAN)]
    pub clvk: bool,
    /// The layout that clspv's flags ask for, in place of ours.
    #[arg(skip)]
    pub(crate) clspv: Option<ClspvLayout>,
    /// The size of the buffer that the host gives to `printf`; by default 1 MiB.
    #[arg(skip)]
    pub printf_buffer_bytes: Option<u32>,
    /// Whether the host binds a `CL_BGRA` image buffer as RGBA, so that reads must swap channels.
    #[arg(skip)]
    pub swaps_bgra_texel_buffers: bool,
}

/// What is known of a Vulkan device. Each fact changes only the code that depends on it. With none,
/// the code suits any device that has Vulkan 1.2 and the features that the reflection lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Device {
    /// All the optional features that the device has, by Vulkan's names
    #[arg(long = "device-features", value_name = "LIST", help_heading = VULKAN)]
    #[arg(value_delimiter = ',', num_args = 0..=1, require_equals = true)]
    #[arg(value_parser = one_of(Feature::ALL, |it| it.name().to_owned()))]
    pub features: Option<Vec<Feature>>,
    /// Its maxPushConstantsSize; by default 128
    #[arg(long = "device-push-constants", value_name = "BYTES", help_heading = VULKAN)]
    pub push_constant_bytes: Option<u32>,
    /// All the built-in functions for which its own instructions are accurate enough
    #[arg(long = "device-native-builtins", value_name = "LIST", help_heading = VULKAN)]
    #[arg(value_delimiter = ',')]
    pub native_builtins: Option<Vec<String>>,
    /// The widest access of a buffer to use; by default 4
    #[arg(long = "device-access-bytes", value_name = "BYTES", help_heading = VULKAN)]
    #[arg(value_parser = one_of(&[4u32, 8, 16], |bytes| bytes.to_string()))]
    pub access_bytes: Option<u32>,
    /// Its driver runs a binary search faster than a switch, as Mesa's do
    #[arg(long = "device-slow-switches", help_heading = VULKAN)]
    pub has_slow_switches: bool,
    /// It is a GPU, and so lacks the faults of lavapipe and SwiftShader
    #[arg(long = "device-is-gpu", help_heading = VULKAN)]
    pub is_gpu: bool,
    /// It keeps subnormal doubles without being asked, as NVIDIA's do
    #[arg(long = "device-keeps-subnormal-doubles", help_heading = VULKAN)]
    pub keeps_subnormal_doubles: bool,
    /// Whether its driver gets `OpUMulExtended` wrong, as some of Qualcomm's do.
    #[arg(skip)]
    pub has_faulty_extended_products: bool,
}

impl Options {
    /// The flags that are set and that only some targets take, each with those targets.
    pub(crate) fn target_flags(&self) -> impl Iterator<Item = (&'static str, &'static [Target])> {
        let VulkanOptions { device, table_buffer, physical_addressing, clvk, .. } = &self.vulkan;
        let all: [(bool, &str, &[Target]); 13] = [
            (self.spirv_minor_version.is_some(), "--spirv-version", &[Spirv, Vulkan]),
            (self.r600.texture_base.is_some(), "--r600-texture-base", &[R600]),
            (self.cuda.global_offset, "--cuda-global-offset", &[Cuda]),
            (device.features.is_some(), "--device-features", &[Vulkan]),
            (device.push_constant_bytes.is_some(), "--device-push-constants", &[Vulkan]),
            (device.native_builtins.is_some(), "--device-native-builtins", &[Vulkan]),
            (device.access_bytes.is_some(), "--device-access-bytes", &[Vulkan]),
            (device.has_slow_switches, "--device-slow-switches", &[Vulkan]),
            (device.is_gpu, "--device-is-gpu", &[Vulkan]),
            (device.keeps_subnormal_doubles, "--device-keeps-subnormal-doubles", &[Vulkan]),
            (*table_buffer, "--vulkan-table-buffer", &[Vulkan]),
            (*physical_addressing, "--vulkan-physical-addressing", &[Vulkan]),
            (*clvk, "--clvk", &[Vulkan]),
        ];
        all.into_iter().filter_map(|(is_set, flag, targets)| is_set.then_some((flag, targets)))
    }
}

impl Device {
    /// Whether a kernel may be told of this extension or feature of OpenCL C.
    pub(crate) fn offers(&self, extension: &str) -> bool {
        use Feature::*;
        let needed: &[_] = match extension {
            "cl_khr_fp16" => &[Float16],
            "cl_khr_fp64" | "__opencl_c_fp64" => &[Float64],
            "cl_khr_int64_base_atomics" | "cl_khr_int64_extended_atomics" => &[BufferInt64Atomics],
            _ if extension.starts_with("__opencl_c_ext_fp64_global") => {
                &[Float64, BufferInt64Atomics]
            }
            _ if extension.starts_with("__opencl_c_ext_fp64_local") => {
                &[Float64, SharedInt64Atomics]
            }
            "__opencl_c_read_write_images" => &[ImageReadWithoutFormat],
            "cl_khr_3d_image_writes" | "__opencl_c_3d_image_writes" => &[ImageWriteWithoutFormat],
            "cl_khr_subgroups" | "__opencl_c_subgroups" | "cl_khr_subgroup_extended_types" => {
                &[SubGroupArithmetic, SubGroupShuffle]
            }
            "cl_khr_subgroup_ballot"
            | "cl_khr_subgroup_clustered_reduce"
            | "cl_khr_subgroup_non_uniform_arithmetic"
            | "cl_khr_subgroup_non_uniform_vote" => &[SubGroupBallot, SubGroupShuffle],
            _ if extension.starts_with("cl_khr_subgroup_") => &[SubGroupShuffle],
            _ => &[],
        };
        self.features.as_ref().is_none_or(|all| needed.iter().all(|it| all.contains(it)))
    }
}
