//! Decides what a pointer is as a number, which is also how it is kept in memory.
//!
//! The number is the offset plus the *base* of the object. With 64 bits the bases are far apart.
//! With 32 bits there may be no room to spare, so the shader asks how large its buffers are, and
//! spreads the objects evenly. Program-scope variables have the base 0, in every kernel.
//!
//! A physical address is its own number, and the other objects then lie where no device has memory.

use std::collections::BTreeMap;

use inkwell::IntPredicate::{EQ, ULT};
use inkwell::values::InstructionOpcode::*;

use super::objects::tag;
use super::targets::Set;
use crate::ir::Cursor;
use crate::llvm::{Type, Value};

/// Bases are whole pages, so that they suit any alignment that a kernel asks for.
const PAGE_BITS: u64 = 12;
const PAGES: u32 = 1 << (32 - PAGE_BITS);
/// The distance between two bases of 64 bits.
const WIDE_SPACING: u64 = 1 << 40;

/// Physical addresses are 57 bits at most, extended by their sign.
const BEYOND_THE_DEVICE: u64 = 0x7d << 56;

/// The numbers that stand for one object.
#[derive(Clone, Copy)]
struct Range<'ctx> {
    base: Value<'ctx>,
    /// Half of the gap on each side belongs to it too. It starts at `first`, and has `count`.
    first: Value<'ctx>,
    count: Value<'ctx>,
}

pub struct Numbers<'ctx> {
    /// An integer as wide as a pointer.
    pub ty: Type<'ctx>,
    ranges: BTreeMap<usize, Range<'ctx>>,
    device: Option<usize>,
}

/// An object that needs a base.
pub struct Numbered<'ctx> {
    pub index: usize,
    pub is_lasting: bool,
    pub bytes: Value<'ctx>,
    /// A word that is equal for two arguments if they are one buffer.
    pub identity: Option<Value<'ctx>>,
}

impl<'ctx> Numbers<'ctx> {
    /// Computes the bases at `entry`. The program-scope variables must be listed first, if at all.
    pub fn new(
        entry: &Cursor<'ctx>,
        ty: Type<'ctx>,
        objects: &[Numbered<'ctx>],
        device: Option<usize>,
    ) -> Self {
        let mut ranges = match ty.int_width() {
            Some(64) => wide_ranges(entry, ty, objects, device.map_or(0, |_| BEYOND_THE_DEVICE)),
            _ => narrow_ranges(entry, objects),
        };
        for (position, later) in objects.iter().enumerate() {
            for (other, earlier) in objects[..position].iter().enumerate() {
                if let (Some(a), Some(b)) = (earlier.identity, later.identity) {
                    let is_same = entry.icmp(EQ, a, b);
                    let (own, shared) = (ranges[position], ranges[other]);
                    ranges[position] = Range {
                        base: entry.select(is_same, shared.base, own.base),
                        first: entry.select(is_same, shared.first, own.first),
                        ..own
                    };
                }
            }
        }
        let ranges = objects.iter().map(|it| it.index).zip(ranges);
        Self { ty, ranges: ranges.filter(|(it, _)| Some(*it) != device).collect(), device }
    }

    /// It is 0 for an object that was not listed.
    pub fn base(&self, object: usize) -> Value<'ctx> {
        self.ranges.get(&object).map_or(self.ty.null(), |range| range.base)
    }

    /// The tag of the object among `targets` that a number lies in or near; otherwise that of the device's memory, or 0.
    pub fn nearest(
        &self,
        cursor: &Cursor<'ctx>,
        number: Value<'ctx>,
        targets: &Set,
    ) -> Value<'ctx> {
        let mut found = cursor.word(self.device.filter(|it| targets.contains(it)).map_or(0, tag));
        for (&object, range) in targets.iter().filter_map(|it| self.ranges.get_key_value(it)) {
            let is_near = cursor.icmp(ULT, cursor.op(Sub, number, range.first), range.count);
            found = cursor.select(is_near, cursor.word(tag(object)), found);
        }
        found
    }
}

fn wide_ranges<'ctx>(
    cursor: &Cursor<'ctx>,
    ty: Type<'ctx>,
    objects: &[Numbered<'ctx>],
    start: u64,
) -> Vec<Range<'ctx>> {
    let range = |object: &Numbered| {
        let base =
            if object.is_lasting { 0 } else { start + u64::from(tag(object.index)) * WIDE_SPACING };
        let [base, first, count] = [base, base.wrapping_sub(WIDE_SPACING / 2), WIDE_SPACING]
            .map(|number| cursor.int(ty, number));
        Range { base, first, count }
    };
    objects.iter().map(range).collect()
}

fn narrow_ranges<'ctx>(cursor: &Cursor<'ctx>, objects: &[Numbered<'ctx>]) -> Vec<Range<'ctx>> {
    let least = |a, b| cursor.select(cursor.icmp(ULT, a, b), a, b);
    let all = cursor.word(PAGES);
    let (mut sizes, mut total) = (Vec::new(), cursor.word(0));
    for (position, object) in objects.iter().enumerate() {
        // The extra page holds the last bytes, and the address that follows them.
        let pages = cursor.op_by(Add, cursor.op_by(LShr, object.bytes, PAGE_BITS), 1);
        let mut own = pages;
        for earlier in objects[..position].iter().filter_map(|it| it.identity.zip(object.identity))
        {
            own = cursor.select(cursor.icmp(EQ, earlier.0, earlier.1), cursor.word(0), own);
        }
        sizes.push((pages, own));
        total = cursor.op(Add, total, own);
    }
    let gap = cursor.op_by(UDiv, cursor.op(Sub, all, least(total, all)), objects.len() as u64 + 1);

    let (mut ranges, mut end) = (Vec::new(), cursor.word(0));
    for (object, (pages, own)) in objects.iter().zip(sizes) {
        let mut start = cursor.word(0);
        if !object.is_lasting {
            // Objects that do not fit overlap, rather than cover the null pointer.
            start = least(cursor.op(Add, end, gap), cursor.op(Sub, all, pages));
            start = cursor.select(cursor.icmp_by(EQ, start, 0), cursor.word(1), start);
        }
        end = cursor.op(Add, start, own);
        let first = cursor.op(Sub, start, cursor.op_by(LShr, gap, 1));
        let [base, first, count] = [start, first, cursor.op(Add, pages, gap)]
            .map(|pages| cursor.op_by(Shl, pages, PAGE_BITS));
        ranges.push(Range { base, first, count });
    }
    ranges
}
