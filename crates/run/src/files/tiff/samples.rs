//! Has the library decode the samples of a TIFF's page.

use std::io::Cursor;

use tiff::decoder::{BufferLayoutPreference, ChunkType, DecodingResult, DecodingSampleType};
use tiff::tags::{ByteOrder, PhotometricInterpretation, Tag};
use tiff::{TiffError, TiffResult};

pub(super) type Decoder = tiff::decoder::Decoder<Cursor<Vec<u8>>>;

/// The limit that the other formats have.
fn most_bytes() -> usize {
    image::Limits::default().max_alloc.map_or(usize::MAX, |bytes| bytes as usize)
}

pub(super) fn open(bytes: &[u8]) -> TiffResult<Decoder> {
    let mut limits = tiff::decoder::Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (most_bytes(), most_bytes());
    limits.ifd_value_size = most_bytes();
    Ok(Decoder::new(Cursor::new(bytes.to_vec()))?.with_limits(limits))
}

pub(super) fn unreadable(error: TiffError) -> String {
    format!("this TIFF cannot be read: {error}")
}

/// A page as it is stored, pixel after pixel. Each sample has at least a byte.
pub(super) struct Samples {
    pub size: [u32; 3],
    /// How many a pixel has.
    pub count: usize,
    pub bits: u8,
    pub ty: Option<DecodingSampleType>,
    pub bytes: Vec<u8>,
}

/// The library refuses a palette, and loses count of samples beside those of the colour. It gives
/// every sample of a grey picture as it is stored, so this changes the tag in our copy of the file.
pub(super) fn call_it_grey(decoder: &mut Decoder) -> Option<()> {
    let is_little = decoder.byte_order() == ByteOrder::LittleEndian;
    let short = |n: u16| if is_little { n.to_le_bytes() } else { n.to_be_bytes() };
    let directory = usize::try_from(decoder.ifd_pointer()?.0).ok()?;
    let file = decoder.inner().get_mut();
    const BIG_TIFF: u16 = 43;
    let (count_bytes, entry_bytes, value_at) =
        if file.get(2..4)? == short(BIG_TIFF) { (8, 20, 12) } else { (2, 12, 8) };
    let mut entries = file.get_mut(directory + count_bytes..)?.chunks_exact_mut(entry_bytes);
    let entry =
        entries.find(|entry| entry[..2] == short(Tag::PhotometricInterpretation.to_u16()))?;
    entry[2..4].copy_from_slice(&short(tiff::tags::Type::SHORT.to_u16()));
    entry[value_at..][..2].copy_from_slice(&short(PhotometricInterpretation::BlackIsZero.to_u16()));
    Some(())
}

pub(super) fn read(decoder: &mut Decoder) -> TiffResult<Samples> {
    let ((width, height), colour) = (decoder.dimensions()?, decoder.colortype()?);
    let (bits, count) = (colour.bit_depth(), usize::from(colour.num_samples()));
    let layout = decoder.image_buffer_layout()?;
    let mut bytes = if layout.planes > 1 && decoder.get_chunk_type() == ChunkType::Tile {
        tiled_planes(decoder, &layout)?
    } else {
        let mut result = DecodingResult::U8(Vec::new());
        decoder.read_image_to_buffer(&mut result)?;
        let buffer = result.as_buffer(0);
        buffer.as_bytes().get(..layout.complete_len).ok_or(TiffError::LimitsExceeded)?.to_vec()
    };
    if bits < 8 {
        bytes = unpack(&bytes, bits.into(), width as usize * count / layout.planes);
    }
    if layout.planes > 1 {
        let (size, plane_bytes) = (usize::from(bits).div_ceil(8), bytes.len() / layout.planes);
        let planar = std::mem::take(&mut bytes);
        for offset in (0..plane_bytes).step_by(size) {
            planar.chunks(plane_bytes).for_each(|plane| bytes.extend(&plane[offset..][..size]));
        }
    }
    let ty = layout.sample_type.or((bits < 8).then_some(DecodingSampleType::U8));
    Ok(Samples { size: [width, height, 1], count, bits, ty, bytes })
}

/// The library cuts the lowest tiles to size only in the first plane, and then panics.
fn tiled_planes(decoder: &mut Decoder, layout: &BufferLayoutPreference) -> TiffResult<Vec<u8>> {
    if layout.complete_len > most_bytes() {
        return Err(TiffError::LimitsExceeded);
    }
    let ((width, height), (tile_width, tile_height)) =
        (decoder.dimensions()?, decoder.chunk_dimensions());
    let (across, down) = (width.div_ceil(tile_width), height.div_ceil(tile_height));
    let mut bytes = Vec::new();
    for band in 0..layout.planes as u32 * down {
        let mut rows =
            vec![Vec::new(); tile_height.min(height - band % down * tile_height) as usize];
        for index in band * across..(band + 1) * across {
            let mut tile = decoder.read_chunk(index)?;
            let tile = tile.as_buffer(0);
            let row_bytes = tile.byte_len() / decoder.chunk_data_dimensions(index).1 as usize;
            for (row, part) in rows.iter_mut().zip(tile.as_bytes().chunks(row_bytes)) {
                row.extend_from_slice(part);
            }
        }
        bytes.extend(rows.concat());
    }
    Ok(bytes)
}

/// Gives each sample a byte. The first is in the highest bits, and each row starts a new byte.
fn unpack(packed: &[u8], bits: usize, row_samples: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for row in packed.chunks((row_samples * bits).div_ceil(8)) {
        let bit = |place: usize| row[place / 8] >> (7 - place % 8) & 1;
        for start in (0..row_samples).map(|sample| sample * bits) {
            bytes.push((start..start + bits).fold(0, |sum, place| sum << 1 | bit(place)));
        }
    }
    bytes
}
