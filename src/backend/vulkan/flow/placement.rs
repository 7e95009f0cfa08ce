//! Decides which construct each node is nested in.
//!
//! A *region* is a node or a loop, with all that is placed under it. A node that only one branch
//! leads to is an *arm* of that branch. Any other node is a *follower* of the smallest region that
//! holds all the edges into it, and runs after that region's branch or loop has merged.
//!
//! ```text
//! A: br B, C            A; if (..) { B } else { C }      B and C are arms of A,
//! B: br D        =>     D                                and D is its follower.
//! C: br D
//! ```

use super::graph::Graph;
use super::loops::Loops;
use super::tree::Tree;

/// How deep a chain of `else if`s or early exits may nest before the rest of it is flattened.
/// Drivers recurse over the nesting, and some give up at a depth of 80.
const MAX_CHAIN: usize = 8;
/// Code with more instructions than this is kept out of a loop or a case, even if that costs a
/// selector.
const SMALL: usize = 64;
/// The most instructions in a continue construct. Shader translators copy it to every `continue`.
const MAX_STEP: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Loop(usize),
    Node(usize),
}

impl Region {
    /// The region that a jump to `node` from outside enters.
    pub fn entered_at(graph: &Graph, node: usize) -> Self {
        if graph.is_header(node) { Self::Loop(node) } else { Self::Node(node) }
    }

    /// A region's number is below those of the regions in it.
    pub fn number(self) -> usize {
        match self {
            Self::Loop(header) => 2 * header - 1,
            Self::Node(node) => 2 * node,
        }
    }

    fn first_node(number: usize) -> usize {
        number.div_ceil(2)
    }
}

pub struct Placement {
    /// The followers of each region, by the region's number, in the order in which they run.
    pub followers: Vec<Vec<usize>>,
    /// For each node, the number of the smallest region that holds all the edges into it.
    pub parents: Vec<usize>,
    /// For each follower, whether what precedes it gets a scope even if no jump needs one.
    pub starts_run: Vec<bool>,
    /// For each node, the node whose branch or switch it is an arm of.
    pub arm_of: Vec<Option<usize>>,
    /// For each arm of a switch, the arm that it falls through to.
    pub next_case: Vec<Option<usize>>,
    /// For each loop, the node that is its continue construct, like the `i++` of a `for`.
    pub step: Vec<Option<usize>>,
}

impl Placement {
    pub fn followers(&self, region: Region) -> &[usize] {
        &self.followers[region.number()]
    }
}

/// A node together with all that it dominates.
#[derive(Clone, Copy)]
struct Subtree {
    size: usize,
    is_convergent: bool,
}

/// Returns `None` if the graph is irreducible.
pub fn place(graph: &Graph) -> Option<Placement> {
    let count = graph.nodes.len();
    let dominators = graph.dominators();
    let loops = Loops::find(graph, &dominators)?;
    let subtrees = subtrees(graph, &dominators);
    let moved_out = loop_exits(graph, &dominators, &loops, &subtrees);

    let mut placement = Placement {
        followers: vec![Vec::new(); 2 * count],
        parents: vec![0; count],
        starts_run: vec![false; count],
        arm_of: vec![None; count],
        next_case: vec![None; count],
        step: (0..count).map(|header| step(graph, header)).collect(),
    };
    let mut regions = Tree::new(2 * count);
    for (node, moved_out) in moved_out.into_iter().enumerate().skip(1) {
        if let [header] = graph.nodes[node].successors[..]
            && placement.step[header] == Some(node)
        {
            placement.parents[node] = Region::Loop(header).number();
            continue;
        }
        let sources = graph.entries[node].iter().map(|&source| Region::Node(source));
        let around = sources.chain(moved_out.map(Region::Loop)).map(Region::number);
        let parent = regions.common_ancestor(around).expect("every node is reachable");
        let region = Region::entered_at(graph, node).number();
        regions.attach(region, parent);
        if graph.is_header(node) {
            regions.attach(Region::Node(node).number(), region);
        }
        placement.followers[parent].push(node);
        placement.parents[node] = parent;
    }

    let mut sorter = Sorter { graph, subtrees, regions, placement, chains: vec![0; count] };
    (0..count).rev().for_each(|node| sorter.sort_children(node));
    Some(sorter.placement)
}

fn subtrees(graph: &Graph, dominators: &Tree) -> Vec<Subtree> {
    let nodes = graph.nodes.iter();
    let mut subtrees: Vec<_> =
        nodes.map(|node| Subtree { size: node.size, is_convergent: node.is_convergent }).collect();
    for node in (1..subtrees.len()).rev() {
        let (child, parent) = (subtrees[node], &mut subtrees[dominators.parent(node)]);
        parent.size += child.size;
        parent.is_convergent |= child.is_convergent;
    }
    subtrees
}

/// For each node that must be placed after a loop, the header of that loop.
///
/// The graph does not say whether the code on an exit path came before a `break` or after the loop.
/// So one exit is chosen as the main one, and the others stay inside the loop, where they need no
/// selector. But work-items leave a loop at different times, so a convergent operation always goes
/// after it.
fn loop_exits(
    graph: &Graph,
    dominators: &Tree,
    loops: &Loops,
    subtrees: &[Subtree],
) -> Vec<Option<usize>> {
    let count = graph.nodes.len();
    let left = Vec::from_iter((0..count).map(|to| loops.left(dominators.parent(to), to).last()));
    let (mut largest, mut last) = (vec![None; count], vec![None; count]);
    // Whether each loop has an exit to code that is already placed further out. That is its main
    // exit.
    let mut joins_outside = vec![false; count];
    for node in 0..count {
        for header in graph.entries[node].iter().flat_map(|&source| loops.left(source, node)) {
            match left[node] == Some(header) {
                true => last[header] = Some(node),
                false => joins_outside[header] |= !graph.nodes[node].only_returns,
            }
        }
        if let Some(header) = left[node]
            && subtrees[node].size > largest[header].map_or(SMALL, |n: usize| subtrees[n].size)
        {
            largest[header] = Some(node);
        }
    }
    let main = |header: usize| largest[header].or(last[header].filter(|_| !joins_outside[header]));
    let moves = |node: usize, header| subtrees[node].is_convergent || main(header) == Some(node);
    (0..count).map(|node| left[node].filter(|&header| moves(node, header))).collect()
}

fn step(graph: &Graph, header: usize) -> Option<usize> {
    let [latch] = graph.latches[header][..] else { return None };
    let node = &graph.nodes[latch];
    let is_simple = node.successors == [header] && node.size <= MAX_STEP && !node.is_convergent;
    (is_simple && latch != header && graph.entries[latch].len() > 1).then_some(latch)
}

/// Sorts the children of each node into arms and followers.
struct Sorter<'a> {
    graph: &'a Graph,
    subtrees: Vec<Subtree>,
    regions: Tree,
    placement: Placement,
    /// For each node, the depth of the chain of nested branches that have nothing after them.
    chains: Vec<usize>,
}

impl Sorter<'_> {
    fn sort_children(&mut self, node: usize) {
        let region = Region::Node(node).number();
        let mut children = std::mem::take(&mut self.placement.followers[region]);
        if self.graph.nodes[node].successors.len() > 1 {
            children.iter().for_each(|&child| self.try_as_arm(node, child));
        }
        let is_arm = |placement: &Placement, child: usize| placement.arm_of[child].is_some();
        let deepest = children.iter().copied().max_by_key(|&child| self.chains[child]);
        let depth = deepest.map_or(0, |child| self.chains[child] + 1);
        if depth > MAX_CHAIN && children.iter().all(|&child| is_arm(&self.placement, child)) {
            self.make_follower(deepest, &children);
        }
        children.retain(|&child| !is_arm(&self.placement, child));
        self.placement.followers[region] = children;

        let last = |region| self.placement.followers(region).last().map(|&last| self.chains[last]);
        self.chains[node] = match Region::entered_at(self.graph, node) {
            whole @ Region::Loop(_) => last(whole).unwrap_or(0),
            whole => last(whole).unwrap_or(depth),
        };
    }

    fn try_as_arm(&mut self, node: usize, child: usize) {
        let (branch, entries) = (&self.graph.nodes[node], &self.graph.entries[child]);
        let Subtree { size, is_convergent } = self.subtrees[child];
        // Work-items that enter a case by different values need not run it together.
        let is_split = is_convergent && self.graph.nodes[child].is_shared_case;
        if entries[..] == [node] && !is_split {
            self.placement.arm_of[child] = Some(node);
            return;
        }
        let is_merge = is_convergent || (child == branch.successors[0] && size > SMALL);
        if !branch.is_switch || is_merge || entries[0] != node {
            return;
        }
        let others = entries[1..].iter().map(|&source| Region::Node(source).number());
        let before = (self.regions.common_ancestor(others))
            .and_then(|all| self.regions.child_toward(Region::Node(node).number(), all))
            .map(Region::first_node);
        let Placement { arm_of, next_case, .. } = &mut self.placement;
        if let Some(case) = before.filter(|&c| arm_of[c].is_some() && next_case[c].is_none()) {
            next_case[case] = Some(child);
            arm_of[child] = Some(node);
        }
    }

    /// Turns an arm into a follower, along with the cases that it falls through to.
    fn make_follower(&mut self, mut arm: Option<usize>, siblings: &[usize]) {
        let Placement { arm_of, next_case, .. } = &mut self.placement;
        for &sibling in siblings {
            next_case[sibling].take_if(|next| Some(*next) == arm);
        }
        while let Some(case) = arm {
            arm_of[case] = None;
            arm = next_case[case].take();
        }
    }
}
