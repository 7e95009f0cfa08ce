//! An OpenCL C file, and how to compile it.

use std::ffi::OsString;
use std::path::PathBuf;

use super::ir::check_size;
use crate::diagnostic::Result;
use crate::llvm::installation;

/// An OpenCL C file, and how to compile it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The file.
    pub path: PathBuf,
    /// Flags for clang, such as `-D`, `-I`, `-g` and `-cl-std`.
    pub flags: Vec<OsString>,
    /// The clang to run. By default the one that came with the LLVM in use, as a library where the
    /// flags allow it. That works on the caller's stack.
    pub clang: PathBuf,
    /// Learn the members of struct arguments for the reflection, which takes a second, short run
    /// of clang. It is on by default.
    pub lists_members: bool,
    /// Whether `-cl-single-precision-constant` holds only for a program that has no `double`.
    pub(crate) widens_constants: bool,
    /// Names and contents of files that clang sees in front of those on the disk.
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
}

pub(super) fn default_clang() -> PathBuf {
    installation::llvm_program("clang")
}

/// `source` with this text in place of its file. `name` stands for it in messages.
pub fn in_memory(mut source: Source, name: String, text: Vec<u8>) -> Result<Source> {
    check_size(&name, text.len() as u64)?;
    source.path = name.into();
    source.files.push((source.path.clone(), text));
    Ok(source)
}

impl Source {
    /// The file, without flags.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let (flags, files) = (Vec::new(), Vec::new());
        Self {
            path: path.into(),
            flags,
            clang: default_clang(),
            lists_members: true,
            widens_constants: false,
            files,
        }
    }

    /// The version of the language that the flags name, in capitals.
    pub fn standard(&self) -> Option<String> {
        self.values_of("-cl-std=").next_back().map(str::to_uppercase)
    }

    pub(crate) fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }

    /// What follows `start` in each flag that has it.
    pub(super) fn values_of(&self, start: &str) -> impl DoubleEndedIterator<Item = &str> {
        self.flags.iter().filter_map(move |flag| flag.to_str()?.strip_prefix(start))
    }

    /// The source for a further run of clang, which has more flags and writes no depfile.
    pub(crate) fn probe(&self, more: &[&str]) -> Self {
        let mut flags = without_depfile(&self.flags);
        flags.extend(more.iter().map(OsString::from));
        Self { flags, ..self.clone() }
    }
}

pub(super) fn without_depfile(flags: &[OsString]) -> Vec<OsString> {
    let (mut flags, mut is_value) = (flags.to_vec(), false);
    flags.retain(|flag| {
        let is_dropped = is_value || flag.as_encoded_bytes().starts_with(b"-M");
        is_value = !is_value && ["-MF", "-MT", "-MQ"].iter().any(|name| flag == name);
        !is_dropped
    });
    flags
}
