//! Turns a module into the bytes of an output file.

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::FileType;

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::ModuleExt;
use crate::options::{Level, Options};
use crate::pipeline;

/// A kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// LLVM bitcode.
    Bitcode,
    /// LLVM IR as text.
    Ir,
    /// The back end's assembly.
    Assembly,
    /// The back end's object code.
    Object,
}

/// Writes out a module that [`lower`](crate::lower) has accepted, running the back end if needed.
pub fn emit(module: &Module, format: Format, options: &Options) -> Result<Vec<u8>> {
    let file_type = match format {
        Format::Bitcode => return Ok(module.bitcode()),
        Format::Ir => return Ok(module.print_to_string().to_bytes().to_vec()),
        Format::Assembly => FileType::Assembly,
        Format::Object => FileType::Object,
    };
    // A target's output is checked against llc's default level, so that one is used throughout.
    let level = match options.level.filter(|_| options.target.is_none()) {
        Some(Level::O0) => OptimizationLevel::None,
        Some(Level::O1) => OptimizationLevel::Less,
        Some(Level::O2) | None => OptimizationLevel::Default,
        Some(Level::O3) => OptimizationLevel::Aggressive,
    };
    let cpu = pipeline::cpu(module, options);
    let machine = pipeline::machine(module, &cpu, options, level)?.ok_or_else(|| {
        Diagnostic::new(format!("LLVM has no back end for the triple '{}'", module.triple()))
            .help("name one with --target or -mtriple")
    })?;
    machine.compile(&module.bitcode(), file_type, |_| ()).map_err(|cause| {
        let error = Diagnostic::new("LLVM's back end cannot compile the module").note(cause);
        match options.target {
            Some(_) => {
                error.help("--kernel finds the kernel at fault; another -O level may avoid it")
            }
            None => error.help("lower it with --target first"),
        }
        .into()
    })
}
