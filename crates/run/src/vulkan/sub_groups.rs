//! Gives a kernel the size of sub-group that it requires, through `VK_EXT_subgroup_size_control`.

use ash::vk;
use ocl_reflection::Kernel;

use super::features::{Features, sub_group_operations};
use crate::Error;

/// What a pipeline asks of the device.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub size: u32,
    /// Whether it can also ask that no sub-group has idle lanes.
    pub are_full: bool,
}

/// What one kernel needs of the sub-groups of one device.
pub(super) struct SubGroups {
    /// The size to ask for. Without one, the device's own will do.
    size: Option<u32>,
    can_be_full: bool,
    /// The most work-items that a work-group may have with that size.
    pub most_items: u32,
}

pub(super) fn are_used(kernel: &Kernel) -> bool {
    kernel.features.iter().any(|name| sub_group_operations(name).is_some())
}

/// A kernel that calls no sub-group function cannot tell their size.
fn required_size(kernel: &Kernel) -> Option<u32> {
    kernel.work_group.sub_group_size.filter(|_| are_used(kernel))
}

impl SubGroups {
    pub fn of(kernel: &Kernel, device: &Features) -> Result<Self, Error> {
        let any = Self { size: None, can_be_full: false, most_items: u32::MAX };
        let Some(size) = required_size(kernel) else { return Ok(any) };
        let (sizes, usual) = (&device.sub_group_sizes, device.sub_groups.subgroup_size);
        let can_choose = device.size_control.subgroup_size_control == vk::TRUE
            && sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
        let (least, most) = match can_choose {
            true => (sizes.min_subgroup_size, sizes.max_subgroup_size),
            false => (usual, usual),
        };
        if !size.is_power_of_two() || !(least..=most).contains(&size) {
            let offered = match least == most {
                true => least.to_string(),
                false => format!("a power of two from {least} to {most}"),
            };
            return Err(Error::Unsupported(format!(
                "`{}` requires sub-groups of {size}, and the device's have {offered}",
                kernel.name
            )));
        }
        let chosen = Self {
            size: Some(size),
            can_be_full: device.size_control.compute_full_subgroups == vk::TRUE,
            most_items: sizes.max_compute_workgroup_subgroups.saturating_mul(size),
        };
        Ok(if can_choose { chosen } else { any })
    }

    pub fn request(&self, local: [u32; 3]) -> Option<Request> {
        let are_full = |size| self.can_be_full && local[0].is_multiple_of(size);
        self.size.map(|size| Request { size, are_full: are_full(size) })
    }
}
