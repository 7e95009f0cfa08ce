//! Keeps infinities, NaNs and subnormal numbers right where Vulkan's instructions need not.
//!
//! The execution mode that asks for special values binds only core instructions, and not those of
//! `GLSL.std.450`. `NMin` and `NMax` may also compare two subnormal numbers as equal, and then
//! return the wrong one.
//!
//! ```llvm
//! @llvm.fabs(%x)                =>   bitcast(bits(%x) & 0x7fffffff)
//! @llvm.fmuladd(%a, %b, %c)     =>   %a * %b + %c
//! @llvm.minnum(%a, %b)          =>   isnan(%a) || (%b < %a && !isnan(%b)) ? %b : %a
//! ```

use inkwell::FloatPredicate::OLT;
use inkwell::IntPredicate::SLT;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FastMathFlags, FunctionValue, InstructionValue};

use super::accuracy::{Accuracy, is_finite};
use crate::backend::vulkan::dialect::Primitive;
use crate::backend::vulkan::profile::{Profile, Subnormals};
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, Value};

pub fn protect<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>, profile: &Profile) {
    for call in function.instructions() {
        // Halves get their turn when they have become floats.
        let Some(width @ 32..) = call.value().ty().float_width() else { continue };
        let mode = profile.mode(width);
        let Some(name) = call.intrinsic() else { continue };
        if !mode.keeps_special_values || is_exempt(call) {
            continue;
        }
        match &*name {
            "fabs" => ir::replace(call, |cursor| {
                let size = cursor.op_by(And, cursor.bits(call.operand(0)), magnitude(width));
                cursor.cast(BitCast, size, call.value().ty())
            }),
            "fmuladd" => ir::replace(call, |cursor| {
                cursor.op(FAdd, cursor.op(FMul, call.operand(0), call.operand(1)), call.operand(2))
            }),
            "minnum" | "maxnum" => ir::replace(call, |cursor| {
                let (a, b) = (call.operand(0), call.operand(1));
                let (low, high) = if name == "minnum" { (b, a) } else { (a, b) };
                let is_nan = |x| Primitive::IsNan.call(module, cursor, cursor.int_type(1), &[x]);
                let is_better = match mode.subnormals == Subnormals::Preserved {
                    true => cursor.fcmp(OLT, low, high),
                    false => {
                        let is_less = cursor.icmp(SLT, rank(cursor, low), rank(cursor, high));
                        cursor.op(And, is_less, cursor.op_by(Xor, is_nan(b), 1))
                    }
                };
                cursor.select(cursor.op(Or, is_nan(a), is_better), b, a)
            }),
            _ => {}
        }
    }
}

/// Whether the source or the device's description has allowed Vulkan's own instruction.
fn is_exempt(call: InstructionValue) -> bool {
    let is_mad = call.intrinsic().is_some_and(|name| name == "fmuladd");
    Accuracy::of(call) == Accuracy::OfDevice
        || is_finite(call)
        || (is_mad && call.has_fast_math_flags(FastMathFlags::AllowContract))
}

/// All bits but the sign.
fn magnitude(width: u32) -> u64 {
    (1 << (width - 1)) - 1
}

/// A signed integer that sorts as the number does.
fn rank<'ctx>(cursor: &Cursor<'ctx>, x: Value<'ctx>) -> Value<'ctx> {
    let (bits, width) = (cursor.bits(x), x.ty().scalar_bits().expect("the value is a number"));
    let is_negative = cursor.op_by(AShr, bits, u64::from(width) - 1);
    cursor.op(Xor, bits, cursor.op_by(And, is_negative, magnitude(width)))
}
