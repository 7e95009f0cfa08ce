//! Lets a module that only stores halves run on a device without `cl_khr_fp16`.
//!
//! LLVM 22's back end declares `Float16` for any mention of `half`, even as the type that a
//! pointer of `vload_half` points to. `Float16Buffer` allows that much, and every device has it.

use inkwell::module::Module;
use ocl_reflection::words::{Binary, Instruction};
use rspirv::spirv::{Capability, Op};

use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-half-storage",
    program: "LLVM 22's SPIR-V back end",
    fault: "demands cl_khr_fp16 for a module that only loads and stores halves",
    report: None,
};

pub fn weaken_capability(module: &Module, binary: &mut Binary) {
    let [full, buffer] = [Capability::Float16, Capability::Float16Buffer]
        .map(|capability| Instruction::new(Op::Capability, [capability as u32]));
    if binary.instructions.contains(&full) && !has_half_values(module) {
        binary.instructions.retain(|found| *found != full && *found != buffer);
        binary.insert(buffer, |opcode| opcode != Op::Capability);
    }
}

fn has_half_values(module: &Module) -> bool {
    let functions = module.definitions();
    let computed = functions.iter().flat_map(|f| f.instructions()).flat_map(InstructionExt::types);
    let passed = functions.iter().flat_map(|function| function.parameters());
    let stored = module.get_globals().filter_map(|variable| Value::of(variable).initializer());
    let values = passed.chain(stored.filter(|contents| !contents.is_undefined()));
    computed.chain(values.map(Value::ty)).any(holds_half)
}

fn holds_half(ty: Type) -> bool {
    ty.lanes().0.float_width() == Some(16) || ty.contained().into_iter().any(holds_half)
}
