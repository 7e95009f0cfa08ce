//! Turns any reducible control-flow graph into the nested constructs that SPIR-V demands.
//!
//! No block is copied and none is predicated: a branch stays a selection, a switch a switch and a
//! cycle a loop. Each block comes after the merge of every construct that leads to it, so
//! work-items reconverge as early as they can.
//!
//! 1. [`placement`] decides what each block is nested in, from the dominator tree.
//! 2. [`nesting`] lists the constructs in order, with the jumps that leave them early.
//! 3. [`blocks`] writes those with SPIR-V's merge blocks, breaks and continues.
//!
//! The first two steps follow Norman Ramsey's "Beyond Relooper" (ICFP 2022). Nothing here recurses
//! or knows of LLVM.

mod blocks;
pub mod graph;
mod loops;
mod nesting;
pub mod placement;
#[cfg(test)]
mod tests;
mod tree;

pub use self::blocks::{Block, Choice, Exit, Layout, Origin};
pub use self::graph::{Graph, Node};
pub use self::loops::Loops;
pub use self::tree::Tree;
use crate::backend::vulkan::quirks::long_chains;

/// Whether each cycle has one entry.
pub fn is_reducible(graph: &Graph) -> bool {
    Loops::find(graph, &graph.dominators()).is_some()
}

/// The number of edges back to a node that does not dominate their source.
pub fn side_entries(graph: &Graph) -> usize {
    let dominators = graph.dominators();
    let count = |(source, node): (usize, &Node)| {
        node.successors
            .iter()
            .filter(|&&target| target <= source && !dominators.is_ancestor(target, source))
            .count()
    };
    graph.nodes.iter().enumerate().map(count).sum()
}

/// For each node, whether every round of its innermost loop passes it, or else every way through
/// the function. The graph must be reducible.
pub fn unavoidable(graph: &Graph) -> Vec<bool> {
    let dominators = graph.dominators();
    let loops = Loops::find(graph, &dominators).expect("the graph is reducible");
    // For each header, the nodes that may end a round. Node 0 stands for the function.
    let mut ends = graph.latches.clone();
    for (source, node) in graph.nodes.iter().enumerate() {
        let left = node.successors.iter().flat_map(|&target| loops.left(source, target));
        for header in left.chain(node.successors.is_empty().then_some(0)) {
            ends[header].push(source);
        }
    }
    let last = Vec::from_iter(ends.into_iter().map(|ends| dominators.common_ancestor(ends)));
    let is_passed =
        |node| last[loops.around(node)].is_some_and(|it| dominators.is_ancestor(node, it));
    (0..graph.nodes.len()).map(is_passed).collect()
}

/// Returns `None` if the graph is irreducible.
pub fn structure(graph: &Graph, divides_chains: bool) -> Option<Layout> {
    let mut placement = placement::place(graph)?;
    if divides_chains {
        long_chains::divide(graph, &mut placement);
    }
    Some(blocks::lay_out(graph, &nesting::nest(graph, &placement)))
}
