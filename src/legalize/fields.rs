//! Splits a value into bit fields of at most a word, as it lies in memory, and assembles a value
//! from such fields. Loads, stores and `bitcast`s are all lowered this way.

use inkwell::targets::TargetData;
use inkwell::types::BasicTypeEnum;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use crate::ir::{self, Cursor, part_types};
use crate::llvm::{BuilderExt, InstructionExt, Type, Value};

/// `width` bits of a value, from bit `start`. `word` is an `i32` that holds them, zero-extended.
#[derive(Clone, Copy)]
pub struct Field<'ctx> {
    pub start: u64,
    pub width: u32,
    pub word: Value<'ctx>,
}

pub struct Fields<'a, 'ctx> {
    pub cursor: &'a Cursor<'ctx>,
    pub data: &'a TargetData,
}

/// Whether a type is made of numbers only.
pub fn is_numeric(ty: Type) -> bool {
    match part_types(ty)[..] {
        [only] if only == ty => ty.scalar_bits().is_some(),
        ref parts => parts.iter().copied().all(is_numeric),
    }
}

/// Replaces a `bitcast` of numbers by shifts of their fields.
pub fn expand_bitcast(cast: InstructionValue, data: &TargetData) {
    ir::replace(cast, |cursor| {
        let fields = Fields { cursor, data };
        fields.assemble(&fields.split(cast.operand(0), 0), cast.value().ty(), 0)
    });
}

impl<'ctx> Fields<'_, 'ctx> {
    /// The fields of a numeric value, in order.
    pub fn split(&self, value: Value<'ctx>, start: u64) -> Vec<Field<'ctx>> {
        let cursor = self.cursor;
        let Some(total) = value.ty().scalar_bits() else {
            let parts = cursor.parts(value).into_iter().zip(self.starts(value.ty()));
            return parts.flat_map(|(part, within)| self.split(part, start + within)).collect();
        };
        let bits = cursor.bits(value);
        let field = |low: u32| {
            let width = (total - low).min(32);
            let word = cursor.resize(cursor.op_by(LShr, bits, low.into()), 32);
            // An undefined lane must not corrupt the others that it shares a word with.
            let word = match width < 32 {
                true => cursor.op_by(And, cursor.builder.freeze(word), (1 << width) - 1),
                false => word,
            };
            Field { start: start + u64::from(low), width, word }
        };
        (0..total).step_by(32).map(field).collect()
    }

    /// The value of a numeric type that begins at bit `start` of `fields`.
    pub fn assemble(&self, fields: &[Field<'ctx>], ty: Type<'ctx>, start: u64) -> Value<'ctx> {
        let cursor = self.cursor;
        let Some(total) = ty.scalar_bits() else {
            let parts = part_types(ty).into_iter().zip(self.starts(ty));
            let parts = parts.map(|(part, within)| self.assemble(fields, part, start + within));
            return cursor.join(ty, &Vec::from_iter(parts));
        };
        let words = (0..total).step_by(32).map(|low| {
            let word = self.word(fields, start + u64::from(low), (total - low).min(32));
            cursor.op_by(Shl, cursor.resize(word, total), low.into())
        });
        cursor.cast(
            BitCast,
            words.reduce(|a, b| cursor.op(Or, a, b)).expect("a field has at least one word"),
            ty,
        )
    }

    /// An `i32` whose low `width` bits are those at `start`. Its other bits are unspecified.
    pub fn word(&self, fields: &[Field<'ctx>], start: u64, width: u32) -> Value<'ctx> {
        let cursor = self.cursor;
        let first = fields.partition_point(|field| field.start + u64::from(field.width) <= start);
        let within =
            fields[first..].iter().take_while(|field| field.start < start + u64::from(width));
        let moved = within.map(|field| match field.start.checked_sub(start) {
            Some(up) => cursor.op_by(Shl, field.word, up),
            None => cursor.op_by(LShr, field.word, start - field.start),
        });
        moved.reduce(|a, b| cursor.op(Or, a, b)).unwrap_or(cursor.word(0))
    }

    /// The first bit of each part of a vector, an array or a struct.
    fn starts(&self, ty: Type<'ctx>) -> Vec<u64> {
        let start = |(index, part): (u32, Type)| match ty.as_basic() {
            Some(BasicTypeEnum::StructType(all)) => {
                8 * self
                    .data
                    .offset_of_element(&all, index)
                    .expect("the index is within the struct")
            }
            Some(BasicTypeEnum::ArrayType(_)) => {
                8 * u64::from(index) * u64::from(part.size(self.data).unwrap_or(0))
            }
            _ => u64::from(index) * u64::from(part.scalar_bits().unwrap_or(0)),
        };
        (0..).zip(part_types(ty)).map(start).collect()
    }
}
