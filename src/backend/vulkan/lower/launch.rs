//! What a kernel knows of its launch, beyond what Vulkan tells it.
//!
//! A Vulkan dispatch has groups of one size, and at most 65,535 along an axis. clvk runs any other
//! launch as several *regions*, and says in push constants where each one lies in the whole.
//! `builtins.cl` is written for that case, over calls of `vulkan.launch.FIELD`. Other hosts launch
//! one region, and there each field follows from the dispatch itself.

use std::collections::HashSet;

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::Mul;
use inkwell::values::{FunctionValue, InstructionValue};
use ocl_reflection::Content;

use super::resources::Resources;
use crate::analysis::calls::with_callers;
use crate::backend::vulkan::dialect::Primitive;
use crate::ir;
use crate::llvm::{FunctionExt, InstructionExt};

const PREFIX: &str = "vulkan.launch.";

/// In the order of their push constants.
const FIELDS: [(&str, Content); 6] = [
    ("region_offset", Content::RegionOffset),
    ("region_group_offset", Content::RegionGroupOffset),
    ("global_offset", Content::GlobalOffset),
    ("global_size", Content::GlobalSize),
    ("num_groups", Content::NumGroups),
    ("enqueued_local_size", Content::EnqueuedLocalSize),
];

pub fn is_field(symbol: &str) -> bool {
    field(symbol).is_some()
}

fn field(symbol: &str) -> Option<Content> {
    let name = symbol.strip_prefix(PREFIX)?;
    FIELDS.into_iter().find(|(known, _)| *known == name).map(|(_, content)| content)
}

/// The functions that read a field, at any depth. Only a kernel can name its push constants.
pub fn readers<'ctx>(module: &Module<'ctx>) -> HashSet<FunctionValue<'ctx>> {
    with_callers(module.get_functions().filter(|function| is_field(&function.name())))
}

/// The fields that any kernel reads. clvk has one place for each in the whole module.
pub fn fields_in_use(module: &Module) -> Vec<Content> {
    let is_read = |name: &str| {
        module.get_function(&format!("{PREFIX}{name}")).is_some_and(FunctionExt::is_referenced)
    };
    // clvk starts the push constant range at the first field, so there must be at least one.
    let fields = FIELDS.into_iter().filter(|(name, what)| *what == FIELDS[0].1 || is_read(name));
    fields.map(|(_, what)| what).collect()
}

/// Reads the fields in a kernel's own `code` from its push constants.
pub fn read_from_push_constants<'ctx>(
    resources: &Resources<'_, 'ctx>,
    code: Vec<InstructionValue<'ctx>>,
) {
    for call in code {
        let Some(what) = call.callee().and_then(|callee| field(&callee.name())) else { continue };
        let bound = resources.kernel.launch.iter().find(|binding| binding.content == what);
        let location = bound.expect("the layout has every field in use").location;
        ir::replace(call, |cursor| {
            cursor.load(call.value().ty(), resources.bytes(cursor, location), 4)
        });
    }
}

/// Computes each field from Vulkan's built-ins, for a launch that is a single dispatch.
pub fn derive_from_dispatch(module: &Module) {
    for function in Vec::from_iter(module.get_functions()) {
        let Some(what) = field(&function.name()) else { continue };
        for call in function.call_sites() {
            ir::replace(call, |cursor| {
                let ask = |it: Primitive| it.call(module, cursor, call.value().ty(), &[]);
                match what {
                    Content::RegionOffset | Content::GlobalOffset => ask(Primitive::GlobalOffset),
                    Content::NumGroups => ask(Primitive::NumGroups),
                    Content::EnqueuedLocalSize => ask(Primitive::LocalSize),
                    Content::GlobalSize => {
                        cursor.op(Mul, ask(Primitive::NumGroups), ask(Primitive::LocalSize))
                    }
                    _ => call.value().ty().null(),
                }
            });
        }
    }
}
