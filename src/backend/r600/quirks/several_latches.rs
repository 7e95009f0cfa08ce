//! Gives each loop one back edge, and keeps it so.
//!
//! llc joins the back edges in a new block, but removes that again if it is empty. Its structurizer
//! then meets a conditional `continue`, which it cannot reduce.
//!
//! ```llvm
//!                                              br i1 %c, label %latch, label %rest
//! br i1 %c, label %header, label %rest   =>  latch: call @llvm.fake.use(i32 1)
//!                                              br label %header
//! ```

use std::collections::{HashMap, HashSet};

use inkwell::basic_block::BasicBlock;
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::Phi;

use super::hiding::keep_alive;
use crate::analysis::flow::{reverse_post_order, terminator};
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-several-latches",
    program: "LLVM 22's R600 back end",
    fault: "fails on a loop that several conditional branches lead back into",
    report: None,
};

pub fn join<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>) {
    if latches(function).values().any(|all| all.len() > 1) {
        function.simplify("loop-simplify");
    }
    let (latches, mut entries) = (latches(function), HashMap::<_, u32>::new());
    for next in function.get_basic_block_iter().flat_map(|it| terminator(it).successors()) {
        *entries.entry(next).or_default() += 1;
    }
    for block in function.get_basic_block_iter() {
        let end = terminator(block);
        let [next] = end.successors()[..] else { continue };
        let is_empty = end.get_previous_instruction().is_none_or(|it| it.get_opcode() == Phi);
        // An empty header would be merged with that of an inner loop.
        let gathers = latches.get(&next).is_some_and(|all| all.contains(&block))
            || (latches.contains_key(&next) && latches.contains_key(&block));
        if is_empty && gathers && entries[&block] > 1 {
            let cursor = Cursor::before(end);
            keep_alive(module, &cursor, cursor.word(1));
        }
    }
}

/// The sources of the back edges of each loop header.
fn latches(function: FunctionValue) -> HashMap<BasicBlock, Vec<BasicBlock>> {
    let (mut earlier, mut found) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
    for block in reverse_post_order(function) {
        earlier.insert(block);
        for header in terminator(block).successors().into_iter().filter(|it| earlier.contains(it)) {
            found.entry(header).or_default().push(block);
        }
    }
    found
}
