//! Makes an image or a texel buffer, if the device has its format for the kernel's use.

use ash::vk;
use vk::{DescriptorType as Type, FormatFeatureFlags as Feature};

use super::describe::{self, Texels};
use super::instance::Device;
use super::limits::at_most;
use super::objects::Objects;
use super::storage::{Storage, View};
use crate::{Error, Image, ImageType};

/// How a kernel uses an image.
pub(super) struct Use {
    /// The types of its descriptors.
    pub types: Vec<Type>,
    /// Whether the kernel has a linear sampler. The reflection does not say for which images.
    pub is_filtered: bool,
    /// Whether it is written or read as a storage image whose format the shader does not declare.
    pub formatless: vk::FormatFeatureFlags2,
}

impl Use {
    /// The flags of those rows that are about one of the image's descriptors.
    fn flags<F: Default + std::ops::BitOr<Output = F>>(&self, rows: [(Type, F); 2]) -> F {
        let rows = rows.into_iter().filter(|row| self.types.contains(&row.0));
        rows.fold(F::default(), |all, row| all | row.1)
    }

    pub fn is_written(&self) -> bool {
        self.types.iter().any(|ty| matches!(*ty, Type::STORAGE_IMAGE | Type::STORAGE_TEXEL_BUFFER))
    }

    fn refuse(&self, image: &Image, detail: &str) -> Error {
        let writable = if self.is_written() { "writable " } else { "" };
        let Image { image_type, format, .. } = image;
        Error::Unsupported(format!("the device has no {writable}{image_type} of {format}{detail}"))
    }
}

pub(super) fn make(
    objects: &mut Objects,
    image: &Image,
    used: &Use,
) -> Result<(Storage, View), Error> {
    let is_buffer = image.image_type == ImageType::Image1dBuffer;
    let texels = Texels::of(image.format)
        .filter(|texels| !texels.is_swizzled() || !(is_buffer || used.is_written()))
        .ok_or_else(|| used.refuse(image, ""))?;
    let Device { instance, physical } = objects.context.device;
    if texels.is_swizzled() && !physical.has_swizzles {
        return Err(used.refuse(image, ", since it lacks imageViewFormatSwizzle"));
    }
    let mut more = vk::FormatProperties3::default();
    let mut properties = vk::FormatProperties2::default();
    if physical.has_format_flags2 {
        properties = properties.push_next(&mut more);
    }
    // SAFETY: the format is one of Vulkan 1.0's, and the device knows the chained structure.
    unsafe {
        instance.vk.get_physical_device_format_properties2(
            physical.handle,
            texels.format,
            &mut properties,
        );
    }
    let has = properties.format_properties;
    // The device's features cover only the formats that SPIR-V can name, and BGRA is not one.
    let formatless = if is_buffer { more.buffer_features } else { more.optimal_tiling_features };
    if physical.has_format_flags2 && !formatless.contains(used.formatless) {
        return Err(used.refuse(image, " for a shader that does not declare the format"));
    }
    if is_buffer {
        texel_buffer(objects, image, used, texels, has.buffer_features)
    } else {
        tiled(objects, image, used, texels, has.optimal_tiling_features)
    }
}

fn texel_buffer(
    objects: &mut Objects,
    image: &Image,
    used: &Use,
    texels: Texels,
    has: Feature,
) -> Result<(Storage, View), Error> {
    if !has.contains(used.flags([
        (Type::UNIFORM_TEXEL_BUFFER, Feature::UNIFORM_TEXEL_BUFFER),
        (Type::STORAGE_TEXEL_BUFFER, Feature::STORAGE_TEXEL_BUFFER),
    ])) {
        return Err(used.refuse(image, ""));
    }
    let limit = objects.context.device.physical.limits.max_texel_buffer_elements;
    at_most("the width of an image1d_buffer_t", image.size[0].into(), limit)?;
    let usage = used.flags([
        (Type::UNIFORM_TEXEL_BUFFER, vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER),
        (Type::STORAGE_TEXEL_BUFFER, vk::BufferUsageFlags::STORAGE_TEXEL_BUFFER),
    ]);
    let size = image.bytes.len();
    let buffer = objects.buffer(size, usage)?;
    let info =
        vk::BufferViewCreateInfo::default().buffer(buffer).format(texels.format).range(size as u64);
    // SAFETY: the format and the width were checked, and the texels fill the buffer.
    let view = objects.own(unsafe { call!(objects.context.vk, create_buffer_view(&info, None))? });
    Ok((Storage::Buffer { buffer, size }, View::Texels([view])))
}

fn tiled(
    objects: &mut Objects,
    image: &Image,
    used: &Use,
    texels: Texels,
    has: Feature,
) -> Result<(Storage, View), Error> {
    let needed = used.flags([
        (Type::SAMPLED_IMAGE, Feature::SAMPLED_IMAGE),
        (Type::STORAGE_IMAGE, Feature::STORAGE_IMAGE),
    ]);
    if !has.contains(needed | Feature::TRANSFER_SRC | Feature::TRANSFER_DST) {
        return Err(used.refuse(image, ""));
    }
    // OpenCL never filters integers.
    let may_filter =
        used.is_filtered && needed.contains(Feature::SAMPLED_IMAGE) && !image.format.is_integer();
    if may_filter && !has.contains(Feature::SAMPLED_IMAGE_FILTER_LINEAR) {
        return Err(used.refuse(image, " with linear filtering"));
    }
    let usage = used.flags([
        (Type::SAMPLED_IMAGE, vk::ImageUsageFlags::SAMPLED),
        (Type::STORAGE_IMAGE, vk::ImageUsageFlags::STORAGE),
    ]);
    let (info, view_type) = describe::image(image, texels, usage);
    let most = largest(objects.context.device, &info).ok_or_else(|| used.refuse(image, ""))?;
    for (what, wanted, limit) in [
        ("the width of an image", info.extent.width, most.max_extent.width),
        ("the height of an image", info.extent.height, most.max_extent.height),
        ("the depth of an image", info.extent.depth, most.max_extent.depth),
        ("the number of layers of an image", info.array_layers, most.max_array_layers),
    ] {
        at_most(what, wanted.into(), limit)?;
    }
    if image.bytes.len() as u64 > most.max_resource_size {
        return Err(used.refuse(image, " that is so large"));
    }

    let handle = objects.image(&info)?;
    let view = vk::ImageViewCreateInfo::default()
        .image(handle)
        .view_type(view_type)
        .format(texels.format)
        .components(texels.components())
        .subresource_range(describe::WHOLE_IMAGE);
    // SAFETY: the view has the image's own type and format.
    let view = objects.own(unsafe { call!(objects.context.vk, create_image_view(&view, None))? });
    let layout = if used.is_written() {
        vk::ImageLayout::GENERAL
    } else {
        vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL
    };
    let storage =
        Storage::Image { image: handle, extent: info.extent, layers: info.array_layers, layout };
    Ok((
        storage,
        View::Image([vk::DescriptorImageInfo::default().image_view(view).image_layout(layout)]),
    ))
}

/// The limits on images like this one, if the device has any such.
fn largest(device: &Device, like: &vk::ImageCreateInfo) -> Option<vk::ImageFormatProperties> {
    let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, .. } = *like;
    let (instance, handle) = (&device.instance.vk, device.physical.handle);
    // SAFETY: any combination may be asked about.
    unsafe {
        instance.get_physical_device_image_format_properties(
            handle, format, image_type, tiling, usage, flags,
        )
    }
    .ok()
}
