//! Keeps in memory each value that is loaded in a loop and used after it.
//!
//! SwiftShader runs a loop until its last lane has left, and computes each value anew for all lanes.
//! A lane that left earlier keeps only its phis and its memory, so what it had loaded becomes zero.
//! The variable's index is `z ^ z`. Other drivers fold that, and then remove the variable again.
//!
//! ```llvm
//! loop: %x = load i32, ptr %p                loop: %x = load i32, ptr %p
//!                                     =>           store i32 %x, ptr %kept[%z ^ %z]
//! end:  use %x                               end:  use (load i32, ptr %kept[%z ^ %z])
//! ```

use std::collections::HashSet;

use inkwell::IntPredicate::NE;
use inkwell::basic_block::BasicBlock;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::analysis::flow::terminator;
use crate::backend::vulkan::dialect::{hidden_zero, space};
use crate::backend::vulkan::flow::Loops;
use crate::backend::vulkan::shape::Shape;
use crate::ir::Cursor;
use crate::llvm::{BuilderExt, InstructionExt, Type, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "vulkan-loop-values",
    program: "SwiftShader",
    fault: "loses what a work-item has loaded in a loop, if its neighbours stay there longer",
    report: None,
};

/// An operand of an instruction.
type Use<'ctx> = (InstructionValue<'ctx>, usize);

/// Each cycle of the function must have one entry.
pub fn apply<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>) {
    let uses = Vec::from_iter(escaping(function).into_iter().flat_map(|(_, uses)| uses));
    if uses.is_empty() {
        return;
    }
    // A phi's input is loaded on the edge, which needs a block. That renumbers the inputs.
    let edges =
        Vec::from_iter(uses.iter().filter_map(|&it| Some((source_block(it)?, it.0.block()))));
    for (from, to) in edges {
        let successors = terminator(from).successors();
        if successors.len() > 1 && successors.contains(&to) {
            terminator(from).split_edges(to);
        }
    }
    let entry = Cursor::at_entry(function);
    let zero = hidden_zero(module, &entry, 0);
    let index = entry.op(Xor, zero, zero);
    for (source, uses) in escaping(function) {
        let after = if source.get_opcode() == Phi {
            Cursor::after_phis(source)
        } else {
            Cursor::after(source)
        };
        let slots = Vec::from_iter(words(&after, source.value()).into_iter().map(|word| {
            let slot = entry.stack_slot(Type::of(entry.context.i32_type().array_type(1)), 4);
            after.store(word, after.builder.element(word.ty(), slot, index), 4);
            slot
        }));
        for (user, operand) in uses {
            let cursor = Cursor::before(source_block((user, operand)).map_or(user, terminator));
            let int = index.ty();
            let load = |&slot| cursor.load(int, cursor.builder.element(int, slot, index), 4);
            let kept = from_words(&cursor, &mut slots.iter().map(load), source.value().ty());
            user.replace_operand(operand, kept);
        }
    }
}

/// The values at risk, each with its uses beyond its loop.
fn escaping(function: FunctionValue) -> Vec<(InstructionValue, Vec<Use>)> {
    let shape = Shape::of(function, &HashSet::new());
    let loops =
        Loops::find(&shape.graph, &shape.graph.dominators()).expect("the graph is reducible");
    let (mut at_risk, mut escapes) = (HashSet::new(), Vec::new());
    for (node, block) in
        shape.blocks.iter().enumerate().filter(|&(node, _)| loops.around(node) != 0)
    {
        let is_beyond = |user: &InstructionValue| {
            shape.nodes.get(&user.block()).is_some_and(|&to| loops.left(node, to).next().is_some())
        };
        for source in block.get_instructions() {
            let value = source.value();
            let is_carried = source.get_opcode() == Phi && shape.graph.is_header(node);
            if is_carried
                || !(is_masked(source) || value.operands().any(|it| at_risk.contains(&it)))
            {
                continue;
            }
            at_risk.insert(value);
            let (mut seen, mut uses) = (HashSet::new(), Vec::new());
            for user in value.users().into_iter().filter_map(Value::as_instruction) {
                if is_beyond(&user) && seen.insert(user) {
                    let operands = user.value().operands().enumerate();
                    uses.extend(operands.filter(|it| it.1 == value).map(|it| (user, it.0)));
                }
            }
            if !uses.is_empty() && value.ty().lanes().0.scalar_bits().is_some() {
                escapes.push((source, uses));
            }
        }
    }
    escapes
}

/// Whether a lane that is switched off gets another result.
fn is_masked(instruction: InstructionValue) -> bool {
    match instruction.accessed_pointer() {
        Some(pointer) => pointer.ty().address_space() != Some(space::PUSH_CONSTANT),
        None => instruction.get_opcode() == Call && instruction.intrinsic().is_none(),
    }
}

/// The block that an input of a phi comes from.
fn source_block((user, operand): Use) -> Option<BasicBlock> {
    user.incoming().get(operand).map(|&(_, block)| block)
}

fn words<'ctx>(cursor: &Cursor<'ctx>, x: Value<'ctx>) -> Vec<Value<'ctx>> {
    let (ty, int) = (x.ty(), cursor.int_type(32));
    match ty.scalar_bits() {
        None => cursor.parts(x).into_iter().flat_map(|lane| words(cursor, lane)).collect(),
        Some(1) => vec![cursor.resize(x, 32)],
        Some(16) => vec![cursor.cast(BitCast, cursor.splat(x, 2), int)],
        Some(bits) => cursor.parts(cursor.cast(BitCast, x, int.with_lanes(bits / 32))),
    }
}

fn from_words<'ctx>(
    cursor: &Cursor<'ctx>,
    words: &mut dyn Iterator<Item = Value<'ctx>>,
    ty: Type<'ctx>,
) -> Value<'ctx> {
    let Some(bits) = ty.scalar_bits() else {
        let (lane, count) = ty.lanes();
        return cursor.vector(&Vec::from_iter((0..count).map(|_| from_words(cursor, words, lane))));
    };
    let whole = cursor.vector(&Vec::from_iter(words.take(bits.div_ceil(32) as usize)));
    match bits {
        1 => cursor.icmp_by(NE, whole, 0),
        16 => cursor.part(cursor.cast(BitCast, whole, ty.with_lanes(2)), 0),
        _ => cursor.cast(BitCast, whole, ty),
    }
}
