//! Helpers that hide a value from the back end's optimisations.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::And;

use crate::backend::r600::isa::space;
use crate::ir::Cursor;
use crate::llvm::{ModuleExt, Type, Value};

/// Passes an integer or a pointer through a call that emits no code and that no optimiser removes.
pub fn opaque<'ctx>(
    module: &Module<'ctx>,
    cursor: &Cursor<'ctx>,
    value: Value<'ctx>,
) -> Value<'ctx> {
    let text = Type::of(cursor.context.ptr_type((space::CONSTANT as u16).into()));
    let (name, extra) = match value.ty().address_space() {
        Some(_) => ("llvm.ptr.annotation", Some(text.null())),
        None => ("llvm.annotation", None),
    };
    let mut arguments = vec![value, text.null(), text.null(), cursor.word(0)];
    arguments.extend(extra);
    cursor.call(module.intrinsic(name, &[value.ty(), text]), &arguments)
}

/// Adds a use of `value` that emits no code, and that the scheduler moves nothing across.
pub fn keep_alive<'ctx>(module: &Module<'ctx>, cursor: &Cursor<'ctx>, value: Value<'ctx>) {
    cursor.call(module.intrinsic("llvm.fake.use", &[]), &[value]);
}

/// A zero that the back end cannot constant-fold: the top bit of the work-group's width.
pub fn hidden_zero<'ctx>(module: &Module<'ctx>, cursor: &Cursor<'ctx>) -> Value<'ctx> {
    let width = cursor.call(module.intrinsic("llvm.r600.read.local.size.x", &[]), &[]);
    cursor.op_by(And, width, 1 << 31).named("zero")
}
