//! Reads the input, and writes the outputs whole or not at all.

use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use ocl_opt::{CompileError as Error, Diagnostic, driver};
use tempfile::{NamedTempFile, TempPath};

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Stdout,
    File(PathBuf),
}

#[derive(Default)]
pub struct Outputs {
    pending: Vec<(Destination, Vec<u8>)>,
    /// What was read, and so must not be overwritten.
    inputs: Vec<PathBuf>,
}

/// What all names of one file have in common.
#[derive(PartialEq)]
enum Identity {
    Existing { device: u64, inode: u64 },
    Future(PathBuf),
}

fn identity(path: &Path) -> Option<Identity> {
    match path.metadata() {
        Ok(file) => {
            file.is_file().then(|| Identity::Existing { device: file.dev(), inode: file.ino() })
        }
        Err(_) => {
            let path = std::path::absolute(path).ok()?;
            Some(Identity::Future(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
        }
    }
}

/// Standard input may be a file too.
fn file_behind(input: &Path) -> &Path {
    if input == "-" { Path::new("/dev/stdin") } else { input }
}

impl Destination {
    pub fn of(path: &Path) -> Self {
        if path == "-" { Self::Stdout } else { Self::File(path.to_owned()) }
    }

    /// Whether this is the input `other`, under any name.
    #[allow(dead_code, reason = "only ocl-opt checks its flags before it compiles")]
    pub fn is_file(&self, other: &Path) -> bool {
        self.identity().is_some_and(|own| Some(own) == identity(file_behind(other)))
    }

    /// None for a device or a pipe, which loses nothing by being written twice.
    fn identity(&self) -> Option<Identity> {
        match self {
            Self::File(path) => identity(path),
            Self::Stdout => identity(Path::new("/dev/stdout")),
        }
    }

    fn error(&self, cause: io::Error) -> Error {
        Diagnostic::new(match self {
            Self::Stdout => format!("cannot write to standard output: {cause}"),
            Self::File(path) => format!("cannot write {}: {cause}", path.display()),
        })
        .into()
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::File(path) => write!(f, "the output {}", path.display()),
        }
    }
}

/// The name and the bytes of a file, or of standard input. Reading stops just past the limit.
pub fn read(path: &Path) -> Result<(String, Vec<u8>), Error> {
    fn start_of(input: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        input.take(driver::MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    }
    let (name, bytes) = if path == "-" {
        ("<stdin>".to_owned(), start_of(io::stdin()))
    } else {
        (path.display().to_string(), fs::File::open(path).and_then(start_of))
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
        self.pending.push((destination, bytes.into()));
    }

    pub fn protect(&mut self, input: &Path) {
        self.inputs.push(file_behind(input).to_owned());
    }

    /// Adds an output that names the protected files, each with a null byte after it.
    #[allow(dead_code, reason = "only ocl-opt is asked for it")]
    pub fn list_inputs(&mut self, destination: Destination) {
        let names = self.inputs.iter().map(|path| path.as_os_str().as_encoded_bytes());
        let list = Vec::from_iter(names.flat_map(|name| [name, b"\0"]).flatten().copied());
        self.add(destination, list);
    }

    fn check_clashes(&self) -> Result<(), Error> {
        let inputs = self
            .inputs
            .iter()
            .map(|path| (identity(path), format!("the input {}", path.display())));
        let mut taken = Vec::from_iter(inputs);
        for (destination, _) in &self.pending {
            let own = destination.identity();
            if let Some((_, other)) = taken.iter().find(|(other, _)| own.is_some() && *other == own)
            {
                return Err(
                    Diagnostic::usage(format!("{destination} would overwrite {other}")).into()
                );
            }
            taken.push((own, destination.to_string()));
        }
        Ok(())
    }

    /// No file is replaced until every output has been written in full.
    pub fn write(self) -> Result<(), Error> {
        self.check_clashes()?;
        let (mut staged, mut streams) = (Vec::new(), Vec::new());
        for (destination, bytes) in &self.pending {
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
