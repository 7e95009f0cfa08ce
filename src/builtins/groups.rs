//! Links the sub-group and work-group functions, on the targets that build them from primitives.

use inkwell::module::{Linkage, Module};
use inkwell::values::FunctionValue;

use super::link;
use crate::diagnostic::Result;
use crate::ir;
use crate::llvm::{FunctionExt, Value};
use crate::opencl::{function_name, space};
use crate::options::Options;

/// The extensions and features of OpenCL C that `sub_groups.h` and `work_groups.h` implement.
pub const EXTENSIONS: &[&str] = &[
    "cl_khr_subgroups",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
];

/// As `work_groups.h` has them.
const SCRATCH: &str = "__ocl_group_scratch";
const SCRATCH_VALUES: u32 = 256;

/// Whether it is a sub-group function that only some lanes may call, and that acts on just those.
pub fn sees_active_lanes(function: FunctionValue) -> bool {
    let starts = ["broadcast_first", "clustered_", "elect", "non_uniform_", "rotate", "shuffle"];
    let is_listed = |rest: &str| rest == "ballot" || starts.iter().any(|it| rest.starts_with(it));
    !function.is_defined()
        && function_name(&function.name()).strip_prefix("sub_group_").is_some_and(is_listed)
}

/// `library` is a target's `groups.cl`. It is not opened unless one of its functions is called.
pub fn link(module: &Module, options: &Options, library: &[u8]) -> Result<()> {
    let is_wanted = |symbol: String| {
        let name = function_name(&symbol);
        name.contains("sub_group")
            || (name.starts_with("work_group_") && !name.ends_with("barrier"))
    };
    if module.get_functions().any(|function| !function.is_defined() && is_wanted(function.name())) {
        link::own_library(module, options, library)?;
        define_scratch(module);
    }
    Ok(())
}

fn define_scratch(module: &Module) {
    let Some(getter) = module.get_function(SCRATCH) else { return };
    let ty = module.get_context().i64_type().array_type(SCRATCH_VALUES);
    let variable = module.add_global(ty, Some((space::LOCAL as u16).into()), "group_scratch");
    variable.set_initializer(&ty.get_undef());
    variable.set_linkage(Linkage::Internal);
    variable.set_alignment(8);
    for call in getter.call_sites() {
        ir::replace(call, |_| Value::of(variable.as_pointer_value()));
    }
    getter.erase();
}
