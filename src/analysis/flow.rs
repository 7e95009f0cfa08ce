//! The shape of a function's control flow.

use std::collections::HashSet;

use inkwell::basic_block::BasicBlock;
use inkwell::values::{FunctionValue, InstructionOpcode, InstructionValue};

use crate::llvm::{InstructionExt, Value};

pub fn terminator(block: BasicBlock) -> InstructionValue {
    block.get_terminator().expect("the module is valid")
}

/// The reachable blocks, each before its successors except where a loop closes.
pub fn reverse_post_order(function: FunctionValue) -> Vec<BasicBlock> {
    let visit = |block| (block, terminator(block).successors());
    let entry = function.get_first_basic_block();
    let (mut stack, mut seen) = (Vec::from_iter(entry.map(visit)), HashSet::<_>::from_iter(entry));
    let mut order = Vec::new();
    while let Some((block, successors)) = stack.last_mut() {
        match successors.pop() {
            Some(next) => stack.extend(seen.insert(next).then(|| visit(next))),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The blocks where a loop closes.
pub fn loop_headers(function: FunctionValue) -> HashSet<BasicBlock> {
    let (mut earlier, mut headers) = (HashSet::new(), HashSet::new());
    for block in reverse_post_order(function) {
        earlier.insert(block);
        let successors = terminator(block).successors().into_iter();
        headers.extend(successors.filter(|next| earlier.contains(next)));
    }
    headers
}

/// Whether a value is an instruction that LLVM's cost model may take to be free.
///
/// LLVM 22's `structurizecfg` hoists such an input of a phi out of an `else` block. If that block
/// has a second way in, as after `a && b`, the phi then gives the other side's value.
pub fn may_be_hoisted(value: Value) -> bool {
    use InstructionOpcode::*;
    value.as_instruction().is_some_and(|input| {
        let opcode = input.get_opcode();
        matches!(
            opcode,
            Trunc | ZExt | SExt | BitCast | PtrToInt | IntToPtr | AddrSpaceCast | Freeze
        ) || matches!(opcode, GetElementPtr | ExtractElement | ExtractValue)
    })
}
