//! Turns the coordinate of a read into the one that a normalized twin of its sampler needs.
//!
//! ```text
//! nearest = (floor(coordinate) + 0.5) / size
//! linear  = coordinate / size
//! result  = normalized ? coordinate : filter == nearest ? nearest : linear
//! ```
//!
//! Going to the texel's centre first keeps the division's rounding from choosing its neighbour.
//! The layer of an array is an index under every sampler, so it passes through.

use inkwell::IntPredicate;
use inkwell::builder::Builder;
use inkwell::context::ContextRef;
use inkwell::types::{BasicTypeEnum, VectorType};
use inkwell::values::InstructionOpcode::{FAdd, FDiv, SIToFP};
use inkwell::values::{BasicValueEnum, IntValue, VectorValue};

use crate::analysis::access::Operation;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, InstructionExt, Value};
use crate::opencl::{Builtin, Coordinate, Filter, ImageType};

/// The fields of a sampler's `CLK_*` bits.
const NORMALIZED_FIELD: u64 = 0x01;
const FILTER_FIELD: u64 = 0x30;

/// The operations that each consumer of the IR spells its own way.
pub trait Spelling<'ctx> {
    /// The size of an image in texels, without its layers: an `i32`, or two or four of them.
    fn size(
        &self,
        builder: &Builder<'ctx>,
        image: Value<'ctx>,
        shape: ImageType,
    ) -> BasicValueEnum<'ctx>;
    fn floor(&self, builder: &Builder<'ctx>, value: BasicValueEnum<'ctx>) -> BasicValueEnum<'ctx>;
    /// The sampler's bits in a slot.
    fn mask(&self, builder: &Builder<'ctx>, slot: usize) -> IntValue<'ctx>;
    /// Whether a select of vectors needs a vector of conditions, as before SPIR-V 1.4.
    fn splats_conditions(&self) -> bool;
}

/// Where the settings of the original sampler are.
#[derive(Clone, Copy)]
pub enum Settings {
    /// It is a literal, and not normalized.
    Known(Filter),
    Slot(usize),
}

/// Computes the new coordinate just before `read`. It is of floats even if the old one is not.
pub fn coordinate<'ctx>(
    read: &Operation<'ctx>,
    settings: Settings,
    spelling: &impl Spelling<'ctx>,
) -> Result<BasicValueEnum<'ctx>> {
    let Builtin::Read { image: shape, coordinate: kind, .. } = read.builtin else {
        unreachable!("only reads have a sampler");
    };
    let context = read.call.function().get_type().get_context();
    let emit = Emitter { builder: Builder::before(read.call), context };
    let builder = &emit.builder;

    let whole = match kind {
        Coordinate::Int => emit.to_floats(read.coordinate())?,
        Coordinate::Float => read.coordinate(),
    };
    let position = emit.without_layer(whole, shape)?;
    let size = emit.to_floats(spelling.size(builder, read.call.operand(0), shape))?;
    let scale = |filter| -> Result<_> {
        let texels = match filter {
            Filter::Nearest => {
                let corner = spelling.floor(builder, position);
                builder.build_binop(FAdd, corner, emit.half(lanes(position)), "")?
            }
            Filter::Linear => position,
        };
        Ok(builder.build_binop(FDiv, texels, size, "")?)
    };
    let position = match settings {
        Settings::Known(filter) => scale(filter)?,
        Settings::Slot(slot) => {
            let (nearest, linear) = (scale(Filter::Nearest)?, scale(Filter::Linear)?);
            let (mask, splat) = (spelling.mask(builder, slot), spelling.splats_conditions());
            let is_nearest = emit.field_is(mask, FILTER_FIELD, Filter::Nearest as u64)?;
            let scaled = emit.select(is_nearest, nearest, linear, splat)?;
            let is_normalized = emit.field_is(mask, NORMALIZED_FIELD, NORMALIZED_FIELD)?;
            emit.select(is_normalized, position, scaled, splat)?
        }
    };
    emit.with_layer(position, whole, shape)
}

fn lanes(value: BasicValueEnum) -> u32 {
    Value::of(value).ty().lanes().1
}

struct Emitter<'ctx> {
    builder: Builder<'ctx>,
    context: ContextRef<'ctx>,
}

impl<'ctx> Emitter<'ctx> {
    fn int(&self, number: u64) -> IntValue<'ctx> {
        self.context.i32_type().const_int(number, false)
    }

    fn half(&self, lanes: u32) -> BasicValueEnum<'ctx> {
        let half = self.context.f32_type().const_float(0.5);
        match lanes {
            1 => half.into(),
            _ => VectorType::const_vector(&vec![half; lanes as usize]).into(),
        }
    }

    fn to_floats(&self, integers: BasicValueEnum<'ctx>) -> Result<BasicValueEnum<'ctx>> {
        let float = self.context.f32_type();
        let ty: BasicTypeEnum = match lanes(integers) {
            1 => float.into(),
            lanes => float.vec_type(lanes).into(),
        };
        Ok(self.builder.build_cast(SIToFP, integers, ty, "")?)
    }

    fn field_is(&self, mask: IntValue<'ctx>, field: u64, value: u64) -> Result<IntValue<'ctx>> {
        let bits = self.builder.build_and(mask, self.int(field), "")?;
        Ok(self.builder.build_int_compare(IntPredicate::EQ, bits, self.int(value), "")?)
    }

    fn select(
        &self,
        condition: IntValue<'ctx>,
        then: BasicValueEnum<'ctx>,
        otherwise: BasicValueEnum<'ctx>,
        splat: bool,
    ) -> Result<BasicValueEnum<'ctx>> {
        if !splat || lanes(then) == 1 {
            return Ok(self.builder.build_select(condition, then, otherwise, "")?);
        }
        let empty = condition.get_type().vec_type(lanes(then)).get_poison();
        let first = self.context.i64_type().const_zero();
        let one = self.builder.build_insert_element(empty, condition, first, "")?;
        let all = self.swizzle(one, &vec![0; lanes(then) as usize])?;
        Ok(self.builder.build_select(all, then, otherwise, "")?)
    }

    fn swizzle(&self, vector: VectorValue<'ctx>, lanes: &[u64]) -> Result<VectorValue<'ctx>> {
        let lanes: Vec<_> = lanes.iter().map(|&lane| self.int(lane)).collect();
        let (unused, lanes) = (vector.get_type().get_poison(), VectorType::const_vector(&lanes));
        Ok(self.builder.build_shuffle_vector(vector, unused, lanes, "")?)
    }

    fn without_layer(
        &self,
        whole: BasicValueEnum<'ctx>,
        shape: ImageType,
    ) -> Result<BasicValueEnum<'ctx>> {
        Ok(match (shape.is_array(), shape.dimensions()) {
            (false, _) => whole,
            (true, 1) => self.lane(whole, 0)?,
            (true, _) => self.swizzle(whole.into_vector_value(), &[0, 1])?.into(),
        })
    }

    /// `whole`, with `position` in place of the lanes before the layer.
    fn with_layer(
        &self,
        position: BasicValueEnum<'ctx>,
        whole: BasicValueEnum<'ctx>,
        shape: ImageType,
    ) -> Result<BasicValueEnum<'ctx>> {
        if !shape.is_array() {
            return Ok(position);
        }
        let mut whole = whole.into_vector_value();
        for index in 0..shape.dimensions().into() {
            let lane = self.lane(position, index)?;
            whole = self.builder.build_insert_element(whole, lane, self.int(index), "")?;
        }
        Ok(whole.into())
    }

    /// A scalar is its own only lane.
    fn lane(&self, value: BasicValueEnum<'ctx>, index: u64) -> Result<BasicValueEnum<'ctx>> {
        Ok(match value {
            BasicValueEnum::VectorValue(vector) => {
                self.builder.build_extract_element(vector, self.int(index), "")?
            }
            scalar => scalar,
        })
    }
}
