//! Turns nested constructs into the blocks of a SPIR-V function.
//!
//! A scope becomes a switch with only a default case. SPIR-V can only break out of the innermost
//! switch, or break or continue the innermost loop. A jump that goes further puts its label in a
//! *selector*, which is a phi in the merge block, and breaks. The merge block then tests the
//! selector:
//!
//! ```text
//! loop { loop { if (c) goto out; .. } .. }     loop { loop { if (c) break with `out`; .. }
//! out:                                     =>         if (selector == `out`) break; .. }
//! ```

use std::collections::BTreeSet;

use super::graph::{Graph, Label};
use super::nesting::{Construct, Step};

pub struct Layout {
    /// Each block comes after all of its predecessors, except along the back edges of loops.
    pub blocks: Vec<Block>,
    /// For each node, whether a path to it passes a selector. Its phis must then become variables.
    pub is_selected: Vec<bool>,
    /// How deep the constructs nest.
    pub depth: usize,
}

pub struct Block {
    pub predecessors: Vec<usize>,
    pub origin: Origin,
    /// If the block has several predecessors that are all heading for the same node, that node.
    pub joins_for: Option<usize>,
    /// If the block has a selector, its input from each predecessor.
    pub selector: Vec<Choice>,
    /// The node whose instructions the block holds.
    pub code: Option<usize>,
    pub exit: Exit,
    pub targets: Vec<usize>,
    /// If the block is the header of a construct, that construct's merge block.
    pub merge: Option<usize>,
}

/// Where the phis of the next node take their inputs from.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    /// They take the inputs that the IR gives for this node.
    Node(usize),
    /// They take the phis of this merge block.
    Join(usize),
}

#[derive(Clone, Copy)]
pub enum Choice {
    Label(u32),
    /// The value of this block's selector, passed on.
    Passed(usize),
}

#[derive(Clone, Copy)]
pub enum Exit {
    Unreachable,
    /// Returns with this node's `ret` instruction.
    Return(usize),
    Jump,
    /// The branch or switch of this node, with a target for each of its successors.
    Branch(usize),
    Scope,
    Loop {
        continue_target: usize,
    },
    /// Goes to the first target if the selector of a block is this label, or else to the second.
    Test {
        selector: usize,
        label: u32,
    },
}

impl Block {
    pub fn origin_at_end(&self) -> Origin {
        self.code.map_or(self.origin, Origin::Node)
    }
}

/// An outgoing edge of a block, whose target block is not created yet.
#[derive(Clone, Copy)]
struct Edge {
    block: usize,
    target: usize,
}

struct Open {
    construct: Construct,
    sequel: Label,
    header: usize,
    /// The edges to the merge block, each with the label that it is heading for.
    breaks: Vec<(Edge, Choice)>,
    labels: BTreeSet<Label>,
    continues: Vec<Edge>,
    /// The innermost loop, and the innermost loop or switch, which may be this construct itself.
    innermost_loop: Option<usize>,
    innermost_breakable: Option<usize>,
}

/// How a jump reaches a label. The numbers are indices of open constructs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Break(usize),
    Continue(usize),
    /// Break out of this construct, and continue the jump from its merge block.
    Escape(usize),
}

pub fn lay_out(graph: &Graph, steps: &[Step]) -> Layout {
    let is_selected = vec![false; graph.nodes.len()];
    let layout = Layout { blocks: Vec::new(), is_selected, depth: 0 };
    let mut builder = Builder { graph, layout, open: Vec::new(), current: None };
    builder.start(&[], None);
    builder.current = Some(0);
    for &step in steps {
        match step {
            Step::Code(node) => builder.code(node),
            Step::Open { construct, sequel } => builder.open(construct, sequel),
            Step::Arm { successor, is_fallen_into } => builder.arm(successor, is_fallen_into),
            Step::Continue => builder.start_continue(),
            Step::Close => builder.close(),
            Step::Jump(label) => builder.jump(label),
            Step::Return(node) => drop(builder.end(Exit::Return(node), 0)),
        }
    }
    builder.layout
}

struct Builder<'a> {
    graph: &'a Graph,
    layout: Layout,
    open: Vec<Open>,
    /// The block that is being filled. It is `None` after a jump.
    current: Option<usize>,
}

impl Builder<'_> {
    /// Creates the block that `edges` lead to. It becomes the current block, unless `edges` is
    /// empty.
    fn start(&mut self, edges: &[Edge], bound_for: Option<usize>) -> usize {
        let (new, blocks) = (self.layout.blocks.len(), &mut self.layout.blocks);
        edges.iter().for_each(|edge| blocks[edge.block].targets[edge.target] = new);
        let origin = match edges {
            [only] => blocks[only.block].origin_at_end(),
            _ => Origin::Join(new),
        };
        blocks.push(Block {
            predecessors: edges.iter().map(|edge| edge.block).collect(),
            origin,
            joins_for: bound_for.filter(|_| edges.len() > 1),
            selector: Vec::new(),
            code: None,
            exit: Exit::Unreachable,
            targets: Vec::new(),
            merge: None,
        });
        self.current = (!edges.is_empty()).then_some(new);
        new
    }

    /// Ends the current block, if there is one, and returns the edge to its first target.
    fn end(&mut self, exit: Exit, targets: usize) -> Option<Edge> {
        let block = self.current.take()?;
        self.layout.blocks[block].exit = exit;
        self.layout.blocks[block].targets = vec![0; targets];
        Some(Edge { block, target: 0 })
    }

    fn code(&mut self, node: usize) {
        // A node that only returns is left out if every jump to it has returned instead.
        let Some(mut block) = self.current else { return };
        if self.layout.blocks[block].code.is_some() {
            let edge = self.end(Exit::Jump, 1);
            block = self.start(edge.as_slice(), None);
        }
        self.layout.blocks[block].code = Some(node);
        if self.graph.nodes[node].successors.is_empty() {
            self.end(Exit::Return(node), 0);
        }
    }

    fn open(&mut self, construct: Construct, sequel: Label) {
        let edge = match construct {
            Construct::Scope => self.end(Exit::Scope, 1),
            Construct::If(node) | Construct::Switch(node) => {
                self.end(Exit::Branch(node), self.graph.nodes[node].successors.len())
            }
            Construct::Loop { header: node, .. } => {
                let entry = self.end(Exit::Jump, 1);
                let header = self.start(entry.as_slice(), None);
                self.layout.blocks[header].origin = Origin::Join(header);
                self.layout.blocks[header].joins_for = Some(node);
                self.end(Exit::Jump, 1)
            }
        };
        let edge = edge.expect("every construct is reachable");
        let (this, outer) = (Some(self.open.len()), self.open.last());
        let (mut innermost_loop, mut innermost_breakable) =
            outer.map_or((None, None), |outer| (outer.innermost_loop, outer.innermost_breakable));
        match construct {
            Construct::If(_) => {}
            Construct::Loop { .. } => (innermost_loop, innermost_breakable) = (this, this),
            Construct::Scope | Construct::Switch(_) => innermost_breakable = this,
        }
        if matches!(construct, Construct::Scope | Construct::Loop { .. }) {
            self.start(&[edge], None);
        }
        self.open.push(Open {
            construct,
            sequel,
            header: edge.block,
            breaks: Vec::new(),
            labels: BTreeSet::new(),
            continues: Vec::new(),
            innermost_loop,
            innermost_breakable,
        });
        // The test of a selector may add a level.
        self.layout.depth = self.layout.depth.max(self.open.len() + 1);
    }

    fn innermost(&mut self) -> &mut Open {
        self.open.last_mut().expect("a construct is open")
    }

    fn arm(&mut self, successor: usize, is_fallen_into: bool) {
        let mut edges = vec![Edge { block: self.innermost().header, target: successor }];
        match is_fallen_into {
            true => edges.extend(self.end(Exit::Jump, 1)),
            false => self.run_off_the_end(),
        }
        let (Construct::If(node) | Construct::Switch(node)) = self.innermost().construct else {
            unreachable!("nothing else has arms");
        };
        self.start(&edges, Some(self.graph.nodes[node].successors[successor]));
    }

    fn start_continue(&mut self) {
        let end = self.end(Exit::Jump, 1);
        let open = self.innermost();
        let Construct::Loop { again, .. } = open.construct else {
            unreachable!("nothing else continues");
        };
        open.continues.extend(end);
        let (header, edges) = (open.header, std::mem::take(&mut open.continues));
        let continue_target = self.start(&edges, Some(again.node));
        self.layout.blocks[header].exit = Exit::Loop { continue_target };
    }

    fn run_off_the_end(&mut self) {
        let sequel = self.innermost().sequel;
        self.leave(Way::Break(self.open.len() - 1), Choice::Label(sequel.number()), &[sequel]);
    }

    fn close(&mut self) {
        let header = self.innermost().header;
        if matches!(self.innermost().construct, Construct::Loop { .. }) {
            let latch = self.end(Exit::Jump, 1).expect("every loop repeats").block;
            self.layout.blocks[latch].targets[0] = header;
            self.layout.blocks[header].predecessors.push(latch);
        }
        self.run_off_the_end();
        let Open { sequel, mut breaks, mut labels, .. } = self.open.pop().expect("one is open");
        // A target of 0 was never set, since nothing jumps to the entry. Such successors have no
        // arm.
        let targets = self.layout.blocks[header].targets.iter().enumerate();
        for (target, _) in targets.filter(|&(_, &block)| block == 0) {
            breaks.push((Edge { block: header, target }, Choice::Label(sequel.number())));
            labels.insert(sequel);
        }
        let (edges, choices): (Vec<_>, Vec<_>) = breaks.into_iter().unzip();
        let only = labels.first().copied().filter(|_| labels.len() == 1);
        let merge = self.start(&edges, only.map(|label| label.node));
        self.layout.blocks[header].merge = Some(merge);
        match only {
            Some(label) if label != sequel => self.jump(label),
            None if !labels.is_empty() => {
                self.layout.blocks[merge].selector = choices;
                self.dispatch(merge, labels, sequel);
            }
            _ => {}
        }
    }

    /// Branches to each label that a selector may hold. Only `sequel` falls through.
    fn dispatch(&mut self, selector: usize, mut labels: BTreeSet<Label>, sequel: Label) {
        labels.iter().for_each(|label| self.layout.is_selected[label.node] = true);
        let stays = labels.remove(&sequel);
        let (far, near): (Vec<_>, Vec<_>) =
            labels.into_iter().partition(|&label| matches!(self.way_to(label), Way::Escape(_)));
        for (index, &label) in near.iter().enumerate() {
            match !stays && far.is_empty() && index + 1 == near.len() {
                true => self.jump(label),
                false => self.test(selector, label, 0, |builder| builder.jump(label)),
            }
        }
        if let Some(way) = far.first().map(|&label| self.way_to(label)) {
            let escape = |builder: &mut Self| builder.leave(way, Choice::Passed(selector), &far);
            if stays { self.test(selector, sequel, 1, escape) } else { escape(self) }
        }
    }

    /// Compares a selector with a label, and calls `leave` to fill one side of the branch.
    fn test(&mut self, selector: usize, label: Label, side: usize, leave: impl FnOnce(&mut Self)) {
        let test = self.end(Exit::Test { selector, label: label.number() }, 2);
        let block = test.expect("a selector is reachable").block;
        self.start(&[Edge { block, target: side }], None);
        leave(self);
        let merge = self.start(&[Edge { block, target: 1 - side }], None);
        self.layout.blocks[block].merge = Some(merge);
    }

    fn way_to(&self, label: Label) -> Way {
        let here = self.open.last().expect("a jump leaves a construct");
        let mut around = [here.innermost_breakable, here.innermost_loop].into_iter().flatten();
        let direct = around.find_map(|number| match self.open[number] {
            Open { sequel, .. } if sequel == label => Some(Way::Break(number)),
            Open { construct: Construct::Loop { again, .. }, .. } if again == label => {
                Some(Way::Continue(number))
            }
            _ => None,
        });
        let escape = here.innermost_breakable.map(Way::Escape);
        direct.or(escape).expect("the label has a scope")
    }

    fn jump(&mut self, label: Label) {
        self.leave(self.way_to(label), Choice::Label(label.number()), &[label]);
    }

    /// Jumps out of the current construct. `labels` are the labels that `choice` may stand for.
    fn leave(&mut self, way: Way, choice: Choice, labels: &[Label]) {
        match way {
            Way::Continue(number) => {
                let edge = self.end(Exit::Jump, 1);
                self.open[number].continues.extend(edge);
            }
            Way::Break(number) | Way::Escape(number) => {
                let Some(edge) = self.end(Exit::Jump, 1) else { return };
                self.open[number].breaks.push((edge, choice));
                self.open[number].labels.extend(labels);
            }
        }
    }
}
