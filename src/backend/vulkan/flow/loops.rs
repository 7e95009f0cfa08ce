//! Finds the natural loops of a graph. A loop is identified by the number of its header.

use std::iter;

use super::graph::Graph;
use super::tree::Tree;

pub struct Loops {
    /// For each node, the innermost loop that holds it.
    innermost: Vec<usize>,
    /// How the loops nest. The root stands for the whole function.
    nest: Tree,
}

impl Loops {
    /// Returns `None` if a cycle has more than one entry.
    pub fn find(graph: &Graph, dominators: &Tree) -> Option<Self> {
        let count = graph.nodes.len();
        // The innermost loop around each node. For a header, that is the parent of its own loop.
        let mut around = vec![0; count];
        for header in (0..count).rev() {
            let mut pending = graph.latches[header].clone();
            if !pending.iter().all(|&latch| dominators.is_ancestor(header, latch)) {
                return None;
            }
            while let Some(mut node) = pending.pop() {
                while around[node] != 0 {
                    node = around[node];
                }
                if node != header {
                    around[node] = header;
                    pending.extend(&graph.entries[node]);
                }
            }
        }
        let (mut innermost, mut nest) = (around, Tree::new(count));
        for header in (0..count).filter(|&node| graph.is_header(node)) {
            nest.attach(header, std::mem::replace(&mut innermost[header], header));
        }
        Some(Self { innermost, nest })
    }

    /// The innermost loop that holds a node, or else 0.
    pub fn around(&self, node: usize) -> usize {
        self.innermost[node]
    }

    /// The loops that hold `source` but not `target`, from the inside out.
    pub fn left(&self, source: usize, target: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(self.innermost[source]), |&inner| Some(self.nest.parent(inner)))
            .take_while(move |&outer| !self.nest.is_ancestor(outer, self.innermost[target]))
    }
}
