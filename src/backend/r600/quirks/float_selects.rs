//! Makes a select test an integer instead of a float comparison.
//!
//! The back end's float instructions return the zero of the wrong sign for `a <= b ? a : b`. They
//! also read the constant `INT_MIN` as -0.0, and so as 0.

use inkwell::IntPredicate;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::Br;
use inkwell::values::{FastMathFlags, InstructionValue};

use super::hiding::hidden_zero;
use crate::ir;
use crate::llvm::{BuilderExt, InstructionExt, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-float-selects",
    program: "LLVM 22's R600 back end",
    fault: "selects on a comparison of floats with instructions that lose the sign of a zero",
    report: None,
};

pub fn hide_outcome<'ctx>(module: &Module<'ctx>, comparison: InstructionValue<'ctx>) {
    let is_harmless = |user: Value| {
        user.as_instruction().is_some_and(|user| {
            let flags = user.get_fast_math_flags().unwrap_or(FastMathFlags::empty());
            user.get_opcode() == Br || flags.contains(FastMathFlags::NoSignedZeros)
        })
    };
    if !comparison.value().users().into_iter().all(is_harmless) {
        ir::replace(comparison, |cursor| {
            let outcome = cursor.resize_as(cursor.builder.copy(comparison).value(), 32, true);
            cursor.icmp(IntPredicate::NE, outcome, hidden_zero(module, cursor))
        });
    }
}
