//! Passes buffers as descriptors under clvk, unless the kernel has a use for their addresses.
//!
//! clvk keeps a buffer alive during a launch only if it is a descriptor. An application may release
//! it as soon as the launch is queued, and a kernel with its address would then work on freed memory.

use std::collections::HashSet;

use inkwell::IntPredicate::{EQ, NE};
use inkwell::basic_block::BasicBlock;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::*;

use crate::analysis::calls::with_callees;
use crate::analysis::flow::terminator;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, Value};
use crate::opencl::space::{GLOBAL, spir};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "clvk-unheld-buffers",
    program: "clvk",
    fault: "frees a buffer that a queued kernel has the physical address of",
    report: None,
};

pub fn needs_addresses(kernel: FunctionValue) -> bool {
    let mut code = with_callees(kernel).into_iter().flat_map(FunctionExt::instructions);
    code.any(|it| match it.get_opcode() {
        PtrToInt | ICmp => may_be_buffer(it.operand(0)),
        IntToPtr => may_be_buffer(it.value()),
        Load | Store => it.moved_type().address_space().is_some(),
        _ => false,
    }) || has_optional_buffer(kernel)
}

fn may_be_buffer(pointer: Value) -> bool {
    matches!(pointer.ty().address_space(), Some(GLOBAL | spir::CONSTANT | spir::GENERIC))
}

/// Whether a flag among the arguments decides if some buffer is used at all. The application may then
/// pass null, which clvk takes only for an address.
fn has_optional_buffer(kernel: FunctionValue) -> bool {
    let parameters = kernel.parameters();
    let tests_flag = |condition: Value| {
        let test = condition.as_instruction().and_then(|it| it.get_icmp_predicate());
        matches!(test, Some(EQ | NE))
            && condition.operands().all(|it| it.is_constant() || parameters.contains(&it))
    };
    let buffers = parameters.iter().copied().filter(|&it| may_be_buffer(it) && it.is_used());
    let places = Vec::from_iter(buffers.map(blocks_that_access));
    let branches = kernel.get_basic_block_iter().map(terminator);
    branches.filter(|it| it.get_opcode() == Br && tests_flag(it.operand(0))).any(|branch| {
        branch.successors().into_iter().any(|side| {
            let reached = reached_without(kernel, [branch.block(), side]);
            places.iter().any(|blocks| blocks.is_disjoint(&reached))
        })
    })
}

fn blocks_that_access(buffer: Value) -> HashSet<BasicBlock> {
    let (mut pending, mut seen, mut blocks) = (vec![buffer], HashSet::new(), HashSet::new());
    while let Some(pointer) = pending.pop() {
        for user in pointer.users().into_iter().filter_map(Value::as_instruction) {
            if user.value().ty().address_space().is_none() {
                blocks.insert(user.block());
            } else if seen.insert(user) {
                pending.push(user.value());
            }
        }
    }
    blocks
}

fn reached_without<'ctx>(
    function: FunctionValue<'ctx>,
    edge: [BasicBlock<'ctx>; 2],
) -> HashSet<BasicBlock<'ctx>> {
    let (mut pending, mut reached) =
        (Vec::from_iter(function.get_first_basic_block()), HashSet::new());
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            pending.extend(
                terminator(block).successors().into_iter().filter(|&next| [block, next] != edge),
            );
        }
    }
    reached
}
