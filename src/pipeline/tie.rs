//! Keeps a reflection and its code together, also when lowered IR is stored and emitted later.
//!
//! Lowered IR carries its reflection as JSON, and the code that is made from it gets each kernel's
//! [stamp](ocl_reflection::Kernel::stamp).

use inkwell::module::Module;
use inkwell::targets::FileType;
use ocl_reflection::{Reflection, Target};
use rspirv::spirv::Op;

use super::targets::lowered_for;
use crate::analysis::kernel;
use crate::backend::spirv::emit::binary::{Binary, Instruction, encode, precedes_strings};
use crate::backend::vulkan::dialect::REFLECTION;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{FunctionExt, Metadata, ModuleExt};

/// `stays_ir` is false if the module is turned into code at once.
pub fn store(module: &Module, mut reflection: Reflection, stays_ir: bool) {
    // Members are listed only for `--reflect`, and asking for that must not change the code.
    if !stays_ir {
        reflection.kernels.iter_mut().for_each(|kernel| kernel.forget_members());
    }
    let context = module.get_context();
    let json = serde_json::to_string(&reflection).expect("all keys are strings");
    let node = Metadata::node(context, [Metadata::string(context, &json)]);
    module.set_named_metadata(REFLECTION, &[node]);
}

/// The reflection that lowered IR carries. There is none if it does not describe every kernel, as
/// after lowered modules were linked.
pub fn stored_reflection(module: &Module) -> Option<Reflection> {
    lowered_for(module)?;
    let [node] = module.named_metadata(REFLECTION).try_into().ok()?;
    let mut reflection = Reflection::from_json(&node.operands().first()?.as_str()?).ok()?;
    reflection.kernels.retain(|kernel| {
        module.get_function(&kernel.name).is_some_and(|function| function.is_defined())
    });
    (reflection.kernels.len() == kernel::functions(module).len()).then_some(reflection)
}

/// Puts the stamps into PTX as comments, and into a SPIR-V binary as strings that nothing uses.
pub fn stamp(module: &Module, file_type: FileType, mut code: Vec<u8>) -> Result<Vec<u8>> {
    let Some(reflection) = stored_reflection(module) else {
        return Ok(code);
    };
    let stamps = reflection.kernels.iter().map(|kernel| kernel.stamp());
    match (reflection.target, file_type) {
        (Target::Cuda | Target::Nvcl, FileType::Assembly) => {
            stamps.for_each(|stamp| code.extend(format!("// {stamp}\n").bytes()));
            Ok(code)
        }
        (Target::Spirv | Target::Vulkan, FileType::Object) => with_strings(&code, stamps)
            .ok_or_else(|| Diagnostic::bug("the output is not SPIR-V").into()),
        _ => Ok(code),
    }
}

fn with_strings(code: &[u8], texts: impl Iterator<Item = String>) -> Option<Vec<u8>> {
    let mut binary = Binary::parse(code)?;
    let mut strings = Vec::new();
    for text in texts {
        strings.push(Instruction::new(Op::String, [vec![binary.new_id()], encode(&text)].concat()));
    }
    let place = binary.instructions.iter().take_while(|it| precedes_strings(it.opcode)).count();
    binary.instructions.splice(place..place, strings);
    binary.to_bytes()
}
