//! The Vulkan objects that hold a kernel's data, and how descriptors refer to them.

use ash::vk;

/// Where data is while the kernel runs.
pub(super) enum Storage {
    Buffer { buffer: vk::Buffer, size: usize },
    Image { image: vk::Image, extent: vk::Extent3D, layers: u32, layout: vk::ImageLayout },
}

/// What is written into a descriptor.
#[derive(Clone, Copy)]
pub(super) enum View {
    Buffer([vk::DescriptorBufferInfo; 1]),
    Texels([vk::BufferView; 1]),
    /// An image or a sampler.
    Image([vk::DescriptorImageInfo; 1]),
}
