//! Takes the address of each table once, in a branch that holds nothing else.
//!
//! The branch is always taken, but its condition is hidden from the back end.

use std::collections::HashMap;

use inkwell::IntPredicate;
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::Alloca;

use super::hiding::{hidden_zero, opaque};
use crate::backend::r600::isa::is_table;
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-table-address",
    program: "LLVM 22's R600 back end",
    fault: "takes a table's address for the literal 0, if one instruction group has both",
    report: None,
};

pub fn take_once<'ctx>(module: &Module<'ctx>, kernel: FunctionValue<'ctx>) {
    let (instructions, entry) = (kernel.instructions(), kernel.first_instruction().block());
    let in_entry = instructions.iter().copied().take_while(|next| next.block() == entry);
    let (slots, others): (Vec<_>, Vec<_>) =
        in_entry.partition(|next| next.get_opcode() == Alloca && next.allocated_bytes().is_some());
    let start = others[0];
    slots.into_iter().for_each(|slot| slot.move_before(start));

    let take = |table: Value<'ctx>| {
        let cursor = Cursor::before(start);
        let ends =
            start.branch_before(cursor.icmp_by(IntPredicate::EQ, hidden_zero(module, &cursor), 0));
        let address = opaque(module, &Cursor::before(ends[0]), table);
        Cursor::before(start).merge([address, table.ty().null()], ends)
    };
    let mut addresses = HashMap::new();
    for user in instructions {
        for (index, table) in Vec::from_iter(user.value().operands()).into_iter().enumerate() {
            if is_table(table) {
                user.replace_operand(index, *addresses.entry(table).or_insert_with(|| take(table)));
            }
        }
    }
}
