//! Stores 0 to the last word of each private variable, at a constant address.
//!
//! The back end reserves registers only up to the highest one that an instruction names directly,
//! which misses indexed accesses. This store names the variable's last register.

use inkwell::values::InstructionValue;

use crate::ir::{self, Cursor};
use crate::llvm::{InstructionExt, MemoryExt};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-private-register-count",
    program: "LLVM 22's R600 back end",
    fault: "does not count the registers that only the index register reaches",
    report: None,
};

pub fn touch_last_word(slot: InstructionValue) {
    if let Some(last) = slot.allocated_bytes().and_then(|bytes| bytes.checked_sub(4)) {
        let cursor = Cursor::after(slot);
        let store =
            cursor.store(cursor.word(0), cursor.offset(slot.value(), cursor.word(last as u32)), 4);
        ir::with_volatile(store, true);
    }
}
