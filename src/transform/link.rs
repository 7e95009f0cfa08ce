//! Links the built-in functions that a module calls.

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::FunctionValue;

use super::emit::Emit;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, demangle};
use crate::session::Session;

/// Links what is needed of one of libclc's files. It is not opened if nothing is needed.
pub fn libclc(module: &Module, session: &Session, file: &str) -> Result<()> {
    zero_saturated_nans(module);
    if !has_unresolved_calls(module) {
        return Ok(());
    }
    let path = session.options.libclc.join(file);
    let error = |cause: String| {
        Diagnostic::new(format!("cannot link {}: {cause}", path.display()))
            .help("install libclc-22, or name the folder that holds its bitcode with --libclc")
    };
    let bitcode = std::fs::read(&path).map_err(|cause| error(cause.to_string()))?;
    Ok(module.link_needed(&bitcode).map_err(error)?)
}

/// A conversion with `_sat` must turn NaN into 0, and libclc's leave that to the processor.
fn zero_saturated_nans(module: &Module) {
    let saturates = |function: &FunctionValue| {
        let name = demangle(&function.name());
        name.starts_with("convert_") && name.contains("_sat") && function.count_params() == 1
    };
    for call in module.get_functions().filter(saturates).flat_map(FunctionExt::call_sites) {
        let (emit, number) = (Emit::before(call), call.operand(0));
        if number.ty().lanes().0.float_width().is_some() {
            let is_nan = emit.is_nan(number);
            call.replace_operand(0, emit.select(is_nan, number.ty().null(), number));
        }
    }
}

/// Links what is needed of a library that is part of ocl-opt.
pub fn own_library(module: &Module, library: &[u8]) -> Result<()> {
    if has_unresolved_calls(module) {
        module.link_needed(library).map_err(Diagnostic::bug)?;
    }
    Ok(())
}

/// Compiles every function for `cpu`. One libclc file serves several processors and names only
/// one of them, and a function's own attribute would win over `llc -mcpu`.
pub fn set_cpu(module: &Module, cpu: &str) {
    let attribute = module.get_context().create_string_attribute("target-cpu", cpu);
    for function in module.definitions() {
        function.remove_string_attribute(AttributeLoc::Function, "target-features");
        function.add_attribute(AttributeLoc::Function, attribute);
    }
}

fn has_unresolved_calls(module: &Module) -> bool {
    module.get_functions().any(|function| {
        !function.is_defined() && !function.name().starts_with("llvm.") && function.is_referenced()
    })
}
