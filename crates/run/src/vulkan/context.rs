//! A logical device and its queue.

use ash::vk;

use super::features::Features;
use super::instance::{Device, Physical};
use crate::Error;

pub(super) struct Context<'a> {
    pub device: &'a Device,
    pub vk: ash::Device,
    queue: vk::Queue,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
}

impl<'a> Context<'a> {
    pub fn new(device: &'a Device, mut features: Features) -> Result<Self, Error> {
        let family = device.physical.family;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let Physical { has_non_semantic, is_subset, has_swizzles, .. } = device.physical;
        let controls_sizes = features.size_control.subgroup_size_control == vk::TRUE;
        let has_dots = features.dot_product.shader_integer_dot_product == vk::TRUE;
        let extensions = [
            has_dots.then_some(vk::KHR_SHADER_INTEGER_DOT_PRODUCT_NAME.as_ptr()),
            controls_sizes.then_some(vk::EXT_SUBGROUP_SIZE_CONTROL_NAME.as_ptr()),
            has_non_semantic.then_some(vk::KHR_SHADER_NON_SEMANTIC_INFO_NAME.as_ptr()),
            // A device that has this one must have it enabled.
            is_subset.then_some(vk::KHR_PORTABILITY_SUBSET_NAME.as_ptr()),
        ];
        let extensions = Vec::from_iter(extensions.into_iter().flatten());
        let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default()
            .image_view_format_swizzle(has_swizzles);
        let info = vk::DeviceCreateInfo::default()
            .enabled_extension_names(&extensions)
            .queue_create_infos(&queues)
            .enabled_features(&features.core)
            .push_next(&mut features.vulkan11)
            .push_next(&mut features.vulkan12);
        let info = if has_dots { info.push_next(&mut features.dot_product) } else { info };
        let info = if is_subset { info.push_next(&mut subset) } else { info };
        let info = if controls_sizes { info.push_next(&mut features.size_control) } else { info };
        // SAFETY: the device has this queue family and these features. From the moment that
        // `context` exists, it destroys what has been made.
        unsafe {
            let vk = call!(device.instance.vk, create_device(device.physical.handle, &info, None))?;
            let (queue, (pool, commands)) = (vk.get_device_queue(family, 0), Default::default());
            let mut context = Self { device, vk, queue, pool, commands };
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            context.pool = call!(context.vk, create_command_pool(&info, None))?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(context.pool)
                .command_buffer_count(1);
            context.commands = call!(context.vk, allocate_command_buffers(&info))?[0];
            Ok(context)
        }
    }

    /// Runs the commands that `record` adds, and waits for them.
    pub fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<(), Error> {
        let begin = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let commands = [self.commands];
        // SAFETY: each submission is awaited, so the command buffer is not in use.
        unsafe {
            call!(self.vk, reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty()))?;
            call!(self.vk, begin_command_buffer(self.commands, &begin))?;
            record(self.commands);
            call!(self.vk, end_command_buffer(self.commands))?;
            // What the layer objects to may crash the driver.
            self.device.validated()?;
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            call!(self.vk, queue_submit(self.queue, &[submit], vk::Fence::null()))?;
            call!(self.vk, queue_wait_idle(self.queue))
        }
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        // SAFETY: the queue is idle, and every `Objects` holds this context, so none is left.
        unsafe {
            self.vk.destroy_command_pool(self.pool, None);
            self.vk.destroy_device(None);
        }
    }
}
