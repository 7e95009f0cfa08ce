//! Takes `convergent` off the calls that work-items need not reach together.
//!
//! Clang puts it on every call, and LLVM then never merges two of them from different blocks. So each
//! `x[get_global_id(0)]` would have an address of its own, and would be loaded again.

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::CallSiteValue;

use crate::backend::vulkan::shape::convergent_functions;
use crate::llvm::{FunctionExt, attribute_kind};

const ATTRIBUTE: &str = "convergent";

/// The built-ins must have been linked, so that only primitives wait for other work-items.
pub fn relax(module: &Module) {
    let (needed, kind) = (convergent_functions(module), attribute_kind(ATTRIBUTE));
    for function in module.get_functions().filter(|function| !needed.contains(function)) {
        function.remove_flag(AttributeLoc::Function, ATTRIBUTE);
        let calls = function.call_sites().into_iter().flat_map(CallSiteValue::try_from);
        calls.for_each(|call| call.remove_enum_attribute(AttributeLoc::Function, kind));
    }
}
