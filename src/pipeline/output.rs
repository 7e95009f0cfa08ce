//! Turns a module into the bytes of an output file.

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::FileType;

use super::{stage, targets, tie};
use crate::codegen::Generator;
use crate::diagnostic::Result;
use crate::llvm::ModuleExt;
use crate::options::{Format, Level, Options};

/// Writes out a module that [`lower`](crate::lower) has accepted, running the back end if needed.
///
/// Give the result to [`Reflection::tie_to`](crate::reflection::Reflection::tie_to) before you store
/// the two, so that a host can tell if they no longer belong together.
pub fn emit(module: &Module, format: Format, options: &Options) -> Result<Vec<u8>> {
    let file_type = match format {
        Format::Bitcode => return Ok(module.bitcode()),
        Format::Ir => return Ok(module.print_to_string().to_bytes().to_vec()),
        Format::Assembly => FileType::Assembly,
        Format::Object => FileType::Object,
    };
    // The mark counts even without `--target`, so that lowered IR can be stored and emitted later.
    let backend = stage::lowered_for(module).or(targets::requested_backend(options)?);
    // A target's output is tested at llc's default level, so that level is used for it.
    let level = match options.level.filter(|_| options.target.is_none()) {
        Some(Level::O0) => OptimizationLevel::None,
        Some(Level::O1) => OptimizationLevel::Less,
        Some(Level::O2) | None => OptimizationLevel::Default,
        Some(Level::O3) => OptimizationLevel::Aggressive,
    };
    let help = match backend {
        Some(_) => "--kernel finds the kernel at fault; another -O level may avoid it",
        None => "lower it with --target first",
    };
    let llvm =
        Generator { cpu: &targets::cpu(module, options), features: "", level, help, options };
    match backend {
        Some(backend) => {
            tie::stamp(module, file_type, (backend.generate)(module, file_type, &llvm)?)
        }
        None => llvm.run(module, file_type, |_| {}),
    }
}
