//! Reads the input, and writes the outputs whole or not at all.

use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ocl_opt::{Diagnostic, Error, driver};
use tempfile::{NamedTempFile, TempPath};

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Stdout,
    File(PathBuf),
}

#[derive(Default)]
pub struct Outputs(Vec<(Destination, Vec<u8>)>);

impl Destination {
    pub fn of(path: &Path) -> Self {
        if path == "-" { Self::Stdout } else { Self::File(path.to_owned()) }
    }

    /// Whether this is the existing file `other`, under any name.
    pub fn is_file(&self, other: &Path) -> bool {
        matches!(self, Self::File(path) if path.canonicalize().is_ok_and(|path| other.canonicalize().is_ok_and(|other| path == other)))
    }

    fn error(&self, cause: io::Error) -> Error {
        Diagnostic::new(match self {
            Self::Stdout => format!("cannot write to standard output: {cause}"),
            Self::File(path) => format!("cannot write {}: {cause}", path.display()),
        })
        .into()
    }
}

/// The name and the bytes of a file, or of standard input. Reading stops just past the limit.
pub fn read(path: Option<&Path>) -> Result<(String, Vec<u8>), Error> {
    fn start_of(input: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        input.take(driver::MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    }
    let (name, bytes) = match path.filter(|&path| path != "-") {
        Some(path) => (path.display().to_string(), fs::File::open(path).and_then(start_of)),
        None => ("<stdin>".to_owned(), start_of(io::stdin())),
    };
    match bytes {
        Ok(bytes) => Ok((name, bytes)),
        Err(cause) => Err(Diagnostic::new(format!("cannot read {name}: {cause}")).into()),
    }
}

pub fn scratch() -> Result<TempPath, Error> {
    let file = NamedTempFile::new()
        .map_err(|cause| Diagnostic::new(format!("cannot make a temporary file: {cause}")))?;
    Ok(file.into_temp_path())
}

impl Outputs {
    pub fn add(&mut self, destination: Destination, bytes: impl Into<Vec<u8>>) {
        self.0.push((destination, bytes.into()));
    }

    /// No file is replaced until every output has been written in full.
    pub fn write(self) -> Result<(), Error> {
        let (mut staged, mut streams) = (Vec::new(), Vec::new());
        for (destination, bytes) in &self.0 {
            match destination {
                // A device or a pipe cannot be replaced.
                Destination::File(path) if !path.exists() || path.is_file() => {
                    staged.push((
                        destination,
                        stage(path, bytes).map_err(|cause| destination.error(cause))?,
                    ));
                }
                _ => streams.push((destination, bytes)),
            }
        }
        for (destination, bytes) in streams {
            let written = match destination {
                Destination::Stdout => {
                    io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
                }
                Destination::File(path) => fs::write(path, bytes),
            };
            if let Some(cause) =
                written.err().filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe)
            {
                return Err(destination.error(cause));
            }
        }
        for (destination, (file, path)) in staged {
            file.persist(path).map_err(|cause| destination.error(cause.error))?;
        }
        Ok(())
    }
}

/// Writes a temporary file beside the real one, and returns both. A symbolic link is followed.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<(NamedTempFile, PathBuf)> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::metadata(folder)?;
    let permissions =
        fs::metadata(&path).map_or(PermissionsExt::from_mode(0o666), |old| old.permissions());
    let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
    file.write_all(bytes)?;
    Ok((file, path))
}
