//! `spirv-legalize-vectors`: leaves only the vectors and selects that SPIR-V 1.0 has.
//!
//! A vector has 2, 3, 4, 8 or 16 lanes of numbers or booleans, and booleans have no bit pattern.
//! A select has one condition for each lane, and does not choose between structs or arrays.
//!
//! ```llvm
//! %r = select i1 %c, <2 x float> %a, <2 x float> %b
//! =>
//! %r = select <2 x i1> %c.splat, <2 x float> %a, <2 x float> %b
//! ```

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicValueEnum, InstructionOpcode, InstructionValue, IntValue};

use super::BACKEND;
use super::integers::is_odd;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::session::Session;

pub fn run(module: &Module, _: &mut Session) -> Result<()> {
    BACKEND.check_architecture(module)?;
    for function in module.definitions() {
        let has_illegal =
            || function.instructions().into_iter().flat_map(InstructionExt::types).any(is_illegal);
        // Most only pass lanes on, and go once each extraction looks through them.
        for passes in ["instsimplify,dce", "scalarizer<load-store>,instsimplify,dce"] {
            if has_illegal() {
                function.simplify(passes);
            }
        }
        let mut has_changed = false;
        for instruction in function.instructions() {
            match instruction.get_opcode() {
                InstructionOpcode::BitCast => has_changed |= expand_bitcast(instruction)?,
                InstructionOpcode::Select => widen_select(instruction)?,
                _ => {}
            }
        }
        if has_changed && has_illegal() {
            function.simplify("scalarizer<load-store>,instsimplify,dce");
        }
    }
    Ok(())
}

/// The types of an instruction's result and operands.
pub fn is_illegal(ty: Type) -> bool {
    let (element, lanes) = ty.lanes();
    element != ty
        && (!matches!(lanes, 2..=4 | 8 | 16)
            || is_odd(element)
            || element.address_space().is_some())
}

/// The lanes of a vector; a scalar by itself.
pub fn lanes_of<'ctx>(
    builder: &Builder<'ctx>,
    value: Value<'ctx>,
) -> Result<Vec<BasicValueEnum<'ctx>>> {
    let Some(BasicValueEnum::VectorValue(vector)) = value.as_basic() else {
        return Ok(Vec::from_iter(value.as_basic()));
    };
    let index =
        |lane: u32| vector.get_type().get_context().i32_type().const_int(lane.into(), false);
    (0..vector.get_type().get_size())
        .map(|lane| Ok(builder.build_extract_element(vector, index(lane), "")?))
        .collect()
}

/// The inverse of [`lanes_of`].
pub fn gather<'ctx>(
    builder: &Builder<'ctx>,
    ty: BasicTypeEnum<'ctx>,
    lanes: &[BasicValueEnum<'ctx>],
) -> Result<Value<'ctx>> {
    let BasicTypeEnum::VectorType(ty) = ty else {
        return Ok(Value::of(lanes[0]));
    };
    let mut vector = ty.get_poison();
    for (index, &lane) in (0..).zip(lanes) {
        let index = ty.get_context().i32_type().const_int(index, false);
        vector = builder.build_insert_element(vector, lane, index, "")?;
    }
    Ok(Value::of(vector))
}

fn widen_select(select: InstructionValue) -> Result<()> {
    let (Some(condition), Some(ty)) = (select.operand(0).as_int(), select.value().ty().as_basic())
    else {
        return Ok(());
    };
    match ty {
        BasicTypeEnum::VectorType(vector) => {
            let (lanes, builder) = (vector.get_size(), Builder::before(select));
            let ty = condition.get_type().vec_type(lanes).into();
            select
                .replace_operand(0, gather(&builder, ty, &vec![condition.into(); lanes as usize])?);
        }
        BasicTypeEnum::StructType(_) | BasicTypeEnum::ArrayType(_) => {
            let ends = select.branch_before(condition);
            let phi = Builder::before(select).build_phi(ty, "")?;
            for (side, end) in [1, 2].into_iter().zip(ends) {
                let value = select.operand(side).as_basic().expect("it has the select's type");
                phi.add_incoming(&[(&value, end.get_parent().expect("it ends a block"))]);
            }
            select.replace_with(Value::of(phi));
        }
        _ => {}
    }
    Ok(())
}

/// Regroups the bits lane by lane, if either side is a type that `OpBitcast` cannot take.
fn expand_bitcast(cast: InstructionValue) -> Result<bool> {
    let (from, to) = (cast.operand(0).ty(), cast.value().ty());
    let is_awkward = |ty: Type| is_illegal(ty) || is_odd(ty) || ty.lanes().0.int_width() == Some(1);
    let scalar = |ty: Type<'_>| match ty.lanes().0.as_basic()? {
        BasicTypeEnum::IntType(int) => Some(int.get_bit_width()),
        BasicTypeEnum::FloatType(float) => Some(float.get_bit_width()),
        _ => None,
    };
    let (Some(from_bits), Some(to_bits), true) =
        (scalar(from), scalar(to), is_awkward(from) || is_awkward(to))
    else {
        return Ok(false);
    };
    let (builder, context) = (Builder::before(cast), cast.function().get_type().get_context());
    let int = |bits: u32| {
        let bits = bits.try_into().expect("no type is empty");
        context.custom_width_int_type(bits).expect("a type of that width exists")
    };
    let element = to.lanes().0.as_basic().expect("it is a number");
    let sources = lanes_of(&builder, cast.operand(0))?;
    let mut lanes = Vec::new();
    for start in (0..to.lanes().1).map(|lane| lane * to_bits) {
        let mut bits: Option<IntValue> = None;
        for source in start / from_bits..=(start + to_bits - 1) / from_bits {
            let offset = source * from_bits;
            let amount = |width, by: u32| int(width).const_int(by.into(), false);
            let mut part = builder
                .build_bit_cast(sources[source as usize], int(from_bits), "")?
                .into_int_value();
            if start > offset {
                part = builder.build_right_shift(
                    part,
                    amount(from_bits, start - offset),
                    false,
                    "",
                )?;
            }
            part = builder.build_int_cast_sign_flag(part, int(to_bits), false, "")?;
            if offset > start {
                part = builder.build_left_shift(part, amount(to_bits, offset - start), "")?;
            }
            bits = Some(bits.map_or(Ok(part), |bits| builder.build_or(bits, part, ""))?);
        }
        lanes.push(builder.build_bit_cast(bits.expect("a lane has bits"), element, "")?);
    }
    cast.replace_with(gather(&builder, to.as_basic().expect("it is a number"), &lanes)?);
    Ok(true)
}
