//! `vulkan-mark-inline`: marks the functions whose signature a shader cannot have.
//!
//! ```llvm
//! define float @first(ptr %all)     =>     define float @first(ptr %all) alwaysinline
//! ```

use std::collections::HashSet;

use inkwell::module::Module;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::*;

use super::launch;
use crate::backend::vulkan::dialect;
use crate::backend::vulkan::profile::Profile;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};
use crate::resolve::flatten;
use crate::resolve::inline::inline_everywhere;

pub static PASS: Pass = Pass {
    name: "vulkan-mark-inline",
    summary: "mark the functions that a shader cannot call for inlining",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = Profile::of(session);
    let readers =
        if profile.host.clspv.is_some() { launch::readers(module) } else { HashSet::new() };
    let passes_longs = |function: FunctionValue| {
        let mut types =
            function.parameters().into_iter().map(Value::ty).chain([function.return_type()]);
        types.any(|ty| matches!(ty.lanes(), (lane, 2..) if lane.int_width() == Some(64)))
    };
    let must_go = |function| {
        !dialect::is_callable(function)
            || readers.contains(&function)
            || (profile.binary.splits_longs && passes_longs(function))
    };
    flatten::mark(module, session, "a shader has no stack", must_go);
    Ok(())
}

/// Inlines what the optimiser has left of the functions that pass pointers, even as integers or
/// through memory, so that one function sees all that a pointer may point to.
pub fn inline_pointer_passers(module: &Module, session: &mut Session) {
    let mut functions = module.definitions();
    functions.retain(|&function| !dialect::is_callable(function) || hides_pointers(function));
    inline_everywhere(module, session, functions, "a shader cannot pass pointers or odd types");
}

fn hides_pointers(function: FunctionValue) -> bool {
    function.instructions().into_iter().any(|instruction| match instruction.get_opcode() {
        PtrToInt | IntToPtr => true,
        Load => instruction.value().ty().address_space().is_some(),
        Store => instruction.operand(0).ty().address_space().is_some(),
        _ => false,
    })
}
