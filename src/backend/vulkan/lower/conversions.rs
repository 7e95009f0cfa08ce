//! Keeps a driver from cancelling a conversion that rounds against its inverse.
//!
//! Vulkan lets it take `(int)(float)i` for `i`, and `(double)(float)d` for `d`. `NoContraction`
//! would forbid that, but is only for arithmetic, so some goes between the two. `@vulkan.pin` adds
//! zero, which a driver deletes unless the kernel asks for signed zeros.
//!
//! ```llvm
//! sitofp i32 %i to float       =>     @vulkan.pin(sitofp %i)      ; with signed zeros
//! sitofp i32 %i to float       =>     sitofp(%i) * 2.0 * 0.5      ; without them
//! fptrunc double %d to float   =>     @vulkan.pin(fptrunc %d) | sign_bit(%d)
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::backend::vulkan::dialect::Primitive;
use crate::backend::vulkan::profile::Profile;
use crate::ir;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, Value};

pub fn protect<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>, profile: &Profile) {
    for old in function.instructions().into_iter().filter(|&old| may_round(old) && is_exposed(old))
    {
        match old.get_opcode() {
            FPTrunc => pin_narrowing(module, old),
            _ => pin_integer(module, old, profile),
        }
    }
}

fn pin_integer<'ctx>(module: &Module<'ctx>, conversion: InstructionValue<'ctx>, profile: &Profile) {
    let mode = conversion.value().ty().float_width().map(|bits| profile.mode(bits));
    ir::replace(conversion, |cursor| {
        let number = cursor.builder.copy(conversion).value();
        if mode.is_some_and(|mode| mode.keeps_special_values) {
            return Primitive::Pin.call(module, cursor, number.ty(), &[number]);
        }
        // This is exact, as no integer is near either end of a float's range.
        let scale = |x, factor| cursor.op(FMul, x, cursor.float(number.ty(), factor));
        scale(scale(number, 2.0), 0.5)
    });
}

/// The sign is the operand's, which hides the result's origin and restores a negative zero.
pub fn pin_narrowing<'ctx>(module: &Module<'ctx>, conversion: InstructionValue<'ctx>) {
    ir::replace(conversion, |cursor| {
        let (wide, narrow) = (conversion.operand(0), cursor.builder.copy(conversion).value());
        let pinned = Primitive::Pin.call(module, cursor, narrow.ty(), &[narrow]);
        let top_word = match wide.ty().float_width() {
            Some(64) => {
                cursor.part(cursor.cast(BitCast, wide, cursor.int_type(32).with_lanes(2)), 1)
            }
            _ => cursor.bits(wide),
        };
        let width = narrow.ty().scalar_bits().expect("the value is a number");
        let top = cursor.resize(cursor.op_by(LShr, top_word, (32 - width).into()), width);
        let sign = cursor.op_by(And, top, 1 << (width - 1));
        cursor.cast(BitCast, cursor.op(Or, cursor.bits(pinned), sign), narrow.ty())
    });
}

fn may_round(instruction: InstructionValue) -> bool {
    let precision = match instruction.value().ty().float_width() {
        Some(32) => f32::MANTISSA_DIGITS,
        Some(64) => f64::MANTISSA_DIGITS,
        _ => return false,
    };
    match instruction.get_opcode() {
        SIToFP | UIToFP => instruction.operand(0).ty().int_width() > Some(precision),
        opcode => opcode == FPTrunc,
    }
}

/// Whether the result may reach another conversion with no arithmetic on the way.
fn is_exposed(conversion: InstructionValue) -> bool {
    let users =
        Vec::from_iter(conversion.value().users().into_iter().filter_map(Value::as_instruction));
    let computes = |user: &InstructionValue| {
        matches!(user.get_opcode(), FAdd | FSub | FMul | FDiv | FCmp)
            || user.intrinsic().is_some_and(|name| name == "fmuladd")
    };
    !users.iter().all(computes)
}
