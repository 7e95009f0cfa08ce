//! Follows an argument forward, to all that is done with it.

use std::collections::HashSet;

use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use super::access::builtin_of;
use super::kernel::{Argument, Kernel};
use super::origin::alternatives;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::opencl::{Builtin, function_name};

/// Refuses a handle that is used other than by passing it on, or to a built-in. A target may
/// replace a handle only if it knows all its uses.
pub fn check_handle<'ctx>(kernel: &Kernel<'ctx>, argument: &Argument<'ctx>) -> Result<()> {
    let passes_on = |user| !alternatives(user).is_empty() || user.value().cast_source().is_some();
    let is_only_handle = |handle, call: InstructionValue<'ctx>, builtin: Builtin| {
        let rest = call.arguments().split_off(builtin.handle_operands().count());
        builtin.is_opencl() && !rest.contains(&handle)
    };
    let other = find_use(argument.value, passes_on, |handle, user| {
        !builtin_of(user).is_some_and(|builtin| is_only_handle(handle, user, builtin))
    });
    other.map_or(Ok(()), |user| {
        let message = format!("'{}' is used other than by an image built-in", argument.name);
        let help = "pass images and samplers only to built-ins and to functions of the module";
        Err(kernel.error_at(user, message).help(help).into())
    })
}

/// Whether nothing can be written through a pointer.
pub fn is_only_read<'ctx>(pointer: Value<'ctx>) -> bool {
    let passes_on = |user: InstructionValue| {
        matches!(user.get_opcode(), GetElementPtr | BitCast | AddrSpaceCast | Select | Phi)
    };
    let may_write = |pointer, user: InstructionValue<'ctx>| {
        let symbol = user.callee().map(FunctionExt::name).unwrap_or_default();
        let calls =
            |names: [&str; 2]| names.iter().any(|name| function_name(&symbol).starts_with(name));
        let is_source = calls(["llvm.memcpy", "async_work_group_"]) && user.operand(0) != pointer;
        !matches!(user.get_opcode(), Load | ICmp) && !is_source && !calls(["vload", "prefetch"])
    };
    find_use(pointer, passes_on, may_write).is_none()
}

/// Follows a value into the module's functions and through the instructions that pass it on.
/// Returns the first other user that is `wanted`.
fn find_use<'ctx>(
    start: Value<'ctx>,
    passes_on: impl Fn(InstructionValue<'ctx>) -> bool,
    wanted: impl Fn(Value<'ctx>, InstructionValue<'ctx>) -> bool,
) -> Option<InstructionValue<'ctx>> {
    let (mut pending, mut seen) = (vec![start], HashSet::new());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        for user in value.users().into_iter().filter_map(Value::as_instruction) {
            if let Some(helper) = user.callee().filter(|callee| callee.is_defined()) {
                let passed = user.arguments().into_iter().zip(helper.parameters());
                pending.extend(passed.filter(|pair| pair.0 == value).map(|pair| pair.1));
            } else if passes_on(user) {
                pending.push(user.value());
            } else if wanted(value, user) {
                return Some(user);
            }
        }
    }
    None
}
