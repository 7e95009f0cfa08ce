//! The device's limits. Vulkan checks none of them: beyond one, anything may happen.

use ash::vk::{DescriptorType as Type, PhysicalDeviceLimits as Limits};
use ocl_reflection::{Content, Kernel};

use super::bindings::{Bindings, Resource, has_addresses};
use crate::{Data, Error, Launch};

pub(super) fn at_most(what: &str, wanted: u64, limit: u32) -> Result<(), Error> {
    if wanted <= limit.into() {
        return Ok(());
    }
    Err(Error::Unsupported(format!("{what} is {wanted}, and the limit is {limit}")))
}

pub(super) fn check_launch(
    limits: &Limits,
    kernel: &Kernel,
    launch: &Launch,
    local: [u32; 3],
    groups: [u32; 3],
) -> Result<(), Error> {
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let (size, count) =
            (limits.max_compute_work_group_size, limits.max_compute_work_group_count);
        at_most(&format!("the local size in {name}"), local[axis].into(), size[axis])?;
        at_most(&format!("the number of work-groups in {name}"), groups[axis].into(), count[axis])?;
    }
    let items = local.into_iter().map(u64::from).fold(1, u64::saturating_mul);
    at_most("the size of a work-group", items, limits.max_compute_work_group_invocations)?;
    let push = kernel.push_constant_bytes.unwrap_or(0).into();
    at_most("the size of the push constants", push, limits.max_push_constants_size)?;

    let largest = limits.max_storage_buffer_range.min(kernel.max_buffer_bytes.unwrap_or(u32::MAX));
    let mut shared = u64::from(kernel.local_bytes.unwrap_or(0));
    for (argument, data) in kernel.arguments.iter().zip(&launch.arguments) {
        match data {
            Data::Local(bytes) => shared += u64::from(*bytes).next_multiple_of(4),
            Data::Buffer(bytes) if !has_addresses(kernel) => {
                let is_uniform =
                    argument.bindings.iter().any(|it| it.content == Content::UniformBuffer);
                let largest = if is_uniform { limits.max_uniform_buffer_range } else { largest };
                let range = bytes.len().next_multiple_of(4) as u64;
                at_most(&format!("the size of `{}`", argument.name), range, largest)?;
            }
            _ => {}
        }
    }
    at_most("the size of local memory", shared, limits.max_compute_shared_memory_size)
}

pub(super) fn check_descriptors(limits: &Limits, bindings: &Bindings) -> Result<(), Error> {
    let sets = bindings.descriptors.keys().last().map_or(0, |&(set, _)| u64::from(set) + 1);
    at_most("the number of descriptor sets", sets, limits.max_bound_descriptor_sets)?;
    for (_, resource) in bindings.descriptors.values() {
        if let Resource::Values(bytes) = resource {
            let what = "the size of the kernel's values or tables";
            at_most(what, bytes.len() as u64, limits.max_storage_buffer_range)?;
        }
    }
    let kinds: [(_, &[Type], _); 5] = [
        (
            "uniform buffers",
            &[Type::UNIFORM_BUFFER],
            limits.max_per_stage_descriptor_uniform_buffers,
        ),
        ("buffers", &[Type::STORAGE_BUFFER], limits.max_per_stage_descriptor_storage_buffers),
        ("samplers", &[Type::SAMPLER], limits.max_per_stage_descriptor_samplers),
        (
            "textures",
            &[Type::SAMPLED_IMAGE, Type::UNIFORM_TEXEL_BUFFER],
            limits.max_per_stage_descriptor_sampled_images,
        ),
        (
            "surfaces",
            &[Type::STORAGE_IMAGE, Type::STORAGE_TEXEL_BUFFER],
            limits.max_per_stage_descriptor_storage_images,
        ),
    ];
    for (name, types, limit) in kinds {
        let count = bindings.descriptors.values().filter(|(ty, _)| types.contains(ty)).count();
        at_most(&format!("the number of {name}"), count as u64, limit)?;
    }
    let count = bindings.descriptors.len() - bindings.samplers().count();
    at_most("the number of buffers and images", count as u64, limits.max_per_stage_resources)
}
