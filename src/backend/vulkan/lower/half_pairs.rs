//! `vulkan-pair-halves`: joins operations on halves into vectors of two.
//!
//! A GPU does two such operations in one instruction, but its driver does not join lanes that arrive
//! apart. The lanes of a vector are still neighbours here, so each operation joins the next of its kind.
//! A pair then passes through phis and selects as one word, which no driver takes apart.
//!
//! ```llvm
//! %x = fadd half %a, %c
//! %y = fadd half %b, %d     =>     %xy = fadd <2 x half> <%a, %b>, <%c, %d>
//! ```

use std::collections::HashMap;

use inkwell::basic_block::BasicBlock;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use crate::analysis::flow::{reverse_post_order, terminator};
use crate::backend::vulkan::dialect::Primitive;
use crate::backend::vulkan::profile::Profile;
use crate::diagnostic::Result;
use crate::ir::{self, Cursor, basic};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-pair-halves",
    summary: "join operations on halves into vectors of two",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let is_wanted = Profile::of(session).computes_with_halves;
    for function in module.definitions().into_iter().filter(|_| is_wanted) {
        if !function.instructions().iter().any(|it| it.value().ty().has_halves()) {
            continue;
        }
        reverse_post_order(function).into_iter().for_each(|block| pair_in(module, block));
        let mut pending =
            Vec::from_iter(function.instructions().into_iter().map(InstructionExt::value));
        while let Some(pair) = pending.pop() {
            pending.extend(make_whole(pair).into_iter().flatten());
        }
        function.fold_constant_operands();
        function.simplify("instsimplify,early-cse,adce");
    }
    Ok(())
}

fn pair_in<'ctx>(module: &Module<'ctx>, block: BasicBlock<'ctx>) {
    let mut waiting = Vec::<InstructionValue>::new();
    for second in Vec::from_iter(block.get_instructions()) {
        waiting.retain(|first| second.value().operands().all(|it| it != first.value()));
        if !has_packed_form(second) {
            continue;
        }
        let alike = waiting.iter().position(|&first| kind(first) == kind(second));
        match alike.map(|index| waiting.remove(index)).filter(|&first| is_worthwhile(first, second))
        {
            Some(first) => join(module, [first, second]),
            None => waiting.push(second),
        }
    }
}

fn has_packed_form(operation: InstructionValue) -> bool {
    operation.value().ty().float_width() == Some(16)
        && (matches!(operation.get_opcode(), FAdd | FSub | FMul | FNeg)
            || Primitive::of(operation) == Some(Primitive::MultiplyAdd)
            || operation
                .intrinsic()
                .is_some_and(|it| matches!(&*it, "fmuladd" | "minnum" | "maxnum")))
}

fn kind(operation: InstructionValue) -> impl PartialEq {
    (operation.get_opcode(), operation.callee(), operation.get_fast_math_flags().ok())
}

fn inputs(operation: InstructionValue) -> Vec<Value> {
    match operation.get_opcode() {
        Call => operation.arguments(),
        _ => operation.value().operands().collect(),
    }
}

/// The vector that a half is a lane of, and the lane's number.
fn origin(half: Value) -> Option<(Value, u64)> {
    let source = half.made_by(ExtractElement)?;
    Some((source.operand(0), source.operand(1).as_constant_int()?))
}

/// It takes an instruction to bring together the lanes of two vectors.
fn is_worthwhile<'ctx>(first: InstructionValue<'ctx>, second: InstructionValue<'ctx>) -> bool {
    let origins =
        inputs(first).into_iter().zip(inputs(second)).filter_map(|(a, b)| origin(a).zip(origin(b)));
    origins.filter(|((a, _), (b, _))| a != b).count() <= 1
}

fn join<'ctx>(module: &Module<'ctx>, old: [InstructionValue<'ctx>; 2]) {
    let cursor = Cursor::before(old[1]);
    let x = Vec::from_iter(
        inputs(old[0]).into_iter().zip(inputs(old[1])).map(|(a, b)| cursor.vector(&[a, b])),
    );
    let both = match (old[0].get_opcode(), old[0].intrinsic()) {
        (_, Some(name)) => cursor.intrinsic(module, &name, &x),
        (Call, None) => Primitive::MultiplyAdd.call(module, &cursor, x[0].ty(), &x),
        (FNeg, _) => {
            let negated = cursor.builder.build_float_neg(basic(x[0]).into_vector_value(), "");
            Value::of(negated.expect("the builder has a position"))
        }
        (opcode, _) => cursor.op(opcode, x[0], x[1]),
    };
    if let (Some(new), Ok(flags)) = (both.as_instruction(), old[0].get_fast_math_flags()) {
        new.add_fast_math_flags(flags);
    }
    old.into_iter().zip(cursor.parts(both)).for_each(|(old, lane)| old.replace_with(lane));
}

/// The two halves that a vector is put together from.
fn lanes_of(pair: Value) -> Option<[Value; 2]> {
    fn insertion(x: Value, lane: u64) -> Option<InstructionValue> {
        x.as_instruction().filter(|it| {
            it.get_opcode() == InsertElement && it.operand(2).as_constant_int() == Some(lane)
        })
    }
    let last = insertion(pair, 1).filter(|_| pair.ty().has_halves() && pair.ty().lanes().1 == 2)?;
    Some([insertion(last.operand(0), 0)?.operand(1), last.operand(1)])
}

/// Finds or makes a value that is the pair as a whole. Returns the pairs that this has put together.
fn make_whole<'ctx>(pair: Value<'ctx>) -> Option<Vec<Value<'ctx>>> {
    let [low, high] = lanes_of(pair).filter(|[low, high]| low != high && pair.is_used())?;
    if let (Some((whole, 0)), Some((other, 1))) = (origin(low), origin(high)) {
        (whole == other).then(|| pair.replace_uses_with(whole));
        return None;
    }
    let (low, high, mut made) = (low.as_instruction()?, high.as_instruction()?, Vec::new());
    let mut word = |cursor: &Cursor<'ctx>, lanes: [Value<'ctx>; 2]| {
        made.push(cursor.vector(&lanes));
        cursor.cast(BitCast, made[made.len() - 1], cursor.int_type(32))
    };
    match [low, high].map(InstructionValue::get_opcode) {
        [Select, Select] if low.operand(0) == high.operand(0) => {
            let cursor = Cursor::before(pair.as_instruction()?);
            let [a, b] = [1, 2].map(|side| word(&cursor, [low.operand(side), high.operand(side)]));
            pair.replace_uses_with(cursor.cast(
                BitCast,
                cursor.select(low.operand(0), a, b),
                pair.ty(),
            ));
        }
        [Phi, Phi] if low.block() == high.block() => {
            let cursor = Cursor::before(low);
            let (phi, mut inputs) = (cursor.phi(cursor.int_type(32)), HashMap::new());
            let highs = HashMap::<_, _>::from_iter(
                high.incoming().into_iter().map(|(it, from)| (from, it)),
            );
            for (input, from) in low.incoming() {
                let new = || word(&Cursor::before(terminator(from)), [input, highs[&from]]);
                ir::add_input(phi, *inputs.entry(from).or_insert_with(new), from);
            }
            let cursor = Cursor::after_phis(low);
            let lanes = cursor.parts(cursor.cast(BitCast, phi, pair.ty()));
            [low, high]
                .into_iter()
                .zip(lanes)
                .for_each(|(old, lane)| old.value().replace_uses_with(lane));
            made.push(pair);
        }
        _ => {}
    }
    Some(made)
}
