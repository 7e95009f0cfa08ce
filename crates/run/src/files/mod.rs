//! Images in files: pictures such as PNG and JPEG, and NumPy's `.npy`, which holds floats and integers without loss.

mod encode;
mod kinds;
mod npy;
mod pages;
mod picture;
mod tiff;

use std::path::Path;

use crate::{Error, Format, Image, ImageType, read_file};

pub use kinds::{is_named_as_text, is_text, kind_by_contents, kind_by_name};
pub use npy::Array;
pub use pages::{Decoded, LeftOut, Pages};

/// Reads all of an image in the file's own format, as an `image3d_t`.
pub fn read_image(path: &Path) -> Result<Image, Error> {
    Ok(read_pages(path, Pages::All)?.image)
}

/// As [`read_image`], perhaps without later pages. The contents tell the kind of file.
pub fn read_pages(path: &Path, pages: Pages) -> Result<Decoded, Error> {
    let bytes = read_file(path)?;
    let decoded = if Array::is_in(&bytes) {
        npy::decode(&bytes).map(|image| Decoded { image, left_out: Vec::new() })
    } else {
        picture::decode(&bytes, path, pages)
    };
    let decoded = decoded.map_err(|problem| Error::file(path, problem))?;
    decoded.image.check().map_err(|error| Error::file(path, error))?;
    Ok(decoded)
}

/// The contents of a file that holds `image`. The extension of `path` tells the kind of file.
pub fn encode_image(image: &Image, path: &Path) -> Result<Vec<u8>, Error> {
    image.check()?;
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "npy" => Ok(npy::encode(image)),
        extension => encode::picture_file(image, &extension.unwrap_or_default().to_string_lossy()),
    }
    .map_err(|problem| Error::file(path, problem))
}

/// `image` in another format. Channels that it lacks are 0, or 1 for alpha.
///
/// Values are kept, except between a normalised type and an integer one, where the stored integers
/// are: a PNG's 255 is 1.0 as a float and 255 as an integer.
pub fn convert(image: &Image, format: Format) -> Result<Image, Error> {
    image.check()?;
    if format.texel_bytes() == 0 {
        return Err(Error::Invalid(format!("{format} is not an image format")));
    }
    Ok(Image { format, bytes: texels_as(image, format), ..*image })
}

fn texels_as(image: &Image, format: Format) -> Vec<u8> {
    let (mut from, mut to) = (image.format, format);
    if from.is_integer() || to.is_integer() {
        (from, to) = (from.as_stored(), to.as_stored());
    }
    if from.ty == to.ty && from.letters() == to.letters() {
        return image.bytes.clone();
    }
    // Opaque is 1 to a kernel, which a normalised type stores as its largest integer.
    let opaque = if to == format { 1.0 } else { f64::INFINITY };
    let sources: Vec<_> = to.letters().chars().map(|c| (from.letters().find(c), c)).collect();
    let mut bytes = Vec::new();
    for texel in image.bytes.chunks(from.texel_bytes()) {
        let (old, mut new) = (from.decode(texel), [0.0; 4]);
        for (value, source) in new.iter_mut().zip(&sources) {
            *value = match source {
                (Some(channel), _) => old[*channel],
                (None, 'a') => opaque,
                (None, _) => 0.0,
            };
        }
        to.encode(new, &mut bytes);
    }
    bytes
}

/// `size` as an image of this type has it. The rows of a flat picture are a 1D array's layers.
pub fn size_for(image_type: ImageType, size: [u32; 3]) -> [u32; 3] {
    match (image_type, size) {
        (ImageType::Image1dArray, [width, layers, 1]) => [width, 1, layers],
        _ => size,
    }
}

/// An image of one to four channels of the type `ty`. Devices have none of three, so those get alpha.
fn from_channels(
    channels: usize,
    ty: &str,
    size: [u32; 3],
    bytes: Vec<u8>,
) -> Result<Image, String> {
    let format = named(&"RGBA"[..channels], ty);
    let image = Image { image_type: ImageType::Image3d, format, size, bytes };
    if channels != 3 {
        return Ok(image);
    }
    convert(&image, named("RGBA", ty)).map_err(|error| error.to_string())
}

fn name_of(format: image::ImageFormat) -> String {
    format!("{format:?}").to_uppercase()
}

fn named(order: &str, ty: &str) -> Format {
    Format::from_names(order, ty).expect("the callers' names are in the tables")
}
