//! Keeps the maths functions of doubles small.
//!
//! An exact `fma` and the emulation of subnormal numbers would each make them a hundred times as long.
//! Neither matters inside them, except at the ends of their ranges. So each is called through a wrapper
//! of `double_functions.h`, which deals with those, and then computes at the [device's accuracy](Accuracy).
//!
//! ```llvm
//! call double @sin(%x)        =>     call double @__wrapped_sin(%x)
//! @llvm.fma.f64(%a, %b, %c)   =>     @__ocl_quick_fma(%a, %b, %c)        ; inside sin
//! ```

use std::collections::HashSet;

use inkwell::module::Module;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::*;

use super::accuracy::on_device;
use crate::analysis::calls::with_all_callees;
use crate::analysis::kernel;
use crate::backend::vulkan::dialect::Primitive;
use crate::backend::vulkan::profile::Profile;
use crate::builtins::maths;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt};
use crate::opencl::function_name;

const PREFIX: &str = "__wrapped_";

#[rustfmt::skip]
const WRAPPED: [&str; 37] = [
    "acos", "acosh", "acospi", "asin", "asinh", "asinpi", "atan", "atan2", "atan2pi", "atanh",
    "atanpi", "cbrt", "cos", "cosh", "cospi", "erf", "erfc", "exp", "exp10", "exp2", "expm1",
    "lgamma", "log", "log10", "log1p", "log2", "pow", "pown", "powr", "sin", "sincos", "sinh",
    "sinpi", "tan", "tanh", "tanpi", "tgamma",
];

/// This must run before the libraries are linked.
pub fn wrap(module: &Module) {
    for (call, name) in maths::builtin_calls(module, 64) {
        if WRAPPED.contains(&&*name) {
            maths::redirect(module, call, &format!("{PREFIX}{name}"));
        }
    }
}

pub fn quicken_fma(module: &Module, profile: &Profile) {
    let inside = HashSet::<_>::from_iter(behind_wrappers(module));
    for (call, _) in maths::calls(module, &["fma"]) {
        if call.value().ty().lanes().0.float_width() == Some(64)
            && inside.contains(&call.function())
        {
            maths::replace_lanes(call, |cursor, x| match profile.double.fuses {
                true => Primitive::ExactFma.call(module, cursor, x[0].ty(), x),
                false => maths::call_builtin(module, cursor, "__ocl_quick_fma", x),
            });
        }
    }
}

/// This must run when all is linked. Quotients, roots and changes of sign stay exact.
pub fn allow_flushing(module: &Module) {
    for operation in behind_wrappers(module).into_iter().flat_map(FunctionExt::instructions) {
        let computes = matches!(operation.get_opcode(), FAdd | FSub | FMul | FCmp)
            || operation.intrinsic().is_some_and(|name| {
                matches!(&*name, "fmuladd" | "floor" | "ceil" | "minnum" | "maxnum")
            });
        if computes
            && operation.value().operands().any(|it| it.ty().lanes().0.float_width() == Some(64))
        {
            on_device(operation.value());
        }
    }
}

/// The wrappers, and what nothing reaches but through them.
fn behind_wrappers<'ctx>(module: &Module<'ctx>) -> Vec<FunctionValue<'ctx>> {
    let is_wrapper = |function: &FunctionValue| function_name(&function.name()).starts_with(PREFIX);
    let mut behind =
        with_all_callees(module.definitions().into_iter().filter(is_wrapper).collect());
    let mut pending = if behind.is_empty() { Vec::new() } else { kernel::functions(module) };
    let mut outside = HashSet::new();
    while let Some(function) = pending.pop() {
        if !is_wrapper(&function) && outside.insert(function) {
            pending.extend(function.instructions().into_iter().filter_map(InstructionExt::callee));
        }
    }
    behind.retain(|function| !outside.contains(function));
    behind
}
