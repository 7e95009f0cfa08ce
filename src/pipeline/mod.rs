//! Turns [`Options`] into a pipeline, and runs it.

pub mod output;
pub mod runner;
pub mod stage;
pub mod table;
pub mod targets;
pub mod tie;

use std::collections::HashSet;

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::TargetTriple;
use ocl_reflection::Reflection;

use self::runner::{Runner, SELECT_KERNELS};
use self::targets::{cpu, machine, requested_backend};
use crate::analysis::kernel;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{FunctionExt, ModuleExt};
use crate::options::{Format, Options};
use crate::pass::Step::Llvm;
use crate::pass::session::Session;

/// Runs the passes and the target that `options` name.
///
/// The result has reflection if a pass decided where the arguments go. A module that is already
/// lowered for the target is left alone, and has none. After an error the module may have lost
/// kernels, and should be dropped.
///
/// Every kernel that is refused has its own diagnostics:
///
/// ```
/// use ocl_opt::inkwell::context::Context;
/// use ocl_opt::{Options, Target};
///
/// let ir = r#"
///     declare void @missing()
///     define ptx_kernel void @good() { ret void }
///     define ptx_kernel void @bad() {
///       call void @missing()
///       ret void
///     }"#;
/// let context = Context::create();
/// let module = ocl_opt::parse_ir(&context, ir.as_bytes(), "example")?;
///
/// let mut options = Options::default();
/// options.target = Some(Target::Cuda);
/// let error = ocl_opt::lower(&module, &options).unwrap_err();
///
/// let [fault] = &error.diagnostics[..] else { panic!("one kernel is at fault") };
/// assert_eq!(fault.kernel.as_deref(), Some("bad"));
/// assert_eq!(fault.message, "unresolved function 'missing'");
/// # Ok::<(), ocl_opt::CompileError>(())
/// ```
pub fn lower(module: &Module, options: &Options) -> Result<Option<Reflection>> {
    Ok(lower_for(module, options, None)?.0)
}

/// Like [`lower`]. Where lowering runs the back end, this also returns what [`emit`](crate::emit)
/// would give for `format`.
pub fn lower_for(
    module: &Module,
    options: &Options,
    format: Option<Format>,
) -> Result<(Option<Reflection>, Option<Vec<u8>>)> {
    table::check_quirks(options)?;
    let backend = requested_backend(options)?;
    if let Some(triple) = &options.triple {
        module.set_triple(&TargetTriple::create(triple));
    }
    let backend = match backend {
        Some(backend) => {
            backend.isa.check_architecture(module)?;
            (!stage::is_lowered(module, backend.isa.target, options)?).then_some(backend)
        }
        None => None,
    };
    targets::check_flags(options, stage::lowered_for(module).is_some())?;
    backend.map_or(Ok(()), |backend| targets::adopt(module, backend, options))?;
    let cpu = cpu(module, options);
    let machine = machine(module, &cpu, options, OptimizationLevel::Default)?;
    if let Some(backend) = backend.filter(|_| !cpu.is_empty()) {
        backend.isa.check_cpu(&cpu)?;
    }
    if let Some(machine) = &machine
        && (backend.is_some() || module.get_data_layout().as_str().is_empty())
    {
        module.set_data_layout(&machine.target_data().get_data_layout());
    }
    module.check().map_err(|faults| Diagnostic::input("the input is not valid IR").note(faults))?;

    let (machine, vectorize) = (machine.as_ref(), backend.is_none());
    let session = Session::new(options, cpu);
    let mut runner = Runner { module, machine, vectorize, session, has_halted: false };
    if !options.kernels.is_empty() && (backend.is_none() || options.passes.is_some()) {
        runner.run_steps(&SELECT_KERNELS)?;
        runner.session.take_errors()?;
    }
    // The user's text runs by itself, so that it can start with a function pass as in `opt`.
    if let Some(text) = options.passes.as_deref().filter(|text| !text.is_empty()) {
        tie::resume(module, &mut runner.session)?;
        runner.run_text(text)?;
        runner.session.take_errors()?;
    }
    let mut code = None;
    if let Some(backend) = backend {
        stage::check_untouched(module)?;
        code = runner.run_target(backend, format == Some(Format::Assembly))?;
    } else if let Some(level) = options.level.filter(|_| options.target.is_none()) {
        runner.run_steps(&[Llvm(level.pipeline())])?;
    }
    runner.session.take_errors()?;
    module.check().map_err(Diagnostic::bug)?;

    let reflection = runner.session.reflection.map(|all| of_remaining_kernels(module, all));
    match (&reflection, backend) {
        (Some(reflection), Some(_)) => {
            tie::store(module, reflection, format.is_some_and(Format::is_code))
        }
        (Some(reflection), None) => tie::suspend(module, reflection),
        (None, _) => {}
    }
    if let Some(backend) = backend {
        stage::set_lowered(module, backend.isa.target);
    }
    Ok((reflection, code))
}

/// A later pass may have dropped a kernel that an earlier one described.
pub fn of_remaining_kernels(module: &Module, mut reflection: Reflection) -> Reflection {
    let names: HashSet<_> = kernel::functions(module).into_iter().map(FunctionExt::name).collect();
    reflection.kernels.retain(|kernel| names.contains(&kernel.name));
    reflection
}
