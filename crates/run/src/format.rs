//! OpenCL's image formats, and how a channel is stored in each.

use std::fmt;

use half::f16;
use ocl_reflection::TexelType;
use serde::{Deserialize, Serialize};

/// A `cl_image_format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Format {
    /// A `cl_channel_order`.
    pub order: u32,
    /// A `cl_channel_type`.
    pub ty: u32,
}

/// How the bits of one channel are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Snorm,
    Unorm,
    Signed,
    Unsigned,
    Float,
    /// Unsigned normalised fields of these widths share one word, the first in the highest bits.
    Packed(&'static [u32]),
}

/// Each order's value, name and channels in memory order. `x` is padding.
const ORDERS: &[(u32, &str, &str)] = &[
    (0x10b0, "CL_R", "r"),
    (0x10b1, "CL_A", "a"),
    (0x10b2, "CL_RG", "rg"),
    (0x10b3, "CL_RA", "ra"),
    (0x10b4, "CL_RGB", "rgb"),
    (0x10b5, "CL_RGBA", "rgba"),
    (0x10b6, "CL_BGRA", "bgra"),
    (0x10b7, "CL_ARGB", "argb"),
    (0x10b8, "CL_INTENSITY", "r"),
    (0x10b9, "CL_LUMINANCE", "r"),
    (0x10ba, "CL_Rx", "rx"),
    (0x10bb, "CL_RGx", "rgx"),
    (0x10bc, "CL_RGBx", "rgbx"),
    (0x10bd, "CL_DEPTH", "r"),
    (0x10bf, "CL_sRGB", "rgb"),
    (0x10c0, "CL_sRGBx", "rgbx"),
    (0x10c1, "CL_sRGBA", "rgba"),
    (0x10c2, "CL_sBGRA", "bgra"),
    (0x10c3, "CL_ABGR", "abgr"),
];

/// Each type's value, name, encoding, and bytes in a channel or, if packed, in a texel.
const TYPES: &[(u32, &str, Encoding, usize)] = &[
    (0x10d0, "CL_SNORM_INT8", Encoding::Snorm, 1),
    (0x10d1, "CL_SNORM_INT16", Encoding::Snorm, 2),
    (0x10d2, "CL_UNORM_INT8", Encoding::Unorm, 1),
    (0x10d3, "CL_UNORM_INT16", Encoding::Unorm, 2),
    (0x10d4, "CL_UNORM_SHORT_565", Encoding::Packed(&[5, 6, 5]), 2),
    (0x10d5, "CL_UNORM_SHORT_555", Encoding::Packed(&[5, 5, 5]), 2),
    (0x10d6, "CL_UNORM_INT_101010", Encoding::Packed(&[10, 10, 10]), 4),
    (0x10d7, "CL_SIGNED_INT8", Encoding::Signed, 1),
    (0x10d8, "CL_SIGNED_INT16", Encoding::Signed, 2),
    (0x10d9, "CL_SIGNED_INT32", Encoding::Signed, 4),
    (0x10da, "CL_UNSIGNED_INT8", Encoding::Unsigned, 1),
    (0x10db, "CL_UNSIGNED_INT16", Encoding::Unsigned, 2),
    (0x10dc, "CL_UNSIGNED_INT32", Encoding::Unsigned, 4),
    (0x10dd, "CL_HALF_FLOAT", Encoding::Float, 2),
    (0x10de, "CL_FLOAT", Encoding::Float, 4),
    (0x10e0, "CL_UNORM_INT_101010_2", Encoding::Packed(&[10, 10, 10, 2]), 4),
];

impl Format {
    /// The format with these names, such as `CL_RGBA` and `CL_FLOAT`. Case and `CL_` are optional.
    pub fn from_names(order: &str, ty: &str) -> Option<Self> {
        let is = |name: &str, given: &str| {
            name.eq_ignore_ascii_case(given) || name[3..].eq_ignore_ascii_case(given)
        };
        let order = ORDERS.iter().find(|row| is(row.1, order))?.0;
        Some(Self { order, ty: TYPES.iter().find(|row| is(row.1, ty))?.0 })
    }

    /// The format whose channels are the integers that a normalised one stores; else the same.
    pub(crate) fn as_stored(self) -> Self {
        let wanted = match self.encoding() {
            Some((Encoding::Unorm, bytes)) => (Encoding::Unsigned, bytes),
            Some((Encoding::Snorm, bytes)) => (Encoding::Signed, bytes),
            _ => return self,
        };
        TYPES
            .iter()
            .find(|row| (row.2, row.3) == wanted)
            .map_or(self, |row| Self { ty: row.0, ..self })
    }

    /// The name of the order, such as `CL_RGBA`.
    pub fn order_name(self) -> Option<&'static str> {
        ORDERS.iter().find(|row| row.0 == self.order).map(|row| row.1)
    }

    /// The name of the type, such as `CL_FLOAT`.
    pub fn type_name(self) -> Option<&'static str> {
        TYPES.iter().find(|row| row.0 == self.ty).map(|row| row.1)
    }

    /// The number of channels in memory; 0 for an unknown format.
    pub fn channels(self) -> usize {
        match self.encoding() {
            Some((Encoding::Packed(fields), _)) => fields.len().min(self.letters().len()),
            Some(_) => self.letters().len(),
            None => 0,
        }
    }

    /// The size of a texel; 0 for an unknown format.
    pub fn texel_bytes(self) -> usize {
        match self.encoding() {
            Some((Encoding::Packed(fields), _)) if self.channels() != fields.len() => 0,
            Some((Encoding::Packed(_), bytes)) => bytes,
            Some((_, bytes)) => bytes * self.channels(),
            None => 0,
        }
    }

    /// Whether kernels see its channels as integers, and not as floats.
    pub fn is_integer(self) -> bool {
        matches!(self.encoding(), Some((Encoding::Signed | Encoding::Unsigned, _)))
    }

    /// The kind of number that a kernel must read and write it as.
    pub fn texel_type(self) -> TexelType {
        match self.encoding() {
            Some((Encoding::Signed, _)) => TexelType::Int,
            Some((Encoding::Unsigned, _)) => TexelType::Uint,
            _ => TexelType::Float,
        }
    }

    /// One letter of `rgbax` for each channel, in memory order.
    pub(crate) fn letters(self) -> &'static str {
        ORDERS.iter().find(|row| row.0 == self.order).map_or("", |row| row.2)
    }

    pub(crate) fn encoding(self) -> Option<(Encoding, usize)> {
        TYPES.iter().find(|row| row.0 == self.ty).map(|row| (row.2, row.3))
    }

    /// The channels of one texel in memory order, as a kernel would read them. The rest are 0.
    pub fn decode(self, texel: &[u8]) -> [f64; 4] {
        let mut values = [0.0; 4];
        let Some((encoding, bytes)) = self.encoding() else { return values };
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &b| sum << 8 | u32::from(b));
        let spare = 32 - 8 * bytes as u32;
        for (channel, value) in values.iter_mut().enumerate().take(self.channels()) {
            let unsigned = || word(&texel[channel * bytes..][..bytes]);
            let signed = || (unsigned() << spare) as i32 >> spare;
            *value = match encoding {
                Encoding::Unsigned => unsigned().into(),
                Encoding::Signed => signed().into(),
                Encoding::Unorm => f64::from(unsigned()) / f64::from(u32::MAX >> spare),
                Encoding::Snorm => (f64::from(signed()) / f64::from(i32::MAX >> spare)).max(-1.0),
                Encoding::Float if bytes == 2 => f16::from_bits(unsigned() as u16).to_f64(),
                Encoding::Float => f32::from_bits(unsigned()).into(),
                Encoding::Packed(fields) => {
                    let below: u32 = fields[channel + 1..].iter().sum();
                    let most = (1 << fields[channel]) - 1;
                    f64::from(word(texel) >> below & most) / f64::from(most)
                }
            };
        }
        values
    }

    /// Appends one texel. The inverse of [`Self::decode`]; rounds to nearest and saturates.
    pub fn encode(self, values: [f64; 4], out: &mut Vec<u8>) {
        let Some((encoding, bytes)) = self.encoding() else { return };
        let spare = 32 - 8 * bytes as u32;
        let (most, most_signed) = (f64::from(u32::MAX >> spare), f64::from(i32::MAX >> spare));
        let round = |value: f64, low, high| value.clamp(low, high).round_ties_even() as i64 as u32;
        let mut packed = 0;
        for (channel, &value) in values.iter().enumerate().take(self.channels()) {
            let word = match encoding {
                Encoding::Unsigned => round(value, 0.0, most),
                Encoding::Signed => round(value, -most_signed - 1.0, most_signed),
                Encoding::Unorm => round(value * most, 0.0, most),
                Encoding::Snorm => round(value * most_signed, -most_signed, most_signed),
                Encoding::Float if bytes == 2 => f16::from_f64(value).to_bits().into(),
                Encoding::Float => (value as f32).to_bits(),
                Encoding::Packed(fields) => {
                    let most = f64::from((1 << fields[channel]) - 1);
                    packed = packed << fields[channel] | round(value * most, 0.0, most);
                    if channel + 1 < fields.len() {
                        continue;
                    }
                    packed
                }
            };
            out.extend_from_slice(&word.to_le_bytes()[..bytes]);
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.order_name(), self.type_name()) {
            (Some(order), Some(ty)) => write!(f, "{order}/{ty}"),
            _ => write!(f, "{:#x}/{:#x}", self.order, self.ty),
        }
    }
}
