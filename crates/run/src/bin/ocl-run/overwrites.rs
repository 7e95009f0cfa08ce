//! Refuses an output that would replace an input or another output.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Each file comes with what it is to the user, such as "the code".
pub fn check(
    inputs: Vec<(String, PathBuf)>,
    outputs: Vec<(String, PathBuf)>,
) -> Result<(), String> {
    let stdin = ("the file behind standard input".to_owned(), PathBuf::from("/dev/stdin"));
    let stdin = stdin.1.is_file().then_some(stdin);
    let mut taken: HashMap<_, _> =
        stdin.into_iter().chain(inputs).map(|(role, path)| (identity(&path), role)).collect();
    for (role, path) in outputs {
        match taken.insert(identity(&path), role.clone()) {
            Some(other) if other != role => {
                return Err(format!("{role} would overwrite {other}, in {}", path.display()));
            }
            _ => {}
        }
    }
    Ok(())
}

/// What all names of one file have in common.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity {
    Existing { device: u64, inode: u64 },
    Future(PathBuf),
}

pub fn identity(path: &Path) -> Identity {
    let in_real_folder = || {
        let whole = std::path::absolute(path).ok()?;
        Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
    };
    match path.metadata() {
        Ok(file) => Identity::Existing { device: file.dev(), inode: file.ino() },
        Err(_) => Identity::Future(in_real_folder().unwrap_or_else(|| path.to_owned())),
    }
}
