//! Divides the address of a global atomic by 4. In the lowered IR it is no longer a real pointer.
//!
//! A RAT (random access target) is addressed in words. Mesa and the back end's own masked stores
//! address it that way.

use inkwell::values::InstructionOpcode::LShr;
use inkwell::values::InstructionValue;

use crate::ir::Cursor;
use crate::llvm::InstructionExt;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-atomic-addresses",
    program: "LLVM 22's R600 back end",
    fault: "gives a global atomic a byte address, where the hardware takes a word address",
    report: None,
};

pub fn address_in_words(atomic: InstructionValue) {
    let (cursor, pointer) = (Cursor::before(atomic), atomic.operand(0));
    let bytes = cursor.cast_pointer(pointer, cursor.int_type(32));
    let words = cursor.op_by(LShr, bytes, 2);
    atomic.replace_operand(0, cursor.cast_pointer(words, pointer.ty()));
}
