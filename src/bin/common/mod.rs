//! What `ocl-opt` and `ocl-clspv` have in common: the files around a run of the driver.

mod depfile;
pub mod files;
pub mod report;

use std::ffi::OsStr;
use std::path::Path;

use ocl_opt::driver::{self, Input, Request};
use ocl_opt::inkwell::context::Context;
use ocl_opt::reflection::Reflection;
use ocl_opt::{CompileError as Error, Source};

use self::files::Outputs;

pub struct Products {
    pub code: Vec<u8>,
    pub reflection: Option<Reflection>,
    /// A rule for make from each source.
    #[allow(dead_code, reason = "only ocl-opt writes it")]
    pub depfile: Vec<u8>,
}

/// The file at `path`, which is IR unless there is a `source` for it. Clang may read a source more
/// than once, so a pipe is read here.
pub fn input(path: &Path, source: Option<Source>) -> Result<Input, Error> {
    // A file that cannot be read is left for clang to report.
    let is_stream = path == "-" || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
    match source {
        Some(source) if !is_stream => Ok(Input::Source(source)),
        Some(source) => {
            let (name, text) = files::read(path)?;
            Ok(Input::Source(driver::in_memory(source, name, text)?))
        }
        None => files::read(path).map(|(name, bytes)| Input::Ir { name, bytes }),
    }
}

/// Runs a request, prints its warnings, and protects all that clang reads from being overwritten.
/// `rule` is the flag for clang that names the depfile's target.
pub fn run(
    mut request: Request,
    context: Context,
    rule: Option<&OsStr>,
    outputs: &mut Outputs,
) -> Result<Products, Error> {
    let mut lists = Vec::new();
    for input in &mut request.inputs {
        let Input::Source(source) = input else { continue };
        // Clang writes to a scratch file, so that a later failure leaves the real depfile alone.
        let list = files::scratch()?;
        let flags =
            ["-MD".as_ref(), "-MF".as_ref(), list.as_os_str(), rule.unwrap_or("-MTout".as_ref())];
        source.flags.extend(flags.map(OsStr::to_owned));
        lists.push(list);
    }
    let driver::Output { module, code, reflection } = request.run(&context, report::warn)?;
    // The process is about to end, which frees these faster than dropping them would.
    std::mem::forget(module);
    std::mem::forget(context);

    let mut depfile = Vec::new();
    for list in lists {
        let (_, rule) = files::read(&list)?;
        depfile::prerequisites(&rule).iter().for_each(|header| outputs.protect(header));
        depfile.extend(rule);
    }
    Ok(Products { code, reflection, depfile })
}
