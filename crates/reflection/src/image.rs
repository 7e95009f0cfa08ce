//! OpenCL's image types and sampler settings.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An OpenCL C image type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ImageType {
    #[serde(rename = "image1d_t")]
    Image1d,
    #[serde(rename = "image1d_buffer_t")]
    Image1dBuffer,
    #[serde(rename = "image1d_array_t")]
    Image1dArray,
    #[serde(rename = "image2d_t")]
    Image2d,
    #[serde(rename = "image2d_array_t")]
    Image2dArray,
    #[serde(rename = "image2d_depth_t")]
    Image2dDepth,
    #[serde(rename = "image2d_array_depth_t")]
    Image2dArrayDepth,
    #[serde(rename = "image3d_t")]
    Image3d,
}

impl ImageType {
    /// Every image type.
    pub const ALL: &[Self] = &[
        Self::Image1d,
        Self::Image1dBuffer,
        Self::Image1dArray,
        Self::Image2d,
        Self::Image2dArray,
        Self::Image2dDepth,
        Self::Image2dArrayDepth,
        Self::Image3d,
    ];

    /// Its name in OpenCL C.
    pub fn name(self) -> &'static str {
        match self {
            Self::Image1d => "image1d_t",
            Self::Image1dBuffer => "image1d_buffer_t",
            Self::Image1dArray => "image1d_array_t",
            Self::Image2d => "image2d_t",
            Self::Image2dArray => "image2d_array_t",
            Self::Image2dDepth => "image2d_depth_t",
            Self::Image2dArrayDepth => "image2d_array_depth_t",
            Self::Image3d => "image3d_t",
        }
    }

    /// The number of dimensions, not counting layers.
    pub fn dimensions(self) -> u32 {
        match self {
            Self::Image1d | Self::Image1dBuffer | Self::Image1dArray => 1,
            Self::Image2d | Self::Image2dArray | Self::Image2dDepth | Self::Image2dArrayDepth => 2,
            Self::Image3d => 3,
        }
    }

    /// Whether it has layers.
    pub fn is_array(self) -> bool {
        matches!(self, Self::Image1dArray | Self::Image2dArray | Self::Image2dArrayDepth)
    }

    /// Whether a texel is one depth value.
    pub fn is_depth(self) -> bool {
        matches!(self, Self::Image2dDepth | Self::Image2dArrayDepth)
    }
}

impl fmt::Display for ImageType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An image's access qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::ReadOnly => "read_only",
            Self::WriteOnly => "write_only",
            Self::ReadWrite => "read_write",
        })
    }
}

/// The kind of number that a kernel reads from an image or writes to it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum TexelType {
    /// `read_imagef` and `read_imageh`, and their writes: for float and normalised channel types.
    Float,
    /// `read_imagei` and `write_imagei`: for `CL_SIGNED_INT8`, 16 and 32.
    Int,
    /// `read_imageui` and `write_imageui`: for `CL_UNSIGNED_INT8`, 16 and 32.
    Uint,
}

/// A sampler's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Sampler {
    /// Whether coordinates run from 0 to 1, and not from 0 to the image's size.
    pub normalized: bool,
    /// What a coordinate outside the image reads.
    pub addressing: Addressing,
    /// How texels are combined.
    pub filter: Filter,
}

/// OpenCL's `CLK_ADDRESS_*`. The discriminants are the constants' values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Addressing {
    None = 0,
    ClampToEdge = 2,
    Clamp = 4,
    Repeat = 6,
    MirroredRepeat = 8,
}

/// OpenCL's `CLK_FILTER_*`. The discriminants are the constants' values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Filter {
    Nearest = 0x10,
    Linear = 0x20,
}

impl Sampler {
    /// Decodes `CLK_*` constants ORed together. A sampler that names no filter is nearest.
    pub fn from_bits(bits: u32) -> Option<Self> {
        let addressing = match bits & 0x0e {
            0 => Addressing::None,
            2 => Addressing::ClampToEdge,
            4 => Addressing::Clamp,
            6 => Addressing::Repeat,
            8 => Addressing::MirroredRepeat,
            _ => return None,
        };
        let filter = match bits & !0x0f {
            0 | 0x10 => Filter::Nearest,
            0x20 => Filter::Linear,
            _ => return None,
        };
        Some(Self { normalized: bits & 1 != 0, addressing, filter })
    }

    /// The `CLK_*` constants, ORed together.
    pub fn bits(self) -> u32 {
        u32::from(self.normalized) | self.addressing as u32 | self.filter as u32
    }
}
