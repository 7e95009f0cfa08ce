//! `vulkan-structurize`: leaves only control flow that nests.
//!
//! Afterwards a function has one return, and each conditional branch either skips forward over a
//! region, or closes a loop that has no other exit. LLVM's passes for AMD's GPUs do the work.

use std::collections::HashSet;

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::{BasicValue, FunctionValue, InstructionOpcode::*};

use crate::analysis::flow::{may_be_hoisted, reverse_post_order, terminator};
use crate::analysis::kernel::Kernel;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt};
use crate::session::Session;

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    session.for_each_function(module, structurize);
    Ok(())
}

fn structurize(kernel: &Kernel, function: FunctionValue) -> Result<()> {
    function.simplify("lower-switch");
    function.remove_unreachable_blocks();
    for end in function.get_basic_block_iter().map(terminator) {
        if end.get_opcode() == Unreachable {
            let result = function.return_type().as_basic().map(|ty| ty.const_zero());
            Builder::before(end)
                .build_return(result.as_ref().map(|zero| zero as &dyn BasicValue))
                .expect("it is positioned");
            end.erase_from_basic_block();
        }
    }
    check_that_loops_end(kernel, function)?;
    if function.count_basic_blocks() > 1 {
        function.simplify("mergereturn,fix-irreducible,unify-loop-exits");
        keep_phi_inputs_in_place(function);
        function.simplify("structurizecfg");
    }
    Ok(())
}

/// An input is [hoisted](may_be_hoisted) only from the block right before its phi.
fn keep_phi_inputs_in_place(function: FunctionValue) {
    for phi in function.instructions() {
        for (input, block) in phi.incoming() {
            if may_be_hoisted(input) && input.as_instruction().is_some_and(|i| i.block() == block) {
                terminator(block).start_block();
            }
        }
    }
}

fn check_that_loops_end(kernel: &Kernel, function: FunctionValue) -> Result<()> {
    let (mut pending, mut returning) = (reverse_post_order(function), HashSet::new());
    pending.reverse();
    loop {
        let before = pending.len();
        pending.retain(|&block| {
            let next = terminator(block).successors();
            let returns = next.is_empty() || next.iter().any(|next| returning.contains(next));
            !(returns && returning.insert(block))
        });
        match pending.first() {
            None => return Ok(()),
            Some(&block) if pending.len() == before => {
                let error = kernel.error_at(terminator(block), "a loop can never end");
                return Err(error
                    .help("give it a way out; Vulkan requires that shaders finish")
                    .into());
            }
            Some(_) => {}
        }
    }
}
