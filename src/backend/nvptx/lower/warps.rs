//! Links the sub-group and work-group functions. A sub-group is a warp.

use std::collections::HashMap;

use inkwell::module::Module;

use super::lanes;
use crate::analysis::calls::with_callers;
use crate::builtins::{groups, link};
use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type};
use crate::opencl::function_name;
use crate::pass::session::Session;
use crate::resolve::inline::inline_everywhere;

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/nvptx_groups.bc"));
const WARP: u32 = 32;
/// The library's function for the mask of all the lanes that a warp has.
const WHOLE_WARP: &str = "__ocl_whole_warp";

pub fn link(module: &Module, session: &mut Session) -> Result<()> {
    let declared = module.get_functions().filter(|function| !function.is_defined());
    let users = with_callers(declared.filter(|it| function_name(&it.name()).contains("sub_group")));
    if !users.is_empty() {
        session.for_each_kernel(module, |kernel| match kernel.work_group().sub_group_size {
            Some(size) if size != WARP && users.contains(&kernel.function) => {
                let error = kernel
                    .error(format!("it requires sub-groups of {size}, and a warp has {WARP}"));
                Err(error.help("ask get_max_sub_group_size for the size").into())
            }
            _ => Ok(()),
        });
    }
    groups::link(module, session.options, LIBRARY)?;
    if module.get_function(lanes::GETTER).is_some() {
        keep_mask_in_variable(module, session);
        link::own_library(module, session.options, LIBRARY)?;
    }
    Ok(())
}

/// Connects each function's question for its [lanes] with its caller's answer.
fn keep_mask_in_variable(module: &Module, session: &mut Session) {
    let [getter, setter] = [lanes::GETTER, lanes::SETTER].map(|name| module.get_function(name));
    let users = with_callers(getter.into_iter().chain(setter));
    let users = || module.definitions().into_iter().filter(|it| users.contains(it));
    inline_everywhere(module, session, users().collect(), "it calls a sub-group function");
    let mut variables = HashMap::new();
    for call in getter.into_iter().chain(setter).flat_map(FunctionExt::call_sites) {
        let word = Type::of(module.get_context().i32_type());
        let variable = *variables.entry(call.function()).or_insert_with(|| {
            let entry = Cursor::at_entry(call.function());
            let slot = entry.stack_slot(word, 4).named("lanes");
            entry.store(entry.call(module.declare(WHOLE_WARP, word, &[]), &[]), slot, 4);
            slot
        });
        match call.arguments()[..] {
            [mask] => {
                Cursor::before(call).store(mask, variable, 4);
                call.erase_from_basic_block();
            }
            _ => ir::replace(call, |cursor| cursor.load(word, variable, 4)),
        }
    }
    getter.into_iter().chain(setter).for_each(FunctionExt::erase);
}
