//! Errors as data, and the text of a build log.

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no result. It displays as its log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", .log.trim_end())]
#[non_exhaustive]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// The warnings and the errors, for people to read.
    pub log: String,
    /// The errors as data. There is at least one.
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
    pub(crate) fault: Fault,
    /// Clang's own errors, if this says that clang has failed. The note is then clang's report.
    pub(crate) causes: Vec<Diagnostic>,
}

/// What is at fault. Of several, the one that is listed first counts.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) enum Fault {
    Compiler,
    Installation,
    Usage,
    Input,
    #[default]
    Target,
}

/// Whose fault an error is. If there are several faults, the kind that is listed first here counts.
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

impl Diagnostic {
    /// A diagnostic about the whole module.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// The options are at fault, and not the input.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(message).blaming(Fault::Usage)
    }

    /// What clap has against some flags, without its advice for a terminal.
    pub(crate) fn of_flags(error: clap::Error) -> Self {
        let text = error.to_string();
        Self::usage(text.lines().next().unwrap_or_default().trim_start_matches("error: "))
    }

    /// The input is wrong for any target.
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(message).blaming(Fault::Input)
    }

    /// Something that no input should be able to cause.
    pub(crate) fn bug(detail: impl fmt::Display) -> Self {
        Self::new("internal error")
            .blaming(Fault::Compiler)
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

    pub(crate) fn blaming(self, fault: Fault) -> Self {
        Self { fault, ..self }
    }

    pub(crate) fn note(self, note: impl fmt::Display) -> Self {
        Self { note: Some(note.to_string().trim_end().to_owned()), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Its lines in a build log. `level` is `error` or `warning`.
    pub(crate) fn for_log(&self, level: &str) -> String {
        if let Some(report) = self.note.as_ref().filter(|_| !self.causes.is_empty()) {
            return without_dots(report);
        }
        let mut text = String::new();
        if let Some(Position { file, line, column }) = &self.position {
            text += &format!("{file}:{line}:{}: ", column.max(&1));
        }
        text += &format!("{level}: {self}\n");
        for (label, detail) in [("note", &self.note), ("help", &self.help)] {
            text.extend(detail.as_ref().map(|detail| format!("{label}: {detail}\n")));
        }
        without_dots(&text)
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

/// Clang puts `./` before a header in the working directory, where files in memory appear to be.
pub(crate) fn without_dots(messages: &str) -> String {
    messages.lines().map(|line| format!("{}\n", line.trim_start_matches("./"))).collect()
}

impl Error {
    fn new(diagnostics: Vec<Diagnostic>) -> Self {
        let kind = match diagnostics.iter().map(|it| it.fault).min().unwrap_or_default() {
            Fault::Compiler => ErrorKind::Bug,
            Fault::Installation => ErrorKind::MissingTool,
            Fault::Usage | Fault::Input => ErrorKind::BadInput,
            Fault::Target => ErrorKind::Unsupported,
        };
        Self { kind, log: diagnostics.iter().map(|it| it.for_log("error")).collect(), diagnostics }
    }

    /// Whether the options are at fault, and not the input.
    pub fn is_usage(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.fault == Fault::Usage)
    }

    /// Succeeds if there are no diagnostics.
    pub(crate) fn unless_empty(diagnostics: Vec<Diagnostic>) -> Result<()> {
        if diagnostics.is_empty() { Ok(()) } else { Err(Self::new(diagnostics)) }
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
        Self::new(vec![diagnostic])
    }
}
