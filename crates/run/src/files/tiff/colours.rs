//! Turns the samples of a TIFF's page into grey, or into red, green, blue and straight alpha.

use tiff::decoder::DecodingSampleType;
use tiff::decoder::ifd::Value;
use tiff::tags::{ExtraSamples, PhotometricInterpretation as Model, Tag};

use super::samples::{Decoder, Samples, unreadable};
use crate::files::pages::{Decoded, LeftOut};
use crate::files::{from_channels, named};

const LUMA_COEFFICIENTS: Tag = Tag::Unknown(529);
const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);

/// What the samples of a page mean.
pub(super) struct Colours {
    space: Space,
    /// What follows the samples of the colour.
    extras: Vec<u16>,
}

enum Space {
    /// One band, or several that are no colours.
    Grey,
    Rgb,
    Cmyk,
    /// All the reds, then the greens, then the blues.
    Palette(Vec<u16>),
    /// The shares of red, green and blue in luma, and each sample's codes for none and for all.
    YCbCr {
        luma: [f64; 3],
        codes: Option<[f64; 6]>,
    },
}

impl Colours {
    pub fn of(decoder: &mut Decoder) -> Result<Self, String> {
        let model = decoder.get_tag_unsigned(Tag::PhotometricInterpretation).map_err(unreadable)?;
        let space = match Model::from_u16(model) {
            Some(Model::BlackIsZero | Model::WhiteIsZero) => Space::Grey,
            Some(Model::RGB) => Space::Rgb,
            Some(Model::CMYK) => Space::Cmyk,
            Some(Model::RGBPalette) => {
                Space::Palette(decoder.get_tag_u16_vec(Tag::ColorMap).map_err(unreadable)?)
            }
            Some(Model::YCbCr) => Space::YCbCr {
                luma: fractions(decoder, LUMA_COEFFICIENTS).unwrap_or([0.299, 0.587, 0.114]),
                codes: fractions(decoder, REFERENCE_BLACK_WHITE),
            },
            other => {
                let name = other.map_or(model.to_string(), |model| format!("{model:?}"));
                return Err(format!("this TIFF has the colour model {name}; save it as RGB"));
            }
        };
        let extras = decoder.find_tag_unsigned_vec(Tag::ExtraSamples).map_err(unreadable)?;
        Ok(Self { space, extras: extras.unwrap_or_default() })
    }

    /// Whether the library must be kept from interpreting the samples.
    pub fn need_plain_samples(&self) -> bool {
        match self.space {
            Space::Palette(_) => true,
            Space::Rgb | Space::Cmyk => !self.extras.is_empty(),
            _ => false,
        }
    }

    pub fn image(&self, samples: Samples) -> Result<Decoded, String> {
        let (ty, count) = (channel_type(&samples)?, samples.count);
        let colour_count = match self.space {
            Space::Grey | Space::Palette(_) => 1,
            Space::Rgb | Space::YCbCr { .. } => 3,
            Space::Cmyk => 4,
        };
        let first_extra = self.extras.first().and_then(|&code| ExtraSamples::from_u16(code));
        let is_premultiplied = first_extra == Some(ExtraSamples::AssociatedAlpha);
        // Older programs write a fourth sample beside RGB, and do not say that it is alpha.
        let has_alpha = is_premultiplied
            || first_extra == Some(ExtraSamples::UnassociatedAlpha)
            || (self.extras.is_empty() && colour_count > 1 && count > colour_count);
        let are_bands = matches!(self.space, Space::Grey) && !has_alpha;
        let used = if are_bands { count.min(4) } else { colour_count + usize::from(has_alpha) };
        if count < used || (are_bands && count > used) {
            return Err(format!(
                "this TIFF has {count} samples in a pixel, which no image can hold"
            ));
        }
        let is_palette = matches!(self.space, Space::Palette(_));
        let mut bytes = samples.bytes;
        if samples.bits < 8 && !is_palette {
            let most = (1 << samples.bits) - 1;
            bytes.iter_mut().for_each(|byte| *byte = (u16::from(*byte) * 255 / most) as u8);
        }
        let left_out = Vec::from_iter((count > used).then_some(LeftOut::Channels));
        if count > used {
            let size = named("R", ty).texel_bytes();
            bytes = bytes
                .chunks(count * size)
                .flat_map(|pixel| &pixel[..used * size])
                .copied()
                .collect();
        }
        if are_bands || (matches!(self.space, Space::Rgb) && !is_premultiplied) {
            return Ok(Decoded { image: from_channels(used, ty, samples.size, bytes)?, left_out });
        }

        let (sample, texel) = (named("R", ty), named("RGBA", ty));
        if sample.is_integer() && (is_premultiplied || !matches!(self.space, Space::Grey)) {
            return Err(format!("this TIFF's colours are of the type {ty}; save it as plain RGB"));
        }
        let (size, mut texels) = (sample.texel_bytes(), Vec::new());
        let most_code = 2f64.powi(8 * size as i32) - 1.0;
        for pixel in bytes.chunks(used * size) {
            let value = |index: usize| sample.decode(&pixel[index * size..])[0];
            let alpha = if has_alpha { value(colour_count) } else { 1.0 };
            let divisor = if is_premultiplied && alpha != 0.0 { alpha } else { 1.0 };
            let colour = self.space.colour(|index| value(index) / divisor, most_code);
            let [red, green, blue] = colour.ok_or("this TIFF's palette is too short")?;
            texel.encode([red, green, blue, alpha], &mut texels);
        }
        Ok(Decoded { image: from_channels(4, ty, samples.size, texels)?, left_out })
    }
}

impl Space {
    /// `sample` gives a pixel's samples from 0 to 1, and `most_code` is what a 1 was stored as.
    fn colour(&self, sample: impl Fn(usize) -> f64, most_code: f64) -> Option<[f64; 3]> {
        Some(match self {
            Self::Grey => [sample(0); 3],
            Self::Rgb => [0, 1, 2].map(sample),
            Self::Cmyk => [0, 1, 2].map(|ink| (1.0 - sample(ink)) * (1.0 - sample(3))),
            Self::Palette(map) => {
                let (index, length) = ((sample(0) * most_code).round() as usize, map.len() / 3);
                // Programs widen a byte by 256 or by 257, and the high byte is right for both.
                let spare = if most_code < 256.0 { 8 } else { 0 };
                let level = |row: usize| f64::from(map[row * length + index] >> spare) / most_code;
                (index < length).then(|| [0, 1, 2].map(level))?
            }
            Self::YCbCr { luma: [of_red, of_green, of_blue], codes } => {
                let middle = (most_code + 1.0) / 2.0;
                let codes = codes.unwrap_or([0.0, most_code, middle, most_code, middle, most_code]);
                let [luma, to_blue, to_red] = [0, 1, 2].map(|index| {
                    let (none, all) = (codes[2 * index], codes[2 * index + 1]);
                    let range = if index == 0 { 1.0 } else { (middle - 1.0) / most_code };
                    (sample(index) * most_code - none) / (all - none) * range
                });
                let red = luma + to_red * (2.0 - 2.0 * of_red);
                let blue = luma + to_blue * (2.0 - 2.0 * of_blue);
                [red, (luma - of_red * red - of_blue * blue) / of_green, blue]
            }
        })
    }
}

fn channel_type(samples: &Samples) -> Result<&'static str, String> {
    use DecodingSampleType::*;
    Ok(match samples.ty {
        Some(U8) => "UNORM_INT8",
        Some(U16) => "UNORM_INT16",
        Some(U32) => "UNSIGNED_INT32",
        Some(I8) if samples.bits == 8 => "SIGNED_INT8",
        Some(I16) => "SIGNED_INT16",
        Some(I32) => "SIGNED_INT32",
        Some(F16) => "HALF_FLOAT",
        Some(F32) => "FLOAT",
        _ => {
            let bits = samples.bits;
            return Err(format!(
                "no image holds this TIFF's {bits}-bit samples; save it as float32"
            ));
        }
    })
}

fn fractions<const N: usize>(decoder: &mut Decoder, tag: Tag) -> Option<[f64; N]> {
    let Value::List(values) = decoder.get_tag(tag).ok()? else { return None };
    let fraction = |value| match value {
        Value::Rational(above, below) => Some(f64::from(above) / f64::from(below)),
        _ => None,
    };
    values.into_iter().map(fraction).collect::<Option<Vec<_>>>()?.try_into().ok()
}
