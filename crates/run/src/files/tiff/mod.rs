//! Reads TIFF's pages. `image` takes only the first, and only a few of the kinds of sample.

mod colours;
mod samples;

use image::metadata::Orientation;
use image::{DynamicImage, RgbaImage};
use tiff::tags::Tag;

use self::colours::Colours;
use self::samples::{Decoder, call_it_grey, unreadable};
use super::pages::{self, Decoded, LeftOut, Pages};
use crate::Image;

pub(super) fn decode(bytes: &[u8], pages: Pages) -> Result<Decoded, String> {
    let mut decoder = samples::open(bytes).map_err(unreadable)?;

    // A file may start with a thumbnail, or have nothing else. Damage after the first page matters
    // only if all are wanted.
    let mut listed = vec![(0, is_page(&mut decoder))];
    let mut damage = None;
    while decoder.more_images() && damage.is_none() {
        damage = decoder.next_image().err();
        listed.push((listed.len(), damage.is_some() || is_page(&mut decoder)));
    }
    let mut indices = Vec::from_iter(listed.iter().filter(|it| it.1).map(|it| it.0));
    if indices.is_empty() {
        indices.push(0);
    }
    match (pages, damage) {
        (Pages::First, _) => {
            let mut first = page(&mut decoder, indices[0])?;
            first.left_out.extend((indices.len() > 1).then_some(LeftOut::Pages));
            Ok(first)
        }
        (Pages::All, Some(error)) => Err(unreadable(error)),
        (Pages::All, None) => pages::stack(indices.iter().map(|&index| page(&mut decoder, index))),
    }
}

/// False for a smaller copy of another picture, and for a mask.
fn is_page(decoder: &mut Decoder) -> bool {
    const COPY_OR_MASK: u32 = 0b101;
    decoder.get_tag_u32(Tag::NewSubfileType).unwrap_or(0) & COPY_OR_MASK == 0
}

fn page(decoder: &mut Decoder, index: usize) -> Result<Decoded, String> {
    decoder.seek_to_image(index).map_err(unreadable)?;
    if decoder.get_tag_u32(Tag::FillOrder).is_ok_and(|order| order != 1) {
        return Err("this TIFF cannot be read: the bits of its bytes are in reverse order".into());
    }
    let colours = Colours::of(decoder)?;
    if colours.need_plain_samples() {
        call_it_grey(decoder).ok_or("this TIFF's directory is damaged")?;
        decoder.seek_to_image(index).map_err(unreadable)?;
    }
    let mut page = colours.image(samples::read(decoder).map_err(unreadable)?)?;
    let code = decoder.find_tag_unsigned(Tag::Orientation).ok().flatten();
    if let Some(orientation) = code.and_then(Orientation::from_exif) {
        page.image = upright(page.image, orientation);
    }
    Ok(page)
}

/// `image` cannot hold every format, so it turns a picture of the texels' numbers.
fn upright(image: Image, orientation: Orientation) -> Image {
    if orientation == Orientation::NoTransforms {
        return image;
    }
    let [width, height, _] = image.size;
    let numbers = RgbaImage::from_fn(width, height, |x, y| (y * width + x).to_le_bytes().into());
    let mut numbers = DynamicImage::from(numbers);
    numbers.apply_orientation(orientation);
    let (size, mut bytes) = (image.format.texel_bytes(), Vec::new());
    for &number in numbers.as_bytes().as_chunks().0 {
        bytes.extend(&image.bytes[u32::from_le_bytes(number) as usize * size..][..size]);
    }
    Image { size: [numbers.width(), numbers.height(), 1], bytes, ..image }
}
