//! Expands `any` and `all`, which test the sign bits of integers.
//!
//! `OpAny` and `OpAll` take vectors of booleans, and the back end gives them the integers.

use inkwell::IntPredicate::SLT;
use inkwell::values::InstructionOpcode::{And, Or};

use super::call::Call;
use crate::llvm::Value;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-any-all",
    program: "LLVM 22's SPIR-V back end",
    fault: "gives the integers of any and all to instructions for booleans",
    report: Some("https://github.com/llvm/llvm-project/pull/191804"),
};

pub fn rewrite<'ctx>(call: &Call<'_, 'ctx>) -> Option<Value<'ctx>> {
    if !matches!(call.name, "any" | "all") {
        return None;
    }
    let (cursor, &[operand]) = (&call.cursor, call.arguments.as_slice().try_into().ok()?);
    let width = operand.ty().lanes().0.int_width().and(call.result().int_width())?;
    let combine = if call.name == "all" { And } else { Or };
    let bits = cursor.parts(operand).into_iter().reduce(|a, b| cursor.op(combine, a, b))?;
    Some(cursor.resize(cursor.icmp_by(SLT, bits, 0), width))
}
