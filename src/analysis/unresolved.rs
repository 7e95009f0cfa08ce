//! Finds what a kernel needs and the module does not define.

use std::collections::HashSet;

use inkwell::values::{InstructionOpcode, InstructionValue};

use super::kernel::Kernel;
use crate::diagnostic::{Diagnostic, Fault};
use crate::llvm::{FunctionExt, InstructionExt, Value, demangle};
use crate::opencl::function_name;
use crate::opencl::optional::{Family, SPACE_QUERIES};

/// One error for each undefined function or variable that the kernel reaches, and for each
/// indirect call. `provided` names those that the driver or the back end supplies.
pub fn errors(kernel: &Kernel, provided: fn(&str) -> bool) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut seen = HashSet::new();
    let mut functions = vec![kernel.function];
    while let Some(function) = functions.pop() {
        for instruction in function.instructions() {
            if is_indirect_call(instruction) {
                let error = kernel.error_at(instruction, "a function is called through a pointer");
                errors.push(error.help("OpenCL C has no function pointers; call it directly"));
            }
            let mut pending: Vec<_> = instruction.value().operands().collect();
            while let Some(value) = pending.pop() {
                if !value.is_constant() || !seen.insert(value) {
                    continue;
                }
                match (value.as_function(), value.as_global_variable()) {
                    (Some(callee), _) if callee.is_defined() => functions.push(callee),
                    (Some(callee), _) if callee.get_intrinsic_id() != 0 => {}
                    (None, None) => pending.extend(value.operands()),
                    (None, Some(_)) if value.initializer().is_some() => {
                        pending.extend(value.initializer())
                    }
                    _ if provided(&value.name()) => {}
                    _ => errors.push(undefined(kernel, instruction, value)),
                }
            }
        }
    }
    errors
}

fn is_indirect_call(call: InstructionValue) -> bool {
    call.get_opcode() == InstructionOpcode::Call
        && call.callee().is_none()
        && !call.value().operands().next_back().is_some_and(Value::is_inline_assembly)
}

fn undefined(kernel: &Kernel, user: InstructionValue, symbol: Value) -> Diagnostic {
    let name = demangle(&symbol.name());
    if name == "printf" {
        return kernel
            .error_at(user, "this target has no printf")
            .help("write the values to a buffer");
    }
    let mangled = symbol.name();
    // A name of the user's own is neither mangled nor reserved.
    let built_in =
        mangled.starts_with('_').then(|| function_name(&mangled).trim_start_matches('_'));
    if let Some(query) = built_in.filter(|name| SPACE_QUERIES.contains(name)) {
        let message = format!("this target has no '{query}': it cannot tell a pointer's space");
        return kernel.error_at(user, message).help("name the address space in the pointer's type");
    }
    if let Some((name, family)) = built_in.zip(built_in.and_then(Family::of)) {
        return kernel.error_at(user, family.lacking(name, "this target")).help(family.advice());
    }
    let (what, help) = match symbol.as_function() {
        Some(_) => (
            "function",
            "define it or link its module first; if it is a built-in, this target lacks it",
        ),
        None => ("variable", "give it an initialiser, or link the module that defines it first"),
    };
    // Clang mangles the name of every built-in, and leaves the user's own alone.
    let is_builtin = ["_Z", "__"].iter().any(|start| symbol.name().starts_with(start));
    let fault = if is_builtin { Fault::Target } else { Fault::Input };
    kernel.error_at(user, format!("unresolved {what} '{name}'")).help(help).blaming(fault)
}
