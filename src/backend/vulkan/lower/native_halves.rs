//! Computes with the device's own halves, where its description says that they round correctly.
//!
//! They may still be flushed to zero. OpenCL allows that in arithmetic, but not in `vload_half`,
//! `vstore_half` or `nextafter`. So the kernel's own operations get the [device's accuracy](Accuracy) before the
//! libraries are linked, and the others stay in [software](super::halves).
//!
//! ```llvm
//! %q = fdiv afn half %a, %b     =>     %q = fptrunc(fpext(%a) / fpext(%b))
//! %h = bitcast i16 %x to half   =>     %h = extractelement(bitcast(zext %x) to <2 x half>, 0)
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use super::accuracy::{Accuracy, on_device};
use super::conversions;
use crate::backend::vulkan::profile::{Profile, Subnormals};
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, Type, Value};

/// Lets the device do an instruction, if that computes with halves.
pub fn allow(instruction: InstructionValue) {
    let computes = matches!(
        instruction.get_opcode(),
        FAdd | FSub | FMul | FDiv | FNeg | FCmp | FPExt | FPTrunc
    ) || instruction.intrinsic().is_some_and(|name| name == "fmuladd");
    if computes && instruction.types().any(Type::has_halves) {
        on_device(instruction.value());
    }
}

/// Leaves `old` to the device, in a form that Vulkan has. Returns false if it needs software.
pub fn lower(old: InstructionValue, profile: &Profile) -> bool {
    let (cursor, ty, opcode) = (Cursor::before(old), old.value().ty(), old.get_opcode());
    let float = cursor.float_type();
    let wide = |index| on_device(cursor.cast(FPExt, old.operand(index), float));
    let rounded = |x| on_device(cursor.cast(FPTrunc, x, ty));
    let is_allowed =
        Accuracy::of(old) == Accuracy::OfDevice || profile.half.subnormals == Subnormals::Preserved;
    match (opcode, old.intrinsic().as_deref()) {
        // These only move a half, and so cannot flush it.
        (Phi | Select, _) => {}
        (FPToSI | FPToUI, _) => old.replace_operand(0, wide(0)),
        (SIToFP | UIToFP, _) => {
            old.replace_with(rounded(cursor.cast(opcode, old.operand(0), float)))
        }
        _ if !is_allowed => return false,
        (FAdd | FSub | FMul | FNeg | FCmp, _) => {}
        (FPExt, _) if ty == float => {}
        (FPExt, _) => old.replace_operand(0, wide(0)),
        // Drivers round a double to a float first.
        (FPTrunc, _) => return old.operand(0).ty() == float,
        // Vulkan's quotient of halves is too rough.
        (FDiv, _) => old.replace_with(rounded(cursor.op(FDiv, wide(0), wide(1)))),
        (_, Some("fabs" | "minnum" | "maxnum" | "fmuladd"))
            if !profile.half.keeps_special_values => {}
        (_, Some("fmuladd")) => {
            let product = on_device(cursor.op(FMul, old.operand(0), old.operand(1)));
            old.replace_with(on_device(cursor.op(FAdd, product, old.operand(2))));
        }
        _ => return false,
    }
    true
}

/// This must run after the last step that creates halves.
pub fn finish<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>) {
    for old in function.instructions() {
        if old.get_opcode() == FPTrunc && old.value().ty().has_halves() && may_be_extended(old) {
            conversions::pin_narrowing(module, old);
        }
    }
    for old in function.instructions().into_iter().filter(|old| old.get_opcode() == BitCast) {
        let source = old.operand(0);
        match [source.ty(), old.value().ty()].map(Type::float_width) {
            [None, Some(16)] => {
                ir::replace(old, |cursor| from_bits(cursor, source, old.value().ty()))
            }
            [Some(16), None] => ir::replace(old, |cursor| {
                let pair = cursor.with_part(source.ty().with_lanes(2).null(), 0, source);
                cursor.resize(cursor.cast(BitCast, pair, cursor.int_type(32)), 16)
            }),
            _ => {}
        }
    }
}

/// Whether a driver might find the opposite conversion, and cancel the two.
fn may_be_extended(conversion: InstructionValue) -> bool {
    let mut users = conversion.value().users().into_iter().filter_map(Value::as_instruction);
    users.any(|user| matches!(user.get_opcode(), FPExt | Phi | Select | FNeg))
}

/// A shader has no 16-bit integers here, so the half is a lane of the word that its bits came from.
fn from_bits<'ctx>(cursor: &Cursor<'ctx>, bits: Value<'ctx>, half: Type<'ctx>) -> Value<'ctx> {
    let made_by =
        |x: Value<'ctx>, opcode| x.as_instruction().filter(|it| it.get_opcode() == opcode);
    let source = made_by(bits, Trunc).map_or(bits, |truncation| truncation.operand(0));
    let word = cursor.resize(source, 32);
    let shift = made_by(word, LShr).filter(|shift| shift.operand(1).as_constant_int() == Some(16));
    let (word, lane) = shift.map_or((word, 0), |shift| (shift.operand(0), 1));
    cursor.part(cursor.cast(BitCast, word, half.with_lanes(2)), lane)
}
