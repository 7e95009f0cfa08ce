//! NumPy's `.npy`: a line of text with the type and the shape, and then the texels as they are.

use super::{named, texels_as};
use crate::{Image, ImageType};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's name for a type, and OpenCL's.
const TYPES: &[(&str, &str)] = &[
    ("<f4", "CL_FLOAT"),
    ("<f2", "CL_HALF_FLOAT"),
    ("|u1", "CL_UNSIGNED_INT8"),
    ("<u2", "CL_UNSIGNED_INT16"),
    ("<u4", "CL_UNSIGNED_INT32"),
    ("|i1", "CL_SIGNED_INT8"),
    ("<i2", "CL_SIGNED_INT16"),
    ("<i4", "CL_SIGNED_INT32"),
];

pub(super) fn decode(bytes: &[u8]) -> Result<Image, String> {
    const DAMAGED: &str = "its header is damaged";
    let (header, texels) = match &bytes[MAGIC.len()..] {
        [1, _, a, b, rest @ ..] => rest.split_at_checked(u16::from_le_bytes([*a, *b]).into()),
        [2 | 3, _, a, b, c, d, rest @ ..] => {
            rest.split_at_checked(u32::from_le_bytes([*a, *b, *c, *d]) as usize)
        }
        _ => None,
    }
    .ok_or(DAMAGED)?;
    let header = String::from_utf8_lossy(header).replace(' ', "").replace('"', "'");
    let field = |start, end| Some(header.split_once(start)?.1.split_once(end)?.0);

    let dtype = field("'descr':'", '\'').ok_or(DAMAGED)?;
    let Some((_, ty)) = TYPES.iter().find(|row| row.0 == dtype) else {
        return Err(format!("it holds `{dtype}`, not little-endian numbers of up to 32 bits"));
    };
    if !header.contains("'fortran_order':False") {
        return Err("it is not in C order".into());
    }
    let shape = field("'shape':(", ')').ok_or(DAMAGED)?.split_terminator(',').map(str::parse);
    let shape: Vec<u32> = shape.collect::<Result<_, _>>().map_err(|_| DAMAGED)?;
    let (size, channels) = match shape[..] {
        [width] => ([width, 1, 1], 1),
        [height, width] => ([width, height, 1], 1),
        [height, width, channels @ 1..=4] => ([width, height, 1], channels),
        [depth, height, width, channels @ 1..=4] => ([width, height, depth], channels),
        _ => return Err(format!("its shape {shape:?} is not [depth,] height, width, channels")),
    };
    let format = named(&"RGBA"[..channels as usize], ty);
    let image = Image { image_type: ImageType::Image3d, format, size, bytes: texels.to_vec() };
    if channels != 3 {
        return Ok(image);
    }
    // Devices have no images of three channels.
    super::convert(&image, named("RGBA", ty)).map_err(|error| error.to_string())
}

pub(super) fn encode(image: &Image) -> Vec<u8> {
    let stored = image.format.as_stored().type_name();
    let (dtype, ty) = *TYPES.iter().find(|row| Some(row.1) == stored).unwrap_or(&TYPES[0]);
    let order = match image.format.letters() {
        order @ ("r" | "rg") => order,
        _ => "rgba",
    };
    let [width, height, depth] = image.size;
    let depth = if depth > 1 { format!("{depth}, ") } else { String::new() };
    let shape = format!("({depth}{height}, {width}, {})", order.len());
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}, }}");
    // The texels must start at a multiple of 64; the longest header fits in this one.
    let header = format!("{header:117}\n");
    let length = (header.len() as u16).to_le_bytes();
    [MAGIC, &[1, 0], &length, header.as_bytes(), &texels_as(image, named(order, ty))].concat()
}
