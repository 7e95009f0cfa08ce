//! `spirv-protect-slots`: keeps the back end from taking a variable's address for the wrong type.
//!
//! If a pointer is loaded from the very start of a struct or an array, the back end takes the slot
//! to hold just that pointer, and its other members then overwrite their neighbours. It retypes the
//! address of any other member likewise, which is invalid. And it passes a `local` array or a table
//! to a built-in whole, where its first element is meant. An address in bytes is safe from all three.
//!
//! ```llvm
//! %p = load ptr, ptr %slot     =>     %start = getelementptr i8, ptr %slot, i32 0
//!                                     %p = load ptr, ptr %start
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Alloca, Call, GetElementPtr, Load, Store};
use inkwell::values::{FunctionValue, InstructionValue};

use super::printf;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, MemoryExt, ModuleExt, Value};
use crate::session::Session;
use crate::transform::emit::Emit;

pub fn run(module: &Module, _: &mut Session) -> Result<()> {
    for user in module.definitions().into_iter().flat_map(FunctionExt::instructions) {
        for index in operands_at_risk(user) {
            let emit = Emit::before(user);
            // With a literal offset the builder would fold the address of a variable.
            let zero = emit.builder.empty_select(emit.int_type(32), "");
            user.replace_operand(index, emit.offset(user.operand(index), zero.value()));
            zero.replace_with(emit.word(0));
        }
    }
    Ok(())
}

fn operands_at_risk(user: InstructionValue) -> Vec<usize> {
    let is_typed = |address: Value| {
        address
            .as_instruction()
            .is_some_and(|source| matches!(source.get_opcode(), Alloca | GetElementPtr))
    };
    let moves_pointer = || user.moved_type().address_space().is_some();
    let is_builtin = |callee: FunctionValue| {
        !callee.is_defined() && callee.get_intrinsic_id() == 0 && callee.name() != printf::SYMBOL
    };
    match user.get_opcode() {
        Load if moves_pointer() && is_typed(user.operand(0)) => vec![0],
        Store if moves_pointer() && is_typed(user.operand(1)) => vec![1],
        Call if user.callee().is_some_and(is_builtin) => {
            let indices = 0..user.arguments().len();
            indices.filter(|&index| user.operand(index).as_global_variable().is_some()).collect()
        }
        _ => Vec::new(),
    }
}
