//! Quirks: workarounds for bugs in other programs.

use crate::options::Options;

/// One workaround for one bug. It is declared beside its code, in a file of its own.
pub struct Quirk {
    /// The name in `--disable-quirk=`.
    pub name: &'static str,
    /// The program that has the bug, and its version.
    pub program: &'static str,
    /// What goes wrong without the workaround.
    pub fault: &'static str,
    /// The upstream report or fix, if we know of one. It may cover only a part of the fault.
    pub report: Option<&'static str>,
}

impl Quirk {
    pub fn is_on(&self, options: &Options) -> bool {
        !options.disabled_quirks.iter().any(|name| name == self.name)
    }
}
