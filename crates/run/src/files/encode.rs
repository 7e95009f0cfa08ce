//! Writes PNG, JPEG and the other common formats. Slices and layers lie one below another.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding};
use image::{DynamicImage, ImageBuffer, ImageFormat};

use super::{name_of, named, texels_as};
use crate::Image;
use crate::format::Encoding;

/// The encoder's own default of 75 visibly blurs what a filter has just computed.
const JPEG_QUALITY: u8 = 95;

/// `extension` is in lower case.
pub(super) fn picture_file(image: &Image, extension: &str) -> Result<Vec<u8>, String> {
    let format = ImageFormat::from_extension(extension)
        .filter(|format| format.writing_enabled() && extension != "pbm")
        .ok_or(
            "an image is written to a file whose name ends in .png, .jpg, .webp, .gif, .bmp, .tiff, \
             .tga, .qoi, .ppm, .pgm, .pam, .exr, .hdr or .npy",
        )?;
    let picture = picture(image, format)?;
    let mut file = Cursor::new(Vec::new());
    let pnm = |file, subtype| PnmEncoder::new(file).with_subtype(subtype);
    match (format, extension) {
        (ImageFormat::Jpeg, _) => {
            let encoder = JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY);
            match picture {
                DynamicImage::ImageLuma8(grey) => grey.write_with_encoder(encoder),
                _ => picture.into_rgb8().write_with_encoder(encoder),
            }
        }
        (_, "ppm") => (picture.into_rgb8())
            .write_with_encoder(pnm(&mut file, PnmSubtype::Pixmap(SampleEncoding::Binary))),
        (_, "pgm") => (picture.into_luma8())
            .write_with_encoder(pnm(&mut file, PnmSubtype::Graymap(SampleEncoding::Binary))),
        (ImageFormat::Hdr, _) => picture.into_rgb32f().write_to(&mut file, format),
        (ImageFormat::Gif | ImageFormat::Qoi, _) => {
            picture.into_rgba8().write_to(&mut file, format)
        }
        _ => picture.write_to(&mut file, format),
    }
    .map_err(|error| error.to_string())?;
    Ok(file.into_inner())
}

/// `image` as grey or RGBA, with the depth in which `format` holds it best.
fn picture(image: &Image, format: ImageFormat) -> Result<DynamicImage, String> {
    use Encoding::{Float, Signed, Unorm, Unsigned};
    use ImageFormat::{Hdr, OpenExr, Png, Tiff};
    let refusal = || format!("{} cannot hold {}; use .npy", name_of(format), image.format);
    let ty = match (format, image.format.encoding()) {
        (_, Some((Signed, _) | (Unsigned, 4))) => return Err(refusal()),
        (OpenExr | Hdr, _) | (Tiff, Some((Float, _))) => "FLOAT",
        (_, Some((Unorm | Unsigned, 1))) => "UNORM_INT8",
        (Png | Tiff, _) => "UNORM_INT16",
        (_, Some((Unsigned, _))) => return Err(refusal()),
        _ => "UNORM_INT8",
    };
    let is_grey = image.format.letters() == "r";
    let texels = texels_as(image, named(if is_grey { "R" } else { "RGBA" }, ty));
    let shorts = || Vec::from_iter(texels.as_chunks().0.iter().copied().map(u16::from_le_bytes));
    let floats = || texels.as_chunks().0.iter().copied().map(f32::from_le_bytes);
    let [width, height, depth] = image.size;
    let rows = height.checked_mul(depth).ok_or("the image is too tall for a picture")?;
    let picture = match (ty, is_grey) {
        ("UNORM_INT8", true) => {
            ImageBuffer::from_raw(width, rows, texels).map(DynamicImage::ImageLuma8)
        }
        ("UNORM_INT8", false) => {
            ImageBuffer::from_raw(width, rows, texels).map(DynamicImage::ImageRgba8)
        }
        ("UNORM_INT16", true) => {
            ImageBuffer::from_raw(width, rows, shorts()).map(DynamicImage::ImageLuma16)
        }
        ("UNORM_INT16", false) => {
            ImageBuffer::from_raw(width, rows, shorts()).map(DynamicImage::ImageRgba16)
        }
        (_, true) => {
            let colours = floats().flat_map(|grey| [grey, grey, grey, 1.0]).collect();
            ImageBuffer::from_raw(width, rows, colours).map(DynamicImage::ImageRgba32F)
        }
        (_, false) => {
            ImageBuffer::from_raw(width, rows, floats().collect()).map(DynamicImage::ImageRgba32F)
        }
    };
    Ok(picture.expect("`Image::check` saw that the texels fill the size"))
}
