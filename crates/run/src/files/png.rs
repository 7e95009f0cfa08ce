//! PNG. Slices and layers lie one below another.

use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageFormat};

use super::{named, texels_as};
use crate::format::Encoding;
use crate::{Image, ImageType};

pub(super) fn decode(bytes: &[u8]) -> Result<Image, String> {
    let picture = image::load_from_memory_with_format(bytes, ImageFormat::Png)
        .map_err(|error| format!("this is neither .npy nor a sound PNG: {error}"))?;
    let size = [picture.width(), picture.height(), 1];
    // Devices have no images of three channels.
    let (order, ty, picture) = match picture.color() {
        ColorType::L8 => ("R", "UNORM_INT8", picture),
        ColorType::L16 => ("R", "UNORM_INT16", picture),
        ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8 => {
            ("RGBA", "UNORM_INT8", DynamicImage::from(picture.into_rgba8()))
        }
        _ => ("RGBA", "UNORM_INT16", DynamicImage::from(picture.into_rgba16())),
    };
    let (format, bytes) = (named(order, ty), picture.into_bytes());
    Ok(Image { image_type: ImageType::Image3d, format, size, bytes })
}

pub(super) fn encode(image: &Image) -> Result<Vec<u8>, String> {
    let deep = match image.format.encoding() {
        Some((Encoding::Unorm | Encoding::Unsigned, 1)) => false,
        Some((Encoding::Signed, _) | (Encoding::Unsigned, 4)) => {
            return Err(format!("PNG cannot hold {}; use .npy", image.format));
        }
        _ => true,
    };
    let (format, colour) = match (image.format.letters() == "r", deep) {
        (true, false) => (named("R", "UNORM_INT8"), ColorType::L8),
        (true, true) => (named("R", "UNORM_INT16"), ColorType::L16),
        (false, false) => (named("RGBA", "UNORM_INT8"), ColorType::Rgba8),
        (false, true) => (named("RGBA", "UNORM_INT16"), ColorType::Rgba16),
    };
    let [width, height, depth] = image.size;
    let rows = height.checked_mul(depth).ok_or("the image is too tall for PNG")?;
    let (texels, mut file) = (texels_as(image, format), Cursor::new(Vec::new()));
    image::write_buffer_with_format(&mut file, &texels, width, rows, colour, ImageFormat::Png)
        .map_err(|error| error.to_string())?;
    Ok(file.into_inner())
}
