//! The optional features and properties that a reflection can ask for.

use ash::vk;
use ocl_reflection::Kernel;

use super::instance::{Instance, Physical};
use crate::Error;

/// The features that the compiler is told of, if the device has them. Rounding is left to
/// `float_modes`.
const DESCRIBED: [&str; 16] = [
    "shaderInt8",
    "shaderInt16",
    "shaderInt64",
    "shaderFloat16",
    "shaderFloat64",
    "storageBuffer8BitAccess",
    "storageBuffer16BitAccess",
    "shaderBufferInt64Atomics",
    "shaderSharedInt64Atomics",
    "bufferDeviceAddress",
    "shaderIntegerDotProduct",
    "shaderStorageImageReadWithoutFormat",
    "shaderStorageImageWriteWithoutFormat",
    "shaderSignedZeroInfNanPreserveFloat16",
    "shaderSignedZeroInfNanPreserveFloat32",
    "shaderSignedZeroInfNanPreserveFloat64",
];

const WITHOUT_SUBNORMALS: &str =
    "; give ocl-run the source, or compile with -cl-denorms-are-zero or for this device";

const SUB_GROUP_OPERATIONS: [(&str, vk::SubgroupFeatureFlags); 4] = [
    ("VK_SUBGROUP_FEATURE_BASIC_BIT", vk::SubgroupFeatureFlags::BASIC),
    ("VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", vk::SubgroupFeatureFlags::ARITHMETIC),
    ("VK_SUBGROUP_FEATURE_BALLOT_BIT", vk::SubgroupFeatureFlags::BALLOT),
    ("VK_SUBGROUP_FEATURE_SHUFFLE_BIT", vk::SubgroupFeatureFlags::SHUFFLE),
];

/// What a device has, or what is to be enabled.
#[derive(Default)]
pub(super) struct Features {
    pub core: vk::PhysicalDeviceFeatures,
    pub vulkan11: vk::PhysicalDeviceVulkan11Features<'static>,
    pub vulkan12: vk::PhysicalDeviceVulkan12Features<'static>,
    pub size_control: vk::PhysicalDeviceSubgroupSizeControlFeatures<'static>,
    pub dot_product: vk::PhysicalDeviceShaderIntegerDotProductFeatures<'static>,
    /// These are properties, which need no enabling.
    pub floats: vk::PhysicalDeviceFloatControlsProperties<'static>,
    pub sub_groups: vk::PhysicalDeviceSubgroupProperties<'static>,
    pub sub_group_sizes: vk::PhysicalDeviceSubgroupSizeControlProperties<'static>,
}

impl Features {
    pub fn of(instance: &Instance, physical: &Physical) -> Self {
        let (instance, handle) = (&instance.vk, physical.handle);
        let mut has = Self::default();
        let mut features = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut has.vulkan11)
            .push_next(&mut has.vulkan12);
        let mut properties = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut has.floats)
            .push_next(&mut has.sub_groups);
        if physical.has_dot_product {
            features = features.push_next(&mut has.dot_product);
        }
        if physical.has_size_control {
            features = features.push_next(&mut has.size_control);
            properties = properties.push_next(&mut has.sub_group_sizes);
        }
        // SAFETY: the device has Vulkan 1.2 or the extension, and so knows the chained structures.
        unsafe {
            instance.get_physical_device_features2(handle, &mut features);
            instance.get_physical_device_properties2(handle, &mut properties);
        }
        has.core = features.features;
        has
    }

    /// The names for `ocl-opt --device-features`.
    pub fn described(mut self) -> Vec<&'static str> {
        use vk::ShaderFloatControlsIndependence as Independence;
        // A width can keep subnormal numbers only together with those that are tied to it.
        let all = [
            "shaderDenormPreserveFloat64",
            "shaderDenormPreserveFloat16",
            "shaderDenormPreserveFloat32",
        ];
        let tied: &[&[_]] = match self.floats.denorm_behavior_independence {
            Independence::ALL => &[&all[..1], &all[2..]],
            Independence::TYPE_32_ONLY => &[&all[..2], &all[2..]],
            _ => &[&all],
        };
        let supported = self.sub_groups.supported_operations;
        let mut has = |name: &&str| self.member(name).is_some_and(|member| *member == vk::TRUE);
        let mut names = Vec::from_iter(DESCRIBED.into_iter().filter(&mut has));
        for widths in tied {
            if widths.iter().all(&mut has) {
                names.extend(*widths);
            }
        }
        let operations = SUB_GROUP_OPERATIONS.iter().filter(|row| supported.contains(row.1));
        names.extend(operations.map(|row| row.0));
        names
    }

    fn member(&mut self, name: &str) -> Option<&mut vk::Bool32> {
        let Self { core, vulkan11, vulkan12, dot_product, floats, .. } = self;
        Some(match name {
            "shaderInt8" => &mut vulkan12.shader_int8,
            "shaderInt16" => &mut core.shader_int16,
            "shaderInt64" => &mut core.shader_int64,
            "shaderFloat16" => &mut vulkan12.shader_float16,
            "shaderFloat64" => &mut core.shader_float64,
            "storageBuffer8BitAccess" => &mut vulkan12.storage_buffer8_bit_access,
            "storageBuffer16BitAccess" => &mut vulkan11.storage_buffer16_bit_access,
            "shaderBufferInt64Atomics" => &mut vulkan12.shader_buffer_int64_atomics,
            "shaderSharedInt64Atomics" => &mut vulkan12.shader_shared_int64_atomics,
            "shaderIntegerDotProduct" => &mut dot_product.shader_integer_dot_product,
            "bufferDeviceAddress" => &mut vulkan12.buffer_device_address,
            "shaderStorageImageReadWithoutFormat" => {
                &mut core.shader_storage_image_read_without_format
            }
            "shaderStorageImageWriteWithoutFormat" => {
                &mut core.shader_storage_image_write_without_format
            }
            "shaderSignedZeroInfNanPreserveFloat16" => {
                &mut floats.shader_signed_zero_inf_nan_preserve_float16
            }
            "shaderSignedZeroInfNanPreserveFloat32" => {
                &mut floats.shader_signed_zero_inf_nan_preserve_float32
            }
            "shaderSignedZeroInfNanPreserveFloat64" => {
                &mut floats.shader_signed_zero_inf_nan_preserve_float64
            }
            "shaderDenormPreserveFloat16" => &mut floats.shader_denorm_preserve_float16,
            "shaderDenormPreserveFloat32" => &mut floats.shader_denorm_preserve_float32,
            "shaderDenormPreserveFloat64" => &mut floats.shader_denorm_preserve_float64,
            "shaderDenormFlushToZeroFloat16" => &mut floats.shader_denorm_flush_to_zero_float16,
            "shaderDenormFlushToZeroFloat32" => &mut floats.shader_denorm_flush_to_zero_float32,
            "shaderDenormFlushToZeroFloat64" => &mut floats.shader_denorm_flush_to_zero_float64,
            "shaderRoundingModeRTEFloat16" => &mut floats.shader_rounding_mode_rte_float16,
            "shaderRoundingModeRTEFloat32" => &mut floats.shader_rounding_mode_rte_float32,
            "shaderRoundingModeRTEFloat64" => &mut floats.shader_rounding_mode_rte_float64,
            _ => return None,
        })
    }
}

/// Why the device cannot run a kernel, if it lacks one of its features.
pub(super) fn obstacle(has: &mut Features, kernel: &Kernel) -> Result<Option<String>, Error> {
    for name in &kernel.features {
        let needs = format!("`{}` needs the feature {name}", kernel.name);
        let is_there = if let Some(operations) = sub_group_operations(name) {
            has.sub_groups.supported_operations.contains(operations)
        } else if let Some(there) = has.member(name) {
            *there == vk::TRUE
        } else {
            return Err(Error::Invalid(format!("{needs}, which this back end lacks")));
        };
        if !is_there {
            let help = if name == "shaderDenormPreserveFloat64" { WITHOUT_SUBNORMALS } else { "" };
            return Ok(Some(format!("{needs}, which the device lacks{help}")));
        }
    }
    Ok(None)
}

/// The features of all the kernels, because Vulkan checks them for the whole module.
pub(super) fn choose<'a>(has: &Features, kernels: impl Iterator<Item = &'a Kernel>) -> Features {
    let mut chosen = Features::default();
    for kernel in kernels {
        for name in &kernel.features {
            if let Some(enabled) = chosen.member(name) {
                *enabled = vk::TRUE;
            }
        }
        if kernel.work_group.sub_group_size.is_some() {
            chosen.size_control = (chosen.size_control)
                .subgroup_size_control(has.size_control.subgroup_size_control == vk::TRUE)
                .compute_full_subgroups(has.size_control.compute_full_subgroups == vk::TRUE);
        }
    }
    chosen
}

pub(super) fn sub_group_operations(name: &str) -> Option<vk::SubgroupFeatureFlags> {
    SUB_GROUP_OPERATIONS.iter().find(|row| row.0 == name).map(|row| row.1)
}
