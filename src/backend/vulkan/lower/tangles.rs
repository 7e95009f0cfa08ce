//! `vulkan-untangle-gotos`: turns a function with very many crossing cycles into one loop with a switch.
//!
//! Giving each such cycle [one entry](super::structure) takes a flag for each of its blocks at each of
//! its edges. One loop takes a number for each edge, but its work-items need not reconverge, so a function
//! that has barriers or sub-group functions is left alone.
//!
//! ```c
//! a: f(); if (p) goto b;     =>     for (;;) switch (next) { case A: f(); if (p) { next = B; continue; }
//! ```

use std::collections::HashMap;

use inkwell::basic_block::BasicBlock;
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::Phi;

use crate::analysis::flow::{loop_headers, reverse_post_order, terminator};
use crate::backend::vulkan::shape;
use crate::diagnostic::Result;
use crate::ir::{Cursor, basic};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// Up to this many cycles, their flags cost less than the switch.
const MOST_CYCLES: usize = 24;

pub static PASS: Pass = Pass {
    name: "vulkan-untangle-gotos",
    summary: "turn very many crossing cycles into one loop with a switch",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    let convergent = shape::convergent_functions(module);
    for function in module.definitions().into_iter().filter(|it| !convergent.contains(it)) {
        if loop_headers(function).len() > MOST_CYCLES && shape::side_entries(function) > MOST_CYCLES
        {
            function.remove_unreachable_blocks();
            function.simplify("break-crit-edges");
            let heads = interval_heads(function);
            share_phis(function, &heads);
            function.simplify("reg2mem");
            dispatch(function, &heads);
            function.simplify("mem2reg");
        }
    }
    Ok(())
}

/// The blocks that divide the function into regions with one entry and no cycle, but for the first.
fn interval_heads(function: FunctionValue) -> Vec<BasicBlock> {
    let (blocks, mut is_head) = (reverse_post_order(function), loop_headers(function));
    let mut regions = HashMap::new();
    for &block in &blocks {
        let region = regions.get(&block).copied().filter(|_| !is_head.contains(&block));
        let region = region.unwrap_or(block);
        for next in terminator(block).successors() {
            if *regions.entry(next).or_insert(region) != region {
                is_head.insert(next);
            }
        }
    }
    blocks.into_iter().filter(|block| is_head.contains(block)).collect()
}

/// Turns the phis into variables that the heads share, as only one of them is next. With a variable for
/// each, the loop would have as many phis as inputs to each.
fn share_phis<'ctx>(function: FunctionValue<'ctx>, heads: &[BasicBlock<'ctx>]) {
    let mut variables = HashMap::new();
    for head in heads {
        let phis = Vec::from_iter(head.get_instructions().take_while(|it| it.get_opcode() == Phi));
        let mut counts = HashMap::<_, usize>::new();
        // A pointer that met those of other blocks would seem to point to their objects too.
        for phi in phis.into_iter().filter(|it| it.value().ty().address_space().is_none()) {
            let ty = phi.value().ty();
            let count = *counts.entry(ty).and_modify(|count| *count += 1).or_default();
            let variable = *variables
                .entry((ty, count))
                .or_insert_with(|| Cursor::at_entry(function).stack_slot(ty, 4));
            for (value, from) in phi.incoming() {
                Cursor::before(terminator(from)).store(value, variable, 4);
            }
            phi.replace_with(Cursor::after_phis(phi).load(ty, variable, 4));
        }
    }
}

/// Sends every edge to a head through one switch. There must be no phis and no critical edges.
fn dispatch<'ctx>(function: FunctionValue<'ctx>, heads: &[BasicBlock<'ctx>]) {
    let (context, entry) = (function.get_type().get_context(), Cursor::at_entry(function));
    let next = entry.stack_slot(entry.int_type(32), 4);
    let numbers: HashMap<_, _> = heads.iter().copied().zip(0..).collect();
    for jump in function.get_basic_blocks().into_iter().map(terminator) {
        if let Some(&number) = jump.successors().first().and_then(|target| numbers.get(target)) {
            Cursor::before(jump).store(entry.word(number), next, 4);
        }
    }
    let (builder, header) = (context.create_builder(), context.append_basic_block(function, ""));
    heads.iter().for_each(|head| head.replace_all_uses_with(&header));
    let case = |&head| (basic(entry.word(numbers[&head])).into_int_value(), head);
    builder.position_at_end(header);
    let chosen = builder.build_load(context.i32_type(), basic(next).into_pointer_value(), "");
    let chosen = chosen.expect("the builder has a position").into_int_value();
    let cases = Vec::from_iter(heads[1..].iter().map(case));
    builder.build_switch(chosen, heads[0], &cases).expect("the builder has a position");
}
