//! Says, for a block, where to learn which lanes of a warp run it together.
//!
//! Lanes part at a branch, and are together again where its sides meet. Those that leave a loop wait
//! for the rest at its end.

use std::collections::{BTreeSet, HashMap, HashSet};

use inkwell::basic_block::BasicBlock;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::{Br, Unreachable};

use crate::analysis::flow::{reverse_post_order, terminator};
use crate::llvm::InstructionExt;

/// Which lanes run a block. Other blocks are named by their positions in [`Flow::blocks`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lanes {
    /// Those that called the function.
    Callers,
    /// Those that ran an earlier block.
    SameAs(usize),
    /// Those that come from its only predecessor.
    From(usize),
    /// Those that enter its loop, and in later rounds those that come back.
    Loop { entry: usize, latch: usize },
    /// Paths meet here that have not seen one another's branches.
    Unknown,
}

pub struct Flow<'ctx> {
    /// In reverse post-order.
    pub blocks: Vec<BasicBlock<'ctx>>,
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
    /// The header of the innermost loop around each block; 0 outside of loops.
    loops: Vec<usize>,
    is_reducible: bool,
}

impl<'ctx> Flow<'ctx> {
    pub fn of(function: FunctionValue<'ctx>) -> Self {
        let blocks = reverse_post_order(function);
        let positions: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let next = |&block| terminator(block).successors().iter().map(|it| positions[it]).collect();
        let successors: Vec<Vec<usize>> = blocks.iter().map(next).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (from, all) in successors.iter().enumerate() {
            all.iter().for_each(|&to| predecessors[to].push(from));
        }
        let loops = vec![0; blocks.len()];
        let mut flow = Self { blocks, successors, predecessors, loops, is_reducible: true };
        // An outer loop's header comes first, so the inner loops overwrite it.
        flow.is_reducible = (0..flow.blocks.len()).all(|header| flow.mark_loop(header));
        flow
    }

    /// Returns false if the loop has a second way in.
    fn mark_loop(&mut self, header: usize) -> bool {
        let mut pending = self.predecessors[header].clone();
        pending.retain(|&latch| latch >= header);
        while let Some(block) = pending.pop() {
            if block < header {
                return false;
            }
            if std::mem::replace(&mut self.loops[block], header) != header && block != header {
                pending.extend(&self.predecessors[block]);
            }
        }
        true
    }

    pub fn lanes(&self, block: usize) -> Lanes {
        let is_plain = |from: usize, to: usize| {
            terminator(self.blocks[from]).get_opcode() == Br && self.loops[from] == self.loops[to]
        };
        match self.predecessors[block][..] {
            [] => Lanes::Callers,
            _ if !self.is_reducible => Lanes::Unknown,
            [entry, latch] if self.loops[block] == block => {
                let is_only_way_in = self.successors[entry].len() == 1;
                match entry < block && is_only_way_in && is_plain(latch, block) {
                    true => Lanes::Loop { entry, latch },
                    false => Lanes::Unknown,
                }
            }
            _ if self.loops[block] == block => Lanes::Unknown,
            ref all => match (self.opener(block), all) {
                (Some(earlier), _) => Lanes::SameAs(earlier),
                (None, &[only]) if is_plain(only, block) => Lanes::From(only),
                _ => Lanes::Unknown,
            },
        }
    }

    /// The nearest dominator in a block's loop, if every path from there leads to the block.
    fn opener(&self, block: usize) -> Option<usize> {
        let mut frontier = BTreeSet::from_iter(self.predecessors[block].iter().copied());
        let mut between = HashSet::from([block]);
        let opener = loop {
            let last = frontier.pop_last()?;
            if frontier.is_empty() && self.loops[last] == self.loops[block] {
                break last;
            }
            between.insert(last);
            frontier.extend(self.predecessors[last].iter().filter(|it| !between.contains(it)));
        };
        let stays = |next: &usize| {
            between.contains(next) || terminator(self.blocks[*next]).get_opcode() == Unreachable
        };
        let mut region = between.iter().filter(|&&it| it != block).chain([&opener]);
        region.all(|&it| self.successors[it].iter().all(stays)).then_some(opener)
    }
}
