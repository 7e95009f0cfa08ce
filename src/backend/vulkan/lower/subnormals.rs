//! Keeps subnormal doubles, as OpenCL demands, on a described device that would flush them.
//!
//! ```llvm
//! %p = fmul double %a, %b     =>     %p = call double @__ocl_subnormal_mul(%a, %b)
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionOpcode, InstructionValue};

use super::{division, double_ranges};
use crate::backend::vulkan::profile::{Profile, Subnormals};
use crate::builtins::maths;
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Value};
use crate::opencl::function_name;

const PREFIX: &str = "__ocl_subnormal_";
const SIGN: u64 = 1 << 63;

pub const FMA: &str = "__ocl_subnormal_fma";

pub fn are_emulated(function: FunctionValue, profile: &Profile) -> bool {
    profile.double.subnormals == Subnormals::Emulated && !double_ranges::allows_flushing(function)
}

pub fn protect<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>, profile: &Profile) {
    if !are_emulated(function, profile) {
        return;
    }
    let is_helper = function_name(&function.name()).starts_with(PREFIX);
    for old in double_ranges::may_flush(function) {
        match (old.get_opcode(), old.intrinsic().as_deref()) {
            (FNeg, _) => ir::replace(old, |cursor| on_bits(cursor, Xor, old.operand(0), SIGN)),
            (_, Some("fabs")) => {
                ir::replace(old, |cursor| on_bits(cursor, And, old.operand(0), !SIGN))
            }
            _ if is_helper => {}
            _ => rewrite(module, old),
        }
    }
}

fn on_bits<'ctx>(
    cursor: &Cursor<'ctx>,
    opcode: InstructionOpcode,
    x: Value<'ctx>,
    mask: u64,
) -> Value<'ctx> {
    cursor.cast(BitCast, cursor.op_by(opcode, cursor.bits(x), mask), x.ty())
}

fn rewrite<'ctx>(module: &Module<'ctx>, old: InstructionValue<'ctx>) {
    let (cursor, x) = (Cursor::before(old), |index| old.operand(index));
    let call = |name: &str, operands: &[Value<'ctx>]| {
        cursor.call(module.declare_for(&format!("{PREFIX}{name}"), x(0).ty(), operands), operands)
    };
    let lift = |indices: &[usize]| {
        let all = Vec::from_iter(indices.iter().map(|&index| x(index)));
        for (&index, &other) in indices.iter().zip(all.iter().rev()) {
            old.replace_operand(index, call("lift", &[all[index], other]));
        }
    };
    let new = match (old.get_opcode(), old.intrinsic().as_deref()) {
        (FAdd, _) => call("add", &[x(0), x(1)]),
        (FSub, _) => call("add", &[x(0), on_bits(&cursor, Xor, x(1), SIGN)]),
        (FMul, _) => call("mul", &[x(0), x(1)]),
        (FDiv, _) => return division::divide_doubles(module, old),
        (_, Some("sqrt")) => maths::call_builtin(module, &cursor, division::EXACT_ROOT, &[x(0)]),
        (_, Some("fmuladd")) => call("add", &[call("mul", &[x(0), x(1)]), x(2)]),
        (_, Some(name @ ("minnum" | "maxnum"))) => call(name, &old.arguments()),
        (FCmp, _) => return lift(&[0, 1]),
        (_, Some("floor" | "ceil")) => return lift(&[0]),
        _ => return,
    };
    old.replace_with(new);
}
