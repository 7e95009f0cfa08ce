//! Compares pointers, subtracts them, and turns them into integers.
//!
//! An offset has no sign. A buffer may take nearly 4 GiB, and yet a loop that runs backwards ends
//! before the start. So the offsets that an object leaves unused are divided between its two sides.

use inkwell::IntPredicate::{self, EQ, NE, SGE, SGT, SLE, SLT, UGE, UGT, ULE, ULT};
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use super::buffers::by_tag;
use super::objects::tag;
use super::pointers::Pointers;
use super::targets::is_pointer;
use crate::backend::vulkan::dialect::Primitive;
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, Value};
use crate::opencl::space::GLOBAL;

/// The share of the unused offsets that lies before an object, as a power of a half. A pointer that
/// only advances still gets a little, for an unsigned index that has wrapped around.
const RECEDING_SHARE: u64 = 2;
const ADVANCING_SHARE: u64 = 16;

type Pair<'ctx> = [Value<'ctx>; 2];

impl<'ctx> Pointers<'_, 'ctx> {
    /// The pointers whose numbers an instruction needs.
    pub fn numbered_by(&self, user: InstructionValue<'ctx>) -> Vec<Value<'ctx>> {
        match user.get_opcode() {
            IntToPtr => vec![user.value()],
            PtrToInt => {
                let users = user.value().users().into_iter();
                let mut differences = users.map(subtracted);
                let is_spared = differences.all(|it| it.is_some_and(|it| self.offsets_suffice(it)));
                if is_spared { Vec::new() } else { vec![user.operand(0)] }
            }
            ICmp if user.value().operands().any(|side| self.unpacked.contains(&side)) => {
                user.value().operands().collect()
            }
            _ => Vec::new(),
        }
    }

    /// What takes the place of an instruction that makes a number or a truth value from pointers.
    pub fn observe(&self, user: InstructionValue<'ctx>) -> Option<Value<'ctx>> {
        let cursor = || Cursor::before(user);
        match user.get_opcode() {
            ICmp if is_pointer(user.operand(0)) => {
                let pair = [user.operand(0), user.operand(1)];
                Some(self.compare(&cursor(), user.get_icmp_predicate()?, pair))
            }
            PtrToInt => {
                let (number, ty) = (self.address_of(user.operand(0)).number, user.value().ty());
                Some(
                    number
                        .map_or(Some(ty.null()), |it| Some(cursor().resize(it, ty.int_width()?)))?,
                )
            }
            Call if Primitive::of(user) == Some(Primitive::Space) => {
                let (cursor, pointer) = (cursor(), user.operand(0));
                let space = |object: usize| cursor.word(self.objects[object].space());
                let found =
                    by_tag(&cursor, self.address_of(pointer).tag, self.targets.of(pointer), space);
                Some(found.unwrap_or(cursor.word(GLOBAL)))
            }
            Sub => subtracted(user.value()).and_then(|pair| self.distance(&cursor(), user, pair)),
            SDiv if user.get_exact_flag() == Ok(true) => {
                subtracted(user.operand(0)).and_then(|pair| self.count(&cursor(), user, pair))
            }
            _ => None,
        }
    }

    fn compare(&self, cursor: &Cursor<'ctx>, asked: IntPredicate, pair: Pair<'ctx>) -> Value<'ctx> {
        let predicate = match asked {
            SGE => UGE,
            SGT => UGT,
            SLE => ULE,
            SLT => ULT,
            other => other,
        };
        let [a, b] = pair.map(|pointer| self.address_of(pointer));
        let is_ordered = !matches!(predicate, EQ | NE);
        let slack = if is_ordered { self.slack(cursor, pair) } else { None };
        let shifted = |offset| slack.map_or(offset, |slack| cursor.op(Add, offset, slack));
        let by_offset = cursor.icmp(predicate, shifted(a.offset), shifted(b.offset));
        let [first, second] = self.identities(cursor, pair);
        let presumed = if is_ordered { self.presumed_same(cursor, pair) } else { None };
        let is_same = presumed.unwrap_or_else(|| cursor.icmp(EQ, first, second));
        let result = cursor.select(is_same, by_offset, cursor.icmp(predicate, first, second));

        let was_integer = pair.iter().any(|pointer| self.unpacked.contains(pointer));
        let Some((x, y)) = a.number.zip(b.number).filter(|_| was_integer) else { return result };
        let by_number = cursor.icmp(predicate, x, y);
        if self.width() == 64 {
            return by_number;
        }
        // Null, or any other integer, may have been given the tag of the only object in question.
        let zeros = [x, y, a.tag, b.tag].map(|word| cursor.icmp_by(EQ, word, 0));
        let is_bare = zeros.into_iter().reduce(|a, b| cursor.op(Or, a, b)).expect("there are four");
        cursor.select(is_bare, by_number, result)
    }

    /// How far before their object two pointers may be, and still be ordered rightly.
    fn slack(&self, cursor: &Cursor<'ctx>, pair: Pair<'ctx>) -> Option<Value<'ctx>> {
        let bytes = self.bytes_at(cursor, pair[0])?;
        let recedes = pair.iter().any(|pointer| self.receding.contains(pointer));
        let share = if recedes { RECEDING_SHARE } else { ADVANCING_SHARE };
        Some(cursor.op_by(LShr, cursor.op_by(Xor, bytes, u64::MAX), share))
    }

    fn bytes_at(&self, cursor: &Cursor<'ctx>, pointer: Value<'ctx>) -> Option<Value<'ctx>> {
        let tag = self.address_of(pointer).tag;
        by_tag(cursor, tag, self.targets.of(pointer), |object| self.bytes(object))
    }

    /// Two words that are equal if the pointers are into one object.
    fn identities(&self, cursor: &Cursor<'ctx>, pair: Pair<'ctx>) -> Pair<'ctx> {
        pair.map(|pointer| {
            let actual = self.address_of(pointer).tag;
            let mut found = actual;
            for object in self.targets.of(pointer) {
                if let Some(&identity) = self.identities.get(object) {
                    let is_it = cursor.icmp_by(EQ, actual, tag(*object).into());
                    found = cursor.select(is_it, identity, found);
                }
            }
            found
        })
    }

    /// clvk never says whether two arguments are one buffer. But C defines the order and the
    /// distance of pointers into two of them only if they are, which takes equal sizes.
    fn presumed_same(&self, cursor: &Cursor<'ctx>, pair: Pair<'ctx>) -> Option<Value<'ctx>> {
        let [a, b] = pair.map(|pointer| self.targets.of(pointer));
        let are_arguments = a.union(b).all(|object| self.arguments.contains_key(object));
        if self.knows_equal_buffers || !are_arguments || !a.is_disjoint(b) {
            return None;
        }
        Some(cursor.icmp(EQ, self.bytes_at(cursor, pair[0])?, self.bytes_at(cursor, pair[1])?))
    }

    /// Whether the distance between two pointers is that between their offsets.
    fn offsets_suffice(&self, pair: Pair<'ctx>) -> bool {
        let [a, b] = pair.map(|pointer| self.targets.of(pointer));
        let was_integer = pair.iter().any(|pointer| self.unpacked.contains(pointer));
        self.width() == 32 && a.len() == 1 && a == b && !was_integer
    }

    /// The bytes between two pointers, unless subtracting their numbers is the best way.
    fn distance(
        &self,
        cursor: &Cursor<'ctx>,
        difference: InstructionValue<'ctx>,
        pair: Pair<'ctx>,
    ) -> Option<Value<'ctx>> {
        let bits = difference.value().ty().int_width()?;
        let [a, b] = pair.map(|pointer| self.address_of(pointer));
        if self.offsets_suffice(pair) {
            let [x, y] = [a, b].map(|address| cursor.resize(address.offset, bits));
            return Some(cursor.op(Sub, x, y));
        }
        // The distance may be used to get from one buffer to the other.
        let both = self.targets.of(difference.value());
        if self.unpacked.iter().any(|&pointer| self.targets.of(pointer).is_superset(both)) {
            return None;
        }
        let (is_same, numbers) = (self.presumed_same(cursor, pair)?, self.numbers.as_ref()?);
        let base = |pointer| {
            let tag = self.address_of(pointer).tag;
            by_tag(cursor, tag, self.targets.of(pointer), |object| numbers.base(object))
        };
        let apart = cursor.op(Sub, base(pair[0])?, base(pair[1])?);
        let excess = cursor.select(is_same, apart, numbers.ty.null());
        let bytes = cursor.op(Sub, cursor.op(Sub, a.number?, b.number?), excess);
        Some(cursor.resize(bytes, bits))
    }

    /// The elements between two pointers into a buffer. Their number may fit in a `ptrdiff_t` of 32
    /// bits when that of their bytes does not.
    fn count(
        &self,
        cursor: &Cursor<'ctx>,
        division: InstructionValue<'ctx>,
        pair: Pair<'ctx>,
    ) -> Option<Value<'ctx>> {
        let (bytes, size) = (division.operand(0), division.operand(1));
        let is_positive = size.as_constant_int().is_some_and(|size| size as i32 > 0);
        let in_buffer = self.targets.of(pair[0]).iter().any(|it| self.arguments.contains_key(it));
        if self.width() != 32 || bytes.ty().int_width() != Some(32) || !is_positive || !in_buffer {
            return None;
        }
        let negated = |number| cursor.op(Sub, cursor.word(0), number);
        let is_before = self.compare(cursor, ULT, pair);
        let count = cursor.op(UDiv, cursor.select(is_before, negated(bytes), bytes), size);
        Some(cursor.select(is_before, negated(count), count))
    }
}

/// The two pointers, if a value is the difference of their numbers.
fn subtracted(value: Value) -> Option<Pair> {
    let difference = value.made_by(Sub)?;
    let pointer = |side| {
        let cast = difference.operand(side).as_instruction()?;
        (cast.get_opcode() == PtrToInt).then(|| cast.operand(0))
    };
    Some([pointer(0)?, pointer(1)?])
}
