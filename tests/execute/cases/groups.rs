//! The sub-group and work-group functions, in whole and partial sub-groups.

use std::sync::LazyLock;

use ocl_opt::Target;
use ocl_run::Data;

use super::{EXACT, Group, launch, words};

/// The last has more work-items than the work-group functions' scratch memory holds at once.
const SIZES: [[u32; 2]; 5] = [[1, 1], [21, 1], [64, 1], [8, 9], [32, 10]];

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let mut group = Group::new("groups", "groups.cl", "-cl-std=CL3.0");
    group.except = vec![Target::R600, Target::Spirv];
    let word = |number| Data::Buffer(words([number]));
    for kernel in ["sub_groups", "work_groups", "wide_types", "divergence", "active_lanes"] {
        for [x, y] in SIZES {
            let mut launch = launch(kernel, vec![word(0), word(0)], &[2 * x, y]);
            launch.local = Some(vec![x, y]);
            group.add(&format!("{x}x{y}"), launch, vec![(0, word(0)), (1, word(2 * x * y))], EXACT);
        }
    }
    vec![group]
});
