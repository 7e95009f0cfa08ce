//! What a kernel knows of its launch, beyond what Vulkan tells it.
//!
//! A Vulkan dispatch has groups of one size, and at most 65,535 along an axis. clvk runs any other
//! launch as several *regions*, and says in push constants where each one lies in the whole.
//! `builtins.cl` is written for that case, over calls of `vulkan.launch.FIELD`. A field that the host
//! does not push follows from the dispatch itself.

use std::collections::HashSet;

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::Mul;
use inkwell::values::{FunctionValue, InstructionValue};
use ocl_reflection::{Binding, Content, Location};

use super::resources::Resources;
use super::survey::Survey;
use crate::analysis::calls::with_callers;
use crate::backend::vulkan::dialect::Primitive;
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value};

const PREFIX: &str = "vulkan.launch.";

/// Each field, with the built-ins for which clspv makes room for it.
const FIELDS: [(&str, Content, &[&str]); 6] = [
    ("region_offset", Content::RegionOffset, &["get_global_id", "get_global_linear_id"]),
    ("region_group_offset", Content::RegionGroupOffset, &["get_group_id"]),
    (
        "global_offset",
        Content::GlobalOffset,
        &["get_global_offset", "get_global_id", "get_global_linear_id"],
    ),
    ("global_size", Content::GlobalSize, &["get_global_size", "get_global_linear_id"]),
    ("num_groups", Content::NumGroups, &["get_num_groups"]),
    (
        "enqueued_local_size",
        Content::EnqueuedLocalSize,
        &["get_enqueued_local_size", "get_enqueued_num_sub_groups"],
    ),
];

pub fn is_field(symbol: &str) -> bool {
    field(symbol).is_some()
}

fn field(symbol: &str) -> Option<Content> {
    let name = symbol.strip_prefix(PREFIX)?;
    FIELDS.into_iter().find(|(known, ..)| *known == name).map(|(_, content, _)| content)
}

/// The functions that read a field, at any depth. Only a kernel can name its push constants.
pub fn readers<'ctx>(module: &Module<'ctx>) -> HashSet<FunctionValue<'ctx>> {
    with_callers(module.get_functions().filter(|function| is_field(&function.name())))
}

/// The facts that the source or any kernel asks for. Each has one place in the whole module.
pub fn wanted(module: &Module, survey: &Survey) -> Vec<Content> {
    let is_read = |name: &str| {
        module.get_function(&format!("{PREFIX}{name}")).is_some_and(FunctionExt::is_referenced)
    };
    let is_named = |name: &&str| survey.built_ins.contains(*name);
    let fields =
        FIELDS.into_iter().filter(|(name, _, askers)| is_read(name) || askers.iter().any(is_named));
    fields
        .map(|(_, what, _)| what)
        .chain(is_named(&"get_work_dim").then_some(Content::WorkDim))
        .collect()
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

/// Computes the facts that are not among the push constants of `launch`.
pub fn derive_from_dispatch(module: &Module, launch: &[Binding]) {
    let place = |what: Content| launch.iter().find(|it| it.content == what).map(|it| it.location);
    for function in Vec::from_iter(module.get_functions()) {
        let is_work_dim = Primitive::named(&function.name()) == Some(Primitive::WorkDim);
        let Some(what) = field(&function.name()).or(is_work_dim.then_some(Content::WorkDim)) else {
            continue;
        };
        if place(what.clone()).is_some_and(|it| is_work_dim || it.span().is_some()) {
            continue;
        }
        for call in function.call_sites() {
            let ty = call.value().ty();
            ir::replace(call, |cursor| {
                let ask = |it: Primitive| it.call(module, cursor, ty, &[]);
                match what {
                    Content::RegionOffset | Content::GlobalOffset => {
                        global_offset(module, cursor, ty, place(Content::GlobalOffset))
                    }
                    Content::NumGroups => ask(Primitive::NumGroups),
                    Content::EnqueuedLocalSize => ask(Primitive::LocalSize),
                    Content::GlobalSize => {
                        cursor.op(Mul, ask(Primitive::NumGroups), ask(Primitive::LocalSize))
                    }
                    Content::WorkDim => cursor.word(3),
                    _ => ty.null(),
                }
            });
        }
    }
}

fn global_offset<'ctx>(
    module: &Module<'ctx>,
    cursor: &Cursor<'ctx>,
    ty: Type<'ctx>,
    place: Option<Location>,
) -> Value<'ctx> {
    match place {
        Some(Location::SpecConstant { .. }) => {
            Primitive::GlobalOffset.call(module, cursor, ty, &[])
        }
        Some(_) => cursor.call(module.declare(&format!("{PREFIX}global_offset"), ty, &[]), &[]),
        None => ty.null(),
    }
}
