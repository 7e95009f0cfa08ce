//! Lets the fuzzer spell long words with one byte.

/// A byte below 128 picks one of `words`. Any other stands for a character, some beyond ASCII.
pub fn text(data: &[u8], words: &[impl AsRef<str>]) -> String {
    let spell = |&byte: &u8| match byte {
        0..128 => words[usize::from(byte) % words.len()].as_ref().to_owned(),
        _ => char::from(byte - 96).into(),
    };
    data.iter().map(spell).collect()
}
