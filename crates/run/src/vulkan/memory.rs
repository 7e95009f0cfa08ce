//! Buffers and images, each with memory of its own.

use ash::vk;
use vk::MemoryPropertyFlags as Memory;

use super::objects::Objects;
use crate::Error;

/// A buffer that the host copies through, because it may not see the device's own memory.
#[derive(Default)]
pub(super) struct Staging {
    pub buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    size: usize,
}

impl Objects<'_> {
    /// Memory that has all of `needed`, and `preferred` too if there is such.
    fn allocate(
        &mut self,
        wanted: vk::MemoryRequirements,
        needed: Memory,
        preferred: Memory,
        has_address: bool,
    ) -> Result<vk::DeviceMemory, Error> {
        let memory = &self.context.device.physical.memory;
        let find = |flags| {
            (0..).zip(memory.memory_types_as_slice()).find(|(index, ty)| {
                wanted.memory_type_bits >> index & 1 != 0
                    && ty.property_flags.contains(flags)
                    && memory.memory_heaps[ty.heap_index as usize].size >= wanted.size
            })
        };
        let Some((index, _)) = find(needed | preferred).or_else(|| find(needed)) else {
            return Err(Error::Unsupported(format!(
                "the device has no room for {} bytes",
                wanted.size
            )));
        };
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(wanted.size).memory_type_index(index);
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = if has_address { info.push_next(&mut flags) } else { info };
        // SAFETY: the device has this type of memory.
        Ok(self.own(unsafe { call!(self.context.vk, allocate_memory(&info, None))? }))
    }

    fn buffer_in(
        &mut self,
        size: usize,
        usage: vk::BufferUsageFlags,
        needed: Memory,
        preferred: Memory,
    ) -> Result<(vk::Buffer, vk::DeviceMemory), Error> {
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: no caller asks for 0 bytes, and the memory is made to the buffer's requirements.
        unsafe {
            let buffer = self.own(call!(self.context.vk, create_buffer(&info, None))?);
            let wanted = self.context.vk.get_buffer_memory_requirements(buffer);
            let has_address = usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
            let memory = self.allocate(wanted, needed, preferred, has_address)?;
            call!(self.context.vk, bind_buffer_memory(buffer, memory, 0))?;
            Ok((buffer, memory))
        }
    }

    pub fn buffer(
        &mut self,
        size: usize,
        usage: vk::BufferUsageFlags,
    ) -> Result<vk::Buffer, Error> {
        Ok(self.buffer_in(size, usage, Memory::empty(), Memory::DEVICE_LOCAL)?.0)
    }

    /// `info` must be within what the device supports.
    pub fn image(&mut self, info: &vk::ImageCreateInfo) -> Result<vk::Image, Error> {
        // SAFETY: the memory is made to the image's requirements.
        unsafe {
            let image = self.own(call!(self.context.vk, create_image(info, None))?);
            let wanted = self.context.vk.get_image_memory_requirements(image);
            let memory = self.allocate(wanted, Memory::empty(), Memory::DEVICE_LOCAL, false)?;
            call!(self.context.vk, bind_image_memory(image, memory, 0))?;
            Ok(image)
        }
    }

    pub fn staging(&mut self, size: usize) -> Result<Staging, Error> {
        let (size, needed) = (size.max(1), Memory::HOST_VISIBLE | Memory::HOST_COHERENT);
        let (buffer, memory) =
            self.buffer_in(size, Default::default(), needed, Memory::HOST_CACHED)?;
        Ok(Staging { buffer, memory, size })
    }

    /// Lends `visit` the bytes of a staging buffer that these objects own.
    pub fn map(&self, staging: &Staging, visit: impl FnOnce(&mut [u8])) -> Result<(), Error> {
        let vk = &self.context.vk;
        // SAFETY: the memory is coherent and this long, and the device is idle between submissions.
        unsafe {
            let start =
                call!(vk, map_memory(staging.memory, 0, vk::WHOLE_SIZE, Default::default()))?;
            visit(std::slice::from_raw_parts_mut(start.cast(), staging.size));
            vk.unmap_memory(staging.memory);
        }
        Ok(())
    }
}
