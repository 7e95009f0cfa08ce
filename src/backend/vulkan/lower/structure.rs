//! `vulkan-reduce-flow`: leaves only control flow that the [writer](crate::backend::vulkan::emit) can nest.
//!
//! Afterwards every cycle has one entry, and every block can reach a return. LLVM's
//! `fix-irreducible` gives a cycle that `goto` enters in two places a header that picks one:
//!
//! ```llvm
//! entry: br i1 %c, label %a, label %b           entry:  br label %header
//! a:     br label %b                      =>    header: %to_a = phi i1 [%c, %entry], [false, %a], ..
//! b:     br i1 %d, label %a, label %end                 br i1 %to_a, label %a, label %b
//! ```

use std::collections::{HashMap, HashSet};

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::{BasicValue, FunctionValue, InstructionOpcode::*};

use crate::analysis::flow::{reverse_post_order, terminator};
use crate::analysis::kernel::Kernel;
use crate::backend::vulkan::profile::Profile;
use crate::backend::vulkan::quirks::{
    idle_barriers, linear_switches, loop_values, unsigned_floats,
};
use crate::backend::vulkan::shape;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// SPIR-V's limit on the cases of a switch.
const MAX_CASES: usize = 16_383;

pub static PASS: Pass = Pass {
    name: "vulkan-reduce-flow",
    summary: "leave only control flow that can be nested",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = &*Profile::of(session);
    session.for_each_function(module, |kernel, function| {
        structurize(kernel, function, profile)?;
        if profile.avoids.idle_barriers {
            idle_barriers::apply(module, function);
        }
        if profile.avoids.loop_values {
            loop_values::apply(module, function);
        }
        if profile.avoids.unsigned_floats {
            unsigned_floats::apply(function);
        }
        Ok(())
    });
    Ok(())
}

fn structurize(kernel: &Kernel, function: FunctionValue, profile: &Profile) -> Result<()> {
    function.simplify("instsimplify,dce");
    if profile.avoids.linear_switches {
        linear_switches::apply(function);
    }
    function.remove_unreachable_blocks();
    let mut has_huge_switch = false;
    for end in function.get_basic_block_iter().map(terminator) {
        has_huge_switch |= end.cases().len() > MAX_CASES;
        if end.get_opcode() == Unreachable {
            let result = function.return_type().as_basic().map(|ty| ty.const_zero());
            Builder::before(end)
                .build_return(result.as_ref().map(|zero| zero as &dyn BasicValue))
                .expect("the builder has a position");
            end.erase_from_basic_block();
        }
    }
    if has_huge_switch {
        function.simplify("lower-switch");
    }
    check_that_loops_end(kernel, function)?;
    if !shape::is_reducible(function) {
        // `fix-irreducible` cannot redirect a switch, so each such edge first gets a block.
        function.simplify("break-crit-edges,fix-irreducible");
    }
    Ok(())
}

fn check_that_loops_end(kernel: &Kernel, function: FunctionValue) -> Result<()> {
    let blocks = reverse_post_order(function);
    let (mut predecessors, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for &block in &blocks {
        let successors = terminator(block).successors();
        pending.extend(successors.is_empty().then_some(block));
        successors.into_iter().for_each(|next| predecessors.entry(next).or_default().push(block));
    }
    let mut returning = HashSet::new();
    while let Some(block) = pending.pop() {
        returning.insert(block);
        pending.extend(predecessors.remove(&block).into_iter().flatten());
    }
    let Some(&block) = blocks.iter().rfind(|block| !returning.contains(block)) else {
        return Ok(());
    };
    let error = kernel.error_at(terminator(block), "a loop can never end");
    Err(error.help("give it a way out; Vulkan requires that shaders finish").into())
}
