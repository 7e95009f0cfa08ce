//! Adds an `llvm.fake.use` of each fetch (a texture or constant read) before its block ends.
//!
//! Without it, the scheduler may move a fetch whose result only later blocks use to after the
//! instruction that sets the branch's mask. Assembly that still has this bug is refused.

use std::collections::HashSet;

use inkwell::basic_block::BasicBlock;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Load, Phi};
use inkwell::values::{FunctionValue, InstructionValue};

use super::hiding::keep_alive;
use crate::analysis::flow::terminator;
use crate::backend::r600::isa::space;
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-late-fetches",
    program: "LLVM 22's R600 back end",
    fault: "schedules a fetch after a branch has set its mask, so that one side lacks the result",
    report: None,
};

pub fn keep_ahead<'ctx>(
    module: &Module<'ctx>,
    kernel: FunctionValue<'ctx>,
    block: BasicBlock<'ctx>,
) {
    // The back end reads parameters that are narrower than a word with fetches in the entry block.
    let is_first = kernel.get_first_basic_block() == Some(block);
    let mut narrow = if is_first { kernel.parameters() } else { Vec::new() };
    narrow.retain(|&parameter| is_narrow(parameter));
    let cursor = Cursor::before(terminator(block));
    for value in fetched(block, narrow) {
        if is_used_beyond(value, block) {
            keep_alive(module, &cursor, value);
        }
    }
}

fn is_narrow(parameter: Value) -> bool {
    let ty = parameter.ty().contained().first().copied().unwrap_or(parameter.ty());
    ty.lanes().0.scalar_bits().is_some_and(|bits| bits < 32)
}

/// Adds to `values` the block's fetches, and everything that the block computes from them.
fn fetched<'ctx>(block: BasicBlock<'ctx>, mut values: Vec<Value<'ctx>>) -> Vec<Value<'ctx>> {
    let mut known = HashSet::<_>::from_iter(values.iter().copied());
    for instruction in block.get_instructions() {
        let value = instruction.value();
        if is_fetch(instruction) || value.operands().any(|operand| known.contains(&operand)) {
            known.insert(value);
            values.push(value);
        }
    }
    values
}

/// Whether the scheduler may move this read. Other loads stay in place, because memory may change.
fn is_fetch(instruction: InstructionValue) -> bool {
    match instruction.get_opcode() {
        Load => instruction.operand(0).ty().address_space() == Some(space::CONSTANT),
        _ => instruction.intrinsic().is_some_and(|name| name.starts_with("r600.tex")),
    }
}

fn is_used_beyond<'ctx>(value: Value<'ctx>, block: BasicBlock<'ctx>) -> bool {
    let mut users = value.users().into_iter().filter_map(Value::as_instruction);
    users.any(|user| user.block() != block || user.get_opcode() == Phi)
}

/// Fails if a kernel's assembly has a misplaced fetch. The signs are a fetch directly before a
/// jump, and predicated instructions outside any clause.
pub fn check_branches(kernel: &str) -> Result<(), String> {
    let flow = Vec::from_iter(kernel.lines().take_while(|line| !line.starts_with("\tCF_END")));
    let is_stray = |pair: &[&str]| {
        pair[1].starts_with("\t  ")
            || (pair[0].starts_with("\tTEX") && pair[1].starts_with("\tJUMP"))
    };
    match flow.windows(2).any(is_stray) {
        true => Err("it has put an instruction in the wrong clause".to_owned()),
        false => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fetch_between_a_mask_and_its_jump_is_found() {
        let check = |lines: [&str; 3]| {
            super::check_branches(&format!("\t{}\n\tCF_END\n\t  MOV", lines.join("\n\t"))).is_ok()
        };
        assert!(check(["TEX 0 @8", "ALU_PUSH_BEFORE 3", "JUMP @4"]));
        assert!(!check(["ALU_PUSH_BEFORE 3", "TEX 0 @8", "JUMP @4"]));
        assert!(!check(["ALU 3", "TEX 0 @8", "  MOV * T0.X, T1.X, Pred_sel_zero"]));
    }
}
