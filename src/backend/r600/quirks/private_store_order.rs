//! Makes every access of private memory go through the index register.
//!
//! Private memory lives in registers. The back end does not see that a store through the index
//! register may change a register that a later instruction names directly. Adding a hidden zero to
//! each address makes every access an indexed one.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::Store;
use inkwell::values::{FunctionValue, InstructionValue};

use super::hiding::hidden_zero;
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-private-store-order",
    program: "LLVM 22's R600 back end",
    fault: "lets a read of a private array overtake a store at a variable index",
    report: None,
};

pub fn zero<'ctx>(module: &Module<'ctx>, kernel: FunctionValue<'ctx>) -> Value<'ctx> {
    hidden_zero(module, &Cursor::at_entry(kernel))
}

pub fn add_to_address<'ctx>(access: InstructionValue<'ctx>, zero: Value<'ctx>) {
    let operand = usize::from(access.get_opcode() == Store);
    access.replace_operand(operand, Cursor::before(access).offset(access.operand(operand), zero));
}
