//! Turns a module into the bytes of an output file.

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::FileType;

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::ModuleExt;
use crate::options::{Level, Options};
use crate::target::spirv;
use crate::{Target, pipeline};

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
        Format::Object if module.triple().starts_with("nvptx") => {
            let error = Diagnostic::usage("PTX has no object format");
            return Err(error.help("use --emit=asm; the driver or ptxas takes the text").into());
        }
        Format::Object => FileType::Object,
    };
    // A target's output is checked against llc's default level, so that one is the rule.
    let level = match options.level.filter(|_| options.target.is_none()) {
        // Its code generator's own passes bring back what the pipeline took out, such as OpIAddCarry.
        _ if options.target == Some(Target::Spirv) => OptimizationLevel::None,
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
    let is_spirv_binary = options.target == Some(Target::Spirv) && format == Format::Object;
    let prepare = |copy: &Module| {
        if is_spirv_binary {
            spirv::printf::hide(copy);
        }
    };
    let code = machine.compile(&module.bitcode(), file_type, prepare).map_err(|cause| {
        let error = Diagnostic::new("LLVM's back end cannot compile the module").note(cause);
        match options.target {
            Some(_) => {
                error.help("--kernel finds the kernel at fault; another -O level may avoid it")
            }
            None => error.help("lower it with --target first"),
        }
    })?;
    if is_spirv_binary { spirv::finish::run(module, &code) } else { Ok(code) }
}
