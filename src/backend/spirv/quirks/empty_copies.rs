//! Erases copies and fills of no bytes, such as the assignment of an empty struct.
//!
//! The size of an `OpCopyMemorySized` may not be the constant 0.

use inkwell::module::Module;
use inkwell::values::InstructionValue;

use crate::llvm::{FunctionExt, InstructionExt, ModuleExt};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-empty-copies",
    program: "LLVM 22's SPIR-V back end",
    fault: "writes a copy of no bytes, which is invalid",
    report: Some("https://github.com/llvm/llvm-project/pull/201904"),
};

pub fn erase(module: &Module) {
    let all = module.definitions().into_iter().flat_map(FunctionExt::instructions);
    all.filter(|&call| moves_nothing(call)).for_each(InstructionValue::erase_from_basic_block);
}

fn moves_nothing(call: InstructionValue) -> bool {
    matches!(call.intrinsic().as_deref(), Some("memcpy" | "memmove" | "memset"))
        && call.operand(2).as_constant_int() == Some(0)
}
