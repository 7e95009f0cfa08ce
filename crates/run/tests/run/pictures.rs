//! Pictures that are stored turned, or that have several frames.

use image::ExtendedColorType::Rgba8;
use image::codecs::gif::GifEncoder;
use image::codecs::webp::WebPEncoder;
use image::{Frame, ImageEncoder, RgbaImage};
use ocl_run::files::{self, LeftOut, Pages};

use crate::support::{Folder, copy_kernel};

/// EXIF data that says to turn the picture a quarter anticlockwise.
const TURN: &[u8] = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x08\0\0\0\0\0\0\0";
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn png(frames: &[Vec<u8>], before: Option<&[u8]>, after: Option<&[u8]>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    if frames.len() > 1 {
        encoder.set_animated(frames.len() as u32, 0).unwrap();
    }
    let mut writer = encoder.write_header().unwrap();
    before.inspect(|exif| writer.write_chunk(png::chunk::eXIf, exif).unwrap());
    frames.iter().for_each(|frame| writer.write_image_data(frame).unwrap());
    after.inspect(|exif| writer.write_chunk(png::chunk::eXIf, exif).unwrap());
    writer.finish().unwrap();
    file
}

fn webp(pixels: &[u8], exif: Option<Vec<u8>>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = WebPEncoder::new_lossless(&mut file);
    if let Some(exif) = exif {
        encoder.set_exif_metadata(exif).unwrap();
    }
    encoder.write_image(pixels, 2, 1, Rgba8).unwrap();
    file
}

fn animated_webp(frames: &[Vec<u8>]) -> Vec<u8> {
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let mut body = b"WEBP".to_vec();
    body.extend(chunk(b"VP8X", &[0x12, 0, 0, 0, 1, 0, 0, 0, 0, 0]));
    body.extend(chunk(b"ANIM", &[0; 6]));
    for frame in frames {
        let place_size_and_time = [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 9, 0, 0, 2];
        body.extend(chunk(b"ANMF", &[&place_size_and_time, &webp(frame, None)[12..]].concat()));
    }
    chunk(b"RIFF", &body)
}

#[test]
fn exif_turns_a_picture_wherever_it_is_kept() {
    let (folder, row) = (Folder::new(), [[RED, BLUE].concat()]);
    for (case, file) in [
        ("before the pixels", png(&row, Some(TURN), None)),
        ("after the pixels", png(&row, None, Some(TURN))),
        ("in WebP", webp(&row[0], Some(TURN.into()))),
        ("with JPEG's label", webp(&row[0], Some([b"Exif\0\0", TURN].concat()))),
    ] {
        folder.write("a", file);
        let read = files::read_image(&folder.path("a")).unwrap();
        assert_eq!((read.size, read.bytes), ([1, 2, 1], [BLUE, RED].concat()), "{case}");
    }
}

#[test]
fn frames_are_slices_or_are_said_to_be_left_out() {
    let frames = [[RED, BLUE].concat(), [BLUE, RED].concat()];
    let mut gif = Vec::new();
    let frame = |pixels| Frame::new(RgbaImage::from_raw(2, 1, pixels).unwrap());
    GifEncoder::new(&mut gif).encode_frames(frames.clone().map(frame)).unwrap();

    let [flat, layered] = ["image2d_t", "image2d_array_t"].map(|ty| Folder::with(copy_kernel(ty)));
    for file in [gif, png(&frames, None, None), animated_webp(&frames)] {
        flat.write("a", &file);
        let first = files::read_pages(&flat.path("a"), Pages::First).unwrap();
        assert_eq!((&first.image.bytes, first.left_out), (&frames[0], vec![LeftOut::Pages]));
        flat.run("k.ptx src=a dst=o.npy how=none", 0, &["warning: a has several pages or frames"]);

        layered.write("a", &file);
        assert!(!layered.run("k.ptx src=a dst=o.npy how=none", 0, &[]).contains("warning"));
        let all = files::read_image(&layered.path("o.npy")).unwrap();
        assert_eq!((all.size, all.bytes), ([2, 1, 2], frames.concat()));
    }
}
