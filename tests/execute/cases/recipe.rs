//! Reads `darktable.txt`, which says what to give darktable's kernels.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Each kernel's settings, with their alternatives.
static ENTRIES: LazyLock<HashMap<&str, HashMap<&str, Vec<&str>>>> = LazyLock::new(|| {
    let mut entries = HashMap::<_, HashMap<_, _>>::new();
    let mut kernels = "";
    for line in include_str!("darktable.txt").lines().filter(|line| !line.starts_with('#')) {
        let settings;
        (kernels, settings) = line.split_once(':').unwrap_or((kernels, line));
        for (name, value) in settings.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
            for kernel in kernels.split_whitespace() {
                entries.entry(kernel).or_default().insert(name, value.split('|').collect());
            }
        }
    }
    entries
});

/// The settings of one case.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    kernel: &'a str,
    pub alternative: usize,
}

impl<'a> Recipe<'a> {
    /// The kernels that have an entry.
    pub fn kernels() -> impl Iterator<Item = &'static str> {
        ENTRIES.keys().copied().filter(|&kernel| kernel != "*")
    }

    /// One for each case of a kernel.
    pub fn all(kernel: &'a str) -> impl Iterator<Item = Self> {
        let count = ENTRIES.get(kernel).and_then(|entry| entry.values().map(Vec::len).max());
        (0..count.unwrap_or(1)).map(move |alternative| Self { kernel, alternative })
    }

    pub fn get(self, name: &str) -> Option<&'static str> {
        let values = [self.kernel, "*"].iter().find_map(|key| ENTRIES.get(key)?.get(name))?;
        Some(values[self.alternative % values.len()])
    }

    pub fn sizes(self, name: &str) -> Option<Vec<u32>> {
        Some(self.get(name)?.split(',').map(|size| size.parse().unwrap()).collect())
    }
}
