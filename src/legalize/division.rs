//! Makes a quotient of floats right on a device that multiplies by the divisor's reciprocal.
//!
//! That reciprocal is lost unless the divisor lies between 2^-126 and 2^126.
//!
//! ```llvm
//! fdiv float %a, %b      =>     (%a * %s) / (%b * %s)      ; %s is 2^24, 1 or 1/4
//! ```

use inkwell::FloatPredicate::{OGT, OLT};
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FastMathFlags, InstructionValue};

use crate::ir::Cursor;
use crate::llvm::InstructionExt;

const LEAST_DIVISOR: f64 = f32::MIN_POSITIVE as f64;
const GREATEST_DIVISOR: f64 = 1.0 / LEAST_DIVISOR;

/// Whether the source has waived the accuracy of a division.
pub fn may_be_rough(division: InstructionValue) -> bool {
    division.may_approximate() || division.has_fast_math_flags(FastMathFlags::AllowReciprocal)
}

/// Scales both operands of a division of floats, if its divisor may be out of range.
pub fn scale<'ctx>(module: &Module<'ctx>, division: InstructionValue<'ctx>, has_subnormals: bool) {
    if may_be_rough(division) || has_safe_divisor(division) {
        return;
    }
    let (cursor, divisor) = (Cursor::before(division), division.operand(1));
    let float = |number| cursor.float(divisor.ty(), number);
    let size = cursor.intrinsic(module, "fabs", &[divisor]);
    let is_huge = cursor.fcmp(OGT, size, float(GREATEST_DIVISOR));
    let mut scale = cursor.select(is_huge, float(0.25), float(1.0));
    if has_subnormals {
        let is_tiny = cursor.fcmp(OLT, size, float(LEAST_DIVISOR));
        scale = cursor.select(is_tiny, float(2f64.powi(24)), scale);
    }
    for index in 0..2 {
        division.replace_operand(index, cursor.op(FMul, division.operand(index), scale));
    }
}

fn has_safe_divisor(division: InstructionValue) -> bool {
    let divisor = division.operand(1);
    match divisor.as_instruction() {
        Some(source) => {
            matches!(source.get_opcode(), SIToFP | UIToFP | FPExt)
                || source.intrinsic().is_some_and(|name| name == "sqrt")
        }
        None => divisor.constant_bits().is_some_and(|bits| {
            let size = f32::from_bits(bits as u32).abs().into();
            (LEAST_DIVISOR..=GREATEST_DIVISOR).contains(&size)
        }),
    }
}
