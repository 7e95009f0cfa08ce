//! Writes `memmove` as a loop.
//!
//! The back end makes an `OpCopyMemorySized` of it, and runtimes read that back as `memcpy`.

use inkwell::module::Module;

use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, ModuleExt, Type};
use crate::opencl::space::spir::{CONSTANT, GENERIC};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-overlapping-copies",
    program: "LLVM 22's SPIR-V back end",
    fault: "writes memmove as a copy that may not overlap",
    report: None,
};

pub fn expand(module: &Module) {
    let all = module.definitions().into_iter().flat_map(FunctionExt::instructions);
    for call in all.filter(|call| call.intrinsic().is_some_and(|name| name == "memmove")) {
        let spaces = [0, 1].map(|side| call.operand(side).ty().address_space());
        let cursor = Cursor::before(call);
        // A generic pointer may overlap with one that names its space.
        if spaces[0] != spaces[1]
            && spaces.contains(&Some(GENERIC))
            && !spaces.contains(&Some(CONSTANT))
        {
            let generic = Type::of(cursor.context.ptr_type((GENERIC as u16).into()));
            let mut arguments = call.arguments();
            arguments[..2].iter_mut().for_each(|it| *it = cursor.cast_pointer(*it, generic));
            let moving = module.intrinsic("llvm.memmove", &[generic, generic, arguments[2].ty()]);
            cursor
                .call(moving, &arguments)
                .as_instruction()
                .expect("the value is a call")
                .expand_to_loop();
            call.erase_from_basic_block();
        } else {
            call.expand_to_loop();
        }
    }
}
