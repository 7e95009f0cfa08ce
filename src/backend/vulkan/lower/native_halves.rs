//! Computes with the device's own halves, where its description says that they round correctly.
//!
//! They may still be flushed to zero. OpenCL allows that in arithmetic, but not in `vload_half`,
//! `vstore_half` or `nextafter`. So the kernel's own operations get the [device's accuracy](Accuracy) before the
//! libraries are linked, and the others stay in [software](super::halves).
//!
//! ```llvm
//! %q = fdiv afn half %a, %b     =>     %q = fptrunc(fpext(%a) / fpext(%b))
//! ```

use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use super::accuracy::{Accuracy, on_device};
use crate::backend::vulkan::profile::{Profile, Subnormals};
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, Type};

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
