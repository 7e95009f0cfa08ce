//! Links the built-in functions that a module calls.

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;

use super::quirks::{self, huge_powers, lazy_reader, log_gamma, saturated_nan};
use super::{c_maths, half_builtins, maths};
use crate::diagnostic::{Diagnostic, Error, Fault, Result};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, demangle, installation, map_file};
use crate::opencl::function_name;
use crate::options::Options;
use crate::pass::session::Session;

/// Where a target's built-ins come from.
pub struct Libraries<'a> {
    /// Our own library, as bitcode. Its functions take the place of libclc's.
    pub own: &'a [u8],
    /// The name of libclc's file.
    pub libclc: &'a str,
    /// Whether the back end compiles `llvm.ldexp`. If not, the libraries supply it.
    pub has_ldexp: bool,
}

impl Libraries<'_> {
    /// Links our library and then libclc. In between, `prepare` may rewrite what is left for libclc.
    pub fn link(&self, module: &Module, session: &Session, prepare: impl FnOnce()) -> Result<()> {
        half_builtins::rewrite(module);
        c_maths::rewrite(module);
        maths::replace_with_power(module, "powi", "pown");
        if !self.has_ldexp {
            maths::replace_with_power(module, "ldexp", "ldexp");
        }
        if has_unresolved_calls(module) {
            let is_withheld = |symbol: &str| quirks::is_left_to_libclc(symbol, session.options);
            link_checked(module, session.options, self.own, &is_withheld, Diagnostic::bug)?;
        }
        prepare();
        libclc(module, session, self.libclc)
    }
}

/// Links what is needed of one of libclc's files. It is not opened if nothing is needed.
pub fn libclc(module: &Module, session: &Session, file: &str) -> Result<()> {
    huge_powers::run(module, session.options);
    log_gamma::run(module, session.options);
    saturated_nan::run(module, session.options);
    if !has_unresolved_calls(module) {
        return Ok(());
    }
    let path = session.options.libclc.clone().unwrap_or_else(installation::libclc).join(file);
    let error = |cause: String| {
        let remedy = installation::remedy("libclc-22");
        Diagnostic::new(format!("cannot link {}: {cause}", path.display()))
            .blaming(Fault::Installation)
            .help(format!("{remedy}, or name the folder that holds libclc's bitcode with --libclc"))
    };
    let bitcode = map_file(&path).map_err(error)?;
    link_checked(module, session.options, bitcode.as_slice(), &|_| false, error)
}

/// Links, and refuses calls whose types are not those of the function. LLVM's linker goes by names
/// alone, and the optimiser would delete such a call.
fn link_checked(
    module: &Module,
    options: &Options,
    library: &[u8],
    is_withheld: &dyn Fn(&str) -> bool,
    error: impl Fn(String) -> Diagnostic,
) -> Result<()> {
    let declared = module.get_functions().filter(|f| !f.is_defined() && f.get_intrinsic_id() == 0);
    let declared = Vec::from_iter(declared.map(FunctionExt::name));
    module.link_needed(library, lazy_reader::QUIRK.is_on(options), is_withheld).map_err(error)?;
    let linked = declared.iter().filter_map(|symbol| module.get_function(symbol));
    let linked = linked.filter(|f| f.is_defined() && !f.get_type().is_var_arg());
    let misfits = linked.filter_map(|function| {
        let mut calls = function.call_sites().into_iter();
        let call = calls.find(|call| !function.fits(call.value().ty(), &call.arguments()))?;
        let name = demangle(&function.name());
        let error =
            Diagnostic::new(format!("the built-in '{name}' is called with the wrong types"));
        let note = format!(
            "its type is {}, and the call is `{}`",
            Type::of(function.get_type()),
            call.value()
        );
        Some(error.at(call.position()).note(note).help("declare it as clang does for this target"))
    });
    Error::unless_empty(misfits.collect())
}

/// Links what is needed of a library that is part of ocl-opt.
pub fn own_library(module: &Module, options: &Options, library: &[u8]) -> Result<()> {
    if has_unresolved_calls(module) {
        link_checked(module, options, library, &|_| false, Diagnostic::bug)?;
    }
    Ok(())
}

/// The same, but only the functions whose name in the source `is_wanted`.
pub fn own_library_only(
    module: &Module,
    options: &Options,
    library: &[u8],
    is_wanted: fn(&str) -> bool,
) -> Result<()> {
    link_checked(
        module,
        options,
        library,
        &|symbol| !is_wanted(function_name(symbol)),
        Diagnostic::bug,
    )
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
