//! `spirv-protect-slots`: keeps the back end from shrinking a stack slot.
//!
//! If a pointer is loaded from the very start of a struct or an array, the back end takes the slot
//! to hold just that pointer, and its other members then overwrite their neighbours.
//!
//! ```llvm
//! %p = load ptr, ptr %slot     =>     %start = getelementptr i8, ptr %slot, i32 0
//!                                     %p = load ptr, ptr %start
//! ```

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Alloca, Load};

use super::BACKEND;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Value};
use crate::session::Session;
use crate::transform::emit::basic;

pub fn run(module: &Module, _: &mut Session) -> Result<()> {
    BACKEND.check_architecture(module)?;
    let zero = module.get_context().i32_type().const_zero();
    for load in module.definitions().into_iter().flat_map(FunctionExt::instructions) {
        if load.get_opcode() == Load
            && load.value().ty().address_space().is_some()
            && load.operand(0).as_instruction().is_some_and(|slot| slot.get_opcode() == Alloca)
        {
            let slot = basic(load.operand(0)).into_pointer_value();
            load.replace_operand(0, Value::of(Builder::before(load).byte_offset(slot, zero)?));
        }
    }
    Ok(())
}
