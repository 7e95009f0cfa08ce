//! Parses the formats of OpenCL's `printf`, which add vectors, `hh` and `hl` to C's.

/// The argument that one conversion expects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    pub letter: u8,
    pub lanes: u32,
    /// The width to which an integer is truncated.
    pub bits: u32,
    pub is_signed: bool,
}

/// The same format for C's `printf`, with a conversion for each lane, and `percent` in place of
/// `%%`. Integers are `int` or `long long`.
pub fn to_c(mut format: &[u8], percent: &[u8]) -> Option<(Vec<u8>, Vec<Conversion>)> {
    fn take<'a>(text: &mut &'a [u8], allowed: &[u8]) -> &'a [u8] {
        let length = text.iter().take_while(|byte| allowed.contains(byte)).count();
        text.split_off(..length).expect("the length is in range")
    }
    let (mut output, mut conversions) = (Vec::new(), Vec::new());
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' {
            output.push(byte);
            continue;
        }
        let style = take(&mut format, b"-+ #.0123456789");
        let lanes = match take(&mut format, b"v") {
            b"" => 1,
            _ => str::from_utf8(take(&mut format, b"0123456789"))
                .ok()?
                .parse()
                .ok()
                .filter(|n| (2..=16).contains(n))?,
        };
        let bits = match take(&mut format, b"hlz") {
            b"hh" => 8,
            b"h" => 16,
            b"" | b"hl" => 32,
            b"l" | b"ll" | b"z" => 64,
            _ => return None,
        };
        let letter =
            *format.split_off_first().filter(|letter| b"%diouxXfFeEgGaAcsp".contains(letter))?;
        let length: &[u8] = if bits == 64 && b"diouxX".contains(&letter) { b"ll" } else { b"" };
        let one = if letter == b'%' {
            percent.to_vec()
        } else {
            [b"%", style, length, &[letter]].concat()
        };
        output.extend(vec![one; lanes as usize].join(&b','));
        conversions.push(Conversion { letter, lanes, bits, is_signed: b"di".contains(&letter) });
    }
    Some((output, conversions))
}
