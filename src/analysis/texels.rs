//! Finds the kinds of number that a kernel reads from each image and writes to it.

use std::collections::{BTreeSet, HashMap};

use ocl_reflection::TexelType;

use super::access::builtin_calls;
use super::kernel::Kernel;
use super::origin::{self, Origin, Step};
use crate::llvm::InstructionExt;
use crate::opencl::{Builtin, Texel};

/// By the name of the argument.
pub type TexelTypes = HashMap<String, BTreeSet<TexelType>>;

/// The kernel's handles must be resolved, and its accesses not yet lowered.
pub fn of(kernel: &Kernel) -> TexelTypes {
    let mut types = TexelTypes::new();
    if kernel.images().next().is_none() {
        return types;
    }
    for (call, builtin) in builtin_calls(kernel.function, Builtin::is_opencl) {
        if let Builtin::Read { texel, .. } | Builtin::Write { texel, .. } = builtin
            && let Some(image) = call.arguments().first()
            && let Step::Origin(Origin::Argument(index)) = origin::step(*image)
            && let Some(argument) = kernel.arguments.get(index)
        {
            types.entry(argument.name.clone()).or_default().insert(match texel {
                Texel::Float | Texel::Half => TexelType::Float,
                Texel::Int => TexelType::Int,
                Texel::Uint => TexelType::Uint,
            });
        }
    }
    types
}
