//! Errors as data. Only the driver renders them.

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a module was refused: one diagnostic or more.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", .diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct Error {
    /// Each fault that was found.
    pub diagnostics: Vec<Diagnostic>,
}

/// One fault in the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The cause.
    pub message: String,
    /// The kernel that cannot be lowered; none if the fault is the whole module's.
    pub kernel: Option<String>,
    /// The argument at fault.
    pub argument: Option<String>,
    /// The place in the source, if the module has debug information.
    pub position: Option<Position>,
    /// Further detail, such as the instruction at fault or a tool's own words.
    pub note: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// Whether the options are at fault, and not the input.
    pub is_usage: bool,
    /// None if it is the usual kind for the stage that has failed.
    pub(crate) kind: Option<ErrorKind>,
}

/// Whose fault it is that [`compile`](crate::compile) failed. If there are several faults, the kind
/// that is listed first here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// ocl-opt or LLVM is at fault.
    Bug,
    /// A program or a file that the compiler needs is not installed.
    MissingTool,
    /// The sources or the options are wrong.
    BadInput,
    /// The target cannot do what the sources ask, or the compile exceeds a limit.
    Unsupported,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Position {
    /// The file's path.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes, from 1; or 0 for the declaration that starts on the line.
    pub column: u32,
}

impl Position {
    /// Reads `FILE:LINE:COLUMN`.
    pub(crate) fn parse(place: &str) -> Option<Self> {
        let (rest, column) = place.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(Self { file: file.to_owned(), line: line.parse().ok()?, column: column.parse().ok()? })
    }
}

impl Diagnostic {
    /// A diagnostic about the whole module.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self { is_usage: true, ..Self::new(message) }
    }

    /// Something that no input should be able to cause.
    pub(crate) fn bug(detail: impl fmt::Display) -> Self {
        Self::new("internal error")
            .of_kind(ErrorKind::Bug)
            .note(detail)
            .help("this is a bug in ocl-opt; please report it with the input")
    }

    /// A name or a string that does not fit into one instruction.
    pub(crate) fn too_long_for_spirv(text: &[u8]) -> Self {
        let start = String::from_utf8_lossy(&text[..text.len().min(32)]);
        Self::new(format!("a name or a string of {} bytes is too long for SPIR-V", text.len()))
            .note(format!("it starts with {start:?}"))
            .help("keep names, and the strings of printf, below 65,536 bytes")
    }

    /// Sets the file, line and column.
    pub(crate) fn at(self, position: Option<(String, u32, u32)>) -> Self {
        Self {
            position: position.map(|(file, line, column)| Position { file, line, column }),
            ..self
        }
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    pub(crate) fn note(self, note: impl fmt::Display) -> Self {
        Self { note: Some(note.to_string().trim_end().to_owned()), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// The kernel, the argument and the cause, on one line.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.kernel, &self.argument) {
            (Some(kernel), Some(name)) => write!(f, "kernel '{kernel}', argument '{name}': ")?,
            (Some(kernel), None) => write!(f, "kernel '{kernel}': ")?,
            (None, _) => {}
        }
        f.write_str(&self.message)
    }
}

impl Error {
    /// Succeeds if there are no diagnostics.
    pub(crate) fn unless_empty(diagnostics: Vec<Diagnostic>) -> Result<()> {
        match diagnostics.is_empty() {
            true => Ok(()),
            false => Err(Self { diagnostics }),
        }
    }

    /// Like `collect`, but it keeps every error and not just the first.
    pub(crate) fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let (mut values, mut diagnostics) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(error) => diagnostics.extend(error.diagnostics),
            }
        }
        Self::unless_empty(diagnostics).map(|()| values)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}
