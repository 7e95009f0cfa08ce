//! Lists a function's constructs in order, as a language with labelled breaks would have them.
//!
//! The *sequel* of a construct is the label that control reaches by running off its end. An edge to
//! the sequel needs no jump. Any other edge to a [follower](super::placement) breaks out of a
//! *scope*, which is a labelled block that ends just before that follower:
//!
//! ```text
//! if (a && b) X; else Y;     =>     Z: { if (a) { if (b) { X; break Z; } } Y; }
//! Z;                                Z;
//! ```

use std::collections::{HashMap, HashSet};

use super::graph::{Graph, Label};
use super::placement::{Placement, Region};

#[derive(Clone, Copy)]
pub enum Construct {
    /// A labelled block. Its only purpose is that a jump can break out of it to its sequel.
    Scope,
    /// `again` is where a `continue` goes.
    Loop {
        header: usize,
        again: Label,
    },
    If(usize),
    Switch(usize),
}

#[derive(Clone, Copy)]
pub enum Step {
    /// A node's instructions, without its branch.
    Code(usize),
    Open {
        construct: Construct,
        sequel: Label,
    },
    /// Starts the arm for one of a node's successors. A successor without an arm leads to the
    /// sequel.
    Arm {
        successor: usize,
        is_fallen_into: bool,
    },
    /// Ends a loop's body, and starts its continue construct.
    Continue,
    Close,
    Jump(Label),
    /// A return that replaces a jump to this node, which does nothing but return.
    Return(usize),
}

enum Task {
    Step(Step),
    Region { region: Region, sequel: Label },
    Edge { to: Label, sequel: Label },
    OpenScope(usize),
    CloseScope(usize),
}

pub fn nest(graph: &Graph, placement: &Placement) -> Vec<Step> {
    // Nothing jumps to the entry, so its label can stand for the end of the function.
    let mut tasks = vec![Task::Region { region: Region::Node(0), sequel: Label::start_of(0) }];
    let mut steps = Steps::default();
    while let Some(task) = tasks.pop() {
        match task {
            Task::Region { region, sequel } => {
                let mut plan = Plan { graph, placement, tasks: Vec::new() };
                plan.region(region, sequel);
                tasks.extend(plan.tasks.into_iter().rev());
            }
            Task::Step(step) => steps.push(step),
            Task::Edge { to, sequel } if to == sequel => {}
            Task::Edge { to, .. } => steps.jump(to, graph.nodes[to.node].only_returns),
            Task::OpenScope(node) => steps.open_scope(node, placement.starts_run[node]),
            Task::CloseScope(node) => steps.close_scope(node),
        }
    }
    steps.list.into_iter().flatten().collect()
}

/// The steps so far. Opening a scope leaves a gap in the list, which is filled only if a jump needs
/// the scope.
#[derive(Default)]
struct Steps {
    list: Vec<Option<Step>>,
    /// The open scope before each follower.
    scopes: HashMap<usize, Scope>,
    /// For each open construct other than a scope, whether it is a loop or a switch.
    open: Vec<bool>,
    /// The sequels of the open loops and switches.
    breakable: Vec<Label>,
    /// For each open [run](crate::backend::vulkan::quirks::long_chains), the number of loops and
    /// switches around it.
    runs: Vec<usize>,
}

struct Scope {
    gap: usize,
    /// The number of loops and switches around the scope.
    depth: usize,
    is_run: bool,
}

impl Steps {
    fn push(&mut self, step: Step) {
        match step {
            Step::Open { construct, sequel } => {
                let is_breakable = !matches!(construct, Construct::If(_));
                self.open.push(is_breakable);
                self.breakable.extend(is_breakable.then_some(sequel));
            }
            Step::Close if self.open.pop() == Some(true) => drop(self.breakable.pop()),
            _ => {}
        }
        self.list.push(Some(step));
    }

    fn open_scope(&mut self, follower: usize, is_run: bool) {
        let (gap, depth) = (self.list.len(), self.breakable.len());
        self.scopes.insert(follower, Scope { gap, depth, is_run });
        self.runs.extend(is_run.then_some(depth));
        let sequel = Label::start_of(follower);
        self.list.push(is_run.then_some(Step::Open { construct: Construct::Scope, sequel }));
    }

    fn close_scope(&mut self, follower: usize) {
        let Scope { gap, is_run, .. } =
            self.scopes.remove(&follower).expect("the scope was opened");
        self.runs.pop_if(|_| is_run);
        self.list.push(self.list[gap].map(|_| Step::Close));
    }

    fn jump(&mut self, to: Label, may_return: bool) {
        let Some(&Scope { gap, depth, .. }) = self.scopes.get(&to.node).filter(|_| !to.repeats)
        else {
            return self.push(Step::Jump(to));
        };
        let left = &self.breakable[depth..];
        // A driver drops a scope that nothing breaks out of, so a run must be left by a jump.
        let is_in_run = self.runs.last() == Some(&self.breakable.len());
        if may_return && !is_in_run && !left.is_empty() && left != [to] {
            return self.push(Step::Return(to.node));
        }
        // A loop or a switch that ends at the label serves as its scope.
        if left.first() != Some(&to) {
            self.list[gap] = Some(Step::Open { construct: Construct::Scope, sequel: to });
        }
        self.push(Step::Jump(to));
    }
}

/// The tasks that make up one region, in order.
struct Plan<'a> {
    graph: &'a Graph,
    placement: &'a Placement,
    tasks: Vec<Task>,
}

impl Plan<'_> {
    fn step(&mut self, step: Step) {
        self.tasks.push(Task::Step(step));
    }

    fn enter(&mut self, node: usize, sequel: Label) {
        self.tasks.push(Task::Region { region: Region::entered_at(self.graph, node), sequel });
    }

    fn region(&mut self, region: Region, sequel: Label) {
        let followers = self.placement.followers(region);
        let sequel_at = |index| followers.get(index).copied().map_or(sequel, Label::start_of);
        if let Region::Node(node) = region {
            self.step(Step::Code(node));
        }
        self.tasks.extend(followers.iter().rev().map(|&follower| Task::OpenScope(follower)));
        match region {
            Region::Loop(header) => self.repeat(header, sequel_at(0)),
            Region::Node(node) => match self.graph.nodes[node].successors[..] {
                [] => {}
                [next] => self.edge(node, next, sequel_at(0)),
                [a, b] if !self.graph.nodes[node].is_switch => {
                    self.fork(node, [a, b], sequel_at(0))
                }
                _ => self.switch(node, sequel_at(0)),
            },
        }
        for (index, &follower) in followers.iter().enumerate() {
            self.tasks.push(Task::CloseScope(follower));
            self.enter(follower, sequel_at(index + 1));
        }
    }

    fn repeat(&mut self, header: usize, sequel: Label) {
        let step = self.placement.step[header];
        let again = step.map_or(Label { node: header, repeats: true }, Label::start_of);
        self.step(Step::Open { construct: Construct::Loop { header, again }, sequel });
        self.tasks.push(Task::Region { region: Region::Node(header), sequel: again });
        self.step(Step::Continue);
        self.tasks.extend(step.map(|node| Task::Step(Step::Code(node))));
        self.step(Step::Close);
    }

    fn is_arm(&self, node: usize, target: usize) -> bool {
        self.placement.arm_of[target] == Some(node)
    }

    fn edge(&mut self, node: usize, target: usize, sequel: Label) {
        match self.is_arm(node, target) {
            true => self.enter(target, sequel),
            false => self.tasks.push(Task::Edge { to: Label::of_edge(node, target), sequel }),
        }
    }

    /// Whether control that takes this edge certainly never reaches the sequel.
    fn leaves(&self, node: usize, target: usize, sequel: Label) -> bool {
        if !self.is_arm(node, target) {
            return Label::of_edge(node, target) != sequel;
        }
        let is_alone = self.placement.followers(Region::Node(target)).is_empty();
        match self.graph.nodes[target].successors[..] {
            [] => true,
            [next] => is_alone && next != target && Label::of_edge(target, next) != sequel,
            _ => false,
        }
    }

    fn fork(&mut self, node: usize, sides: [usize; 2], sequel: Label) {
        // After `if (c) break;` the other side needs no `else`.
        let rest = [1, 0].into_iter().find(|&side| {
            self.is_arm(node, sides[side]) && self.leaves(node, sides[1 - side], sequel)
        });
        let inner = rest.map_or(sequel, |side| Label::start_of(sides[side]));
        self.step(Step::Open { construct: Construct::If(node), sequel: inner });
        for (successor, target) in sides.into_iter().enumerate() {
            if Label::of_edge(node, target) != inner {
                self.step(Step::Arm { successor, is_fallen_into: false });
                self.edge(node, target, inner);
            }
        }
        self.step(Step::Close);
        rest.into_iter().for_each(|side| self.enter(sides[side], sequel));
    }

    fn switch(&mut self, node: usize, sequel: Label) {
        let targets = &self.graph.nodes[node].successors;
        let next_case =
            |&case: &usize| self.placement.next_case[case].filter(|_| self.is_arm(node, case));
        let positions: HashMap<_, _> = targets.iter().copied().zip(0..).collect();
        let fallen_into: HashSet<_> = targets.iter().filter_map(next_case).collect();
        let firsts = targets.iter().copied().filter(|case| !fallen_into.contains(case));
        let cases = firsts.flat_map(|first| std::iter::successors(Some(first), next_case));
        let cases = Vec::from_iter(cases.map(|case| (case, next_case(&case))));

        self.step(Step::Open { construct: Construct::Switch(node), sequel });
        for (case, next) in cases {
            if Label::of_edge(node, case) == sequel {
                continue;
            }
            let is_fallen_into = fallen_into.contains(&case);
            self.step(Step::Arm { successor: positions[&case], is_fallen_into });
            self.tasks.extend(next.map(Task::OpenScope));
            self.edge(node, case, next.map_or(sequel, Label::start_of));
            self.tasks.extend(next.map(Task::CloseScope));
        }
        self.step(Step::Close);
    }
}
