//! NumPy's `.npy`: a line of text with the type and the shape, and then the numbers as they are.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::{from_channels, named, texels_as};
use crate::Image;

const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's name for a type, and OpenCL's.
const TYPES: &[(&str, &str)] = &[
    ("<f4", "CL_FLOAT"),
    ("<f2", "CL_HALF_FLOAT"),
    ("|u1", "CL_UNSIGNED_INT8"),
    ("|b1", "CL_UNSIGNED_INT8"),
    ("<u2", "CL_UNSIGNED_INT16"),
    ("<u4", "CL_UNSIGNED_INT32"),
    ("|i1", "CL_SIGNED_INT8"),
    ("<i2", "CL_SIGNED_INT16"),
    ("<i4", "CL_SIGNED_INT32"),
];

/// The contents of an `.npy` file, little-endian and in C order.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// NumPy's name for the type of an element, such as `<f4`, or its list of a record's fields.
    pub dtype: String,
    /// The size of each axis, outermost first.
    pub shape: Vec<usize>,
    /// The elements.
    pub bytes: Vec<u8>,
}

impl Array {
    /// Whether `file` starts as an `.npy` file does.
    pub fn is_in(file: &[u8]) -> bool {
        file.starts_with(MAGIC)
    }

    /// Reads a whole file. The error says what is wrong with it.
    pub fn decode(mut file: &[u8]) -> Result<Self, String> {
        let header = NpyHeader::from_reader(&mut file)
            .map_err(|cause| format!("its header is damaged: {cause}"))?;
        let dtype = header.dtype();
        let item_bytes = dtype.num_bytes().filter(|_| !header.uses_pickled_array());
        let item_bytes = item_bytes.ok_or("it holds Python objects")?;
        let shape = Vec::from_iter(header.shape().iter().map(|&size| size as usize));
        let length = shape.iter().try_fold(item_bytes, |bytes, &size| bytes.checked_mul(size));
        if length != Some(file.len()) {
            return Err(format!("its {} bytes do not make the shape {shape:?}", file.len()));
        }
        let mut bytes = match header.order() {
            Order::C => file.to_vec(),
            Order::Fortran => in_c_order(file, &shape, item_bytes),
        };
        if dtype.descr().contains("'>") && item_bytes > 0 {
            bytes.chunks_mut(item_bytes).for_each(|item| to_little_endian(item, &dtype));
        }
        let dtype = match dtype {
            DType::Plain(plain) => plain.to_string().replace('>', "<"),
            record => record.descr(),
        };
        Ok(Self { dtype, shape, bytes })
    }

    /// The whole file, for a plain type and up to four axes.
    pub fn encode(&self) -> Vec<u8> {
        let Self { dtype, shape, bytes } = self;
        let sizes = Vec::from_iter(shape.iter().map(usize::to_string)).join(", ");
        let shape = format!("({sizes}{})", if shape.len() == 1 { "," } else { "" });
        let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}, }}");
        // The numbers must start at a multiple of 64; the longest header fits in this one.
        let header = format!("{header:117}\n");
        let length = (header.len() as u16).to_le_bytes();
        [MAGIC, &[1, 0], &length, header.as_bytes(), bytes].concat()
    }
}

/// In Fortran's order the first axis changes fastest, and in C's the last.
fn in_c_order(items: &[u8], shape: &[usize], item_bytes: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(items.len());
    for mut place in 0..items.len().checked_div(item_bytes).unwrap_or(0) {
        let mut source = 0;
        for &size in shape.iter().rev() {
            source = source * size + place % size;
            place /= size;
        }
        bytes.extend_from_slice(&items[source * item_bytes..][..item_bytes]);
    }
    bytes
}

fn to_little_endian(mut item: &mut [u8], dtype: &DType) {
    let size = |part: &DType| part.num_bytes().expect("the whole item has a size");
    match dtype {
        DType::Plain(plain) if plain.endianness() == Endianness::Big => {
            let word = match plain.type_char() {
                TypeChar::Complex => item.len() / 2,
                TypeChar::UnicodeStr => 4,
                _ => item.len(),
            };
            item.chunks_mut(word.max(1)).for_each(<[u8]>::reverse);
        }
        DType::Plain(_) => {}
        DType::Array(_, inner) => {
            item.chunks_mut(size(inner).max(1)).for_each(|part| to_little_endian(part, inner));
        }
        DType::Record(fields) => {
            for field in fields {
                let part;
                (part, item) = item.split_at_mut(size(&field.dtype));
                to_little_endian(part, &field.dtype);
            }
        }
    }
}

pub(super) fn decode(file: &[u8]) -> Result<Image, String> {
    let Array { dtype, shape, bytes } = Array::decode(file)?;
    let Some((_, ty)) = TYPES.iter().find(|row| row.0 == dtype) else {
        return Err(format!("it holds `{dtype}`, not numbers of up to 32 bits; use astype"));
    };
    let shape: Result<Vec<u32>, _> = shape.into_iter().map(u32::try_from).collect();
    let shape = shape.map_err(|_| "it is too large for an image")?;
    let (size, channels) = match shape[..] {
        [width] => ([width, 1, 1], 1),
        [height, width] => ([width, height, 1], 1),
        [height, width, channels @ 1..=4] => ([width, height, 1], channels),
        [depth, height, width, channels @ 1..=4] => ([width, height, depth], channels),
        _ => return Err(format!("its shape {shape:?} is not [depth,] height, width, channels")),
    };
    from_channels(channels as usize, ty, size, bytes)
}

pub(super) fn encode(image: &Image) -> Vec<u8> {
    let stored = image.format.as_stored().type_name();
    let (dtype, ty) = *TYPES.iter().find(|row| Some(row.1) == stored).unwrap_or(&TYPES[0]);
    let order = match image.format.letters() {
        order @ ("r" | "rg") => order,
        _ => "rgba",
    };
    let [width, height, depth] = image.size.map(|size| size as usize);
    let shape = [depth, height, width, order.len()][usize::from(depth == 1)..].to_vec();
    Array { dtype: dtype.into(), shape, bytes: texels_as(image, named(order, ty)) }.encode()
}
