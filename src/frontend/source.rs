//! An OpenCL C file, and how to compile it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::ir::check_size;
use crate::diagnostic::Result;

/// An OpenCL C file, and how to compile it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The file.
    pub path: PathBuf,
    /// Flags for clang, such as `-D`, `-I`, `-g` and `-cl-std`.
    pub flags: Vec<OsString>,
    /// The clang to run. By default the one that came with the LLVM in use.
    pub clang: PathBuf,
    /// Use the default clang as a library where the flags allow it, which saves starting a program.
    /// It then works on the caller's stack, and a crash in it is a crash of this process.
    pub in_process: bool,
    /// Learn the members of struct arguments for the reflection, which takes a second, short run
    /// of clang. It is on by default.
    pub lists_members: bool,
    /// Names and contents of files that clang sees in front of those on the disk.
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
}

pub(super) fn default_clang() -> PathBuf {
    Path::new(env!("OCL_OPT_LLVM_BINDIR")).join("clang")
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
            in_process: false,
            lists_members: true,
            files,
        }
    }

    pub(super) fn without_depfile(&self) -> Self {
        Self { flags: without_depfile(&self.flags), ..self.clone() }
    }

    /// The text of the file, unless it cannot be read.
    pub(super) fn text(&self) -> Option<String> {
        let in_memory = self.files.iter().find(|(name, _)| *name == self.path);
        let bytes = match in_memory {
            Some((_, text)) => text.clone(),
            // Reading a pipe would take the text away from clang.
            None => self.path.is_file().then(|| std::fs::read(&self.path).ok())??,
        };
        Some(String::from_utf8_lossy(&bytes).into_owned())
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
