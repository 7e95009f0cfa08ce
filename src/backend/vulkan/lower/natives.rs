//! Sends calls of built-in functions to the device's own instructions, where its description says
//! that those are accurate enough.
//!
//! ```llvm
//! @_Z8half_expf(%x)        =>   @_Z10native_expf(%x)
//! @_Z3logDh(%h)            =>   @_Z10native_logDh(%h)       ; later, that of a float
//! @_Z3fmafff(%a, %b, %c)   =>   afn @llvm.fmuladd(%a, %b, %c)
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionValue;

use super::accuracy::{is_finite, on_device};
use crate::backend::vulkan::profile::Profile;
use crate::builtins::maths::{builtin_calls, redirect};
use crate::ir;
use crate::llvm::{InstructionExt, Value};

/// The functions that OpenCL C also has with `native_` in front, for floats.
const APPROXIMATED: [&str; 14] = [
    "cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "recip", "rsqrt",
    "sin", "sqrt", "tan",
];

/// Vulkan's limits for floats make these accurate enough for halves, at ordinary arguments.
const ENOUGH_FOR_HALVES: [&str; 8] =
    ["exp", "exp2", "exp10", "log", "log2", "log10", "rsqrt", "sqrt"];

/// The functions that are one instruction, each with its intrinsic.
const INSTRUCTIONS: [(&str, &str); 7] = [
    ("fabs", "fabs"),
    ("fmin", "minnum"),
    ("fmax", "maxnum"),
    ("min", "minnum"),
    ("max", "maxnum"),
    ("fma", "fmuladd"),
    ("mad", "fmuladd"),
];

pub fn substitute(module: &Module, profile: &Profile) {
    let instruction = |name: &str| INSTRUCTIONS.iter().find(|(known, _)| *known == name);
    for (call, name) in builtin_calls(module, 32) {
        let plain = name.strip_prefix("half_").unwrap_or(&name);
        if let Some((_, intrinsic)) = instruction(&name) {
            if profile.native_builtins.contains(&name) || (name != "fma" && is_finite(call)) {
                use_instruction(module, call, intrinsic);
            }
        } else if APPROXIMATED.contains(&plain) && profile.native_builtins.contains(&name) {
            redirect(module, call, &format!("native_{plain}"));
        } else if plain != name && !["divide", "recip"].contains(&plain) {
            // Our exact functions are faster than libclc's `half_` ones.
            redirect(module, call, plain);
        }
    }
    let has_instructions = profile.computes_with_halves && !profile.half.keeps_special_values;
    for (call, name) in builtin_calls(module, 16) {
        let is_relaxed = call.may_approximate() && is_finite(call);
        if let Some((_, intrinsic)) = instruction(&name) {
            if has_instructions && name != "fma" {
                use_instruction(module, call, intrinsic);
            }
        } else if ENOUGH_FOR_HALVES.contains(&&*name)
            && (is_relaxed || profile.native_builtins.contains(&name))
        {
            redirect(module, call, &format!("native_{name}"));
        }
    }
}

/// Replaces a call by an intrinsic that later passes leave as it is.
pub fn use_instruction<'ctx>(module: &Module<'ctx>, call: InstructionValue<'ctx>, intrinsic: &str) {
    let ty = call.value().ty();
    ir::replace(call, |cursor| {
        // `fmin` and `fmax` may take a scalar beside a vector.
        let widen = |x: Value<'ctx>| match x.ty() == ty {
            true => x,
            false => cursor.splat(x, ty.lanes().1),
        };
        let operands = Vec::from_iter(call.arguments().into_iter().map(widen));
        on_device(cursor.intrinsic(module, intrinsic, &operands))
    });
}
