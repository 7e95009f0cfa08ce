//! Reads IR, and has clang compile OpenCL C.

mod atomics;
mod clang;
mod ir;
mod link;
mod members;
mod missing;
mod overloads;
mod run;
mod samplers;
mod source;
mod syntax_tree;

use std::collections::BTreeSet;

use inkwell::context::Context;
use inkwell::module::Module;

use self::clang::clang_for;
use self::ir::check_size;
use self::samplers::recover_samplers;
use crate::Target;
use crate::builtins::groups::sees_active_lanes;
use crate::diagnostic::Result;
use crate::options::Options;

pub use self::ir::{MAX_INPUT_BYTES, parse_ir};
pub use self::link::link;
pub use self::source::{Source, in_memory};

/// Compiles OpenCL C to unoptimised IR for the target or triple of `options`, or else for
/// `spir64`. Returns the module, and clang's warnings as it words them.
pub fn compile_source<'ctx>(
    context: &'ctx Context,
    source: &Source,
    options: &Options,
) -> Result<(Module<'ctx>, String)> {
    // A file that cannot be read is left for clang to report.
    let bytes = source.path.metadata().map_or(0, |file| file.len());
    check_size(&source.path.display().to_string(), bytes)?;
    let overloads::Compiled { source: amended, outcome, names: overloaded } =
        overloads::compile(context, source, options)?;
    let atomics = match &outcome {
        Ok((module, _)) => atomics::called_by(module),
        Err(error) => atomics::refused_in(error.diagnostics[0].note.as_deref().unwrap_or("")),
    };
    check_atomics(&atomics, &overloaded, &amended, options)?;
    let (module, warnings) = match outcome {
        Ok(compiled) => compiled,
        Err(error) => match missing::in_later_version(&error, source, options) {
            Some(later) => return compile_source(context, &later, options),
            None => return Err(missing::explain(error, options)),
        },
    };
    let module = with_block_names(context, module, &amended, options)?;
    recover_samplers(context, &module, &amended, options);
    members::note_members(&module, &amended, options);
    Ok((module, warnings))
}

/// Only the names of clang's blocks tell [where a loop ends](crate::legalize::loop_exits). They cost
/// time, and matter only to the functions that see which lanes call them.
fn with_block_names<'ctx>(
    context: &'ctx Context,
    module: Module<'ctx>,
    source: &Source,
    options: &Options,
) -> Result<Module<'ctx>> {
    if options.target == Some(Target::Spirv) || !module.get_functions().any(sees_active_lanes) {
        return Ok(module);
    }
    let mut source = source.without_depfile();
    source.flags.push("-fno-discard-value-names".into());
    Ok(clang_for(&source, options)?.compile(context)?.0)
}

fn check_atomics(
    called: &BTreeSet<String>,
    overloaded: &BTreeSet<String>,
    source: &Source,
    options: &Options,
) -> Result<()> {
    let mut source = source.without_depfile();
    let plain = called - overloaded;
    if !plain.is_empty() {
        let mut clang = clang_for(&source, options)?;
        atomics::add_assertions(&mut clang, &plain);
        atomics::check(&clang.check()?)?;
    }
    if !called.is_disjoint(overloaded) {
        source.flags.retain(|flag| flag != "-w");
        let mut clang = clang_for(&source, options)?;
        atomics::ask_for_warnings(&mut clang);
        atomics::check_warnings(&clang.check()?)?;
    }
    Ok(())
}
