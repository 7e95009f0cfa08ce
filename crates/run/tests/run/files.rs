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
    for (from, to) in [("|u1", "<f8"), ("False", "True"), ("1, 2", "4000000000, 9"), ("3)", "0)")] {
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
