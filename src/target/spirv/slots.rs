//! `spirv-protect-slots`: keeps the back end from shrinking a stack slot.
//!
//! If a pointer is loaded from the very start of a struct or an array, the back end takes the slot
//! to hold just that pointer, and its other members then overwrite their neighbours. It retypes the
//! address of any other member likewise, which is invalid. An address in bytes is safe from both.
//!
//! ```llvm
//! %p = load ptr, ptr %slot     =>     %start = getelementptr i8, ptr %slot, i32 0
//!                                     %p = load ptr, ptr %start
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Alloca, GetElementPtr, Load, Store};
use inkwell::values::InstructionValue;

use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt};
use crate::session::Session;
use crate::transform::emit::Emit;

pub fn run(module: &Module, _: &mut Session) -> Result<()> {
    for access in module.definitions().into_iter().flat_map(FunctionExt::instructions) {
        let (moved, index) = match access.get_opcode() {
            Load => (access.value(), 0),
            Store => (access.operand(0), 1),
            _ => continue,
        };
        let address = access.operand(index);
        let is_typed =
            |source: InstructionValue| matches!(source.get_opcode(), Alloca | GetElementPtr);
        if moved.ty().address_space().is_some() && address.as_instruction().is_some_and(is_typed) {
            let emit = Emit::before(access);
            access.replace_operand(index, emit.offset(address, emit.word(0)));
        }
    }
    Ok(())
}
