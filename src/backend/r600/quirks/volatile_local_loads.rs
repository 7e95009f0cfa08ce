//! Gives each volatile load of local memory a use that costs no instruction.

use inkwell::module::Module;
use inkwell::values::InstructionValue;

use super::hiding::keep_alive;
use crate::ir::Cursor;
use crate::llvm::InstructionExt;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-volatile-local-loads",
    program: "LLVM 22's R600 back end",
    fault: "crashes on a volatile load of local memory unless all of its value is used",
    report: None,
};

pub fn add_use<'ctx>(module: &Module<'ctx>, load: InstructionValue<'ctx>) {
    if load.get_volatile() == Ok(true) {
        keep_alive(module, &Cursor::after(load), load.value());
    }
}
