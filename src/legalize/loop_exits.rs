//! Keeps a sub-group function that comes before a `break` in its loop.
//!
//! There it sees the work-items that leave in this round, and after the loop it would see them all.
//! The control-flow graph does not tell the two apart. Only the order and the names of clang's
//! blocks do, so this must run first. It adds a way back into the loop that is never taken:
//!
//! ```llvm
//! if.then: %all = @sub_group_ballot(1)          if.then: %all = @sub_group_ballot(1)
//!          br label %for.end               =>            br %never, %for.cond, %for.end
//! ```

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use inkwell::basic_block::BasicBlock;
use inkwell::values::InstructionOpcode::{Load, Phi, Store, Switch};
use inkwell::values::{FunctionValue, InstructionValue};

use crate::analysis::flow::{loop_headers, terminator};
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, Value};

/// How clang's names for the blocks of statements and expressions other than loops start.
const WITHIN_A_BODY: [&str; 5] = ["if.", "sw.", "cond.", "land.", "lor."];

/// `collective` has the sub-group functions and their callers. `never` makes a false condition.
pub fn keep_calls<'ctx>(
    function: FunctionValue<'ctx>,
    collective: &HashSet<FunctionValue<'ctx>>,
    never: impl Fn(&Cursor<'ctx>) -> Value<'ctx>,
) {
    for (call, header) in Source::of(function).calls_before_exits(collective) {
        let next = call.get_next_instruction().expect("a call is no terminator");
        let [unused, _] = next.branch_before(never(&Cursor::before(next)));
        let back = Cursor::before(unused).builder.build_unconditional_branch(header);
        back.expect("the builder is positioned");
        unused.erase_from_basic_block();
    }
}

/// A function's blocks in the order of the source. They are known by their positions.
struct Source<'ctx> {
    blocks: Vec<BasicBlock<'ctx>>,
    positions: HashMap<BasicBlock<'ctx>, usize>,
    predecessors: Vec<Vec<usize>>,
    /// The blocks of each loop statement, from its header on. Outer loops come first.
    loops: Vec<RangeInclusive<usize>>,
}

/// A slot, and the constant that has just been stored in it.
type Stored<'ctx> = (Value<'ctx>, Value<'ctx>);

impl<'ctx> Source<'ctx> {
    fn of(function: FunctionValue<'ctx>) -> Self {
        let blocks = function.get_basic_blocks();
        let positions: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (from, &block) in blocks.iter().enumerate() {
            for to in terminator(block).successors() {
                predecessors[positions[&to]].push(from);
            }
        }
        let mut source = Self { blocks, positions, predecessors, loops: Vec::new() };
        // A header with a phi has been optimised, and its blocks are no longer in order.
        let headers = loop_headers(function)
            .into_iter()
            .filter(|header| header.get_instructions().all(|it| it.get_opcode() != Phi));
        source.loops = headers.filter_map(|it| source.statement(source.positions[&it])).collect();
        source.loops.sort_by_key(|statement| *statement.start());
        source
    }

    /// None if a `goto` enters the loop from the side.
    fn statement(&self, header: usize) -> Option<RangeInclusive<usize>> {
        let mut last =
            self.predecessors[header].iter().copied().max().filter(|&it| it >= header)?;
        let is_enclosed = |block: usize, last| {
            self.predecessors[block].iter().all(|from| (header..=last).contains(from))
        };
        // The body may go on after its last `continue`.
        while let Some(next) = self.blocks.get(last + 1)
            && WITHIN_A_BODY.iter().any(|it| next.get_name().to_bytes().starts_with(it.as_bytes()))
            && is_enclosed(last + 1, last)
        {
            last += 1;
        }
        (header + 1..=last).all(|block| is_enclosed(block, last)).then_some(header..=last)
    }

    /// The last collective call of each block that cannot reach the next round of its loop, with
    /// the loop's header.
    fn calls_before_exits(
        &self,
        collective: &HashSet<FunctionValue<'ctx>>,
    ) -> Vec<(InstructionValue<'ctx>, BasicBlock<'ctx>)> {
        let (mut found, mut repeating) = (Vec::new(), HashSet::new());
        for (at, block) in self.blocks.iter().enumerate().rev() {
            let calls = block.get_instructions();
            let call = calls.filter(|it| it.callee().is_some_and(|it| collective.contains(&it)));
            let Some(call) = call.last() else { continue };
            let Some(statement) = self.loops.iter().rfind(|it| it.contains(&at)) else { continue };
            if !self.repeats(at, statement, &repeating) {
                found.push((call, self.blocks[*statement.start()]));
            }
            repeating.insert((at, *statement.start()));
        }
        found
    }

    /// Whether a path leads from a block to the header of `statement`. `known` has pairs of a block
    /// and a header for which one does.
    fn repeats(
        &self,
        start: usize,
        statement: &RangeInclusive<usize>,
        known: &HashSet<(usize, usize)>,
    ) -> bool {
        let header = *statement.start();
        let (mut pending, mut seen) = (vec![(start, None)], HashSet::new());
        while let Some((at, stored)) = pending.pop() {
            let end = terminator(self.blocks[at]);
            let stored = constant_stored_before(end).or(stored);
            for next in targets(end, stored).into_iter().map(|next| self.positions[&next]) {
                if next == header || known.contains(&(next, header)) {
                    return true;
                }
                if statement.contains(&next) && seen.insert((next, stored)) {
                    pending.push((next, stored));
                }
            }
        }
        false
    }
}

/// All ways out of a scope with variables share a block. Clang stores a number before it goes
/// there, and switches on that afterwards.
fn constant_stored_before(end: InstructionValue) -> Option<Stored> {
    let store = end.get_previous_instruction().filter(|it| it.get_opcode() == Store)?;
    store.operand(0).as_constant_int().map(|_| (store.operand(1), store.operand(0)))
}

fn targets<'ctx>(end: InstructionValue<'ctx>, stored: Option<Stored>) -> Vec<BasicBlock<'ctx>> {
    if end.get_opcode() == Switch
        && let Some((slot, number)) = stored
        && let Some(load) = end.operand(0).made_by(Load)
        && load.operand(0) == slot
    {
        let case = end.cases().into_iter().find(|&(value, _)| value == number);
        return vec![case.map_or(end.successors()[0], |(_, block)| block)];
    }
    end.successors()
}
