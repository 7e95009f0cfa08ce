//! What `ocl-opt` and `ocl-clspv` have in common.

mod depfile;
pub mod files;
pub mod report;

use std::ffi::OsString;

use ocl_opt::inkwell::context::Context;
use ocl_opt::inkwell::module::Module;
use ocl_opt::{Error, Options, Source};

use self::files::Outputs;

/// Compiles OpenCL C, prints the warnings, and protects all that clang reads from being
/// overwritten. Returns a depfile too, whose target `rule` names as a flag for clang.
pub fn compile<'ctx>(
    context: &'ctx Context,
    mut source: Source,
    options: &Options,
    rule: Option<OsString>,
    outputs: &mut Outputs,
) -> Result<(Module<'ctx>, Vec<u8>), Error> {
    source.in_process = true;
    // Clang writes to a scratch file, so that a later failure leaves the real depfile alone.
    let path = files::scratch()?;
    let rule = rule.unwrap_or("-MTout".into());
    source.flags.extend(["-MD".into(), "-MF".into(), path.as_os_str().into(), rule]);
    let (module, warnings) = ocl_opt::compile_source(context, &source, options)?;
    anstream::eprint!("{warnings}");
    outputs.protect(&source.path);
    let (_, rule) = files::read(Some(&path))?;
    depfile::prerequisites(&rule).iter().for_each(|header| outputs.protect(header));
    Ok((module, rule))
}

/// Compiles a source once more, silently and with one more flag for clang.
pub fn compile_again<'ctx>(
    context: &'ctx Context,
    mut source: Source,
    options: &Options,
    flag: &str,
) -> Result<Module<'ctx>, Error> {
    source.in_process = true;
    source.flags.extend(["-w".into(), flag.into()]);
    Ok(ocl_opt::compile_source(context, &source, options)?.0)
}
