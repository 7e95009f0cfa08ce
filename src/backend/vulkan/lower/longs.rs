//! `vulkan-split-longs`: computes 64-bit integers as pairs of words, for a device that has none.
//!
//! ```llvm
//! %sum = add i64 %a, %b     =>     %sum.low  = add i32 %a.low, %b.low
//!                                  %sum.high = %a.high + %b.high + (%sum.low < %a.low)
//! ```
//!
//! An `i64` is left only to carry a pair into and out of a call, and is written as a vector. Divisions
//! and conversions have become [calls](call_helpers) before.

use std::collections::HashMap;

use inkwell::IntPredicate::{self, EQ, NE, SGE, SGT, SLE, SLT, UGE, UGT, ULE, ULT};
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionOpcode, InstructionValue};

use super::intrinsics::Expander;
use crate::analysis::flow::reverse_post_order;
use crate::backend::vulkan::dialect::Primitive;
use crate::backend::vulkan::profile::Profile;
use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-split-longs",
    summary: "compute 64-bit integers as pairs of words, if the device lacks them",
    run: Run::Plain(run),
};

/// The low word and the high word.
type Pair<'ctx> = [Value<'ctx>; 2];

fn is_long(ty: Type) -> bool {
    ty.int_width() == Some(64)
}

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = &*Profile::of(session);
    for function in module.definitions().into_iter().filter(|_| profile.binary.splits_longs) {
        if function
            .instructions()
            .iter()
            .any(|it| it.get_opcode() == Switch && is_long(it.operand(0).ty()))
        {
            function.simplify("lower-switch");
        }
        if function.instructions().iter().any(|it| it.types().any(is_long)) {
            function.remove_unreachable_blocks();
            Splitter { module, profile, pairs: HashMap::new() }.split(function);
            function.simplify("instsimplify,adce");
        }
    }
    Ok(())
}

/// Replaces the operations that take many steps by calls of `long_pairs.h`.
pub fn call_helpers<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>) {
    let is_wide = |ty: Type| matches!(ty.int_width(), Some(33..=64));
    for old in function.instructions() {
        let (opcode, ty) = (old.get_opcode(), old.value().ty());
        let is_signed = matches!(opcode, SDiv | SIToFP | FPToSI);
        let integer = if is_signed { "long" } else { "ulong" };
        let call = |cursor: &Cursor<'ctx>, name: String, result, arguments: &[Value<'ctx>]| {
            cursor.call(module.declare_for(&format!("__ocl_{name}"), result, arguments), arguments)
        };
        let real = |cursor: &Cursor<'ctx>, ty: Type<'ctx>| match ty.float_width() {
            Some(64) => ("double", ty),
            _ => ("float", cursor.float_type()),
        };
        match opcode {
            UDiv | SDiv | URem if is_wide(ty) => ir::replace(old, |cursor| {
                let [a, b] = [0, 1].map(|side| cursor.resize_as(old.operand(side), 64, is_signed));
                let shift = b
                    .as_constant_int()
                    .filter(|it| it.is_power_of_two())
                    .map(|it| it.ilog2().into());
                let quotient = match shift {
                    Some(by) if !is_signed => cursor.op_by(LShr, a, by),
                    Some(by @ ..63) if old.get_exact_flag() == Ok(true) => {
                        cursor.op_by(AShr, a, by)
                    }
                    _ => call(cursor, format!("divide_{integer}"), a.ty(), &[a, b]),
                };
                let result = if opcode == URem {
                    cursor.op(Sub, a, cursor.op(Mul, quotient, b))
                } else {
                    quotient
                };
                cursor.resize(result, ty.int_width().unwrap_or(64))
            }),
            UIToFP | SIToFP if is_wide(old.operand(0).ty()) => ir::replace(old, |cursor| {
                let ((name, result), whole) =
                    (real(cursor, ty), cursor.resize_as(old.operand(0), 64, is_signed));
                cursor.resize_float(
                    call(cursor, format!("{integer}_to_{name}"), result, &[whole]),
                    ty,
                )
            }),
            FPToUI | FPToSI if is_wide(ty) => ir::replace(old, |cursor| {
                let (name, taken) = real(cursor, old.operand(0).ty());
                let number = [cursor.resize_float(old.operand(0), taken)];
                let whole =
                    call(cursor, format!("{name}_to_{integer}"), cursor.int_type(64), &number);
                cursor.resize(whole, ty.int_width().unwrap_or(64))
            }),
            _ => {}
        }
    }
}

struct Splitter<'a, 'ctx> {
    module: &'a Module<'ctx>,
    profile: &'a Profile,
    pairs: HashMap<Value<'ctx>, Pair<'ctx>>,
}

impl<'ctx> Splitter<'_, 'ctx> {
    fn split(&mut self, function: FunctionValue<'ctx>) {
        let blocks = reverse_post_order(function).into_iter();
        let code = Vec::from_iter(blocks.flat_map(|block| block.get_instructions()));
        for parameter in function.parameters().into_iter().filter(|it| is_long(it.ty())) {
            self.pairs.insert(parameter, unpack(&Cursor::at_entry(function), parameter));
        }
        let mut replaced = Vec::new();
        for old in code
            .into_iter()
            .filter(|it| it.get_opcode() != GetElementPtr && it.types().any(is_long))
        {
            let cursor = Cursor::before(old);
            if let Some(pair) = self.pair(&cursor, old) {
                self.pairs.insert(old.value(), pair);
                replaced.push(old);
            } else if let Some(new) = self.single(&cursor, old) {
                old.replace_with(new);
            } else {
                self.carry(&cursor, old);
            }
        }
        for &old in &replaced {
            for (input, block) in old.incoming() {
                let pairs = self.of(old.value()).into_iter().zip(self.of(input));
                pairs.for_each(|(phi, word)| ir::add_input(phi, word, block));
            }
        }
        replaced.into_iter().for_each(|old| old.replace_with(old.value().ty().poison()));
    }

    fn of(&self, long: Value<'ctx>) -> Pair<'ctx> {
        self.pairs.get(&long).copied().unwrap_or_else(|| {
            let bits = long.as_constant_int().unwrap_or(0);
            [bits as u32, (bits >> 32) as u32].map(|word| Value::word(long.ty().context(), word))
        })
    }

    /// Leaves an instruction as it is, between a packing of its operands and an unpacking of its result.
    fn carry(&mut self, cursor: &Cursor<'ctx>, user: InstructionValue<'ctx>) {
        for (index, operand) in Vec::from_iter(user.value().operands()).into_iter().enumerate() {
            if let Some(pair) = self.pairs.get(&operand) {
                user.replace_operand(
                    index,
                    cursor.cast(BitCast, cursor.vector(pair), operand.ty()),
                );
            }
        }
        if is_long(user.value().ty()) {
            self.pairs.insert(user.value(), unpack(&Cursor::after(user), user.value()));
        }
    }

    /// The result of an instruction that gives a `long`.
    fn pair(&self, cursor: &Cursor<'ctx>, old: InstructionValue<'ctx>) -> Option<Pair<'ctx>> {
        let (opcode, side) = (old.get_opcode(), |index| self.of(old.operand(index)));
        let each = |opcode| [0, 1].map(|word| cursor.op(opcode, side(0)[word], side(1)[word]));
        let is_below = |a, b| cursor.resize(cursor.icmp(ULT, a, b), 32);
        Some(match opcode {
            _ if !is_long(old.value().ty()) => return None,
            And | Or | Xor => each(opcode),
            Add => {
                let [low, high] = each(Add);
                [low, cursor.op(Add, high, is_below(low, side(0)[0]))]
            }
            Sub => {
                let [low, high] = each(Sub);
                [low, cursor.op(Sub, high, is_below(side(0)[0], side(1)[0]))]
            }
            Mul => {
                let (a, b) = (side(0), side(1));
                let crossed =
                    cursor.op(Add, cursor.op(Mul, a[0], b[1]), cursor.op(Mul, a[1], b[0]));
                let upper = match self.profile.avoids.extended_products {
                    true => Expander::before(self.module, old).upper_product(a[0], b[0]),
                    false => {
                        Primitive::UpperProduct.call(self.module, cursor, a[0].ty(), &[a[0], b[0]])
                    }
                };
                [cursor.op(Mul, a[0], b[0]), cursor.op(Add, upper, crossed)]
            }
            Shl | LShr | AShr => shift(cursor, opcode, side(0), side(1)[0]),
            ZExt => [cursor.resize(old.operand(0), 32), cursor.word(0)],
            SExt => {
                let low = cursor.resize_as(old.operand(0), 32, true);
                [low, cursor.op_by(AShr, low, 31)]
            }
            Select => {
                [0, 1].map(|word| cursor.select(old.operand(0), side(1)[word], side(2)[word]))
            }
            Phi => [(); 2].map(|()| cursor.phi(cursor.int_type(32))),
            Freeze => side(0),
            BitCast if is_long(old.operand(0).ty()) => side(0),
            BitCast => unpack(cursor, old.operand(0)),
            _ => return None,
        })
    }

    /// The result of an instruction that only takes a `long`.
    fn single(&self, cursor: &Cursor<'ctx>, old: InstructionValue<'ctx>) -> Option<Value<'ctx>> {
        let (ty, side) = (old.value().ty(), |index| self.of(old.operand(index)));
        Some(match old.get_opcode() {
            Trunc => cursor.resize(side(0)[0], ty.int_width().filter(|&bits| bits <= 32)?),
            BitCast => cursor.cast(BitCast, cursor.vector(&side(0)), ty),
            ICmp => compare(cursor, old.get_icmp_predicate()?, side(0), side(1)),
            _ => return None,
        })
    }
}

fn unpack<'ctx>(cursor: &Cursor<'ctx>, whole: Value<'ctx>) -> Pair<'ctx> {
    let words = cursor.cast(BitCast, whole, cursor.int_type(32).with_lanes(2));
    [0, 1].map(|lane| cursor.part(words, lane))
}

fn shift<'ctx>(
    cursor: &Cursor<'ctx>,
    opcode: InstructionOpcode,
    [low, high]: Pair<'ctx>,
    by: Value<'ctx>,
) -> Pair<'ctx> {
    // Bits move from the word that is `first` into the other, which shifts the `plain` way.
    let (first, second, plain, back) =
        if opcode == Shl { (low, high, Shl, LShr) } else { (high, low, LShr, Shl) };
    let within = cursor.op_by(And, by, 31);
    let moved = cursor.op(opcode, first, within);
    // This takes two steps, because a shift by 32 is undefined.
    let crossing = cursor.op(back, cursor.op_by(back, first, 1), cursor.op_by(Xor, within, 31));
    let joined = cursor.op(Or, cursor.op(plain, second, within), crossing);
    let empty = if opcode == AShr { cursor.op_by(AShr, high, 31) } else { cursor.word(0) };
    let is_far = cursor.icmp_by(NE, cursor.op_by(And, by, 32), 0);
    let (first, second) =
        (cursor.select(is_far, empty, moved), cursor.select(is_far, moved, joined));
    if opcode == Shl { [first, second] } else { [second, first] }
}

fn compare<'ctx>(
    cursor: &Cursor<'ctx>,
    predicate: IntPredicate,
    a: Pair<'ctx>,
    b: Pair<'ctx>,
) -> Value<'ctx> {
    let unsigned = match predicate {
        SGE => UGE,
        SGT => UGT,
        SLE => ULE,
        SLT => ULT,
        other => other,
    };
    let [by_low, by_high] = [cursor.icmp(unsigned, a[0], b[0]), cursor.icmp(predicate, a[1], b[1])];
    cursor.select(cursor.icmp(EQ, a[1], b[1]), by_low, by_high)
}
