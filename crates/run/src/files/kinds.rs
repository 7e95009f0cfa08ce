//! Tells files that have a format from those that are raw bytes.

use std::path::Path;

use image::ImageFormat;

/// A format's name, its extensions, and the bytes that it starts with.
type Kind = (&'static str, &'static [&'static str], &'static [&'static [u8]]);

/// What users keep numbers in. No start is so short that raw numbers would often have it.
const KINDS: &[Kind] = &[
    ("an .npy file", &["npy"], &[b"\x93NUMPY"]),
    ("a ZIP archive, such as an .npz file", &["npz", "zip", "pt", "pth"], &[b"PK\x03\x04"]),
    ("a table in text", &["csv", "tsv", "json", "jsonl", "xml", "yaml", "yml"], &[]),
    ("a spreadsheet", &["xlsx", "xls", "ods"], &[b"\xd0\xcf\x11\xe0"]),
    ("compressed data", &["gz", "tgz", "zst"], &[b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd"]),
    ("compressed data", &["xz", "bz2", "lz4"], &[b"\xfd7zXZ", b"BZh9", b"\x04\x22\x4d\x18"]),
    ("an archive", &["tar", "7z", "rar"], &[b"7z\xbc\xaf", b"Rar!"]),
    ("an HDF5 or NetCDF file", &["h5", "hdf5", "nc"], &[b"\x89HDF", b"CDF\x01", b"CDF\x02"]),
    ("a MATLAB file", &["mat"], &[b"MATLAB "]),
    ("a Python pickle", &["pkl", "pickle"], &[b"\x80\x04\x95", b"\x80\x05\x95"]),
    ("a Parquet or Arrow file", &["parquet", "arrow", "feather"], &[b"PAR1", b"ARROW1"]),
    ("a file of tensors", &["safetensors", "gguf", "onnx"], &[b"GGUF"]),
    ("a FITS, NRRD or NIfTI file", &["fits", "nrrd", "nii"], &[b"SIMPLE  =", b"NRRD000"]),
    ("a database", &["sqlite"], &[b"SQLite format"]),
    ("sound or video", &["wav", "flac", "ogg", "mp3", "mp4", "avi"], &[b"fLaC", b"OggS"]),
    (
        "a picture",
        &[],
        &[b"\x89PNG", b"\xff\xd8\xff\xe0", b"\xff\xd8\xff\xe1", b"\xff\xd8\xff\xdb"],
    ),
    ("a picture", &[], &[b"GIF8", b"II*\0", b"MM\0*", b"v/1\x01", b"#?RADIANCE", b"qoif"]),
    ("a WAV or WebP file", &[], &[b"RIFF"]),
];

/// The format that a file's name promises, such as "a picture".
pub fn kind_by_name(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    if ImageFormat::from_extension(&extension).is_some() {
        return Some("a picture");
    }
    KINDS.iter().find(|kind| kind.1.contains(&&*extension)).map(|kind| kind.0)
}

/// The format that a file's bytes have. Text counts only if it is a list of numbers.
pub fn kind_by_contents(bytes: &[u8]) -> Option<&'static str> {
    let starts_so = |starts: &[&[u8]]| starts.iter().any(|start| bytes.starts_with(start));
    let kind = KINDS.iter().find(|kind| starts_so(kind.2)).map(|kind| kind.0);
    kind.or_else(|| is_list(bytes).then_some("a list of numbers in text"))
}

/// Whether a file's name says that it is text.
pub fn is_named_as_text(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
}

/// Whether `bytes` are lines of text. A few raw numbers could look so by chance, so those never do.
pub fn is_text(bytes: &[u8]) -> bool {
    const FEWEST_BYTES: usize = 16;
    bytes.len() >= FEWEST_BYTES
        && characters(bytes).all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
        && characters(bytes).any(|byte| matches!(byte, b'\n' | b'\r'))
        && characters(bytes).filter(|byte| !byte.is_ascii()).count() <= bytes.len() / 8
}

fn is_list(bytes: &[u8]) -> bool {
    let separates = |byte: u8| byte.is_ascii_whitespace() || b",;.".contains(&byte);
    characters(bytes).all(|byte| separates(byte) || b"0123456789+-eE[]\"".contains(&byte))
        && characters(bytes).any(|byte| byte.is_ascii_digit())
        && characters(bytes).any(separates)
}

/// The bytes of a text without its byte order mark, and in UTF-16 without the zeros.
fn characters(bytes: &[u8]) -> impl Iterator<Item = u8> {
    let (text, step) = match bytes {
        [0xef, 0xbb, 0xbf, text @ ..] => (text, 1),
        [0xff, 0xfe, text @ ..] | [0xfe, 0xff, 0, text @ ..] => (text, 2),
        _ => (bytes, 1),
    };
    text.iter().step_by(step).copied()
}
