//! Keeps a reflection and its code together, also when lowered IR is stored and emitted later.
//!
//! Lowered IR carries its reflection as JSON, and the code that is made from it gets each kernel's
//! [stamp](ocl_reflection::Kernel::stamp).

use inkwell::module::Module;
use inkwell::targets::FileType;
use ocl_reflection::words::{Binary, Instruction, encode, precedes_strings};
use ocl_reflection::{Reflection, Target};
use rspirv::spirv::Op;

use super::stage::lowered_for;
use crate::analysis::{kernel, stored};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::FunctionExt;
use crate::pass::session::Session;

/// `becomes_code` says that the module is not kept as IR.
pub fn store(module: &Module, reflection: &Reflection, becomes_code: bool) {
    let mut reflection = reflection.clone();
    // Members are listed only for `--reflect`, and asking for that must not change the code.
    if becomes_code {
        reflection.kernels.iter_mut().for_each(|kernel| kernel.forget_members());
    }
    stored::set_reflection(module, &reflection);
}

/// Keeps the layout after single passes, if later ones need it. Only Vulkan's do.
pub fn suspend(module: &Module, reflection: &Reflection) {
    if reflection.target == Target::Vulkan {
        stored::set_reflection(module, reflection);
    }
}

/// Gives single passes the layout that an earlier run has [kept](suspend).
pub fn resume(module: &Module, session: &mut Session) -> Result<()> {
    if session.reflection.is_none() {
        session.reflection = stored::reflection(module)?.filter(|it| it.target == Target::Vulkan);
    }
    Ok(())
}

/// The reflection that lowered IR carries. There is none if it does not describe every kernel, as
/// after lowered modules were linked.
pub fn stored_reflection(module: &Module) -> Option<Reflection> {
    lowered_for(module)?;
    let mut reflection = stored::reflection(module).ok()??;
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
    let place = binary.instructions.iter().take_while(|it| precedes_strings(it.opcode())).count();
    binary.instructions.splice(place..place, strings);
    binary.to_bytes()
}
