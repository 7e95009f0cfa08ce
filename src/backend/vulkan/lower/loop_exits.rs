//! `vulkan-keep-in-loops`: [keeps](loop_exits) a sub-group function that comes before a `break` in
//! its loop. The way back has a condition that the driver cannot fold.

use inkwell::IntPredicate::NE;
use inkwell::module::Module;

use crate::analysis::calls::with_callers;
use crate::backend::vulkan::dialect::hidden_zero;
use crate::diagnostic::Result;
use crate::legalize::loop_exits;
use crate::llvm::{FunctionExt, ModuleExt};
use crate::opencl::function_name;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-keep-in-loops",
    summary: "keep a sub-group function that comes before a break in its loop",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    let collective = with_callers(module.get_functions().filter(|function| {
        !function.is_defined() && function_name(&function.name()).starts_with("sub_group_")
    }));
    for function in module.definitions().into_iter().filter(|it| collective.contains(it)) {
        loop_exits::keep_calls(function, &collective, |cursor| {
            cursor.icmp_by(NE, hidden_zero(module, cursor, 0), 0)
        });
    }
    Ok(())
}
