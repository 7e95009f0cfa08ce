//! `ocl-internalize`: makes the module a whole program whose only entry points are its kernels.
//!
//! Everything else becomes internal, clang's `__clang_ocl_kern_imp_` functions included, so that
//! `globaldce` can drop what no kernel uses. So do the kernels that `--kernel` does not name.
//!
//! ```llvm
//! define void @helper()                     =>     define internal void @helper()
//! define spir_kernel void @not_chosen()     =>     define internal void @not_chosen()
//! ```

use std::collections::HashSet;

use inkwell::GlobalVisibility;
use inkwell::module::{Linkage, Module};
use inkwell::values::{CallSiteValue, FunctionValue};

use crate::analysis::kernel::{self, KERNEL_LIST};
use crate::diagnostic::{Diagnostic, Error, Fault, Result};
use crate::llvm::{FunctionExt, ModuleExt, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "ocl-internalize",
    summary: "make everything but the chosen kernels internal",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    if module.get_global("llvm.global_ctors").is_some() {
        let error =
            Diagnostic::new("a program-scope object has a constructor, which nothing would run");
        return Err(error
            .help("make the constructor constexpr, or set the object up in a kernel")
            .into());
    }
    let kernels = kernel::functions(module);
    let kept = select(&kernels, &session.options.kernels)?;
    for &function in kernels.iter().filter(|function| !kept.contains(function)) {
        demote(function);
    }
    let mut listed = module.named_metadata(KERNEL_LIST);
    listed
        .retain(|&node| kernel::function_of(node).is_some_and(|function| kept.contains(&function)));
    module.set_named_metadata(KERNEL_LIST, &listed);

    let helpers = module.get_functions().filter(|function| !kept.contains(function));
    let globals = helpers.map(FunctionValue::as_global_value).chain(module.get_globals());
    for global in globals.filter(|global| !global.is_declaration()) {
        if !matches!(global.get_linkage(), Linkage::Appending | Linkage::Private) {
            global.set_visibility(GlobalVisibility::Default);
            global.set_linkage(Linkage::Internal);
        }
    }
    for function in module.get_functions() {
        // `__attribute__((used))` would keep a helper that no back end can compile alone.
        if function.is_defined() && !kept.contains(&function) && is_in_constant(function) {
            function.remove_from_used_lists();
        }
    }
    for function in kept {
        // The optimiser would delete a kernel that nothing in the module refers to.
        if !matches!(function.get_linkage(), Linkage::WeakAny | Linkage::WeakODR) {
            function.set_linkage(Linkage::External);
        }
    }
    session.for_each_kernel(module, |kernel| {
        for argument in kernel.arguments.iter().filter(|argument| argument.value.name().is_empty())
        {
            argument.value.set_name(&argument.name);
        }
        Ok(())
    });
    Ok(())
}

fn select<'ctx>(
    kernels: &[FunctionValue<'ctx>],
    wanted: &[String],
) -> Result<HashSet<FunctionValue<'ctx>>> {
    if wanted.is_empty() {
        return Ok(kernels.iter().copied().collect());
    }
    let found = Error::gather(wanted.iter().map(|name| {
        kernels.iter().copied().find(|kernel| kernel.name() == *name).ok_or_else(|| {
            let names: Vec<_> = kernels.iter().map(|kernel| kernel.name()).collect();
            let help = match names.is_empty() {
                true => "the module has no kernels".to_owned(),
                false => format!("the kernels are: {}", names.join(", ")),
            };
            let error = Diagnostic::new(format!("there is no kernel named '{name}'"));
            error.help(help).blaming(Fault::Input).into()
        })
    }))?;
    Ok(found.into_iter().collect())
}

fn is_in_constant(function: FunctionValue) -> bool {
    Value::of(function).users().into_iter().any(|user| user.as_instruction().is_none())
}

const C_CONVENTION: u32 = 0;

/// Gives a function, and the calls of it, the ordinary calling convention.
pub fn demote(function: FunctionValue) {
    function.set_call_conventions(C_CONVENTION);
    call_as_function(function);
}

/// Gives the calls of a kernel the ordinary calling convention.
pub fn call_as_function(kernel: FunctionValue) {
    let calls = kernel.call_sites().into_iter();
    for call in calls.filter_map(|call| CallSiteValue::try_from(call).ok()) {
        call.set_call_convention(C_CONVENTION);
    }
}
