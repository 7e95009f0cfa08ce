//! Makes the driver's [`Request`] from sources in memory, and a build log from what it says.

use std::num::NonZeroUsize;
use std::path::Path;

use inkwell::context::Context;
use ocl_reflection::Reflection;
use serde::{Deserialize, Serialize};

use super::flags::Settings;
use crate::Target;
use crate::diagnostic::{Diagnostic, Error, Result, without_dots};
use crate::driver::{Input, Request, Warning};
use crate::frontend::{Source, in_memory};
use crate::options::Format;

/// A name and a text.
type File = (String, Vec<u8>);

/// All that decides the result. It can be sent to another process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub target: Target,
    pub sources: Vec<File>,
    pub headers: Vec<File>,
    pub options: String,
}

/// The result of [`compile`](crate::compile).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Compiled {
    /// PTX as text, a SPIR-V binary or an R600 object, unless `--emit` asks for something else.
    pub code: Vec<u8>,
    /// What a host must bind to launch each kernel.
    pub reflection: Reflection,
    /// The warnings, each starting with `FILE:LINE:COLUMN:`.
    pub log: String,
}

impl Job {
    pub fn run(&self, threads: Option<NonZeroUsize>) -> Result<Compiled> {
        let (code, reflection, log) = run_with_log(self.request(threads)?)?;
        Ok(Compiled {
            code,
            reflection: reflection.expect("the request asks for a reflection"),
            log,
        })
    }

    fn request(&self, threads: Option<NonZeroUsize>) -> Result<Request> {
        for (name, _) in self.sources.iter().chain(&self.headers) {
            let is_folder = Path::new(name).file_name().is_none() || name.ends_with('/');
            if is_folder || name.contains(char::is_control) {
                let message = format!("{name:?} cannot be the name of a file");
                return Err(Diagnostic::usage(message).into());
            }
        }
        let Settings { mut options, emit, clang_flags } = Settings::read(&self.options)?;
        options.target = Some(self.target);
        options.jobs = threads;
        let inputs = self.sources.iter().map(|file| self.input(file, &clang_flags));
        let format = emit.unwrap_or(match self.target {
            Target::Cuda | Target::Nvcl => Format::Assembly,
            _ => Format::Object,
        });
        let request = Request::new(Error::gather(inputs)?, options, Some(format));
        Ok(Request { wants_reflection: true, ..request })
    }

    fn input(&self, (name, text): &File, flags: &[String]) -> Result<Input> {
        let mut source = in_memory(Source::new(""), name.clone(), text.clone())?;
        source.files.extend(self.headers.iter().map(|(name, text)| (name.into(), text.clone())));
        // Files in memory appear to be in the working directory.
        source.flags.extend((!self.headers.is_empty()).then(|| "-I.".into()));
        source.flags.extend(flags.iter().map(Into::into));
        Ok(Input::Source(source))
    }
}

/// Returns the code, the reflection if it is wanted, and the warnings.
pub fn run_with_log(request: Request) -> Result<(Vec<u8>, Option<Reflection>, String)> {
    let (context, mut log) = (Context::create(), String::new());
    let outcome = request.run(&context, |warning| match warning {
        Warning::Clang(text) => log += &without_dots(&text),
        Warning::Ours(warning) => log += &warning.for_log("warning"),
    });
    let output = outcome.map_err(|error| for_caller(error, &log))?;
    Ok((output.code, output.reflection, log))
}

/// Lists each of clang's errors by itself, and names each file as the caller did.
fn for_caller(error: Error, warnings: &str) -> Error {
    let each = |it: Diagnostic| if it.causes.is_empty() { vec![it] } else { it.causes };
    let mut diagnostics = Vec::from_iter(error.diagnostics.into_iter().flat_map(each));
    for position in diagnostics.iter_mut().flat_map(|it| &mut it.position) {
        position.file = position.file.trim_start_matches("./").to_owned();
    }
    Error { kind: error.kind, log: format!("{warnings}{}", error.log), diagnostics }
}
