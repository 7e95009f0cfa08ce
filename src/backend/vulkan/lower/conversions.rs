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
//! fptrunc float %f to half     =>     fptrunc(%f) * %hidden_one
//! ```

use std::collections::HashSet;

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FastMathFlags, FunctionValue, InstructionValue};

use super::accuracy::on_device;
use crate::backend::vulkan::dialect::{Primitive, hidden_zero, space};
use crate::backend::vulkan::profile::Profile;
use crate::ir::{self, Cursor};
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, MemoryExt};

pub fn protect<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>, profile: &Profile) {
    let mut code = function.instructions();
    let exposed = reach_conversions(&code, |it| matches!(it.get_opcode(), FPToSI | FPToUI | FPExt));
    code.retain(|&it| exposed.contains(&it) && may_round(it));
    for old in code {
        match old.get_opcode() {
            FPTrunc => pin_narrowing(module, old),
            _ => pin_integer(module, old, profile),
        }
    }
}

/// The same for the halves that the device computes with.
pub fn protect_halves<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>) {
    let mut code = function.instructions();
    let exposed = reach_conversions(&code, |it| it.get_opcode() == FPExt && !may_cancel(it));
    code.retain(|&it| {
        let is_narrowing = it.get_opcode() == FPTrunc && it.value().ty().has_halves();
        is_narrowing && exposed.contains(&it) && !may_cancel(it)
    });
    let Some(half) = code.first().map(|it| it.value().ty()) else { return };
    let entry = Cursor::at_entry(function);
    let bits = entry.op_by(Or, hidden_zero(module, &entry, 0), 1f32.to_bits().into());
    let one = on_device(entry.cast(FPTrunc, entry.cast(BitCast, bits, entry.float_type()), half));
    for old in code {
        ir::replace(old, |cursor| {
            on_device(cursor.op(FMul, cursor.builder.copy(old).value(), one))
        });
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
fn pin_narrowing<'ctx>(module: &Module<'ctx>, conversion: InstructionValue<'ctx>) {
    ir::replace(conversion, |cursor| {
        let (wide, narrow) = (conversion.operand(0), cursor.builder.copy(conversion).value());
        let pinned = Primitive::Pin.call(module, cursor, narrow.ty(), &[narrow]);
        let top = cursor.part(cursor.cast(BitCast, wide, cursor.int_type(32).with_lanes(2)), 1);
        let sign = cursor.op_by(And, top, 1 << 31);
        cursor.cast(BitCast, cursor.op(Or, cursor.bits(pinned), sign), narrow.ty())
    });
}

fn may_round(conversion: InstructionValue) -> bool {
    let precision = match conversion.value().ty().float_width() {
        Some(32) => f32::MANTISSA_DIGITS,
        Some(64) => f64::MANTISSA_DIGITS,
        _ => return false,
    };
    match conversion.get_opcode() {
        SIToFP => conversion.signed_bits(conversion.operand(0)) > precision + 1,
        UIToFP => conversion.unsigned_bits(conversion.operand(0)) > precision,
        opcode => opcode == FPTrunc && !may_cancel(conversion),
    }
}

/// Lets a driver do away with an instruction, if it is a conversion.
pub fn allow_cancelling(instruction: InstructionValue) {
    if matches!(instruction.get_opcode(), FPTrunc | FPExt) {
        instruction.add_fast_math_flags(FastMathFlags::AllowReassoc);
    }
}

fn may_cancel(conversion: InstructionValue) -> bool {
    conversion.has_fast_math_flags(FastMathFlags::AllowReassoc)
}

/// The instructions whose results may reach a conversion that `is_inverse`, with no arithmetic on the
/// way. A driver sees through calls, and through memory that is not shared.
fn reach_conversions<'ctx>(
    code: &[InstructionValue<'ctx>],
    is_inverse: impl Fn(InstructionValue<'ctx>) -> bool,
) -> HashSet<InstructionValue<'ctx>> {
    let passes_on = |user: &InstructionValue<'ctx>| match user.get_opcode() {
        Store => {
            matches!(user.operand(1).ty().address_space(), Some(space::FUNCTION | space::PRIVATE))
        }
        Return => true,
        _ => is_inverse(*user) || user.callee().is_some_and(|callee| callee.is_defined()),
    };
    let mut pending =
        Vec::from_iter(code.iter().copied().filter(passes_on).flat_map(|it| it.value().operands()));
    let mut reached = HashSet::new();
    while let Some(value) = pending.pop() {
        let Some(source) = value.as_instruction().filter(|&it| reached.insert(it)) else {
            continue;
        };
        let is_transparent = match source.get_opcode() {
            Phi | Select | Freeze | FNeg | BitCast | ExtractElement | InsertElement
            | ShuffleVector => true,
            _ => source.intrinsic().is_some_and(|name| name != "fmuladd"),
        };
        pending.extend(value.operands().filter(|_| is_transparent));
    }
    reached
}
