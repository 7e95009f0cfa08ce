//! Finds the target, the processor and the machine that options or a module stand for.

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::TargetTriple;

use crate::Target;
use crate::analysis::kernel;
use crate::backend::{Backend, nvptx, r600, spirv, vulkan};
use crate::diagnostic::{Diagnostic, Fault, Result};
use crate::llvm::{FunctionExt, Machine, ModuleExt};
use crate::options::Options;
use crate::resolve::internalize;

pub const BACKENDS: &[Backend] =
    &[r600::BACKEND, nvptx::NVCL, nvptx::CUDA, spirv::BACKEND, vulkan::BACKEND];

/// The back end of `options.target`, once the other options have been checked against it.
pub fn requested_backend(options: &Options) -> Result<Option<&'static Backend>> {
    let Some(target) = options.target else {
        return Ok(None);
    };
    let backend =
        (BACKENDS.iter().find(|backend| backend.isa.target == target)).ok_or_else(|| {
            Diagnostic::usage(format!("this version of ocl-opt cannot lower for {target}"))
        })?;
    if let Some(triple) = options.triple.as_deref().filter(|&triple| !backend.isa.accepts(triple)) {
        return Err(Diagnostic::usage(format!(
            "the triple {triple} does not go with the target {target}"
        ))
        .into());
    }
    options.cpu.as_deref().map_or(Ok(()), |cpu| backend.isa.check_cpu(cpu))?;
    Ok(Some(backend))
}

/// The back end that code for `triple` goes to, if it is one of ours.
pub fn backend_for(triple: &str) -> Option<&'static Backend> {
    BACKENDS.iter().find(|backend| backend.isa.accepts(triple))
}

/// Refuses a flag that would have no effect. `is_lowered` says that the input is lowered already.
pub fn check_flags(options: &Options, is_lowered: bool) -> Result<()> {
    // The names of a target's passes start with its own.
    let has_pass = |it: &Target| options.passes.as_ref().is_some_and(|all| all.contains(it.name()));
    for (flag, targets) in options.target_flags() {
        let error = match options.target {
            Some(target) if !targets.contains(&target) => {
                Diagnostic::usage(format!("{flag} does not go with the target {target}"))
            }
            _ if is_lowered => {
                Diagnostic::usage(format!("{flag} cannot change IR that is lowered"))
                    .help("give it to the run that lowers the module")
            }
            None if !targets.iter().any(has_pass) => {
                Diagnostic::usage(format!("{flag} needs --target={}", targets[0]))
            }
            _ => continue,
        };
        return Err(error.into());
    }
    Ok(())
}

/// Gives the module the triple and the calling convention of `backend`.
pub fn adopt(module: &Module, backend: &Backend, options: &Options) -> Result<()> {
    let triple =
        backend.isa.output_triple.map(|rule| rule(&module.triple(), options)).transpose()?;
    module.set_triple(&TargetTriple::create(triple.as_deref().unwrap_or(backend.isa.triple)));
    for kernel in kernel::functions(module) {
        kernel.set_call_conventions(backend.isa.kernel_convention);
        // Older IR calls kernels with their own convention, which LLVM now rejects. Every target
        // inlines such calls before the mismatch matters.
        internalize::call_as_function(kernel);
    }
    Ok(())
}

pub fn cpu(module: &Module, options: &Options) -> String {
    // What was linked in from libclc names the processor that it was built for.
    let kernels = kernel::functions(module);
    let functions = if kernels.is_empty() { module.get_functions().collect() } else { kernels };
    let named = || functions.iter().find_map(|&function| function.text_attribute("target-cpu"));
    let usual = backend_for(&module.triple()).map(|backend| backend.isa.default_cpu);
    // A target without processors takes no notice of the module's.
    let implied = || named().filter(|_| usual != Some("")).or(usual.map(str::to_owned));
    options.cpu.clone().or_else(implied).unwrap_or_default()
}

/// The machine for the module's triple, if LLVM has one.
pub fn machine(
    module: &Module,
    cpu: &str,
    options: &Options,
    level: OptimizationLevel,
) -> Result<Option<Machine>> {
    let triple = module.triple();
    let is_unknown = |cpu| Machine::new(&triple, "", level).is_some_and(|any| !any.knows_cpu(cpu));
    // LLVM would print a warning, and carry on with another processor.
    if !cpu.is_empty() && is_unknown(cpu) {
        let error = Diagnostic::new(format!("'{cpu}' is not a processor of {triple}"));
        return Err(error
            .blaming(if options.cpu.is_some() { Fault::Usage } else { Fault::Input })
            .into());
    }
    Ok(Machine::new(&triple, cpu, level))
}
