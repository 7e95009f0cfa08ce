//! `ocl-flatten`: inlines every function, for back ends that have no calls.
//!
//! It refuses recursion and runaway growth, then marks each function `alwaysinline`. LLVM's
//! inliner does the rest from the leaves up, so each helper is simplified once and not in every
//! copy. `noinline` and `optnone`, which clang puts everywhere at `-O0`, are dropped.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::values::CallSiteValue;

use super::inline::Inliner;
use crate::diagnostic::Result;
use crate::llvm::FunctionExt;
use crate::session::Session;

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    let defined = || module.get_functions().filter(|function| function.is_defined());
    let mut inliner = Inliner::new(defined().collect(), "the target has no calls");
    session.for_each_kernel(module, |kernel| inliner.check(kernel));

    let kind = Attribute::get_named_enum_kind_id;
    let always = module.get_context().create_enum_attribute(kind("alwaysinline"), 0);
    for function in defined() {
        function.remove_enum_attribute(AttributeLoc::Function, kind("optnone"));
        function.remove_enum_attribute(AttributeLoc::Function, kind("noinline"));
        let calls = function.call_sites();
        if !calls.is_empty() {
            function.add_attribute(AttributeLoc::Function, always);
        }
        for call in calls.into_iter().filter_map(|call| CallSiteValue::try_from(call).ok()) {
            call.remove_enum_attribute(AttributeLoc::Function, kind("noinline"));
        }
    }
    Ok(())
}
