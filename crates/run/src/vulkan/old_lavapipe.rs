//! The faults of lavapipe before Mesa 26, which is the Vulkan driver of a Debian 12 without a GPU.
//!
//! It ends all of a kernel's loops after 65,535 rounds between them. It also starts a new sub-group
//! with each row of a work-group, and counts the sub-groups as if it did not.

use ash::vk;
use spirv::Op;

use super::module;
use crate::Error;

const FIRST_SOUND_MESA: u32 = 26;

pub(super) fn is_it(device: &vk::PhysicalDeviceProperties) -> bool {
    device.vendor_id == vk::VendorId::MESA.as_raw() as u32
        && device.device_type == vk::PhysicalDeviceType::CPU
        && vk::api_version_major(device.driver_version) < FIRST_SOUND_MESA
}

pub(super) fn has_loop(code: &[u8]) -> bool {
    module::read(code, true).is_some_and(|module| module.all(Op::LoopMerge).next().is_some())
}

pub(super) fn check_rows([width, height, depth]: [u32; 3], sub_group: u32) -> Result<(), Error> {
    if height * depth == 1 || width.is_multiple_of(sub_group) {
        return Ok(());
    }
    Err(Error::Unsupported(format!(
        "this lavapipe miscounts sub-groups if a work-group's rows are not a multiple of \
         {sub_group} wide; choose another --local, or use Mesa {FIRST_SOUND_MESA} or later"
    )))
}
