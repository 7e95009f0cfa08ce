//! Arithmetic on every pair of some infinities, NaNs and zeros, against PoCL.

use std::sync::LazyLock;

use ocl_opt::Target;
use ocl_run::Data;

use super::{EXACT, Group, floats, launch};

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let mut group = Group::new("special-values", "special_values.cl", "");
    group.except = vec![Target::R600];
    let numbers = [0.0, 0.5, 2.0, f32::INFINITY, f32::NAN].map(|x| [x, -x]).concat();
    let pairs = Vec::from_iter(numbers.iter().flat_map(|&x| numbers.iter().map(move |&y| [x, y])));
    for kernel in ["constants", "equal_operands", "hidden_zeros", "whole_numbers"] {
        let arguments = [floats(pairs.concat()), vec![0; 128 * pairs.len()]].map(Data::Buffer);
        group.add_open("", launch(kernel, arguments.into(), &[pairs.len() as u32]), &[1], EXACT);
    }
    vec![group.ask_pocl("", |_| ())]
});
