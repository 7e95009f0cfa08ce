//! Keeps the tag of a pointer while the pointer is an integer of 32 bits, or is in memory.
//!
//! The [number](super::numbers) of a pointer names its object only if the pointer is near it, and
//! if all objects fit in 4 GiB. So the tag is computed beside each integer that came from a
//! pointer, and a variable that holds pointers into several objects gets a second array for theirs.
//!
//! ```llvm
//! store i32 %number, ptr %slots[%i]     =>     store i32 %number, ptr %slots[%i]
//!                                              store i32 %tag, ptr %slots.tags[%i]
//! ```

use std::collections::HashMap;

use inkwell::IntPredicate::{EQ, ULT};
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use super::objects::{Arrays, Object, tag};
use super::targets::{Set, Targets, inputs, written_value};
use crate::ir::{self, Cursor};
use crate::llvm::{BuilderExt, InstructionExt, MemoryExt, Value};

/// The tag of an integer that was made from pointers into several objects. Only its number tells.
pub const MIXED: u32 = u32::MAX;

/// The tags of one object's words. It has one more element, for accesses that are not meant for it.
#[derive(Clone, Copy)]
struct TagArray<'ctx> {
    words: Value<'ctx>,
    spare: u32,
}

#[derive(Default)]
pub struct Tags<'ctx> {
    arrays: HashMap<usize, TagArray<'ctx>>,
    known: HashMap<Value<'ctx>, Value<'ctx>>,
    phis: Vec<(InstructionValue<'ctx>, Value<'ctx>)>,
}

/// Where an access goes.
pub struct Place<'a, 'ctx> {
    pub objects: &'a Set,
    pub tag: Value<'ctx>,
    pub offset: Value<'ctx>,
}

impl<'ctx> Tags<'ctx> {
    pub fn new(arrays: &Arrays<'_, 'ctx>, objects: &[Object<'ctx>], targets: &Targets) -> Self {
        let mut tags = Self::default();
        for (index, &object) in objects.iter().enumerate() {
            if targets.content_of(index).len() > 1
                && let Some((words, spare)) = arrays.for_tags(object)
            {
                tags.arrays.insert(index, TagArray { words, spare });
            }
        }
        tags
    }

    /// It is 0 for a value that has nothing to do with any pointer.
    pub fn of(&self, value: Value<'ctx>) -> Value<'ctx> {
        self.known.get(&value).copied().unwrap_or(Value::word(value.ty().context(), 0))
    }

    pub fn set(&mut self, value: Value<'ctx>, tag: Value<'ctx>) {
        self.known.insert(value, tag);
    }

    /// Computes the tag of an instruction that works on numbers. Those of its operands are known.
    pub fn compute(&mut self, user: InstructionValue<'ctx>) {
        let cursor = Cursor::before(user);
        let tag = match user.get_opcode() {
            Phi => {
                let phi = cursor.phi(cursor.int_type(32));
                self.phis.push((user, phi));
                phi
            }
            Select if user.operand(0).ty().int_width().is_some() => {
                cursor.select(user.operand(0), self.of(user.operand(1)), self.of(user.operand(2)))
            }
            // A helper may return an address that it has loaded.
            Call if user.intrinsic().is_none() => cursor.word(MIXED),
            opcode => {
                let tags = Vec::from_iter(inputs(user).into_iter().map(|input| self.of(input)));
                let all = tags.iter().fold(cursor.word(0), |all, &it| combine(&cursor, all, it));
                match tags[..] {
                    // The distance between two places in one object is a plain number.
                    [a, b] if opcode == Sub && b != cursor.word(0) => {
                        cursor.select(cursor.icmp(EQ, a, b), cursor.word(0), all)
                    }
                    _ => all,
                }
            }
        };
        self.set(user.value(), tag);
    }

    /// Loads and stores the tags that go with an access.
    pub fn access(
        &mut self,
        access: InstructionValue<'ctx>,
        place: &Place<'_, 'ctx>,
        targets: &Targets<'ctx>,
        data: &TargetData,
    ) {
        let cursor = Cursor::before(access);
        let (opcode, mut loaded) = (access.get_opcode(), cursor.word(0));
        for &object in place.objects {
            let content = targets.content_of(object);
            let Some(&first) = content.first() else { continue };
            let is_meant = match place.objects.len() {
                1 => cursor.int(cursor.int_type(1), 1),
                _ => cursor.icmp_by(EQ, place.tag, tag(object).into()),
            };
            let mut found = cursor.word(if content.len() == 1 { tag(first) } else { MIXED });
            if let Some(&array) = self.arrays.get(&object) {
                let (elements, is_whole) = elements(&cursor, access, array, place, is_meant, data);
                match written_value(access) {
                    Some(value) => {
                        let tag = if opcode == Store { self.of(value) } else { found };
                        elements.into_iter().for_each(|at| _ = cursor.store(tag, at, 4));
                    }
                    None => {
                        let mut all = cursor.word(0);
                        for at in elements {
                            all = combine(&cursor, all, cursor.load(all.ty(), at, 4));
                        }
                        found = cursor.select(is_whole, all, found);
                    }
                }
            }
            if opcode != Store {
                loaded = cursor.select(is_meant, found, loaded);
            }
        }
        self.set(access.value(), loaded);
    }

    pub fn finish(self) {
        for &(old, phi) in &self.phis {
            for (value, block) in old.incoming() {
                ir::add_input(phi, self.of(value), block);
            }
        }
    }
}

/// The addresses of the tags for an access, and whether it has any of its own.
///
/// A tag belongs to the first byte of a word. Every pointer covers exactly one such byte, even in a
/// packed struct.
fn elements<'ctx>(
    cursor: &Cursor<'ctx>,
    access: InstructionValue<'ctx>,
    array: TagArray<'ctx>,
    place: &Place<'_, 'ctx>,
    is_meant: Value<'ctx>,
    data: &TargetData,
) -> (Vec<Value<'ctx>>, Value<'ctx>) {
    let moved = access.moved_type().as_basic().expect("the type was checked before");
    let size = data.get_store_size(&moved);
    let first = cursor.op_by(LShr, cursor.op_by(Add, place.offset, 3), 2);
    let skipped = cursor.op_by(And, cursor.op(Sub, cursor.word(0), place.offset), 3);
    let covers = |word: u64| match size - 4 * word {
        4.. => cursor.int(cursor.int_type(1), 1),
        rest => cursor.icmp_by(ULT, skipped, rest),
    };
    let element = |word| {
        let is_own = cursor.op(And, is_meant, covers(word));
        let index = cursor.select(is_own, cursor.op_by(Add, first, word), cursor.word(array.spare));
        cursor.builder.element(cursor.int_type(32), array.words, index)
    };
    let count = size.div_ceil(4);
    ((0..count).map(element).collect(), covers(count.saturating_sub(1)))
}

/// The tag of what is computed from two values.
fn combine<'ctx>(cursor: &Cursor<'ctx>, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
    let none = cursor.word(0);
    if a == none || a == b {
        return b;
    }
    if b == none {
        return a;
    }
    let agrees = cursor.op(Or, cursor.icmp(EQ, b, none), cursor.icmp(EQ, a, b));
    cursor.select(cursor.icmp(EQ, a, none), b, cursor.select(agrees, a, cursor.word(MIXED)))
}
