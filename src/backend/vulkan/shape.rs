//! Describes a function's basic blocks to [`flow`](super::flow).

use std::collections::{HashMap, HashSet};

use inkwell::basic_block::BasicBlock;
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::{Phi, Return, Switch};

use super::flow::{self, Graph, Node};
use crate::analysis::calls::with_callers;
use crate::analysis::flow::{reverse_post_order, terminator};
use crate::backend::vulkan::dialect::Primitive;
use crate::llvm::{FunctionExt, InstructionExt};

pub struct Shape<'ctx> {
    /// The block of each node, and the node of each block.
    pub blocks: Vec<BasicBlock<'ctx>>,
    pub nodes: HashMap<BasicBlock<'ctx>, usize>,
    pub graph: Graph,
}

impl<'ctx> Shape<'ctx> {
    pub fn of(function: FunctionValue<'ctx>, convergent: &HashSet<FunctionValue<'ctx>>) -> Self {
        let blocks = reverse_post_order(function);
        let numbers: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let mut nodes = Vec::from_iter(blocks.iter().map(|&block| describe(block, convergent)));
        for (source, &block) in blocks.iter().enumerate() {
            let mut seen = HashSet::new();
            for (position, target) in terminator(block).successors().iter().enumerate() {
                let (target, is_default) = (numbers[target], position == 0);
                let is_new = seen.insert(target);
                nodes[source].successors.extend(is_new.then_some(target));
                nodes[target].is_shared_case |= nodes[source].is_switch && (is_default || !is_new);
            }
        }
        Self { blocks, nodes: numbers, graph: Graph::new(nodes) }
    }
}

fn describe<'ctx>(block: BasicBlock<'ctx>, convergent: &HashSet<FunctionValue<'ctx>>) -> Node {
    let code = || block.get_instructions().filter(|instruction| instruction.get_opcode() != Phi);
    Node {
        is_switch: terminator(block).get_opcode() == Switch,
        is_convergent: code().filter_map(|call| call.callee()).any(|f| convergent.contains(&f)),
        only_returns: code().all(|instruction| instruction.get_opcode() == Return),
        size: code().count(),
        ..Node::default()
    }
}

/// The convergent primitives, and the functions that reach one. Clang's `convergent` attribute is
/// no help, because it is on every function.
pub fn convergent_functions<'ctx>(module: &Module<'ctx>) -> HashSet<FunctionValue<'ctx>> {
    with_callers(module.get_functions().filter(|function| {
        Primitive::named(&function.name()).is_some_and(Primitive::is_convergent)
    }))
}

/// Whether each of a function's cycles has one entry, as the writer requires.
pub fn is_reducible(function: FunctionValue) -> bool {
    flow::is_reducible(&Shape::of(function, &HashSet::new()).graph)
}

/// The number of jumps back to a block that need not have run yet.
pub fn side_entries(function: FunctionValue) -> usize {
    flow::side_entries(&Shape::of(function, &HashSet::new()).graph)
}

/// The blocks that are [`flow::unavoidable`].
pub fn unavoidable_blocks(function: FunctionValue) -> HashSet<BasicBlock> {
    let shape = Shape::of(function, &HashSet::new());
    let blocks = shape.blocks.into_iter().zip(flow::unavoidable(&shape.graph));
    blocks.filter_map(|(block, is_passed)| is_passed.then_some(block)).collect()
}
