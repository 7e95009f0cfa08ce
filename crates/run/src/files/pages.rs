//! Gathers the pages of a TIFF, or the frames of an animation, as the slices of one image.

use image::Limits;

use crate::Image;

/// How much to read of a file that has several pages or frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pages {
    /// Only the first.
    First,
    /// Each as a slice.
    All,
}

/// What was read from a file.
#[derive(Debug)]
pub struct Decoded {
    /// An `image3d_t` in the file's own format.
    pub image: Image,
    /// What else the file has.
    pub left_out: Vec<LeftOut>,
}

/// A part of a file that is not in the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    /// The pages or frames after the first.
    Pages,
    /// Channels that are neither colour nor alpha.
    Channels,
}

pub(super) fn stack(
    mut pages: impl Iterator<Item = Result<Decoded, String>>,
) -> Result<Decoded, String> {
    let mut limits = Limits::default();
    let Decoded { mut image, left_out } = pages.next().ok_or("it has no picture")??;
    for page in pages {
        let page = page?.image;
        if (page.format, &page.size[..2]) != (image.format, &image.size[..2]) {
            let about = |it: &Image| format!("{}x{} {}", it.size[0], it.size[1], it.format);
            let (number, own, first) = (image.size[2] + 1, about(&page), about(&image));
            return Err(format!("its page {number} is {own}, and the first is {first}"));
        }
        limits.reserve_usize(page.bytes.len()).map_err(|error| error.to_string())?;
        image.bytes.extend(page.bytes);
        image.size[2] += 1;
    }
    Ok(Decoded { image, left_out })
}
