//! Arithmetic in few words, for passes that write out many instructions.
//!
//! inkwell's builder wants each operand as its own kind of value, and returns an error that only
//! a wrong type can cause. Here any [`Value`] will do, and a wrong type is a bug.

use std::collections::HashMap;

use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::ContextRef;
use inkwell::module::Module;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    AnyValue, BasicValueEnum, FunctionValue, InstructionOpcode, InstructionValue, PhiValue,
};
use inkwell::{AtomicOrdering, AtomicRMWBinOp, FloatPredicate, IntPredicate};

use crate::analysis::flow::terminator;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Type, Value};

pub struct Cursor<'ctx> {
    pub builder: Builder<'ctx>,
    pub context: ContextRef<'ctx>,
}

/// Panics on a handle.
pub fn basic(value: Value) -> BasicValueEnum {
    value.as_basic().expect("the operand is no image or sampler")
}

fn basic_type(ty: Type) -> BasicTypeEnum {
    ty.as_basic().expect("the operand is no image or sampler")
}

fn built<'ctx>(result: Result<impl AnyValue<'ctx>, BuilderError>) -> Value<'ctx> {
    Value::of(result.expect("the builder is positioned and the types fit"))
}

fn aligned(access: Value, alignment: u32) -> Value {
    let instruction = access.as_instruction().expect("an access or a stack slot is an instruction");
    instruction.set_alignment(alignment).expect("an alignment is a power of two");
    access
}

impl<'ctx> Cursor<'ctx> {
    pub fn before(instruction: InstructionValue<'ctx>) -> Self {
        Self { builder: Builder::before(instruction), context: instruction.value().ty().context() }
    }

    /// `instruction` must be neither a phi nor a terminator.
    pub fn after(instruction: InstructionValue<'ctx>) -> Self {
        Self::before(instruction.get_next_instruction().expect("a block has a terminator"))
    }

    pub fn at_entry(function: FunctionValue<'ctx>) -> Self {
        Self::before(function.first_instruction())
    }

    /// After the phis that start the block of `instruction`.
    pub fn after_phis(instruction: InstructionValue<'ctx>) -> Self {
        let mut rest = std::iter::successors(Some(instruction), |i| i.get_next_instruction());
        let next = rest.find(|next| next.get_opcode() != InstructionOpcode::Phi);
        Self::before(next.expect("a block has a terminator"))
    }

    pub fn int_type(&self, bits: u32) -> Type<'ctx> {
        let bits = bits.try_into().expect("an integer has bits");
        Type::of(self.context.custom_width_int_type(bits).expect("the width is in range"))
    }

    pub fn float_type(&self) -> Type<'ctx> {
        Type::of(self.context.f32_type())
    }

    /// An integer of type `ty`, from the low bits of `number`.
    pub fn int(&self, ty: Type<'ctx>, number: u64) -> Value<'ctx> {
        let ty = basic_type(ty).into_int_type();
        let spare = 64u32.saturating_sub(ty.get_bit_width());
        Value::of(ty.const_int(number << spare >> spare, false))
    }

    /// An `i32`.
    pub fn word(&self, number: u32) -> Value<'ctx> {
        Value::word(self.context, number)
    }

    pub fn float(&self, ty: Type<'ctx>, number: f64) -> Value<'ctx> {
        Value::of(basic_type(ty).into_float_type().const_float(number))
    }

    pub fn op(&self, opcode: InstructionOpcode, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        built(self.builder.build_binop(opcode, basic(a), basic(b), ""))
    }

    /// An integer operation with a literal, left out where it would change nothing.
    pub fn op_by(&self, opcode: InstructionOpcode, a: Value<'ctx>, b: u64) -> Value<'ctx> {
        use InstructionOpcode::*;
        match (opcode, b) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) => a,
            _ => self.op(opcode, a, self.int(a.ty(), b)),
        }
    }

    pub fn cast(&self, opcode: InstructionOpcode, a: Value<'ctx>, ty: Type<'ctx>) -> Value<'ctx> {
        built(self.builder.build_cast(opcode, basic(a), basic_type(ty), ""))
    }

    /// Truncates an integer, or extends it with zeros.
    pub fn resize(&self, a: Value<'ctx>, bits: u32) -> Value<'ctx> {
        self.resize_as(a, bits, false)
    }

    /// Truncates an integer, or extends it as a signed or an unsigned one.
    pub fn resize_as(&self, a: Value<'ctx>, bits: u32, is_signed: bool) -> Value<'ctx> {
        let (a, ty) = (basic(a).into_int_value(), basic_type(self.int_type(bits)).into_int_type());
        built(self.builder.build_int_cast_sign_flag(a, ty, is_signed, ""))
    }

    /// The values of signed integers as floats. Floats stay as they are.
    pub fn to_float(&self, a: Value<'ctx>) -> Value<'ctx> {
        match a.ty().lanes() {
            (lane, _) if lane.int_width().is_none() => a,
            (_, count) => {
                self.cast(InstructionOpcode::SIToFP, a, self.float_type().with_lanes(count))
            }
        }
    }

    pub fn resize_float(&self, a: Value<'ctx>, ty: Type<'ctx>) -> Value<'ctx> {
        let (a, ty) = (basic(a).into_float_value(), basic_type(ty).into_float_type());
        built(self.builder.build_float_cast(a, ty, ""))
    }

    /// A scalar as an integer of its width.
    pub fn bits(&self, a: Value<'ctx>) -> Value<'ctx> {
        let width = a.ty().scalar_bits().expect("the value is a number");
        self.cast(InstructionOpcode::BitCast, a, self.int_type(width))
    }

    pub fn icmp(&self, predicate: IntPredicate, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        let (a, b) = (basic(a).into_int_value(), basic(b).into_int_value());
        built(self.builder.build_int_compare(predicate, a, b, ""))
    }

    /// Whether two pointers are equal.
    pub fn is_same_pointer(&self, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        let (a, b) = (basic(a).into_pointer_value(), basic(b).into_pointer_value());
        built(self.builder.build_int_compare(IntPredicate::EQ, a, b, ""))
    }

    pub fn icmp_by(&self, predicate: IntPredicate, a: Value<'ctx>, b: u64) -> Value<'ctx> {
        self.icmp(predicate, a, self.int(a.ty(), b))
    }

    /// Also of each lane of a vector.
    pub fn fcmp(&self, predicate: FloatPredicate, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        if let BasicValueEnum::VectorValue(a) = basic(a) {
            let b = basic(b).into_vector_value();
            return built(self.builder.build_float_compare(predicate, a, b, ""));
        }
        let (a, b) = (basic(a).into_float_value(), basic(b).into_float_value());
        built(self.builder.build_float_compare(predicate, a, b, ""))
    }

    pub fn is_nan(&self, a: Value<'ctx>) -> Value<'ctx> {
        self.fcmp(FloatPredicate::UNO, a, a)
    }

    pub fn select(&self, condition: Value<'ctx>, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        let (a, b) = (basic(a), basic(b));
        built(match basic(condition) {
            BasicValueEnum::VectorValue(each) => self.builder.build_select(each, a, b, ""),
            all => self.builder.build_select(all.into_int_value(), a, b, ""),
        })
    }

    /// A phi, whose inputs may be added later.
    pub fn phi(&self, ty: Type<'ctx>) -> Value<'ctx> {
        built(self.builder.build_phi(basic_type(ty), ""))
    }

    /// A phi of the values with which the branches that end in `ends` arrive.
    pub fn merge(
        &self,
        values: [Value<'ctx>; 2],
        ends: [InstructionValue<'ctx>; 2],
    ) -> Value<'ctx> {
        let phi = self.phi(values[0].ty());
        values.into_iter().zip(ends).for_each(|(value, end)| add_input(phi, value, end.block()));
        phi
    }

    pub fn call(&self, function: FunctionValue<'ctx>, arguments: &[Value<'ctx>]) -> Value<'ctx> {
        self.builder.call(function, arguments)
    }

    /// Calls `llvm.NAME`, which is overloaded on its first operand.
    pub fn intrinsic(
        &self,
        module: &Module<'ctx>,
        name: &str,
        operands: &[Value<'ctx>],
    ) -> Value<'ctx> {
        self.call(module.intrinsic(&format!("llvm.{name}"), &[operands[0].ty()]), operands)
    }

    pub fn load(&self, ty: Type<'ctx>, pointer: Value<'ctx>, alignment: u32) -> Value<'ctx> {
        let load =
            built(self.builder.build_load(basic_type(ty), basic(pointer).into_pointer_value(), ""));
        aligned(load, alignment)
    }

    pub fn store(&self, value: Value<'ctx>, pointer: Value<'ctx>, alignment: u32) -> Value<'ctx> {
        let store = self.builder.build_store(basic(pointer).into_pointer_value(), basic(value));
        aligned(built(store), alignment)
    }

    pub fn copy_bytes(&self, to: Value<'ctx>, from: Value<'ctx>, count: u32, alignment: u32) {
        let [to, from] = [to, from].map(|pointer| basic(pointer).into_pointer_value());
        let count = basic(self.word(count)).into_int_value();
        built(self.builder.build_memcpy(to, alignment, from, alignment, count));
    }

    pub fn atomic(
        &self,
        operation: AtomicRMWBinOp,
        pointer: Value<'ctx>,
        operand: Value<'ctx>,
        ordering: AtomicOrdering,
    ) -> Value<'ctx> {
        let (pointer, operand) =
            (basic(pointer).into_pointer_value(), basic(operand).into_int_value());
        built(self.builder.build_atomicrmw(operation, pointer, operand, ordering))
    }

    /// The result is a pair: the value found, and whether that was `old`.
    pub fn compare_exchange(
        &self,
        pointer: Value<'ctx>,
        [old, new]: [Value<'ctx>; 2],
        ordering: AtomicOrdering,
    ) -> Value<'ctx> {
        let (pointer, failure) = (basic(pointer).into_pointer_value(), AtomicOrdering::Monotonic);
        built(self.builder.build_cmpxchg(pointer, basic(old), basic(new), ordering, failure))
    }

    pub fn fence(&self, ordering: AtomicOrdering) {
        built(self.builder.build_fence(ordering, false, ""));
    }

    pub fn stack_slot(&self, ty: Type<'ctx>, alignment: u32) -> Value<'ctx> {
        aligned(built(self.builder.build_alloca(basic_type(ty), "")), alignment)
    }

    /// The address `bytes` after `pointer`.
    pub fn offset(&self, pointer: Value<'ctx>, bytes: Value<'ctx>) -> Value<'ctx> {
        self.builder.element(self.int_type(8), pointer, bytes)
    }

    /// Converts between pointers and integers.
    pub fn cast_pointer(&self, a: Value<'ctx>, ty: Type<'ctx>) -> Value<'ctx> {
        self.builder.cast_handle(a, ty).expect("each is a pointer or an integer")
    }

    /// A lane of a vector, or a member of a struct or an array. A scalar is its only part.
    pub fn part(&self, whole: Value<'ctx>, index: u32) -> Value<'ctx> {
        let builder = &self.builder;
        match basic(whole) {
            BasicValueEnum::VectorValue(all) => built(builder.build_extract_element(
                all,
                basic(self.word(index)).into_int_value(),
                "",
            )),
            BasicValueEnum::StructValue(all) => built(builder.build_extract_value(all, index, "")),
            BasicValueEnum::ArrayValue(all) => built(builder.build_extract_value(all, index, "")),
            _ => whole,
        }
    }

    pub fn parts(&self, whole: Value<'ctx>) -> Vec<Value<'ctx>> {
        (0..part_types(whole.ty()).len() as u32).map(|index| self.part(whole, index)).collect()
    }

    pub fn with_part(&self, whole: Value<'ctx>, index: u32, part: Value<'ctx>) -> Value<'ctx> {
        let (builder, new) = (&self.builder, basic(part));
        match basic(whole) {
            BasicValueEnum::VectorValue(all) => {
                let index = basic(self.word(index)).into_int_value();
                built(builder.build_insert_element(all, new, index, ""))
            }
            BasicValueEnum::StructValue(all) => {
                built(builder.build_insert_value(all, new, index, ""))
            }
            BasicValueEnum::ArrayValue(all) => {
                built(builder.build_insert_value(all, new, index, ""))
            }
            _ => part,
        }
    }

    /// `whole`, with `parts` in place of its first ones.
    pub fn with_parts(&self, whole: Value<'ctx>, parts: &[Value<'ctx>]) -> Value<'ctx> {
        (0..).zip(parts).fold(whole, |whole, (index, &part)| self.with_part(whole, index, part))
    }

    /// The inverse of [`parts`](Self::parts).
    pub fn join(&self, ty: Type<'ctx>, parts: &[Value<'ctx>]) -> Value<'ctx> {
        self.with_parts(ty.poison(), parts)
    }

    /// One lane stays a scalar.
    pub fn vector(&self, lanes: &[Value<'ctx>]) -> Value<'ctx> {
        self.join(lanes[0].ty().with_lanes(lanes.len() as u32), lanes)
    }

    /// One lane stays a scalar.
    pub fn splat(&self, lane: Value<'ctx>, count: u32) -> Value<'ctx> {
        let BasicValueEnum::VectorValue(empty) = basic(lane.ty().with_lanes(count).poison()) else {
            return lane;
        };
        // As LLVM's own builder spells it.
        let first = self.context.i64_type().const_zero();
        let one = built(self.builder.build_insert_element(empty, basic(lane), first, ""));
        self.swizzle(one, &vec![0; count as usize])
    }

    pub fn swizzle(&self, vector: Value<'ctx>, lanes: &[u32]) -> Value<'ctx> {
        let mask = self.vector(&Vec::from_iter(lanes.iter().map(|&lane| self.word(lane))));
        let [vector, unused, mask] =
            [vector, vector.ty().poison(), mask].map(|v| basic(v).into_vector_value());
        built(self.builder.build_shuffle_vector(vector, unused, mask, ""))
    }
}

/// The types of [`Cursor::parts`].
pub fn part_types(ty: Type) -> Vec<Type> {
    match ty.as_basic() {
        Some(BasicTypeEnum::StructType(ty)) => ty.get_field_types_iter().map(Type::of).collect(),
        Some(BasicTypeEnum::ArrayType(ty)) => {
            vec![Type::of(ty.get_element_type()); ty.len() as usize]
        }
        _ => vec![ty.lanes().0; ty.lanes().1 as usize],
    }
}

/// Replaces `instruction` by what `build` emits before it.
pub fn replace<'ctx>(
    instruction: InstructionValue<'ctx>,
    build: impl FnOnce(&Cursor<'ctx>) -> Value<'ctx>,
) {
    let new = build(&Cursor::before(instruction));
    instruction.replace_with(new);
}

/// Joins the results of the two branches that end in `ends`, just before `place`. Each number gets
/// its own phi, because vectors may have been split already.
pub fn merge_parts<'ctx>(
    results: [Value<'ctx>; 2],
    ends: [InstructionValue<'ctx>; 2],
    place: InstructionValue<'ctx>,
) -> Value<'ctx> {
    let ty = results[0].ty();
    if part_types(ty) == [ty] {
        let first = place.block().get_first_instruction().expect("the block holds `place`");
        return Cursor::before(first).merge(results, ends);
    }
    let [low, high] = [0, 1].map(|side| Cursor::before(ends[side]).parts(results[side]));
    let parts = low.into_iter().zip(high).map(|pair| merge_parts(pair.into(), ends, place));
    Cursor::before(place).join(ty, &Vec::from_iter(parts))
}

pub fn add_input<'ctx>(phi: Value<'ctx>, value: Value<'ctx>, from: BasicBlock<'ctx>) {
    let phi = phi.as_instruction().and_then(|phi| PhiValue::try_from(phi).ok());
    phi.expect("the value is a phi").add_incoming(&[(&basic(value), from)]);
}

/// A phi of type `ty` before `old`, whose inputs are what `convert` makes of the old ones.
pub fn convert_phi<'ctx>(
    old: InstructionValue<'ctx>,
    ty: Type<'ctx>,
    convert: impl Fn(&Cursor<'ctx>, Value<'ctx>) -> Value<'ctx>,
) -> Value<'ctx> {
    let (phi, mut inputs) = (Cursor::before(old).phi(ty), HashMap::new());
    for (value, block) in old.incoming() {
        // A block that comes twice must bring the same value.
        let converted = || convert(&Cursor::before(terminator(block)), value);
        add_input(phi, *inputs.entry(block).or_insert_with(converted), block);
    }
    phi
}

/// Makes `piece`, which does a part of a load or a store, as volatile as that is.
pub fn keep_volatile<'ctx>(whole: InstructionValue, piece: Value<'ctx>) -> Value<'ctx> {
    with_volatile(piece, whole.get_volatile() == Ok(true))
}

/// `access` is a load or a store, and the ordering one that it can have.
pub fn with_ordering(access: Value, ordering: AtomicOrdering) -> Value {
    let instruction = access.as_instruction().expect("an access is never folded");
    instruction.set_atomic_ordering(ordering).expect("the ordering suits it");
    access
}

pub fn with_volatile(access: Value, is_volatile: bool) -> Value {
    let instruction = access.as_instruction().expect("an access is never folded");
    instruction.set_volatile(is_volatile).expect("the instruction accesses memory");
    access
}
