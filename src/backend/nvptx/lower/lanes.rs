//! `nvptx-track-lanes`: computes the mask of each sub-group function that only some lanes may call.
//!
//! `activemask` will not do, since from sm_70 on lanes that parted at a branch need not have met
//! again. So the warp votes at each branch that leads to such a call.
//!
//! ```llvm
//!                                             %some = @vote.ballot.sync(%all, %c)
//!       br %c, %then, %end                    br %c, %then, %end
//! then:                               =>  then: @__ocl_set_lanes(%some)
//!       @sub_group_shuffle(...)               @sub_group_shuffle(...)
//! ```
//!
//! The callee reads the mask with `__ocl_lanes`. [`warps`](super::warps) makes a variable of the two.

use std::collections::{BTreeMap, HashSet};

use inkwell::basic_block::BasicBlock;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::Xor;
use inkwell::values::{FunctionValue, InstructionValue};

use super::convergence::{Flow, Lanes};
use crate::analysis::calls::with_callers;
use crate::analysis::flow::terminator;
use crate::builtins::groups::sees_active_lanes;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Cursor};
use crate::legalize::loop_exits;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub const GETTER: &str = "__ocl_lanes";
pub const SETTER: &str = "__ocl_set_lanes";

/// Makes every merge that of one branch, and gives each loop one latch and one exit. `reg2mem`
/// spares `structurizecfg` the phis, some of which it gets wrong. It would also make a loop of its
/// own for each latch, so those are joined first.
const RESTRUCTURE: &str = "lower-switch,mergereturn,fix-irreducible,reg2mem,loop-simplify,\
    unify-loop-exits,reg2mem,structurizecfg,loop-simplify";

pub static PASS: Pass = Pass {
    name: "nvptx-track-lanes",
    summary: "compute which lanes of a warp call a sub-group function together",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    let collective = with_callers(module.get_functions().filter(|&it| sees_active_lanes(it)));
    for function in module.definitions().into_iter().filter(|it| collective.contains(it)) {
        loop_exits::keep_calls(function, &collective, |cursor| cursor.int_type(1).null());
        let mut plan = Plan::new(function, &collective);
        if !plan.is_complete() {
            function.simplify(RESTRUCTURE);
            plan = Plan::new(function, &collective);
        }
        if !plan.is_complete() {
            let error = Diagnostic::new("cannot tell which lanes reach a sub-group function");
            let error = error.at(plan.calls[0].1.position());
            return Err(error.help("give each loop around it a way out").into());
        }
        plan.carry_out(module);
    }
    Ok(())
}

struct Plan<'ctx> {
    flow: Flow<'ctx>,
    /// Each with the position of its block.
    calls: Vec<(usize, InstructionValue<'ctx>)>,
    /// The blocks that have calls, and those that their masks come from.
    needed: BTreeMap<usize, Lanes>,
}

impl<'ctx> Plan<'ctx> {
    fn new(function: FunctionValue<'ctx>, collective: &HashSet<FunctionValue<'ctx>>) -> Self {
        let (flow, mut calls) = (Flow::of(function), Vec::new());
        for (position, block) in flow.blocks.iter().enumerate() {
            let is_collective = |call: &InstructionValue<'ctx>| {
                call.callee().is_some_and(|callee| collective.contains(&callee))
            };
            calls.extend(block.get_instructions().filter(is_collective).map(|it| (position, it)));
        }
        let mut pending = Vec::from_iter(calls.iter().map(|&(block, _)| block));
        let mut needed = BTreeMap::new();
        while let Some(block) = pending.pop() {
            if needed.contains_key(&block) {
                continue;
            }
            match *needed.entry(block).or_insert(flow.lanes(block)) {
                Lanes::SameAs(earlier) | Lanes::From(earlier) => pending.push(earlier),
                Lanes::Loop { entry, latch } => pending.extend([entry, latch]),
                Lanes::Callers | Lanes::Unknown => {}
            }
        }
        Self { flow, calls, needed }
    }

    fn is_complete(&self) -> bool {
        self.needed.values().all(|&lanes| lanes != Lanes::Unknown)
    }

    fn carry_out(self, module: &Module<'ctx>) {
        let (blocks, mut masks) = (&self.flow.blocks, BTreeMap::new());
        let word = Type::of(module.get_context().i32_type());
        for (&at, &lanes) in &self.needed {
            let first = blocks[at].get_first_instruction().expect("a block has a terminator");
            let mask = match lanes {
                Lanes::Callers => {
                    Cursor::after_phis(first).call(module.declare(GETTER, word, &[]), &[])
                }
                Lanes::SameAs(earlier) => masks[&earlier],
                Lanes::From(from) => taking(module, masks[&from], blocks[from], blocks[at]),
                Lanes::Loop { .. } => Cursor::before(first).phi(word),
                Lanes::Unknown => unreachable!("the plan is complete"),
            };
            masks.insert(at, mask);
        }
        for (&at, &lanes) in &self.needed {
            let Lanes::Loop { entry, latch } = lanes else { continue };
            for from in [entry, latch] {
                let mask = taking(module, masks[&from], blocks[from], blocks[at]);
                ir::add_input(masks[&at], mask, blocks[from]);
            }
        }
        let setter = module.declare(SETTER, Type::of(module.get_context().void_type()), &[word]);
        for (at, call) in self.calls {
            Cursor::before(call).call(setter, &[masks[&at]]);
        }
    }
}

/// The lanes of `mask` that go from one block to another.
fn taking<'ctx>(
    module: &Module<'ctx>,
    mask: Value<'ctx>,
    from: BasicBlock<'ctx>,
    to: BasicBlock<'ctx>,
) -> Value<'ctx> {
    let (branch, cursor) = (terminator(from), Cursor::before(terminator(from)));
    let vote = match branch.successors()[..] {
        [then, otherwise] if then == to && otherwise != to => branch.operand(0),
        [then, _] if then != to => cursor.op_by(Xor, branch.operand(0), 1),
        _ => return mask,
    };
    cursor.call(module.intrinsic("llvm.nvvm.vote.ballot.sync", &[]), &[mask, vote])
}
