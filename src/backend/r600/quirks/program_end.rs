//! Ends a kernel with `llvm.fake.use`, unless it ends with a store to global memory or an image.
//!
//! If the kernel ended in an ALU clause, the back end would fold the return into that clause, and
//! the program would have no `CF_END`.

use inkwell::basic_block::BasicBlock;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::Store;
use inkwell::values::{CallSiteValue, InstructionValue};

use super::hiding::keep_alive;
use crate::analysis::flow::terminator;
use crate::backend::r600::isa::space;
use crate::ir::Cursor;
use crate::llvm::InstructionExt;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-program-end",
    program: "LLVM 22's R600 back end",
    fault: "leaves out the end of a program that ends with a barrier or a store to local memory",
    report: None,
};

pub fn close_clause<'ctx>(module: &Module<'ctx>, block: BasicBlock<'ctx>) {
    let is_export = |last: InstructionValue| match last.get_opcode() {
        Store => last.operand(1).ty().address_space() == Some(space::GLOBAL),
        _ => last.intrinsic().as_deref() == Some("r600.rat.store.typed"),
    };
    if terminator(block).get_previous_instruction().is_some_and(is_export) {
        return;
    }
    // The back end would move the use ahead of a tail call.
    let calls = block.get_instructions().filter_map(|call| CallSiteValue::try_from(call).ok());
    calls.for_each(|call| call.set_tail_call(false));
    let cursor = Cursor::before(terminator(block));
    keep_alive(module, &cursor, cursor.word(0));
}
