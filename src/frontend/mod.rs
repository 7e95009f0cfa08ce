//! Reads IR, and has clang compile OpenCL C.

mod atomics;
mod clang;
mod header;
mod ir;
mod link;
mod members;
mod missing;
mod overloads;
mod run;
mod samplers;
mod source;

use std::collections::BTreeSet;

use inkwell::context::Context;
use inkwell::module::Module;

use self::clang::clang_for;
use self::ir::check_size;
use self::run::Outcome;
use self::samplers::recover_samplers;
use crate::Target;
use crate::builtins::groups::sees_active_lanes;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::clang::Report;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt};
use crate::options::Options;

pub use self::clang::DOT_PRODUCTS;
pub use self::ir::{MAX_INPUT_BYTES, parse_ir};
pub use self::link::{link, link_all};
pub use self::source::{Source, in_memory};

pub const SINGLE_CONSTANTS: &str = "-cl-single-precision-constant";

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
    let (amended, Outcome { module, report }) = overloads::compile(context, source, options)?;
    if source.widens_constants && module.as_ref().is_none_or(has_doubles) {
        let mut wider = Source { widens_constants: false, ..source.clone() };
        wider.flags.retain(|flag| flag != SINGLE_CONSTANTS);
        return compile_source(context, &wider, options);
    }
    let atomics = module.as_ref().map_or_else(|| atomics::refused_in(&report), atomics::called_by);
    check_atomics(&atomics, &report.overloads, &amended, options)?;
    let Some(module) = module else {
        if missing::needs_later_version(&report, source, options) {
            let mut later = source.clone();
            later.flags.push("-cl-std=CL3.0".into());
            return compile_source(context, &later, options);
        }
        if let Some(compiled) = with_every_feature(context, source, options) {
            return Ok(compiled);
        }
        missing::explain(&report, options)?;
        return Err(refusal(source, report));
    };
    let module = with_block_names(context, module, &amended, options)?;
    recover_samplers(context, &module, &amended, options);
    members::note_members(&module, &amended, options);
    Ok((module, report.log))
}

fn has_doubles(module: &Module) -> bool {
    let mut code = module.definitions().into_iter().flat_map(FunctionExt::instructions);
    code.any(|it| it.types().any(|ty| ty.lanes().0.float_width() == Some(64)))
}

/// Clang also reads the kernels that are left out, and those may need what the device lacks.
fn with_every_feature<'ctx>(
    context: &'ctx Context,
    source: &Source,
    options: &Options,
) -> Option<(Module<'ctx>, String)> {
    let (mut source, mut options) = (source.clone(), options.clone());
    source
        .flags
        .extend((!options.vulkan.device.offers("cl_khr_fp64")).then(|| SINGLE_CONSTANTS.into()));
    options.vulkan.device.features.take().filter(|_| !options.kernels.is_empty())?;
    compile_source(context, &source, &options).ok()
}

fn refusal(source: &Source, report: Report) -> Error {
    let errors = report.diagnostics.into_iter().filter(|it| it.is_error);
    let causes = errors.map(|it| Diagnostic::input(it.message).at(Some(it.position))).collect();
    let summary = Diagnostic::input(format!("clang cannot compile {}", source.path.display()));
    Diagnostic { causes, ..summary.note(report.log) }.into()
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
    let source = source.probe(&["-fno-discard-value-names"]);
    Ok(clang_for(&source, options)?.compile(context)?.module.unwrap_or(module))
}

fn check_atomics(
    called: &BTreeSet<String>,
    overloaded: &BTreeSet<String>,
    source: &Source,
    options: &Options,
) -> Result<()> {
    let mut source = source.probe(&[]);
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
