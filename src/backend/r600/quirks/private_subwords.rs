//! Reads and writes private memory only by whole words.
//!
//! ```llvm
//! store i16 %x, ptr %p     =>     %old = load volatile i32, ptr (word of %p)
//!                                 store volatile i32 (%old with %x), ptr (word of %p)
//! ```
//!
//! `volatile` keeps the back end from narrowing the store again.

use inkwell::AtomicOrdering;
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::{And, Or, PtrToInt, Sub};
use inkwell::values::InstructionValue;

use crate::ir::{self, Cursor};
use crate::legalize::fields::is_numeric;
use crate::legalize::words::Words;
use crate::llvm::{InstructionExt, MemoryExt, Type, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-private-subwords",
    program: "LLVM 22's R600 back end",
    fault: "loses one of two stores to the same word of private memory",
    report: None,
};

/// Aligns and pads a variable to whole words, so that a widened access stays inside it.
pub fn pad(slot: InstructionValue) {
    let alignment = slot.get_alignment().unwrap_or(1);
    if let Some(bytes) = slot.allocated_bytes().filter(|bytes| bytes % 4 != 0 || alignment < 4) {
        ir::replace(slot, |cursor| {
            let words = cursor.context.i32_type().array_type(bytes.div_ceil(4) as u32);
            cursor.stack_slot(Type::of(words), alignment.max(4))
        });
    }
}

pub fn can_widen(access: InstructionValue) -> bool {
    is_numeric(access.moved_type()) && access.ordering() == AtomicOrdering::NotAtomic
}

/// Replaces an access by accesses of whole words. `zero` is added to the address of each.
pub fn widen<'ctx>(access: InstructionValue<'ctx>, zero: Value<'ctx>, data: &TargetData) {
    let (cursor, pointer) = (
        Cursor::before(access),
        access.accessed_pointer().expect("the instruction accesses memory"),
    );
    let (words, offset) = if access.get_alignment().is_ok_and(|alignment| alignment >= 4) {
        (pointer, zero)
    } else {
        let within = cursor.op_by(And, cursor.cast(PtrToInt, pointer, zero.ty()), 3);
        (
            cursor.offset(pointer, cursor.op(Sub, cursor.word(0), within)),
            cursor.op(Or, within, zero),
        )
    };
    match (Words { cursor, data, access, words, offset, is_shared: false }).access() {
        Some(loaded) => access.replace_with(loaded),
        None => access.erase_from_basic_block(),
    }
}
