//! What counts as a difference.

use ocl_run::compare::{Tolerance, differences};
use ocl_run::{Data, Image, ImageType};

use crate::support::{format, image};

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

#[test]
fn floats_in_images_and_buffers() {
    let texel = |x| Image { bytes: floats(&[x]), ..image(ImageType::Image1d, "R/FLOAT", [1; 3]) };
    for (actual, expected, absolute, relative, agree) in [
        (0.0, -0.0, 0.0, 0.0, false),
        (0.0, -0.0, 1e-9, 0.0, true),
        (f32::NAN, -f32::NAN, 1e-9, 0.0, true),
        (f32::NAN, 1.0, 9.0, 9.0, false),
        (1.0, f32::INFINITY, 9.0, 9.0, false),
        (101.0, 100.0, 0.5, 0.004, false),
        (101.0, 100.0, 0.5, 0.006, true),
    ] {
        let tolerance = Tolerance { absolute, relative };
        let pair = [actual, expected];
        for [a, e] in
            [pair.map(|x| Data::Buffer(floats(&[x]))), pair.map(|x| Data::Image(texel(x)))]
        {
            assert_eq!(differences(&a, &e, tolerance).is_none(), agree, "{pair:?} {tolerance:?}");
        }
    }
    let [a, e] = [f32::NAN, -f32::NAN].map(|x| Data::Image(texel(x)));
    assert_eq!(differences(&a, &e, Tolerance::EXACT), None);
    // Small negative integers are NaNs to a float.
    let [a, e] = [-1i32, -2].map(|x| Data::Buffer(x.to_le_bytes().into()));
    assert!(differences(&a, &e, Tolerance::EXACT).is_some());
}

#[test]
fn the_count_and_the_first_place_are_told() {
    let expected = image(ImageType::Image3d, "RG/UNSIGNED_INT8", [4, 3, 2]);
    let mut actual = expected.clone();
    actual.bytes[2 * (12 + 2 * 4 + 1) + 1] = 0;
    actual.bytes[47] = 0;
    let tell = |a| differences(&Data::Image(a), &Data::Image(expected.clone()), Tolerance::EXACT);
    let text = tell(actual).unwrap();
    assert!(text.starts_with("2 of 24 texels differ; the first, at (1, 2, 1)"), "{text}");
    assert!(tell(Image { size: [3, 4, 2], ..expected.clone() }).is_some());
    let [a, e] = [4, 8].map(|length| Data::Buffer(vec![0; length]));
    assert!(differences(&a, &e, Tolerance::EXACT).unwrap().contains("4 bytes, expected 8"));
}

#[test]
fn channels_decode_and_encode() {
    for (name, bytes, values) in [
        ("RG/UNORM_INT8", &[255, 51][..], [1.0, 0.2, 0.0, 0.0]),
        ("R/SNORM_INT16", &[1, 0x80], [-1.0, 0.0, 0.0, 0.0]),
        ("RG/SIGNED_INT8", &[0x80, 5], [-128.0, 5.0, 0.0, 0.0]),
        ("R/UNSIGNED_INT32", &[255; 4], [4294967295.0, 0.0, 0.0, 0.0]),
        ("R/HALF_FLOAT", &[0, 0xc1], [-2.5, 0.0, 0.0, 0.0]),
        ("RGB/UNORM_SHORT_565", &[0xe0, 0xff], [1.0, 1.0, 0.0, 0.0]),
    ] {
        assert_eq!(format(name).texel_bytes(), bytes.len());
        assert_eq!(format(name).decode(bytes), values, "{name}");
        let mut encoded = Vec::new();
        format(name).encode(values, &mut encoded);
        assert_eq!(encoded, bytes, "{name}");
    }
}
