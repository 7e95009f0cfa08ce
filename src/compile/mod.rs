//! The whole compiler as one call, for programs that build kernels at run time.

pub mod child;
mod flags;
mod job;

use std::num::NonZeroUsize;

use self::job::Job;
use crate::Target;
use crate::diagnostic::{Diagnostic, Error, Fault};
use crate::llvm::{guest, installation, loader};

pub use self::child::Isolation;
pub use self::job::Compiled;
#[cfg(feature = "c-api")]
pub use self::job::run_with_log;

/// OpenCL C in memory, and how to [`compile`] it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Program {
    job: Job,
    isolation: Option<Isolation>,
}

impl Program {
    /// A program without sources.
    pub fn new(target: Target) -> Self {
        let job = Job { target, sources: Vec::new(), headers: Vec::new(), options: String::new() };
        Self { job, isolation: None }
    }

    /// Adds a source, which messages call `name`. Sources are compiled apart, and then linked.
    pub fn source(mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        self.job.sources.push((name.into(), text.into()));
        self
    }

    /// Adds a header, which every source can `#include` by this name.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        self.job.headers.push((name.into(), text.into()));
        self
    }

    /// Sets the options, as `clBuildProgram` takes them. They may include ocl-opt's flags that
    /// describe the device or the output, such as `-mcpu=sm_80` and `--emit=asm`.
    pub fn options(mut self, text: impl Into<String>) -> Self {
        self.job.options = text.into();
        self
    }

    /// Has the work done in a child process, so that a crash or a hang is only an error.
    pub fn isolated(self, isolation: Isolation) -> Self {
        Self { isolation: Some(isolation), ..self }
    }
}

/// Compiles OpenCL C to the code that the target's driver loads.
///
/// It may be called from any number of threads at once. It installs no signal handler, prints
/// nothing, and does not panic or exit. Only a crash in LLVM or a lack of memory can still end the
/// process, unless the program is [isolated](Program::isolated).
///
/// ```
/// use ocl_opt::{ErrorKind, Program, Target};
///
/// let program = Program::new(Target::Cuda)
///     .header("gain.h", "constant float gain = GAIN;")
///     .source("scale.cl", "#include <gain.h>\nkernel void scale(global float *x) { *x *= gain; }");
///
/// let error = ocl_opt::compile(&program).unwrap_err();
/// assert_eq!(error.kind, ErrorKind::BadInput);
/// assert!(error.log.contains("gain.h:1:23: error: use of undeclared identifier 'GAIN'"));
///
/// let compiled = ocl_opt::compile(&program.options("-D GAIN=1.5f -mcpu=sm_80"))?;
/// assert_eq!(compiled.reflection.kernels[0].name, "scale");
/// assert!(String::from_utf8_lossy(&compiled.code).contains(".target sm_80"));
/// # Ok::<(), ocl_opt::CompileError>(())
/// ```
pub fn compile(program: &Program) -> Result<Compiled, Error> {
    let Program { job, isolation } = program.clone();
    match isolation {
        Some(isolation) => guard(move || child::run(&job, &isolation)),
        None => in_host(move || job.run(Some(NonZeroUsize::MIN))),
    }
}

/// Works with LLVM in somebody else's process. Our hooks catch a panic or a fatal error only on one
/// thread, so `work` must start no others.
pub fn in_host<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    guard(|| check_llvm().and_then(|()| work()))
}

fn guard<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    guest::run(guest::STACK_BYTES, work).unwrap_or_else(|cause| Err(Diagnostic::bug(cause).into()))
}

fn check_llvm() -> Result<(), Error> {
    let Some(cause) = loader::failure() else { return Ok(()) };
    let error = Diagnostic::new(format!("cannot load LLVM: {cause}"));
    Err(error.help(installation::remedy("libllvm22")).blaming(Fault::Installation).into())
}
