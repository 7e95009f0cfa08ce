//! `vulkan-lower-copies`: turns `memcpy`, `memmove` and `memset` into the loops of `builtins.cl`.
//!
//! ```llvm
//! call @llvm.memcpy(ptr align 4 %to, ptr align 4 %from, i32 64)
//!   =>   call @__ocl_memcpy_words(%to, %from, i32 64)
//! ```
//!
//! Those loops take pointers, so they are then [inlined](inlining::inline_pointer_passers).

use inkwell::module::Module;
use inkwell::values::InstructionValue;

use super::{builtins, inlining};
use crate::diagnostic::Result;
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, ModuleExt, Type, Value};
use crate::opencl::space::spir;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-lower-copies",
    summary: "turn memcpy, memmove and memset into loops",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    for call in module.definitions().into_iter().flat_map(FunctionExt::instructions) {
        match call.intrinsic().as_deref().map(|name| name.trim_end_matches(".inline")) {
            Some(name @ ("memcpy" | "memmove" | "memset")) => call_loop(module, call, name),
            Some(
                "lifetime.start"
                | "lifetime.end"
                | "assume"
                | "experimental.noalias.scope.decl"
                | "prefetch"
                | "trap",
            ) => call.erase_from_basic_block(),
            _ => {}
        }
    }
    builtins::link_own(module, session)?;
    inlining::inline_pointer_passers(module, session);
    Ok(())
}

fn call_loop<'ctx>(module: &Module<'ctx>, call: InstructionValue<'ctx>, name: &str) {
    let cursor = Cursor::before(call);
    let generic = Type::of(cursor.context.ptr_type((spir::GENERIC as u16).into()));
    let mut alignment = 4;
    let operand = |(index, value): (u32, Value<'ctx>)| match value.ty().address_space() {
        Some(_) => {
            alignment = alignment.min(call.argument_alignment(index));
            cursor.cast_pointer(value, generic)
        }
        None => cursor.resize(value, 32),
    };
    let arguments: Vec<_> = (0..3).zip(call.arguments()).map(operand).collect();
    let is_whole = arguments[2].as_constant_int().is_some_and(|bytes| bytes % 4 == 0);
    let unit = if alignment == 4 && is_whole { "words" } else { "bytes" };
    cursor.call(
        module.declare_for(&format!("__ocl_{name}_{unit}"), call.value().ty(), &arguments),
        &arguments,
    );
    call.erase_from_basic_block();
}
