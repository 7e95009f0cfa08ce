//! Arithmetic in few words, for passes that write out many instructions.
//!
//! inkwell's builder wants each operand as its own kind of value, and returns an error that only
//! a wrong type can cause. Here any [`Value`] will do, and a wrong type is a bug.

use inkwell::builder::{Builder, BuilderError};
use inkwell::context::ContextRef;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    AnyValue, BasicValueEnum, FunctionValue, InstructionOpcode, InstructionValue,
};
use inkwell::{FloatPredicate, IntPredicate};

use crate::llvm::{BuilderExt, InstructionExt, Type, Value};

pub struct Emit<'ctx> {
    pub builder: Builder<'ctx>,
    pub context: ContextRef<'ctx>,
}

/// Panics on a handle.
pub fn basic(value: Value) -> BasicValueEnum {
    value.as_basic().expect("it is not a handle")
}

fn basic_type(ty: Type) -> BasicTypeEnum {
    ty.as_basic().expect("it is not a handle")
}

fn built<'ctx>(result: Result<impl AnyValue<'ctx>, BuilderError>) -> Value<'ctx> {
    Value::of(result.expect("the builder is positioned and the types fit"))
}

fn aligned(access: Value, alignment: u32) -> Value {
    let instruction = access.as_instruction().expect("it is a load or a stack slot");
    instruction.set_alignment(alignment).expect("it is a power of two");
    access
}

impl<'ctx> Emit<'ctx> {
    pub fn before(instruction: InstructionValue<'ctx>) -> Self {
        Self { builder: Builder::before(instruction), context: instruction.value().ty().context() }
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

    /// An integer of type `ty`, from the low bits of `number`.
    pub fn int(&self, ty: Type<'ctx>, number: u64) -> Value<'ctx> {
        let ty = basic_type(ty).into_int_type();
        let spare = 64u32.saturating_sub(ty.get_bit_width());
        Value::of(ty.const_int(number << spare >> spare, false))
    }

    /// An `i32`.
    pub fn word(&self, number: u32) -> Value<'ctx> {
        Value::of(self.context.i32_type().const_int(number.into(), false))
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
        let (a, ty) = (basic(a).into_int_value(), basic_type(self.int_type(bits)).into_int_type());
        built(self.builder.build_int_cast_sign_flag(a, ty, false, ""))
    }

    pub fn resize_float(&self, a: Value<'ctx>, ty: Type<'ctx>) -> Value<'ctx> {
        let (a, ty) = (basic(a).into_float_value(), basic_type(ty).into_float_type());
        built(self.builder.build_float_cast(a, ty, ""))
    }

    /// A scalar as an integer of its width.
    pub fn bits(&self, a: Value<'ctx>) -> Value<'ctx> {
        let width = a.ty().scalar_bits().expect("it is a number");
        self.cast(InstructionOpcode::BitCast, a, self.int_type(width))
    }

    pub fn icmp(&self, predicate: IntPredicate, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        let (a, b) = (basic(a).into_int_value(), basic(b).into_int_value());
        built(self.builder.build_int_compare(predicate, a, b, ""))
    }

    pub fn icmp_by(&self, predicate: IntPredicate, a: Value<'ctx>, b: u64) -> Value<'ctx> {
        self.icmp(predicate, a, self.int(a.ty(), b))
    }

    pub fn fcmp(&self, predicate: FloatPredicate, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        let (a, b) = (basic(a).into_float_value(), basic(b).into_float_value());
        built(self.builder.build_float_compare(predicate, a, b, ""))
    }

    pub fn select(&self, condition: Value<'ctx>, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        built(self.builder.build_select(basic(condition).into_int_value(), basic(a), basic(b), ""))
    }

    pub fn call(&self, function: FunctionValue<'ctx>, arguments: &[Value<'ctx>]) -> Value<'ctx> {
        self.builder.call(function, arguments)
    }

    pub fn load(&self, ty: Type<'ctx>, pointer: Value<'ctx>, alignment: u32) -> Value<'ctx> {
        let load =
            built(self.builder.build_load(basic_type(ty), basic(pointer).into_pointer_value(), ""));
        aligned(load, alignment)
    }

    pub fn stack_slot(&self, ty: Type<'ctx>, alignment: u32) -> Value<'ctx> {
        aligned(built(self.builder.build_alloca(basic_type(ty), "")), alignment)
    }

    /// The lanes of a vector, or the members of a struct or an array. A scalar is its only part.
    pub fn parts(&self, whole: Value<'ctx>) -> Vec<Value<'ctx>> {
        let part = |index| match basic(whole) {
            BasicValueEnum::VectorValue(vector) => {
                let index = self.context.i32_type().const_int(u64::from(index), false);
                built(self.builder.build_extract_element(vector, index, ""))
            }
            BasicValueEnum::StructValue(all) => {
                built(self.builder.build_extract_value(all, index, ""))
            }
            BasicValueEnum::ArrayValue(all) => {
                built(self.builder.build_extract_value(all, index, ""))
            }
            _ => whole,
        };
        (0..part_types(whole.ty()).len() as u32).map(part).collect()
    }

    /// The inverse of [`parts`](Self::parts).
    pub fn join(&self, ty: Type<'ctx>, parts: &[Value<'ctx>]) -> Value<'ctx> {
        (0..).zip(parts).fold(ty.poison(), |whole, (index, &part)| match basic(whole) {
            BasicValueEnum::VectorValue(vector) => {
                let index = self.context.i32_type().const_int(u64::from(index), false);
                built(self.builder.build_insert_element(vector, basic(part), index, ""))
            }
            BasicValueEnum::StructValue(all) => {
                built(self.builder.build_insert_value(all, basic(part), index, ""))
            }
            BasicValueEnum::ArrayValue(all) => {
                built(self.builder.build_insert_value(all, basic(part), index, ""))
            }
            _ => part,
        })
    }

    pub fn vector(&self, lanes: &[Value<'ctx>]) -> Value<'ctx> {
        match (basic_type(lanes[0].ty()), lanes.len() as u32) {
            (_, 1) => lanes[0],
            (BasicTypeEnum::IntType(ty), count) => self.join(Type::of(ty.vec_type(count)), lanes),
            (ty, count) => self.join(Type::of(ty.into_float_type().vec_type(count)), lanes),
        }
    }
}

/// The types of [`Emit::parts`].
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
    build: impl FnOnce(&Emit<'ctx>) -> Value<'ctx>,
) {
    let new = build(&Emit::before(instruction));
    instruction.replace_with(new);
}
