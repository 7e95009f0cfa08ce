//! Makes an access work at any address, if byte arithmetic may have broken its stated alignment.
//!
//! Most such addresses are aligned after all, so the access is kept, behind a test:
//!
//! ```llvm
//! %row = getelementptr i8, ptr %p, i32 %bytes           %x = (%bytes & 3) == 0
//! %at = getelementptr float, ptr %row, i32 %i     =>         ? load float, ptr %at, align 4
//! %x = load float, ptr %at, align 4                          : load float, ptr %at, align 1
//! ```
//!
//! The test is of the pointer's *skew*: the sum of only those steps that may not be whole words.
//! That is often the same in all work-items and in all rounds of a loop.

use std::collections::HashMap;

use inkwell::AtomicOrdering::NotAtomic;
use inkwell::IntPredicate::EQ;
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::analysis::flow::reverse_post_order;
use crate::analysis::steps::Step;
use crate::ir::{self, Cursor};
use crate::llvm::{BuilderExt, InstructionExt, MemoryExt, Value};

const WORD: u32 = 4;

/// Every variable and every argument must start at a word, and constant expressions must have been
/// expanded.
pub fn guard(function: FunctionValue, data: &TargetData) {
    let blocks = reverse_post_order(function).into_iter();
    let code = Vec::from_iter(blocks.flat_map(|block| block.get_instructions()));
    let alignments = alignments(&code, data);
    let mut doubtful = Vec::new();
    for &access in &code {
        let Some(pointer) = access.accessed_pointer() else { continue };
        let Some(&known) = alignments.get(&pointer) else { continue };
        let stated = access.get_alignment().unwrap_or(1);
        if access.ordering() != NotAtomic || stated <= known {
            continue;
        }
        let size = access.moved_type().size(data).unwrap_or(WORD).next_power_of_two();
        let needed = stated.min(size).min(WORD);
        if needed > known {
            doubtful.push((access, needed, known));
        } else {
            align(access, known);
        }
    }
    if doubtful.is_empty() {
        return;
    }
    let skews = skews(&code, &alignments, data);
    let tests = Vec::from_iter(doubtful.iter().map(|&(access, needed, _)| {
        let (cursor, pointer) = (Cursor::before(access), access.accessed_pointer());
        let skew = skews[&pointer.expect("the instruction accesses memory")];
        cursor.icmp_by(EQ, cursor.op_by(And, skew, (needed - 1).into()), 0)
    }));
    // The accesses are taken last to first, because splitting a block moves all that follows.
    for ((access, needed, known), is_aligned) in doubtful.into_iter().zip(tests).rev() {
        match is_aligned.as_constant_int() {
            Some(0) => align(access, known),
            Some(_) => align(access, needed),
            None => branch(access, is_aligned, [needed, known]),
        }
    }
}

fn align(access: InstructionValue, bytes: u32) {
    access.set_alignment(bytes).expect("an alignment is a power of two");
}

fn branch<'ctx>(access: InstructionValue<'ctx>, is_aligned: Value<'ctx>, alignments: [u32; 2]) {
    let ends = access.branch_before(is_aligned);
    let copies = [0, 1].map(|side| {
        let copy = Cursor::before(ends[side]).builder.copy(access);
        align(copy, alignments[side]);
        copy.value()
    });
    if access.get_opcode() == Store {
        access.erase_from_basic_block();
    } else {
        access.replace_with(ir::merge_parts(copies, ends, access));
    }
}

/// The alignment that is certain, for each pointer that may not be at a word.
fn alignments<'ctx>(
    code: &[InstructionValue<'ctx>],
    data: &TargetData,
) -> HashMap<Value<'ctx>, u32> {
    let (mut pending, mut reloaded) = (Vec::new(), Vec::new());
    let mut is_any_hidden = false;
    for &source in code {
        match source.get_opcode() {
            GetElementPtr => pending.push((source, step_alignment(source, data))),
            IntToPtr => pending.push((source, source.known_alignment(source.operand(0)))),
            PtrToInt => is_any_hidden = true,
            Load if is_pointer(source.value()) && is_private(source.operand(0)) => {
                reloaded.push((source, 1))
            }
            Load if is_pointer(source.value()) => pending.push((source, 1)),
            _ => {}
        }
    }
    if is_any_hidden {
        pending.append(&mut reloaded);
    }
    let mut least = HashMap::new();
    while let Some((source, bytes)) = pending.pop() {
        let pointer = source.value();
        if !is_pointer(pointer) || bytes >= least.get(&pointer).copied().unwrap_or(WORD) {
            continue;
        }
        least.insert(pointer, bytes);
        for user in pointer.users().into_iter().filter_map(Value::as_instruction) {
            match user.get_opcode() {
                GetElementPtr | AddrSpaceCast | BitCast | Freeze | Select | Phi => {
                    pending.push((user, bytes))
                }
                Store if user.operand(0) == pointer => pending.append(&mut reloaded),
                _ => {}
            }
        }
    }
    least
}

fn is_pointer(value: Value) -> bool {
    value.ty().address_space().is_some()
}

/// Whether only this function can have written what a pointer points to.
fn is_private(pointer: Value) -> bool {
    let is_slot = |object: Value| object.as_instruction().is_some_and(|i| i.get_opcode() == Alloca);
    pointer.underlying_objects().into_iter().all(is_slot)
}

fn step_alignment(source: InstructionValue, data: &TargetData) -> u32 {
    let Some(step) = Step::of(source, data) else { return WORD };
    let indices = step.indices.iter().map(|&index| index_alignment(source, index));
    indices.fold(1 << (step.constant | i64::from(WORD)).trailing_zeros(), u32::min)
}

fn index_alignment<'ctx>(
    place: InstructionValue<'ctx>,
    (index, stride): (Value<'ctx>, u32),
) -> u32 {
    if stride % WORD == 0 || index.ty().int_width().is_none() {
        return WORD;
    }
    (place.known_alignment(index) << stride.trailing_zeros()).min(WORD)
}

/// Computes, beside each of the pointers in `alignments`, a word with the same two low bits.
fn skews<'ctx>(
    code: &[InstructionValue<'ctx>],
    alignments: &HashMap<Value<'ctx>, u32>,
    data: &TargetData,
) -> HashMap<Value<'ctx>, Value<'ctx>> {
    let zero = Value::word(code[0].value().ty().context(), 0);
    let (mut skews, mut phis) = (HashMap::new(), Vec::new());
    for &source in code.iter().filter(|source| alignments.contains_key(&source.value())) {
        let cursor = Cursor::before(source);
        let skew_of = |index| skews.get(&source.operand(index)).copied().unwrap_or(zero);
        let skew = match source.get_opcode() {
            GetElementPtr => {
                let step = Step::of(source, data).unwrap_or_default();
                let mut sum = cursor.op_by(Add, skew_of(0), step.constant as u64 % 4);
                for (index, stride) in step.indices {
                    if index_alignment(source, (index, stride)) < WORD {
                        let bytes = cursor.op_by(Mul, cursor.resize(index, 32), stride.into());
                        sum = cursor.op(Add, sum, bytes);
                    }
                }
                sum
            }
            Phi => {
                let phi = cursor.phi(zero.ty());
                phis.push((source, phi));
                phi
            }
            Select => cursor.select(source.operand(0), skew_of(1), skew_of(2)),
            IntToPtr => cursor.resize(source.operand(0), 32),
            Load => Cursor::after(source).cast(PtrToInt, source.value(), zero.ty()),
            _ => skew_of(0),
        };
        skews.insert(source.value(), skew);
    }
    for (old, phi) in phis {
        for (pointer, block) in old.incoming() {
            ir::add_input(phi, skews.get(&pointer).copied().unwrap_or(zero), block);
        }
    }
    skews
}
