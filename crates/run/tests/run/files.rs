//! Image files, and conversion between formats.

use ocl_run::{Image, ImageType, files};

use crate::support::{Folder, format, image};

#[test]
fn files_keep_every_bit() {
    let folder = Folder::new();
    for (file, name, size) in [
        ("a.png", "R/UNORM_INT8", [5, 3, 1]),
        ("a.png", "RGBA/UNORM_INT16", [5, 3, 1]),
        ("a.npy", "RGBA/FLOAT", [5, 3, 2]),
        ("a.npy", "RG/HALF_FLOAT", [5, 3, 1]),
        ("a.npy", "R/SIGNED_INT32", [5, 1, 1]),
    ] {
        let mut image = image(ImageType::Image3d, name, size);
        // A signalling NaN, which a trip through `f64` would change.
        image.bytes[..4].copy_from_slice(&0x7f80_0001u32.to_le_bytes());
        folder.save(file, &image);
        assert_eq!(files::read_image(&folder.path(file)).unwrap(), image, "{name}");
    }
}

#[test]
fn npy_as_numpy_writes_it_and_damaged() {
    let folder = Folder::new();
    let read = |bytes: &[u8]| {
        folder.write("a.npy", bytes);
        files::read_image(&folder.path("a.npy"))
    };
    let npy = |header: &str| {
        [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), b"abcdef"].concat()
    };
    let header = "{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2, 3), }";
    let image = read(&npy(header)).unwrap();
    assert_eq!((image.size, &image.bytes[..]), ([2, 1, 1], &b"abc\x01def\x01"[..]));
    for (from, to) in [("|u1", "<f8"), ("False", "Maybe"), ("1, 2", "4000000000, 9"), ("3)", "0)")]
    {
        assert!(read(&npy(&header.replace(from, to))).is_err(), "{to}");
    }
    let whole = npy(header);
    assert!((0..whole.len()).all(|length| read(&whole[..length]).is_err()));
}

#[test]
fn conversion_keeps_values_or_stored_integers() {
    let convert = |from, bytes: &[u8], to| {
        let texel = Image { bytes: bytes.into(), ..image(ImageType::Image1d, from, [1; 3]) };
        files::convert(&texel, format(to)).unwrap().bytes
    };
    assert_eq!(convert("R/UNORM_INT8", &[255], "R/FLOAT"), 1f32.to_le_bytes());
    assert_eq!(convert("R/FLOAT", &7f32.to_le_bytes(), "R/UNORM_INT8"), [255]);
    assert_eq!(convert("R/UNORM_INT8", &[200], "RA/SIGNED_INT16"), [200, 0, 1, 0]);
    assert_eq!(convert("R/UNSIGNED_INT8", &[200], "RGBA/UNORM_INT8"), [200, 0, 0, 255]);
    assert_eq!(convert("RGBA/UNORM_INT8", &[1, 2, 3, 4], "BGRA/UNORM_INT8"), [3, 2, 1, 4]);
}

#[test]
fn the_common_formats_are_written_and_read() {
    let folder = Folder::new();
    let flat = |name, texel: &[u8]| Image {
        bytes: texel.repeat(15),
        ..image(ImageType::Image3d, name, [5, 3, 1])
    };
    let (varied, opaque) = (|name| image(ImageType::Image3d, name, [5, 3, 1]), [200, 90, 30, 255]);
    let floats = [4f32, 0.5, 0.25, 1.0].map(f32::to_le_bytes).concat();
    for (files, image) in [
        ("a.webp a.bmp a.tiff a.tga a.qoi a.pam", varied("RGBA/UNORM_INT8")),
        ("a.tif a.pgm", varied("R/UNORM_INT8")),
        ("a.tiff", varied("RGBA/UNORM_INT16")),
        ("a.exr a.tiff", varied("RGBA/FLOAT")),
        ("a.gif a.ppm", flat("RGBA/UNORM_INT8", &opaque)),
        ("a.hdr", flat("RGBA/FLOAT", &floats)),
        ("a.jpeg", flat("R/UNORM_INT8", &[77])),
    ] {
        for file in files.split(' ') {
            folder.save(file, &image);
            assert_eq!(files::read_image(&folder.path(file)).unwrap(), image, "{file}");
        }
    }
    // JPEG has 8 bits, and no alpha.
    folder.save("a.JPG", &flat("RGBA/UNORM_INT16", &[200, 200, 90, 90, 30, 30, 0, 0]));
    let read = files::read_image(&folder.path("a.JPG")).unwrap();
    assert!(
        read.bytes.iter().zip(opaque.repeat(15)).all(|(got, wanted)| got.abs_diff(wanted) <= 2)
    );
    assert!(files::encode_image(&varied("R/UNSIGNED_INT16"), "a.jpg".as_ref()).is_err());
}

/// A JPEG whose EXIF data says to turn it a quarter clockwise, and holds a thumbnail's last bytes.
fn photograph() -> Vec<u8> {
    let row = [[0; 8], [255; 8]].concat();
    let stored =
        Image { bytes: row.repeat(8), ..image(ImageType::Image2d, "R/UNORM_INT8", [16, 8, 1]) };
    let jpeg = files::encode_image(&stored, "a.jpg".as_ref()).unwrap();
    let exif = b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0\xff\xd9";
    [&jpeg[..2], &[0xff, 0xe1, 0, exif.len() as u8 + 2], exif, &jpeg[2..]].concat()
}

#[test]
fn a_photograph_is_turned_upright_whatever_it_is_called() {
    let folder = Folder::new();
    folder.write("a.png", photograph());
    let read = files::read_image(&folder.path("a.png")).unwrap();
    assert_eq!((read.size, read.bytes), ([8, 16, 1], [[0; 64], [255; 64]].concat()));
}

#[test]
fn a_photograph_that_is_cut_short_is_refused() {
    let (folder, whole) = (Folder::new(), photograph());
    for length in 0..whole.len() {
        folder.write("a.jpg", &whole[..length]);
        assert!(files::read_image(&folder.path("a.jpg")).is_err(), "{length}");
    }
}
