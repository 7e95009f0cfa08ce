//! Checks that a random graph and its layout take the same paths. spirv-val checks the nesting, in
//! `lit/vulkan/binary/random-flow.test`.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{Choice, Exit, Graph, Layout, Node, Origin, structure};

/// How far each edge of a node goes, whether the node is convergent, and whether it is large.
type Sketch = (Vec<isize>, bool, bool);

fn sketches() -> impl Strategy<Value = Vec<Sketch>> {
    let distance = prop_oneof![6 => 1..4_isize, 2 => 1..30_isize, 2 => -8..=0_isize];
    let edges = prop_oneof![
        6 => prop::collection::vec(distance.clone(), 0..3),
        1 => prop::collection::vec(distance, 3..7),
    ];
    prop::collection::vec((edges, prop::bool::weighted(0.05), prop::bool::weighted(0.1)), 1..40)
}

/// Every node is reachable, and only the last one returns.
fn graph(sketches: &[Sketch]) -> Graph {
    let last = sketches.len();
    let mut nodes = vec![Node::default(); last + 1];
    for (source, (edges, is_convergent, is_large)) in sketches.iter().enumerate() {
        let forward = edges.iter().filter(|&&distance| distance > 0);
        let mut targets = Vec::from_iter(forward.map(|&by| last.min(source + by as usize)));
        let is_next_reached = nodes.iter().any(|node| node.successors.contains(&(source + 1)));
        targets.extend((targets.is_empty() || !is_next_reached).then_some(source + 1));
        targets.sort_unstable();
        targets.dedup();
        let size = if *is_large { 100 } else { 2 };
        nodes[source] =
            Node { successors: targets, is_convergent: *is_convergent, size, ..Node::default() };
    }
    let dominators = Graph::new(nodes.clone()).dominators();
    for (source, (edges, ..)) in sketches.iter().enumerate() {
        for header in edges.iter().filter_map(|&by| source.checked_add_signed(by)) {
            let is_new = header > 0 && !nodes[source].successors.contains(&header);
            if is_new && header <= source && dominators.is_ancestor(header, source) {
                nodes[source].successors.push(header);
            }
        }
        nodes[source].is_switch = nodes[source].successors.len() > 2 || edges.len() > 2;
    }
    nodes[last].only_returns = last.is_multiple_of(2);
    Graph::new(nodes)
}

/// Takes the same branches in the graph and the layout, and checks that each phi gets the right
/// input.
fn walk(graph: &Graph, layout: &Layout, turns: &[usize]) {
    let (mut at, mut from, mut turns) = (0, 0, turns.iter());
    let (mut previous, mut expected, mut side) = (None, 0, 0);
    let mut selectors = vec![None; layout.blocks.len()];
    let mut joined = vec![None; layout.blocks.len()];
    loop {
        let block = &layout.blocks[at];
        let input = |joined: &[_], origin, node| match origin {
            Origin::Node(source) => Some(source),
            Origin::Join(join) => {
                assert!(layout.is_selected[node] || layout.blocks[join].joins_for == Some(node));
                joined[join]
            }
        };
        if let Some(position) = block.predecessors.iter().position(|&source| source == from) {
            selectors[at] = block.selector.get(position).and_then(|choice| match *choice {
                Choice::Label(label) => Some(label),
                Choice::Passed(inner) => selectors[inner],
            });
            let origin = layout.blocks[from].origin_at_end();
            joined[at] = block.joins_for.and_then(|node| input(&joined, origin, node));
        }
        if let Some(node) = block.code {
            assert_eq!(node, expected);
            assert!(
                at == 0
                    || layout.is_selected[node]
                    || input(&joined, block.origin, node) == previous
            );
            let successors = &graph.nodes[node].successors;
            let (Some(turn), 1..) = (turns.next(), successors.len()) else { return };
            side = turn % successors.len();
            (previous, expected) = (Some(node), successors[side]);
        }
        let target = match block.exit {
            Exit::Unreachable => panic!("block {at} was reached"),
            Exit::Return(node) => {
                assert_eq!(input(&joined, block.origin_at_end(), node), previous);
                return assert!(node == expected && graph.nodes[node].only_returns);
            }
            Exit::Branch(node) => {
                Some(side).filter(|_| Some(node) == previous).expect("a side follows its own node")
            }
            Exit::Test { selector, label } => usize::from(selectors[selector] != Some(label)),
            Exit::Jump | Exit::Scope | Exit::Loop { .. } => 0,
        };
        (from, at) = (at, block.targets[target]);
        assert!(layout.blocks[at].predecessors.contains(&from));
    }
}

#[test]
fn a_layout_goes_the_ways_of_its_graph() {
    let config = Config { cases: 1000, failure_persistence: None, ..Config::default() };
    let seeded = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let inputs = (sketches(), prop::collection::vec(0..60_usize, 200));
    let outcome = TestRunner::new_with_rng(config, seeded).run(&inputs, |(sketches, turns)| {
        let graph = graph(&sketches);
        let layout = structure(&graph, true).expect("the graph is reducible");
        (0..20).for_each(|start| walk(&graph, &layout, &turns[5 * start..]));
        Ok(())
    });
    outcome.unwrap();
}

fn leading_to(successors: &[usize]) -> Node {
    Node { successors: successors.to_vec(), size: 2, ..Node::default() }
}

#[test]
fn a_long_chain_is_flat() {
    let end = 100_000;
    let link = |node| match node % 2 {
        0 => leading_to(&[node + 1, node + 2]),
        _ => leading_to(&[end]),
    };
    let nodes = (0..end).map(link).chain([leading_to(&[])]);
    let graph = Graph::new(nodes.collect());
    let layout = structure(&graph, true).unwrap();
    assert!(layout.depth < 16 && layout.blocks.len() < 2 * end);
    for links in [0, 31, 32, 33, 1000, end] {
        walk(&graph, &layout, &[vec![1; links], vec![0; 3]].concat());
    }
}

#[test]
fn a_cycle_with_two_entries_is_refused() {
    let nodes = [&[1, 2][..], &[2], &[1, 3], &[]].map(leading_to);
    assert!(structure(&Graph::new(nodes.into()), true).is_none());
}
