//! Stops LLVM from inlining a helper that one function calls very often.
//!
//! LLVM's inliner judges each call by itself. Thousands of calls of a small helper with branches,
//! as in hash functions, then give every later pass a huge graph. The driver inlines them anyway.
//!
//! ```llvm
//! call i32 @align(i32 %a, i32 %by)     =>     call i32 @align(i32 %a, i32 %by) noinline
//! ; and a thousand more
//! ```

use std::collections::HashMap;

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::{CallSiteValue, FunctionValue};

use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, attribute_kind};

/// The most blocks that the copies of one helper may add to a function.
const MAX_ADDED_BLOCKS: usize = 2000;

pub fn keep_frequent(module: &Module) {
    let no_inline = module.get_context().create_enum_attribute(attribute_kind("noinline"), 0);
    for caller in module.definitions() {
        for (callee, calls) in calls_by_callee(caller) {
            let added = callee.count_basic_blocks().saturating_sub(1) as usize;
            if calls.len() * added > MAX_ADDED_BLOCKS {
                calls.iter().for_each(|call| call.add_attribute(AttributeLoc::Function, no_inline));
            }
        }
    }
}

fn calls_by_callee(caller: FunctionValue) -> HashMap<FunctionValue, Vec<CallSiteValue>> {
    let mut calls = HashMap::<_, Vec<_>>::new();
    for instruction in caller.instructions() {
        if let (Some(callee), Ok(call)) = (instruction.callee(), instruction.try_into()) {
            calls.entry(callee).or_default().push(call);
        }
    }
    calls
}
