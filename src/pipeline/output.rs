//! Turns a module into the bytes of an output file.

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::FileType;

use super::{targets, tie};
use crate::codegen::Generator;
use crate::diagnostic::Result;
use crate::llvm::ModuleExt;
use crate::options::{Level, Options};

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

impl Format {
    /// None for the formats that are written without a back end.
    fn file_type(self) -> Option<FileType> {
        match self {
            Self::Bitcode | Self::Ir => None,
            Self::Assembly => Some(FileType::Assembly),
            Self::Object => Some(FileType::Object),
        }
    }
}

/// Writes out a module that [`lower`](crate::lower) has accepted, running the back end if needed.
///
/// Give the result to [`Reflection::tie_to`](crate::reflection::Reflection::tie_to) before you store
/// the two, so that a host can tell if they no longer belong together.
pub fn emit(module: &Module, format: Format, options: &Options) -> Result<Vec<u8>> {
    let Some(file_type) = format.file_type() else {
        let text = || module.print_to_string().to_bytes().to_vec();
        return Ok(if format == Format::Ir { text() } else { module.bitcode() });
    };
    // The mark counts even without `--target`, so that lowered IR can be stored and emitted later.
    let backend = targets::lowered_for(module).or(targets::requested_backend(options)?);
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
