//! Turns a load, a store or an atomic on one object into accesses of whole words.
//!
//! A store to part of a shared word becomes two atomics, one that clears bits and one that sets
//! them, because another work-item may be storing the rest of the word.

use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;
use inkwell::{AtomicOrdering, AtomicRMWBinOp};

use super::fields::{Field, Fields};
use crate::ir::{self, Cursor};
use crate::llvm::{BuilderExt, InstructionExt, MemoryExt, Value};

/// One access of one object.
pub struct Words<'a, 'ctx> {
    pub cursor: Cursor<'ctx>,
    pub data: &'a TargetData,
    pub access: InstructionValue<'ctx>,
    /// The address of a word, and the offset in bytes from there to the access.
    pub words: Value<'ctx>,
    pub offset: Value<'ctx>,
    /// Whether other work-items may be writing the object.
    pub is_shared: bool,
}

/// Bytes of an access that lie within one word.
struct Piece<'ctx> {
    /// The offset in bits from the start of the access.
    start: u64,
    width: u32,
    word: Value<'ctx>,
    /// The offset in bits from the start of the word.
    shift: Value<'ctx>,
}

fn size_of(access: InstructionValue, data: &TargetData) -> u64 {
    data.get_store_size(&access.moved_type().as_basic().expect("the type was checked before"))
}

/// Whether it is a load that takes far fewer steps as the words around it than as aligned pieces.
fn spans_words(access: InstructionValue, data: &TargetData) -> bool {
    let is_plain = access.get_opcode() == Load
        && access.get_volatile() != Ok(true)
        && access.ordering() == AtomicOrdering::NotAtomic;
    let (size, alignment) = (size_of(access, data), u64::from(access.get_alignment().unwrap_or(1)));
    is_plain && size % 4 == 0 && size / alignment > size / 4 + 2
}

impl<'ctx> Words<'_, 'ctx> {
    /// Emits the word accesses, and returns the result unless the access is a store.
    pub fn access(&self) -> Option<Value<'ctx>> {
        let (cursor, fields) = (&self.cursor, Fields { cursor: &self.cursor, data: self.data });
        match self.access.get_opcode() {
            Load if spans_words(self.access, self.data) => {
                Some(fields.assemble(&self.read_across(), self.access.value().ty(), 0))
            }
            Load => {
                let read = Vec::from_iter(self.pieces().iter().map(|piece| self.read(piece)));
                Some(fields.assemble(&read, self.access.value().ty(), 0))
            }
            Store => {
                let stored = fields.split(self.access.operand(0), 0);
                for piece in self.pieces() {
                    self.write(&piece, fields.word(&stored, piece.start, piece.width));
                }
                None
            }
            _ => {
                let word = self.word(cursor.op_by(LShr, self.offset, 2));
                let copy = cursor.builder.copy(self.access);
                copy.replace_operand(0, word);
                Some(copy.value())
            }
        }
    }

    fn pieces(&self) -> Vec<Piece<'ctx>> {
        let cursor = &self.cursor;
        let size = size_of(self.access, self.data);
        let alignment = u64::from(self.access.get_alignment().unwrap_or(1)).min(4);
        let first = cursor.op_by(LShr, self.offset, 2);
        let (mut pieces, mut done) = (Vec::new(), 0);
        while done < size {
            let (index, shift) = if alignment == 4 {
                (cursor.op_by(Add, first, done / 4), cursor.word(0))
            } else {
                let at = cursor.op_by(Add, self.offset, done);
                (cursor.op_by(LShr, at, 2), cursor.op_by(Shl, cursor.op_by(And, at, 3), 3))
            };
            let bytes = alignment.min(size - done);
            pieces.push(Piece {
                start: 8 * done,
                width: 8 * bytes as u32,
                word: self.word(index),
                shift,
            });
            done += bytes;
        }
        pieces
    }

    fn word(&self, index: Value<'ctx>) -> Value<'ctx> {
        self.cursor.builder.element(self.cursor.int_type(32), self.words, index)
    }

    fn read(&self, piece: &Piece<'ctx>) -> Field<'ctx> {
        let (cursor, &Piece { start, width, .. }) = (&self.cursor, piece);
        let word = match (self.load(piece.word), width) {
            (word, 32) => word,
            (word, _) => cursor.op_by(And, cursor.op(LShr, word, piece.shift), (1 << width) - 1),
        };
        Field { start, width, word }
    }

    /// Loads each word that the access may touch once, and shifts them together.
    fn read_across(&self) -> Vec<Field<'ctx>> {
        let (cursor, size) = (&self.cursor, size_of(self.access, self.data));
        let (first, count) = (cursor.op_by(LShr, self.offset, 2), size.div_ceil(4));
        let last = cursor.op_by(LShr, cursor.op_by(Add, self.offset, size - 1), 2);
        let indices = (0..count).map(|word| cursor.op_by(Add, first, word)).chain([last]);
        let words = Vec::from_iter(indices.map(|index| self.load(self.word(index))));
        let down = cursor.op_by(Shl, cursor.op_by(And, self.offset, 3), 3);
        // This takes two steps, because a shift by 32 is undefined.
        let raise = |word| cursor.op(Shl, cursor.op_by(Shl, word, 1), cursor.op_by(Xor, down, 31));
        let field = |(start, pair): (u64, &[Value<'ctx>])| Field {
            start,
            width: 32,
            word: cursor.op(Or, cursor.op(LShr, pair[0], down), raise(pair[1])),
        };
        (0..).step_by(32).zip(words.windows(2)).map(field).collect()
    }

    fn write(&self, piece: &Piece<'ctx>, bits: Value<'ctx>) {
        let cursor = &self.cursor;
        if piece.width == 32 {
            return self.store(piece.word, bits);
        }
        let mask = cursor.op(Shl, cursor.word((1 << piece.width) - 1), piece.shift);
        let ones = cursor.op(And, cursor.op(Shl, bits, piece.shift), mask);
        let others = cursor.op_by(Xor, mask, u64::MAX);
        if !self.is_shared {
            let kept = cursor.op(And, self.load(piece.word), others);
            return self.store(piece.word, cursor.op(Or, kept, ones));
        }
        // Bits that stay set are never cleared, so two work-items may store the same value.
        let kept = cursor.op(Or, others, ones);
        cursor.atomic(AtomicRMWBinOp::And, piece.word, kept, AtomicOrdering::Monotonic);
        cursor.atomic(AtomicRMWBinOp::Or, piece.word, ones, AtomicOrdering::Monotonic);
    }

    fn load(&self, word: Value<'ctx>) -> Value<'ctx> {
        let load = self.cursor.load(self.cursor.int_type(32), word, 4);
        self.order(load);
        load
    }

    fn store(&self, word: Value<'ctx>, bits: Value<'ctx>) {
        self.order(self.cursor.store(bits, word, 4));
    }

    /// Gives a new access the memory order of the original. A volatile access becomes atomic,
    /// because kernels use `volatile` to see what other work-items write.
    fn order(&self, new: Value<'ctx>) {
        let ordering = match self.access.ordering() {
            _ if !self.is_shared => return,
            AtomicOrdering::NotAtomic if self.access.get_volatile() == Ok(true) => {
                AtomicOrdering::Monotonic
            }
            ordering => ordering,
        };
        ir::with_ordering(new, ordering);
    }
}
