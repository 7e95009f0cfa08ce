//! Splits a load or a store into aligned pieces of at most a word, which several quirks need.

use inkwell::AtomicOrdering;
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::Load;
use inkwell::values::InstructionValue;

use crate::backend::r600::isa::{pieces, space};
use crate::ir::{self, Cursor};
use crate::legalize::fields::{Field, Fields, is_numeric};
use crate::llvm::{BuilderExt, InstructionExt, MemoryExt};

/// Whether the access may be split. Private memory has its own pass, and an atomic must stay whole.
pub fn can_split(access: InstructionValue) -> bool {
    access.accessed_pointer().is_some_and(|pointer| {
        let is_private = pointer.ty().address_space() == Some(space::PRIVATE);
        let moved = access.moved_type();
        access.ordering() == AtomicOrdering::NotAtomic
            && (moved.address_space().is_some() || (is_numeric(moved) && !is_private))
    })
}

/// Splits an access. If `is_volatile`, the pieces are volatile so that they are not merged again.
pub fn split(access: InstructionValue, data: &TargetData, is_volatile: bool) {
    let (cursor, start) = (
        Cursor::before(access),
        access.accessed_pointer().expect("the instruction accesses memory"),
    );
    let (fields, moved) = (Fields { cursor: &cursor, data }, access.moved_type());
    let number = if is_numeric(moved) { moved } else { cursor.int_type(32) };
    let cast = |value, ty| cursor.builder.cast_handle(value, ty).unwrap_or(value);
    let size = data.get_store_size(&number.as_basic().expect("the type is made of numbers")) as u32;
    let pieces = pieces(size, access.get_alignment().unwrap_or(1));
    let at = |offset| cursor.offset(start, cursor.word(offset));
    let is_volatile = is_volatile || access.get_volatile() == Ok(true);
    let keep_apart = |piece| ir::with_volatile(piece, is_volatile);
    if access.get_opcode() == Load {
        let read = pieces.map(|(offset, bytes)| {
            let piece = keep_apart(cursor.load(cursor.int_type(8 * bytes), at(offset), bytes));
            Field { start: 8 * u64::from(offset), width: 8 * bytes, word: cursor.resize(piece, 32) }
        });
        access.replace_with(cast(fields.assemble(&Vec::from_iter(read), number, 0), moved));
    } else {
        let stored = fields.split(cast(access.operand(0), number), 0);
        for (offset, bytes) in pieces {
            let word = fields.word(&stored, 8 * u64::from(offset), 8 * bytes);
            keep_apart(cursor.store(cursor.resize(word, 8 * bytes), at(offset), bytes));
        }
        access.erase_from_basic_block();
    }
}
