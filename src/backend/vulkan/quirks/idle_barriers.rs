//! Keeps lavapipe from stopping at a barrier that no work-item of a sub-group reaches.
//!
//! It runs a short branch, and the rest of a loop that all have left, with every lane switched off.
//! A barrier there still counts. If sub-groups then stop unequally often, the work-group ends with
//! the first of them. A branch that holds another one is really skipped, so each barrier that may be
//! bypassed goes into such a branch.
//!
//! ```text
//! barrier()     =>     if (hidden_zero(0) == 0) { barrier(); if (hidden_zero(1) != 0) fence(); }
//! ```

use inkwell::IntPredicate::{EQ, NE};
use inkwell::module::Module;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::backend::vulkan::dialect::{LOCAL_MEM_FENCE, Primitive, hidden_zero};
use crate::backend::vulkan::shape;
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "vulkan-idle-barriers",
    program: "Mesa's lavapipe 26",
    fault: "loses work-items when it stops at a barrier in a short branch that none has taken",
    report: None,
};

pub fn apply<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>) {
    let mut barriers = function.instructions();
    barriers.retain(|&it| Primitive::of(it) == Some(Primitive::Barrier));
    // The call of a helper may itself be in a branch.
    if !barriers.is_empty() && function.call_sites().is_empty() {
        let unavoidable = shape::unavoidable_blocks(function);
        barriers.retain(|barrier| !unavoidable.contains(&barrier.block()));
    }
    // Splitting a block moves all that follows, so the last goes first.
    barriers.into_iter().rev().for_each(|barrier| guard(module, barrier));
}

fn guard<'ctx>(module: &Module<'ctx>, barrier: InstructionValue<'ctx>) {
    let branch = |before: InstructionValue<'ctx>, predicate, kind| {
        let cursor = Cursor::before(before);
        before.branch_before(cursor.icmp_by(predicate, hidden_zero(module, &cursor, kind), 0))[0]
    };
    let always = branch(barrier, EQ, 0);
    barrier.move_before(always);
    let never = Cursor::before(branch(always, NE, 1));
    Primitive::Fence.call(module, &never, barrier.value().ty(), &[never.word(LOCAL_MEM_FENCE)]);
}
