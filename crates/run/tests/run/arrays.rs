//! Buffers in `.npy` files. The headers are as NumPy writes them.

use crate::command_line::buffers;

fn npy(descr: &str, shape: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), bytes].concat()
}

#[test]
fn numbers_keep_their_type_and_lanes() {
    let bytes = Vec::from_iter(1..=24);
    for (element, descr, shape, count, size) in [
        ("uchar", "'|u1'", "(24,)", 24, 24),
        ("uint", "'<u4'", "(6,)", 6, 24),
        ("double", "'<f8'", "(3,)", 3, 24),
        ("half4", "'<f2'", "(3, 4)", 3, 24),
        ("short3", "'<i2'", "(4, 3)", 4, 32),
        ("struct thing", "'|u1'", "(24,)", 24, 24),
    ] {
        let (folder, file) = (buffers(element), npy(descr, shape, &bytes));
        folder.write("a.npy", &file);
        let results = "-o b=b.npy -o b=b.raw --expect b=@a.npy";
        folder.run(&format!("k.ptx a=@a.npy b=zeros:{count} --global {size} {results}"), 0, &[]);
        assert_eq!(folder.read("b.npy"), file, "{element}");
        let raw = folder.read("b.raw");
        assert_eq!((raw.len(), &raw[..6]), (size, &bytes[..6]), "{element}");
    }
}

#[test]
fn padded_vectors_and_records_are_read_as_they_are() {
    let folder = buffers("uchar3");
    folder.write("a.npy", npy("'|u1'", "(3, 4)", &Vec::from_iter(0..12)));
    folder.run("k.ptx a=@a.npy b=zeros:3 --global 12 -o b=-", 0, &["b=0,1,2,4,5,6,8,9,10\n"]);
    let folder = buffers("struct thing");
    folder.write("a.npy", npy("[('x', '<i2'), ('y', '|u1', (2,))]", "(1,)", b"abcd"));
    folder.run("k.ptx a=@a.npy b=zeros:4 --global 4 -o b=b.raw", 0, &[]);
    assert_eq!(folder.read("b.raw"), b"abcd");
}

#[test]
fn other_numbers_are_refused() {
    let folder = buffers("int2");
    for (descr, shape, length, problem) in [
        ("'<i8'", "(2,)", 16, "it holds `<i8`, and the argument takes `<i4`"),
        ("'<f4'", "(2,)", 8, "it holds `<f4`"),
        ("'|O'", "(2,)", 8, "Python objects"),
        ("'<i4'", "(4294967296, 2)", 8, "do not make the shape"),
        ("'<i4'", "(4,)", 8, "do not make the shape [4]"),
        ("'<i4'", "(3,)", 12, "2 numbers for each vector"),
    ] {
        folder.write("a.npy", npy(descr, shape, &vec![0; length]));
        folder.run("k.ptx a=@a.npy b=zeros:2 --global 1", 1, &[problem]);
    }
}

#[test]
fn fortran_order_and_big_endian_numbers_are_put_right() {
    let folder = buffers("short");
    let file = npy("'>i2'", "(2, 3)", &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0]);
    let at = file.windows(5).position(|word| word == b"False").unwrap();
    folder.write("a.npy", [&file[..at], b"True ", &file[at + 5..]].concat());
    folder.run("k.ptx a=@a.npy b=zeros:6 --global 12 -o b=-", 0, &["b=1,2,3,4,5,256\n"]);

    let folder = buffers("struct thing");
    folder.write("a.npy", npy("[('x', '>i2', (2,)), ('y', '<i2')]", "(1,)", b"badcef"));
    folder.run("k.ptx a=@a.npy b=zeros:6 --global 6 -o b=b.raw", 0, &[]);
    assert_eq!(folder.read("b.raw"), b"abcdef");
}

#[test]
fn a_file_with_a_format_is_not_taken_for_raw_bytes() {
    let folder = buffers("float");
    let files: [(_, &[u8], _); 10] = [
        ("a.npz", b"PK\x03\x04\0\0\0\0", "a ZIP archive"),
        ("a.bin", b"PK\x03\x04\0\0\0\0", "a ZIP archive"),
        ("a", b"\x89PNG\r\n\x1a\n", "a picture"),
        ("a.dat", b"1,2\n3,4\n", "a list of numbers"),
        ("a.dat", b"\xff\xfe1\0;\x002\0\n\0.\0", "a list of numbers"),
        ("a.dat", b"\xef\xbb\xbfgain\r\n0,5\r\nNaN\r\n\n", "this is text"),
        ("a.txt", b"gain", "it is text"),
        ("a.safetensors", &[8, 0, 0, 0], "a file of tensors"),
        ("a.NPY", &[0; 4], "an .npy file"),
        ("a.bin", &[0; 6], "no whole number of elements"),
    ];
    for (name, bytes, problem) in files {
        folder.write(name, bytes);
        folder.run(&format!("k.ptx a=@{name} b=zeros:1 --global 4"), 1, &[problem, "raw:"]);
        folder.run(&format!("k.ptx a=0 b=0 --global 4 --expect b=@{name}"), 1, &[problem]);
        folder.run(&format!("k.ptx a=raw:{name} b=zeros:1 --global 4 -o b=out"), 0, &[]);
        assert_eq!(folder.read("out"), bytes[..4]);
    }
    // These floats are all printable.
    folder.write("a.bin", 0.7f32.to_le_bytes().repeat(8));
    folder.run("k.ptx a=@a.bin b=zeros:1 --global 4 -o b=-", 0, &["b=0.7\n"]);
}

#[test]
fn raw_bytes_get_no_misleading_name() {
    let folder = buffers("float");
    for name in ["o.csv", "o.npz", "o.txt", "o.PNG", "o.json", "o.npy.gz", "o.mat"] {
        folder.run(&format!("k.ptx a=1 b=0 --global 4 -o b={name}"), 2, &["saved as .npy"]);
        assert!(!folder.path(name).exists());
    }
}

#[test]
fn a_buffer_of_bytes_may_hold_prose() {
    let (folder, text) = (buffers("uchar"), "Two lines\nof plain text.\n");
    folder.write("a.txt", text);
    folder.run("k.ptx a=@a.txt b=zeros:25 --global 25 -o b=b.txt", 0, &[]);
    assert_eq!(folder.read("b.txt"), text.as_bytes());
}
