//! How far a module has been lowered. Stored IR must say so itself, so this is kept in the module.

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;

use super::targets::BACKENDS;
use crate::Target;
use crate::analysis::kernel;
use crate::backend::Backend;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{FunctionExt, ModuleExt};
use crate::options::Options;

/// The attribute of a kernel that has been through a whole pipeline. Its value names the target.
const LOWERED: &str = "ocl-target";
/// The empty list in a module that has been through only some of a target's passes.
const PARTLY_LOWERED: &str = "ocl.partly_lowered";

pub fn set_partly_lowered(module: &Module) {
    module.add_named_metadata(PARTLY_LOWERED);
}

pub fn set_lowered(module: &Module, target: Target) {
    module.set_named_metadata(PARTLY_LOWERED, &[]);
    let mark = module.get_context().create_string_attribute(LOWERED, target.name());
    for kernel in kernel::functions(module) {
        kernel.add_attribute(AttributeLoc::Function, mark);
    }
}

/// The back end whose whole pipeline the module has been through.
pub fn lowered_for(module: &Module) -> Option<&'static Backend> {
    let mark = module.get_functions().find_map(|function| function.text_attribute(LOWERED))?;
    BACKENDS.iter().find(|backend| backend.isa.target.name() == mark)
}

/// Whether all kernels are lowered as the options ask. It is an error if any is lowered otherwise.
pub fn is_lowered(module: &Module, target: Target, options: &Options) -> Result<bool> {
    let kernels = kernel::functions(module);
    let lowered = kernels.iter().find_map(|&it| Some((it, it.text_attribute(LOWERED)?)));
    let Some((kernel, name)) = lowered else { return Ok(false) };
    if kernels.iter().any(|it| it.text_attribute(LOWERED).as_deref() != Some(target.name())) {
        let error =
            Diagnostic::new(format!("kernel '{}' is already lowered for {name}", kernel.name()));
        return Err(error
            .help("link modules before lowering them, and lower each only once")
            .into());
    }
    let cpu = kernel.text_attribute("target-cpu").unwrap_or_default();
    if options.cpu.as_ref().is_some_and(|wanted| *wanted != cpu) {
        let error = Diagnostic::new(format!("the module is already lowered for {cpu}"));
        return Err(error.help("leave out -mcpu, or lower the original again").into());
    }
    Ok(true)
}

/// A target's passes run once, in their order. A second run of one would corrupt its own result.
pub fn check_untouched(module: &Module) -> Result<()> {
    if module.has_named_metadata(PARTLY_LOWERED) {
        let error = Diagnostic::usage("one of a target's own passes has already run on the module");
        return Err(error.help("give --target the original, without that pass").into());
    }
    Ok(())
}
