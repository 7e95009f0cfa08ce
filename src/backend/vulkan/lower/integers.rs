//! `vulkan-legalize-integers`: leaves only integers of 32 and 64 bits, and few of the latter.
//!
//! The other widths are optional in Vulkan, so they are [widened](crate::legalize::integers). 64
//! bits are optional too, and most such numbers are only offsets that end up truncated:
//!
//! ```llvm
//! %wide = mul i64 (zext %i), 4
//! %offset = trunc i64 %wide to i32     =>     %offset = mul i32 %i, 4
//! ```

use std::collections::HashMap;

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{self, *};
use inkwell::values::{FunctionValue, InstructionValue};

use crate::analysis::flow::{reverse_post_order, terminator};
use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::legalize::integers;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

fn is_odd(ty: Type) -> bool {
    ty.int_width().is_some_and(|bits| !matches!(bits, 1 | 32 | 64))
}

pub static PASS: Pass = Pass {
    name: "vulkan-legalize-integers",
    summary: "leave only integers of 32 and 64 bits",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    for function in module.definitions() {
        function.get_basic_block_iter().map(terminator).for_each(widen_switch);
        integers::widen(function, is_odd);
        narrow(function);
        function.instructions().into_iter().for_each(join_words);
        function.simplify("dce");
    }
    Ok(())
}

/// A driver keeps two words where they are if they are cast as a vector, but not if they are shifted.
fn join_words(old: InstructionValue) {
    fn made_by(x: Value, opcode: InstructionOpcode) -> Option<InstructionValue> {
        x.made_by(opcode)
    }
    if old.get_opcode() != Or || old.value().ty().int_width() != Some(64) {
        return;
    }
    let shift =
        made_by(old.operand(1), Shl).filter(|it| it.operand(1).as_constant_int() == Some(32));
    let word =
        |x| made_by(x, ZExt).map(|it| it.operand(0)).filter(|it| it.ty().int_width() == Some(32));
    if let (Some(low), Some(high)) =
        (word(old.operand(0)), shift.and_then(|it| word(it.operand(0))))
    {
        ir::replace(old, |cursor| {
            cursor.cast(BitCast, cursor.vector(&[low, high]), old.value().ty())
        });
    }
}

/// Otherwise a switch on a `char` would become a tree of branches.
fn widen_switch(old: InstructionValue) {
    if old.get_opcode() != Switch {
        return;
    }
    let Some(width @ (..=31 | 33..=63)) = old.operand(0).ty().int_width() else { return };
    let cursor = Cursor::before(old);
    let widen = |value| {
        cursor.resize(value, width.next_multiple_of(32)).as_int().expect("a case is an integer")
    };
    let cases = Vec::from_iter(old.cases().into_iter().map(|(value, to)| (widen(value), to)));
    let new = cursor.builder.build_switch(widen(old.operand(0)), old.successors()[0], &cases);
    new.expect("the builder has a position");
    old.erase_from_basic_block();
}

/// Computes the low half of each 64-bit value where that takes no 64-bit operation, and gives it
/// to the truncations.
fn narrow(function: FunctionValue) {
    let mut halves = HashMap::new();
    let mut truncations = Vec::new();
    let blocks = reverse_post_order(function).into_iter();
    for old in Vec::from_iter(blocks.flat_map(|block| block.get_instructions())) {
        let (opcode, width) = (old.get_opcode(), old.value().ty().int_width());
        if opcode == Trunc && width == Some(32) {
            truncations.extend(halves.get(&old.operand(0)).map(|&low| (old, low)));
        }
        if width != Some(64) {
            continue;
        }
        let cursor = Cursor::before(old);
        let low = |index| {
            let wide: Value = old.operand(index);
            halves
                .get(&wide)
                .copied()
                .or_else(|| wide.is_constant().then(|| cursor.resize(wide, 32)))
        };
        let is_short_shift = || old.operand(1).as_constant_int().is_some_and(|by| by < 32);
        let new = match opcode {
            // The operand is copied, since it may be a truncation that is about to be erased.
            ZExt | SExt if old.operand(0).ty().int_width() == Some(32) => {
                Some(cursor.op(Or, old.operand(0), cursor.word(0)))
            }
            Add | Sub | Mul | And | Or | Xor => {
                low(0).zip(low(1)).map(|(a, b)| cursor.op(opcode, a, b))
            }
            Shl if is_short_shift() => low(0).zip(low(1)).map(|(a, b)| cursor.op(opcode, a, b)),
            Shl if old.operand(1).is_constant() => Some(cursor.word(0)),
            Select => low(1).zip(low(2)).map(|(a, b)| cursor.select(old.operand(0), a, b)),
            _ => None,
        };
        halves.extend(new.map(|new| (old.value(), new)));
    }
    truncations.into_iter().for_each(|(old, low)| old.replace_with(low));
    if !halves.is_empty() {
        function.simplify("instsimplify,adce");
    }
}
