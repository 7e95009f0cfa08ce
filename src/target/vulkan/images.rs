//! Spells each image operation, and makes up for where Vulkan's differ from OpenCL's.
//!
//! | OpenCL | Vulkan | Here |
//! |---|---|---|
//! | Any image takes an unnormalized sampler | Only plain 1D and 2D ones do | [`rescale`] |
//! | A layer is rounded to even | It may be rounded up | Rounded in the shader |
//! | One border serves floats and integers | A sampler has one or the other | The shader supplies the integer one |
//! | Integer writes saturate | They are undefined out of range | Clamped by the channel type |

use inkwell::FloatPredicate::{OGE, OLT};
use inkwell::IntPredicate::{EQ, SGT, SLT, UGT};
use inkwell::values::InstructionOpcode::*;

use super::dialect::Primitive;
use super::rescale::{self, Settings, Spelling};
use super::resources::Resources;
use super::slots::{self, Fact, Slot};
use crate::analysis::access::{Operation, SamplerRef};
use crate::llvm::{Type, Value};
use crate::opencl::{Addressing, Builtin, Coordinate, Filter, ImageType, Query, Sampler, Texel};
use crate::transform::emit::Emit;
use crate::transform::texel::Lowering;

const CL_R: u64 = 0x10B0;
const CL_RG: u64 = 0x10B2;
/// The types of 16 and 32 bits follow each of these.
const CL_SIGNED_INT8: u64 = 0x10D7;
const CL_UNSIGNED_INT8: u64 = 0x10DA;
const ADDRESSING_FIELD: u64 = 0x0e;

/// What an operation needs to be told by the host.
pub fn facts(operation: &Operation) -> impl Iterator<Item = Slot> + use<> {
    let fact = match operation.builtin {
        Builtin::Write { texel: Texel::Int | Texel::Uint, .. } => Some(Fact::ChannelDataType),
        _ => may_read_integer_border(operation).then_some(Fact::ChannelOrder),
    };
    let format = fact.map(|fact| Slot { fact, argument: operation.image() });
    slots::subject(operation).into_iter().chain(format)
}

/// The sampler that the host makes for a read with a literal: that one, or its normalized twin.
pub fn bound_literal(operation: &Operation) -> Option<Sampler> {
    let (Builtin::Read { image, has_sampler: true, .. }, Some(SamplerRef::Literal(sampler))) =
        (operation.builtin, operation.sampler)
    else {
        return None;
    };
    let needs_twin = image.is_array()
        || image.dimensions() == 3
        || matches!(sampler.addressing, Addressing::Repeat | Addressing::MirroredRepeat)
        || may_read_integer_border(operation);
    Some(Sampler { normalized: sampler.normalized || needs_twin, ..sampler })
}

fn may_read_integer_border(operation: &Operation) -> bool {
    matches!(operation.builtin, Builtin::Read { texel: Texel::Int | Texel::Uint, .. })
        && match operation.sampler {
            Some(SamplerRef::Literal(sampler)) => sampler.addressing == Addressing::Clamp,
            _ => true,
        }
}

/// Replaces the operations of one kernel.
pub fn lower<'ctx>(resources: &Resources<'_, 'ctx>, operations: &[Operation<'ctx>]) {
    // A query goes to a variable that has the right channels, if anything says which those are.
    let mut texels = vec![Texel::Float; resources.kernel.arguments.len()];
    for operation in operations {
        if let Builtin::Read { texel, .. } | Builtin::Write { texel, .. } = operation.builtin {
            texels[operation.image()] = texel;
        }
    }
    for &operation in operations {
        let (shape, texel) = match operation.builtin {
            Builtin::Read { image, texel, .. } | Builtin::Write { image, texel } => (image, texel),
            Builtin::Query { image, .. } => (image, texels[operation.image()]),
            Builtin::Getter(_) => unreachable!("only OpenCL's built-ins were selected"),
        };
        let speller = Speller {
            resources,
            lowering: Lowering::new(resources.module, operation),
            image: resources.image(operation.image(), texel),
            shape,
            texel,
        };
        match operation.builtin {
            Builtin::Read { has_sampler: true, .. } => speller.sample(),
            Builtin::Read { .. } => speller.read(),
            Builtin::Query { query, .. } => speller.query(query),
            _ => speller.write(),
        }
    }
}

struct Speller<'a, 'ctx> {
    resources: &'a Resources<'a, 'ctx>,
    lowering: Lowering<'a, 'ctx>,
    image: Value<'ctx>,
    shape: ImageType,
    texel: Texel,
}

impl<'ctx> Speller<'_, 'ctx> {
    fn sample(&self) {
        let (emit, operation) = (&self.lowering.emit, &self.lowering.operation);
        let (sampler, mut position) = match (operation.sampler, bound_literal(operation)) {
            (Some(SamplerRef::Argument(index)), _) => {
                let settings = match self.has_integer_coordinate() {
                    true => Settings::Known(Filter::Nearest),
                    false => Settings::Slot(index),
                };
                let coordinate = rescale::coordinate(operation, settings, self);
                (self.resources.sampler(index), emit.parts(coordinate))
            }
            (Some(SamplerRef::Literal(asked)), Some(bound)) => {
                (self.resources.literal(bound), self.literal_position(asked, bound))
            }
            _ => unreachable!("the read has a sampler"),
        };
        position.truncate(self.shape.dimensions() as usize);
        let layer = self.layer().map(|layer| emit.to_float(layer));
        let coordinate = emit.vector(&Vec::from_iter(position.iter().copied().chain(layer)));
        let mut channels = self.call(Primitive::Sample, self.channels(), &[sampler, coordinate]);
        if may_read_integer_border(operation) {
            channels = self.with_integer_border(channels, &position);
        }
        self.lowering.finish_read(channels);
    }

    /// It then names a texel, even if the kernel breaks OpenCL's rule and asks for filtering.
    fn has_integer_coordinate(&self) -> bool {
        matches!(self.lowering.operation.builtin, Builtin::Read { coordinate: Coordinate::Int, .. })
    }

    fn literal_position(&self, asked: Sampler, bound: Sampler) -> Vec<Value<'ctx>> {
        let Lowering { emit, operation, .. } = &self.lowering;
        let filter = if self.has_integer_coordinate() { Filter::Nearest } else { asked.filter };
        if asked != bound {
            return emit.parts(rescale::coordinate(operation, Settings::Known(filter), self));
        }
        // Hardware rounds a coordinate to a few fractional bits, which can reach the next texel.
        let wants_centre = !asked.normalized && filter == Filter::Nearest;
        let half = emit.float(emit.float_type(), 0.5);
        let axis = |axis| match (wants_centre, self.has_integer_coordinate()) {
            (true, false) => emit.op(FAdd, self.floor(emit, axis), half),
            (true, true) => emit.op(FAdd, emit.to_float(axis), half),
            (false, _) => emit.to_float(axis),
        };
        self.lowering.position(self.shape).axes.into_iter().map(axis).collect()
    }

    /// `position` is normalized, and integer images are never filtered.
    fn with_integer_border(&self, channels: Value<'ctx>, position: &[Value<'ctx>]) -> Value<'ctx> {
        let emit = &self.lowering.emit;
        let outside = position.iter().map(|&axis| {
            let [zero, one] = [0.0, 1.0].map(|end| emit.float(axis.ty(), end));
            emit.op(Or, emit.fcmp(OLT, axis, zero), emit.fcmp(OGE, axis, one))
        });
        let mut is_border = outside.reduce(|a, b| emit.op(Or, a, b)).expect("it has an axis");
        if let Some(SamplerRef::Argument(index)) = self.lowering.operation.sampler {
            let bits = self.mask(emit, index);
            let addressing = emit.op_by(And, bits, ADDRESSING_FIELD);
            is_border =
                emit.op(And, is_border, emit.icmp_by(EQ, addressing, Addressing::Clamp as u64));
        }
        let order = self.fact(Fact::ChannelOrder);
        let is_opaque = emit.op(Or, emit.icmp_by(EQ, order, CL_R), emit.icmp_by(EQ, order, CL_RG));
        let zero = emit.word(0);
        emit.select(
            is_border,
            emit.vector(&[zero, zero, zero, emit.resize(is_opaque, 32)]),
            channels,
        )
    }

    fn read(&self) {
        let axes = self.lowering.position(self.shape).axes.into_iter();
        let coordinate = self.lowering.emit.vector(&Vec::from_iter(axes.chain(self.layer())));
        let channels = self.call(Primitive::Read, self.channels(), &[coordinate]);
        self.lowering.finish_read(channels);
    }

    fn write(&self) {
        let (emit, position) = (&self.lowering.emit, self.lowering.position(self.shape));
        let axes = position.axes.into_iter().chain(position.layer);
        let words = self.lowering.written_words();
        let channels = match self.texel {
            Texel::Int | Texel::Uint => self.saturate(words),
            _ => emit.cast(BitCast, words, self.channels()),
        };
        let arguments = [emit.vector(&Vec::from_iter(axes)), channels];
        self.call(Primitive::Write, Type::of(emit.context.void_type()), &arguments);
        self.lowering.operation.call.erase_from_basic_block();
    }

    fn saturate(&self, channels: Value<'ctx>) -> Value<'ctx> {
        let (emit, is_signed) = (&self.lowering.emit, self.texel == Texel::Int);
        let narrowest = if is_signed { CL_SIGNED_INT8 } else { CL_UNSIGNED_INT8 };
        let doublings = emit.op_by(Sub, self.fact(Fact::ChannelDataType), narrowest);
        let spare_bits = emit.op(Sub, emit.word(32), emit.op(Shl, emit.word(8), doublings));
        let most = emit.op(LShr, emit.word(u32::MAX >> u32::from(is_signed)), spare_bits);
        let least = emit.op_by(Xor, most, u64::MAX);
        let limit = |beyond, x, end| emit.select(emit.icmp(beyond, x, end), end, x);
        let clamp = |x| match is_signed {
            true => limit(SLT, limit(SGT, x, most), least),
            false => limit(UGT, x, most),
        };
        emit.vector(&Vec::from_iter(emit.parts(channels).into_iter().map(clamp)))
    }

    fn query(&self, query: Query) {
        self.lowering.finish_query(self.shape, query, |part| match part {
            Query::ChannelOrder => self.fact(Fact::ChannelOrder),
            Query::ChannelDataType => self.fact(Fact::ChannelDataType),
            Query::Width => self.sizes()[0],
            Query::Height => self.sizes()[1],
            _ => *self.sizes().last().expect("it has an axis"),
        });
    }

    /// One for each dimension, and then the number of layers.
    fn sizes(&self) -> Vec<Value<'ctx>> {
        let (emit, lanes) =
            (&self.lowering.emit, self.shape.dimensions() + u32::from(self.shape.is_array()));
        emit.parts(self.call(Primitive::Size, emit.int_type(32).with_lanes(lanes), &[]))
    }

    fn layer(&self) -> Option<Value<'ctx>> {
        let layer = self.lowering.position(self.shape).layer?;
        Some(self.lowering.select_layer(layer, self.sizes()[self.shape.dimensions() as usize]))
    }

    fn channels(&self) -> Type<'ctx> {
        match self.texel {
            Texel::Int | Texel::Uint => self.lowering.emit.int_type(32).with_lanes(4),
            _ => self.lowering.emit.float_type().with_lanes(4),
        }
    }

    fn fact(&self, fact: Fact) -> Value<'ctx> {
        self.resources
            .fact(&self.lowering.emit, Slot { fact, argument: self.lowering.operation.image() })
    }

    fn call(&self, primitive: Primitive, result: Type<'ctx>, rest: &[Value<'ctx>]) -> Value<'ctx> {
        primitive.call(
            self.resources.module,
            &self.lowering.emit,
            result,
            &[&[self.image], rest].concat(),
        )
    }
}

/// A slot is named here by its sampler's index among the arguments.
impl<'ctx> Spelling<'ctx> for Speller<'_, 'ctx> {
    fn size(&self, emit: &Emit<'ctx>, _: Value<'ctx>, shape: ImageType) -> Value<'ctx> {
        let mut sizes = self.sizes();
        sizes.truncate(shape.dimensions() as usize);
        sizes.resize(sizes.len().next_power_of_two(), emit.word(1));
        emit.vector(&sizes)
    }

    fn floor(&self, emit: &Emit<'ctx>, value: Value<'ctx>) -> Value<'ctx> {
        emit.intrinsic(self.resources.module, "floor", &[value])
    }

    fn mask(&self, emit: &Emit<'ctx>, argument: usize) -> Value<'ctx> {
        self.resources.fact(emit, Slot { fact: Fact::SamplerMask, argument })
    }

    fn splats_conditions(&self) -> bool {
        false
    }
}
