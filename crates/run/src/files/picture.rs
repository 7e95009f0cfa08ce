//! Reads PNG, JPEG and the other common formats.

use std::io::Cursor;
use std::path::Path;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{AnimationDecoder, ColorType, DynamicImage, Frames, ImageDecoder};
use image::{ImageError, ImageFormat, ImageReader, ImageResult, Limits, guess_format};

use super::pages::{self, Decoded, LeftOut, Pages};
use super::{kind_by_contents, name_of, named, tiff};
use crate::{Image, ImageType};

/// The contents tell the format. TGA has no signature, so there the name does.
pub(super) fn decode(bytes: &[u8], path: &Path, pages: Pages) -> Result<Decoded, String> {
    let Ok(format) = guess_format(bytes).or_else(|_| ImageFormat::from_path(path)) else {
        let kind = kind_by_contents(bytes).map(|kind| format!(", but {kind}")).unwrap_or_default();
        return Err(format!("this is neither .npy nor a picture in a known format{kind}"));
    };
    if format == ImageFormat::Tiff {
        return tiff::decode(bytes, pages);
    }
    if format == ImageFormat::Jpeg && is_cut_short(bytes) {
        return Err("this JPEG is cut short".into());
    }
    let unsound = |error: ImageError| {
        format!("this is neither .npy nor a sound {}: {error}", name_of(format))
    };
    let (picture, exif) = first_picture(bytes, format).map_err(unsound)?;
    let (exif, is_animated) = match format {
        ImageFormat::Png => png_metadata(bytes).unwrap_or((exif, false)),
        _ => (exif, frames(bytes, format).is_ok_and(|mut frames| frames.nth(1).is_some())),
    };
    let orientation = exif.and_then(|exif| orientation(&exif)).unwrap_or(Orientation::NoTransforms);
    if !is_animated || pages == Pages::First {
        let left_out = Vec::from_iter(is_animated.then_some(LeftOut::Pages));
        return Ok(Decoded { image: upright(picture, orientation), left_out });
    }
    pages::stack(frames(bytes, format).map_err(unsound)?.map(|frame| {
        let image = upright(frame.map_err(unsound)?.into_buffer().into(), orientation);
        Ok(Decoded { image, left_out: Vec::new() })
    }))
}

type Exif = Option<Vec<u8>>;

fn first_picture(bytes: &[u8], format: ImageFormat) -> ImageResult<(DynamicImage, Exif)> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    Limits::default().reserve(decoder.total_bytes())?;
    let exif = decoder.exif_metadata()?;
    Ok((DynamicImage::from_decoder(decoder)?, exif))
}

/// The EXIF data, which some programs put after the pixels where `image` does not look, and whether
/// there are several frames.
fn png_metadata(bytes: &[u8]) -> Option<(Exif, bool)> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    // The pixels are sound, so damage after them need not stop the reading.
    _ = reader.finish();
    let info = reader.info();
    let is_animated = info.animation_control.is_some_and(|control| control.num_frames > 1);
    Some((info.exif_metadata.as_deref().map(<[u8]>::to_vec), is_animated))
}

/// Some programs keep the label that EXIF data has in a JPEG.
fn orientation(exif: &[u8]) -> Option<Orientation> {
    Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))
}

/// There are none in a format without animations.
fn frames(bytes: &[u8], format: ImageFormat) -> ImageResult<Frames<'_>> {
    let file = Cursor::new(bytes);
    Ok(match format {
        ImageFormat::Gif => GifDecoder::new(file)?.into_frames(),
        ImageFormat::Png => PngDecoder::new(file)?.apng()?.into_frames(),
        ImageFormat::WebP => WebPDecoder::new(file)?.into_frames(),
        _ => Frames::new(Box::new(std::iter::empty())),
    })
}

/// A camera stores its sensor's rows, and notes how to turn them. The output will have no such note.
fn upright(mut picture: DynamicImage, orientation: Orientation) -> Image {
    picture.apply_orientation(orientation);
    let size = [picture.width(), picture.height(), 1];
    // Devices have no images of three channels.
    let (order, ty, picture) = match picture.color() {
        ColorType::L8 => ("R", "UNORM_INT8", picture),
        ColorType::L16 => ("R", "UNORM_INT16", picture),
        ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8 => {
            ("RGBA", "UNORM_INT8", picture.into_rgba8().into())
        }
        ColorType::Rgb32F | ColorType::Rgba32F => ("RGBA", "FLOAT", picture.into_rgba32f().into()),
        _ => ("RGBA", "UNORM_INT16", picture.into_rgba16().into()),
    };
    let (format, bytes) = (named(order, ty), picture.into_bytes());
    Image { image_type: ImageType::Image3d, format, size, bytes }
}

/// The decoder would make up the rows that such a JPEG lacks, and report nothing.
fn is_cut_short(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const PADDING: u8 = 0xff;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the first scan are skipped, as a thumbnail there has an end of its own.
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let &[0xff, marker, high, low, ..] = rest
        && !matches!(marker, START_OF_SCAN | PADDING)
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == END_OF_IMAGE)
}
