//! Hides from the back end that a divisor was extended from a narrower type.
//!
//! If both operands are extensions of narrow numbers, the back end divides in floats, or in 32 bits
//! where 64 were asked for. That mistakes a negative operand of `udiv` for a small one, and gives
//! the wrong sign when the smallest number is divided by -1.

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::Xor;
use inkwell::values::{FunctionValue, InstructionValue};

use super::hiding::hidden_zero;
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-narrow-division",
    program: "LLVM 22's R600 back end",
    fault: "divides extended numbers as narrow ones, even where the sign makes that wrong",
    report: Some("https://github.com/llvm/llvm-project/pull/196418"),
};

/// Removes `minsize`, so that the back end turns division by a constant into multiplication.
/// Constant divisors then need no hiding.
pub fn avoid_constant_divisors(kernel: FunctionValue) {
    kernel.remove_flag(AttributeLoc::Function, "minsize");
}

pub fn hide_divisor<'ctx>(module: &Module<'ctx>, division: InstructionValue<'ctx>) {
    let (cursor, divisor) = (Cursor::before(division), division.operand(1));
    if let Some(bits @ 32..) = divisor.ty().int_width().filter(|_| !divisor.is_constant()) {
        let zero = cursor.resize(hidden_zero(module, &cursor), bits);
        division.replace_operand(1, cursor.op(Xor, divisor, zero));
    }
}
