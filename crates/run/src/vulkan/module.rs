//! The little that a host must know of a shader's code.

use std::ffi::CString;

use ocl_reflection::words::{Binary, Instruction, decode};
use spirv::{ExecutionModel, Op};

/// `None` if the code is not SPIR-V, is cut short, or has no compute shader.
///
/// clspv's reflection is in non-semantic instructions, which need an extension of the device.
/// Without `keep_non_semantic` they are left out.
pub(super) fn read(code: &[u8], keep_non_semantic: bool) -> Option<Binary> {
    let mut module = Binary::parse(code)?;
    if !keep_non_semantic {
        remove_non_semantic(&mut module);
    }
    let is_whole =
        module.all(Op::FunctionEnd).next().is_some() && entry_points(&module).next().is_some();
    is_whole.then_some(module)
}

fn remove_non_semantic(module: &mut Binary) {
    let mut sets = Vec::new();
    module.instructions.retain(|instruction| match instruction.parts() {
        (Op::Extension, name) => decode(name) != "SPV_KHR_non_semantic_info",
        (Op::ExtInstImport, [set, name @ ..]) if decode(name).starts_with("NonSemantic.") => {
            sets.push(*set);
            false
        }
        (Op::ExtInst, [_, _, set, ..]) => !sets.contains(set),
        _ => true,
    });
}

/// The function and the name of each compute shader.
pub(super) fn entry_points(module: &Binary) -> impl Iterator<Item = (u32, CString)> {
    module.all(Op::EntryPoint).filter_map(|operands| match operands {
        [model, function, name @ ..] if *model == ExecutionModel::GLCompute as u32 => {
            Some((*function, CString::new(decode(name)).ok()?))
        }
        _ => None,
    })
}

/// The instructions of one function.
pub(super) fn body(module: &Binary, function: u32) -> impl Iterator<Item = &Instruction> {
    let from_start = module.instructions.iter().skip_while(move |instruction| {
        !matches!(instruction.parts(), (Op::Function, &[_, id, ..]) if id == function)
    });
    from_start.take_while(|instruction| instruction.opcode() != Op::FunctionEnd)
}
