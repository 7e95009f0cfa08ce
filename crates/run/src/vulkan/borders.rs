//! Finds the samplers that a kernel uses only with integer images.
//!
//! A sampler's border colour is either floats or integers, and every texel that it reads from an
//! image of the other kind is undefined. Only code from version 0.1.0 samples integer images.

use std::collections::{BTreeSet, HashMap, HashSet};

use ocl_reflection::words::Binary;
use spirv::{Decoration, Op};

use super::module;

/// The set and the binding number of each such sampler of the kernel whose function is `entry`.
pub(super) fn integer_samplers(module: &Binary, entry: u32) -> BTreeSet<(u32, u32)> {
    // Each of these types is built on the one before it, which is its first operand.
    let mut integer_types = HashSet::new();
    for op in [Op::TypeInt, Op::TypeImage, Op::TypeSampledImage] {
        for operands in module.all(op) {
            if let &[ty, inner, ..] = operands
                && (op == Op::TypeInt || integer_types.contains(&inner))
            {
                integer_types.insert(ty);
            }
        }
    }
    // A handle never leaves its kernel's function.
    let (mut variables, mut only_integers) = (HashMap::new(), HashMap::new());
    for instruction in module::body(module, entry) {
        match instruction.parts() {
            (Op::Load, &[_, loaded, variable, ..]) => _ = variables.insert(loaded, variable),
            (Op::SampledImage, [ty, _, _, sampler]) => {
                if let Some(&variable) = variables.get(sampler) {
                    *only_integers.entry(variable).or_insert(true) &= integer_types.contains(ty);
                }
            }
            _ => {}
        }
    }
    let number = |variable, kind: Decoration| {
        module.all(Op::Decorate).find_map(|operands| match *operands {
            [target, found, number] if (target, found) == (variable, kind as u32) => Some(number),
            _ => None,
        })
    };
    let place = |variable| {
        number(variable, Decoration::DescriptorSet).zip(number(variable, Decoration::Binding))
    };
    only_integers.into_iter().filter(|pair| pair.1).filter_map(|pair| place(pair.0)).collect()
}
