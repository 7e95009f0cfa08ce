//! Divides a very long chain of early exits into runs that each have a scope of their own.
//!
//! Mesa 26 turns `if (c) break; rest; break;` back into `if (!c) { rest }`, and so nests a flat
//! chain again. Its CPU driver then computes wrong results from a depth of 80 on, and reports
//! nothing. It does not nest across the end of a scope, so the depth is only the number of runs
//! plus the length of one:
//!
//! ```text
//! end: { next: { if (a) break end; .. 31 more }
//!        last: { if (b) break end; .. 31 more } .. }
//! ```

use crate::backend::vulkan::flow::graph::Graph;
use crate::backend::vulkan::flow::placement::{Placement, Region};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "vulkan-long-chains",
    program: "Mesa's lavapipe 26",
    fault: "nests a flat chain of early exits, and computes wrong results from a depth of 80 on",
    report: None,
};

const RUN: usize = 32;

pub fn divide(graph: &Graph, placement: &mut Placement) {
    let is_link = links(graph, placement);
    // For each node, the region that starts its run, and the links since then.
    let mut runs = vec![None; graph.nodes.len()];
    for node in 0..graph.nodes.len() {
        let whole = Region::entered_at(graph, node);
        let body = (whole != Region::Node(node)).then_some((Region::Node(node), None));
        for (region, run) in [(whole, runs[node])].into_iter().chain(body) {
            let Some(&last) = placement.followers(region).last() else { continue };
            let (start, length) = run.unwrap_or((region, 0));
            let length = length + usize::from(is_link[region.number()]);
            if length < RUN {
                runs[last] = Some((start, length));
            } else {
                placement.followers[region.number()].pop();
                placement.followers[start.number()].push(last);
                placement.starts_run[last] = true;
            }
        }
    }
}

/// For each region's number, whether anything before its last follower jumps out of it.
fn links(graph: &Graph, placement: &Placement) -> Vec<bool> {
    // The outermost region that holds the target of a jump from within each.
    let mut reach = vec![usize::MAX; 2 * graph.nodes.len()];
    let mut is_link = vec![false; reach.len()];
    for node in (0..graph.nodes.len()).rev() {
        let home = |&target: &usize| match target > node {
            true => placement.parents[target],
            false => Region::Loop(target).number(),
        };
        let mut farthest =
            graph.nodes[node].successors.iter().map(home).min().unwrap_or(usize::MAX);
        let regions = [Region::Node(node)].into_iter();
        for region in regions.chain(graph.is_header(node).then_some(Region::Loop(node))) {
            let number = region.number();
            farthest = farthest.min(reach[number]);
            is_link[number] = farthest < number;
            if let Some(&last) = placement.followers(region).last() {
                farthest = farthest.min(reach[Region::entered_at(graph, last).number()]);
            }
            reach[number] = farthest;
        }
        let parent = placement.parents[node];
        if placement.followers[parent].last() != Some(&node) {
            reach[parent] = reach[parent].min(farthest);
        }
    }
    is_link
}
