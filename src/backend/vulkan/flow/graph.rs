//! The control-flow graph of a function, with the facts that structuring needs.

use super::tree::Tree;

/// One of the function's basic blocks.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The distinct successors. The true side of a branch comes first, and so does a switch's
    /// default.
    pub successors: Vec<usize>,
    pub is_switch: bool,
    /// Whether a switch comes here for more than one value.
    pub is_shared_case: bool,
    /// Whether it holds an operation, such as a barrier, that work-items must reach together.
    pub is_convergent: bool,
    /// Whether it does nothing but return, so that a jump to it can return instead.
    pub only_returns: bool,
    /// The number of instructions in the block.
    pub size: usize,
}

pub struct Graph {
    /// The nodes in reverse post-order. The first has no predecessors.
    pub nodes: Vec<Node>,
    /// For each node, the earlier nodes that lead to it.
    pub entries: Vec<Vec<usize>>,
    /// For each loop header, the nodes that lead back to it.
    pub latches: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(nodes: Vec<Node>) -> Self {
        let [mut entries, mut latches] = [(); 2].map(|()| vec![Vec::new(); nodes.len()]);
        for (source, node) in nodes.iter().enumerate() {
            for &target in &node.successors {
                let sources = if target > source { &mut entries } else { &mut latches };
                sources[target].push(source);
            }
        }
        Self { nodes, entries, latches }
    }

    pub fn dominators(&self) -> Tree {
        Tree::of_dominators(self.entries.iter().map(Vec::as_slice))
    }

    pub fn is_header(&self, node: usize) -> bool {
        !self.latches[node].is_empty()
    }
}

/// Where a jump goes: to a node, or to the next iteration of the loop that the node heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub node: usize,
    pub repeats: bool,
}

impl Label {
    pub fn start_of(node: usize) -> Self {
        Self { node, repeats: false }
    }

    pub fn of_edge(source: usize, target: usize) -> Self {
        Self { node: target, repeats: target <= source }
    }

    pub fn number(self) -> u32 {
        2 * self.node as u32 + u32::from(self.repeats)
    }
}
