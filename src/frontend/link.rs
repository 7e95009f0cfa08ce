//! Joins separately compiled modules, as `clLinkProgram` does.

use inkwell::attributes::AttributeLoc;
use inkwell::module::{Linkage, Module};

use crate::analysis::kernel;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{FunctionExt, ModuleExt};
use crate::pipeline::stage;

/// Moves all of `other` into `module`. Both must be for the same architecture, and not lowered.
pub fn link<'ctx>(module: &Module<'ctx>, other: Module<'ctx>) -> Result<()> {
    let name = other.get_name().to_string_lossy().into_owned();
    let refusal = |cause: String| Diagnostic::input(format!("cannot link {name}")).note(cause);
    for part in [module, &other] {
        part.check().map_err(refusal)?;
        if let Some(backend) = stage::lowered_for(part) {
            let error = refusal(format!("a module is already lowered for {}", backend.isa.target));
            return Err(error.help("link modules before lowering them").into());
        }
        share_inline_functions(part);
    }
    let pointer_bytes = |part: &Module| part.target_data().get_pointer_byte_size(None);
    let family = |part: &Module| String::from_iter(part.triple().chars().take(4));
    if family(module) != family(&other) || pointer_bytes(module) != pointer_bytes(&other) {
        let cause = format!("it is for {}, and the rest for {}", other.triple(), module.triple());
        let help = format!("compile it with -mtriple={}, and without --target", module.triple());
        return Err(refusal(cause).help(help).into());
    }
    Ok(module.link_whole(other).map_err(refusal)?)
}

/// Links all of `parts`. One that names no triple suits any target, as when it is the only input.
pub fn link_all(parts: Vec<Module>) -> Result<Module> {
    let has_triple = |part: &&Module| !part.triple().is_empty();
    if let Some(model) = parts.iter().find(has_triple) {
        for part in parts.iter().filter(|part| !has_triple(part)) {
            part.set_triple(&model.get_triple());
            if part.get_data_layout().as_str().is_empty() {
                part.set_data_layout(&model.get_data_layout());
            }
        }
    }
    let mut parts = parts.into_iter();
    let whole = parts.next().ok_or_else(|| Diagnostic::usage("there is no source"))?;
    parts.try_for_each(|part| link(&whole, part))?;
    Ok(whole)
}

/// Each file that includes an `inline` function has its own copy, and any one will do.
fn share_inline_functions(module: &Module) {
    let kernels = kernel::functions(module);
    for function in module.definitions() {
        let is_inline = function.attribute(AttributeLoc::Function, "inlinehint").is_some();
        if is_inline && function.get_linkage() == Linkage::External && !kernels.contains(&function)
        {
            function.set_linkage(Linkage::WeakAny);
        }
    }
}
