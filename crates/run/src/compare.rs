//! Compares a result with what was expected.

use serde::{Deserialize, Serialize};

use crate::{Data, Image};

/// A number passes if it is within `absolute + relative * |expected|`. Zero means bit for bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    /// The part that is the same for every number.
    pub absolute: f64,
    /// The part that grows with the expected number.
    pub relative: f64,
}

impl Tolerance {
    /// Bit for bit.
    pub const EXACT: Self = Self { absolute: 0.0, relative: 0.0 };

    /// Whether a number passes. Any NaN equals any other.
    pub fn accepts(self, actual: f64, expected: f64) -> bool {
        if actual.to_bits() == expected.to_bits() || (actual.is_nan() && expected.is_nan()) {
            return true;
        }
        self != Self::EXACT
            && expected.is_finite()
            && (actual - expected).abs() <= self.absolute + self.relative * expected.abs()
    }
}

/// Says how many numbers differ and where the first is, or `None` if they agree.
///
/// Images compare by decoded channel, and buffers as `f32`; any NaN equals any other. But with a
/// tolerance of zero a buffer compares as bytes, since it may hold integers that look like NaN.
pub fn differences(actual: &Data, expected: &Data, tolerance: Tolerance) -> Option<String> {
    match (actual, expected) {
        _ if actual == expected => None,
        (Data::Image(actual), Data::Image(expected)) => images(actual, expected, tolerance),
        (Data::Buffer(actual), Data::Buffer(expected)) => buffers(actual, expected, tolerance),
        (Data::Image(_) | Data::Buffer(_), _) | (_, Data::Image(_) | Data::Buffer(_)) => {
            Some("it is not the kind of argument that was expected".into())
        }
        _ => Some(format!("it is {actual:?}, expected {expected:?}")),
    }
}

fn images(actual: &Image, expected: &Image, tolerance: Tolerance) -> Option<String> {
    if let Err(error) = actual.check().and(expected.check()) {
        return Some(error.to_string());
    }
    if actual.size != expected.size || actual.format.letters() != expected.format.letters() {
        return Some(format!(
            "it is {:?} of {}, expected {:?} of {}",
            actual.size, actual.format, expected.size, expected.format
        ));
    }
    fn texels(image: &Image) -> impl Iterator<Item = [f64; 4]> {
        image.bytes.chunks(image.format.texel_bytes()).map(|texel| image.format.decode(texel))
    }
    let mut wrong = texels(actual)
        .zip(texels(expected))
        .enumerate()
        .filter(|(_, (a, e))| a.iter().zip(e).any(|(&a, &e)| !tolerance.accepts(a, e)));
    let (at, (a, e)) = wrong.next()?;
    let [width, height, depth] = actual.size.map(|n| n as usize);
    let channels = actual.format.channels();
    Some(format!(
        "{} of {} texels differ; the first, at ({}, {}, {}), is {:?}, expected {:?}",
        1 + wrong.count(),
        width * height * depth,
        at % width,
        at / width % height,
        at / width / height,
        &a[..channels],
        &e[..channels],
    ))
}

fn buffers(actual: &[u8], expected: &[u8], tolerance: Tolerance) -> Option<String> {
    if actual.len() != expected.len() {
        return Some(format!("it has {} bytes, expected {}", actual.len(), expected.len()));
    }
    let float = |word: &[u8]| word.try_into().ok().map(f32::from_le_bytes);
    let close =
        |a, e| float(a).zip(float(e)).is_some_and(|(a, e)| tolerance.accepts(a.into(), e.into()));
    let mut wrong = (actual.chunks(4).zip(expected.chunks(4)).enumerate())
        .filter(|&(_, (a, e))| a != e && (tolerance == Tolerance::EXACT || !close(a, e)));
    let (at, (a, e)) = wrong.next()?;
    let show = |word: &[u8]| match float(word) {
        Some(value) => format!("{:#010x} ({value:?})", value.to_bits()),
        None => format!("{word:?}"),
    };
    Some(format!(
        "{} of {} words differ; the first, word {at}, is {}, expected {}",
        1 + wrong.count(),
        actual.len().div_ceil(4),
        show(a),
        show(e)
    ))
}
