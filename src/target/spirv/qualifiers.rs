//! `spirv-mark-const`: leaves `readonly` on the `const` pointer arguments of kernels, and on no
//! others. It becomes `FuncParamAttr NoWrite`, the nearest that SPIR-V has to `const`.
//!
//! `NoWrite` is also a promise, and C may cast `const` away. So a pointer gets it only if nothing
//! can be written through it.

use std::collections::HashSet;

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;

use super::BACKEND;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::opencl::function_name;
use crate::session::Session;

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    BACKEND.check_architecture(module)?;
    session.for_each_kernel(module, |kernel| {
        let pointers = kernel.arguments.iter().filter(|a| a.value.ty().address_space().is_some());
        for argument in pointers {
            let place = AttributeLoc::Param(argument.index as u32);
            for inferred in ["readonly", "readnone", "writeonly"] {
                kernel.function.remove_flag(place, inferred);
            }
            let is_const = argument.qualifiers.split_whitespace().any(|word| word == "const");
            if is_const && is_only_read(argument.value) {
                kernel.function.add_flag(place, "readonly");
            }
        }
        Ok(())
    });
    Ok(())
}

fn is_only_read(argument: Value) -> bool {
    let (mut pending, mut seen) = (vec![argument], HashSet::new());
    while let Some(pointer) = pending.pop() {
        if !seen.insert(pointer) {
            continue;
        }
        for user in pointer.users().into_iter().filter_map(Value::as_instruction) {
            match (user.get_opcode(), user.callee()) {
                (Load | ICmp, _) => {}
                (GetElementPtr | BitCast | AddrSpaceCast | Select | Phi, _) => {
                    pending.push(user.value())
                }
                (_, Some(helper)) if helper.is_defined() => {
                    let passed = user.arguments().into_iter().zip(helper.parameters());
                    pending
                        .extend(passed.filter(|&(value, _)| value == pointer).map(|pair| pair.1));
                }
                (_, Some(builtin)) => {
                    let symbol = builtin.name();
                    let starts = |prefixes: [&str; 2]| {
                        prefixes.iter().any(|prefix| function_name(&symbol).starts_with(prefix))
                    };
                    let is_source =
                        starts(["llvm.memcpy", "async_work_group_"]) && user.operand(0) != pointer;
                    if !is_source && !starts(["vload", "prefetch"]) {
                        return false;
                    }
                }
                _ => return false,
            }
        }
    }
    true
}
