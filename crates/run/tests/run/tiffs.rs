//! TIFF's pages and kinds of sample.

use ocl_run::files::{self, Decoded, LeftOut, Pages};
use tiff::tags::Tag::{self, *};

use crate::support::{Folder, format};

const GREY: u16 = 1;
const RGB: u16 = 2;

/// The tags of a page, and its strips or tiles.
#[derive(Clone)]
struct Page(Vec<(Tag, Vec<u16>)>, Vec<Vec<u8>>);

impl Page {
    /// Two pixels, side by side.
    fn new(model: u16, samples: u16, bits: u16, bytes: &[u8]) -> Self {
        Self(Vec::new(), vec![bytes.to_vec()])
            .with(ImageWidth, &[2])
            .with(ImageLength, &[1])
            .with(PhotometricInterpretation, &[model])
            .with(SamplesPerPixel, &[samples])
            .with(BitsPerSample, &[bits])
    }

    fn with(mut self, tag: Tag, values: &[u16]) -> Self {
        self.0.push((tag, values.to_vec()));
        self
    }
}

fn tiff(pages: &[Page]) -> Vec<u8> {
    let (mut file, mut link) = (b"II*\0\0\0\0\0".to_vec(), 4);
    for page in pages {
        let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
        for chunk in &page.1 {
            offsets.push(file.len() as u16);
            lengths.push(chunk.len() as u16);
            file.extend(chunk);
        }
        let is_tiled = page.0.iter().any(|entry| entry.0 == TileWidth);
        let tags =
            if is_tiled { [TileOffsets, TileByteCounts] } else { [StripOffsets, StripByteCounts] };
        let mut entries = page.clone().with(tags[0], &offsets).with(tags[1], &lengths).0;
        entries.sort_by_key(|entry| entry.0.to_u16());
        let mut directory = (entries.len() as u16).to_le_bytes().to_vec();
        for (tag, values) in entries {
            let mut bytes = Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
            if bytes.len() > 4 {
                let offset = file.len() as u32;
                file.append(&mut bytes);
                bytes.extend(offset.to_le_bytes());
            }
            bytes.resize(4, 0);
            let head = [tag.to_u16(), 3, values.len() as u16, 0];
            directory.extend(head.into_iter().flat_map(u16::to_le_bytes).chain(bytes));
        }
        let start = file.len() as u32;
        file[link..][..4].copy_from_slice(&start.to_le_bytes());
        file.extend(directory);
        link = file.len();
        file.extend([0; 4]);
    }
    file
}

fn read(file: &[u8], pages: Pages) -> Result<Decoded, String> {
    let folder = Folder::new();
    folder.write("a.tif", file);
    files::read_pages(&folder.path("a.tif"), pages).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_reads(page: Page, name: &str, bytes: &[u8]) {
    let image = read(&tiff(&[page]), Pages::All).unwrap().image;
    assert_eq!((image.format, &image.bytes[..]), (format(name), bytes));
}

#[test]
fn numbers_keep_their_type() {
    let bytes = [1, 2, 3, 4, 5, 6, 7, 8];
    for (kind, bits, name) in [
        (3, 32, "R/FLOAT"),
        (3, 16, "R/HALF_FLOAT"),
        (2, 16, "R/SIGNED_INT16"),
        (1, 32, "R/UNSIGNED_INT32"),
    ] {
        let bytes = &bytes[..usize::from(bits) / 4];
        assert_reads(Page::new(GREY, 1, bits, bytes).with(SampleFormat, &[kind]), name, bytes);
    }
    assert_reads(Page::new(GREY, 1, 4, &[0x3f]), "R/UNORM_INT8", &[0x33, 0xff]);
    let doubles = Page::new(GREY, 1, 64, &[0; 16]).with(SampleFormat, &[3]);
    assert!(read(&tiff(&[doubles]), Pages::All).unwrap_err().contains("64-bit samples"));
}

#[test]
fn colours_become_rgb_with_straight_alpha() {
    let is = |page, texels: [[u8; 4]; 2]| assert_reads(page, "RGBA/UNORM_INT8", &texels.concat());
    let premultiplied =
        Page::new(RGB, 4, 8, &[10, 20, 51, 51, 0, 0, 0, 0]).with(ExtraSamples, &[1]);
    is(premultiplied, [[50, 100, 255, 51], [0; 4]]);
    let grey = Page::new(GREY, 2, 8, &[1, 2, 3, 4]).with(ExtraSamples, &[2]);
    is(grey, [[1, 1, 1, 2], [3, 3, 3, 4]]);
    let map = [0xff00, 0x0101, 0, 0x0202, 0, 0x0303];
    is(Page::new(3, 1, 1, &[0x80]).with(ColorMap, &map), [[1, 2, 3, 255], [255, 0, 0, 255]]);
    let ycbcr = Page::new(6, 3, 8, &[76, 85, 255, 90, 128, 128]).with(ChromaSubsampling, &[1, 1]);
    is(ycbcr, [[254, 0, 0, 255], [90, 90, 90, 255]]);
    is(Page::new(5, 4, 8, &[255, 0, 0, 0, 0, 0, 0, 204]), [[0, 255, 255, 255], [51, 51, 51, 255]]);
}

#[test]
fn a_channel_that_is_not_alpha_is_said_to_be_left_out() {
    let differences = Page::new(RGB, 4, 8, &[1, 2, 3, 4, 1, 1, 1, 1]).with(Predictor, &[2]);
    let read = read(&tiff(&[differences.with(ExtraSamples, &[0])]), Pages::All).unwrap();
    assert_eq!(read.image.bytes, [1, 2, 3, 255, 2, 3, 4, 255]);
    assert_eq!(read.left_out, [LeftOut::Channels]);
}

#[test]
fn planes_are_interleaved_and_turned() {
    let page = Page::new(RGB, 3, 8, &[]).with(PlanarConfiguration, &[2]).with(Orientation, &[2]);
    let planes = [[1, 2], [3, 4], [5, 6]];
    let strips = Page(page.0.clone(), planes.map(Vec::from).into());
    let tiles = Page(page.0, planes.map(|plane| [&plane[..], &[9; 254]].concat()).into());
    for page in [strips, tiles.with(TileWidth, &[16]).with(TileLength, &[16])] {
        assert_reads(page, "RGBA/UNORM_INT8", &[2, 4, 6, 255, 1, 3, 5, 255]);
    }
}

#[test]
fn pages_are_slices_and_thumbnails_are_not() {
    let page = |bytes| Page::new(GREY, 1, 8, bytes);
    let file = tiff(&[page(&[9, 9]).with(NewSubfileType, &[1]), page(&[1, 2]), page(&[3, 4])]);
    let all = read(&file, Pages::All).unwrap().image;
    assert_eq!((all.size, all.bytes), ([2, 1, 2], vec![1, 2, 3, 4]));
    let first = read(&file, Pages::First).unwrap();
    assert_eq!((first.image.bytes, first.left_out), (vec![1, 2], vec![LeftOut::Pages]));
    // The last four bytes only say that no page follows.
    assert!((0..file.len() - 4).all(|length| read(&file[..length], Pages::All).is_err()));

    let mixed = tiff(&[page(&[1, 2]), Page::new(RGB, 3, 8, &[0; 6])]);
    assert!(read(&mixed, Pages::All).unwrap_err().contains("its page 2 is"));
}
