//! Lowers each image operation to Vulkan's, and makes up for where the two differ.
//!
//! | OpenCL | Vulkan | Here |
//! |---|---|---|
//! | Any image takes an unnormalized sampler | Only plain 1D and 2D ones do | [`rescale`] |
//! | A layer is rounded to even | It may be rounded up | Rounded in the shader |
//! | One border serves floats and integers | A sampler is for one or the other | Integer texels are fetched, by [`Axis`] |
//! | Any coordinate may be clamped | A huge one overflows on a CPU | Brought within reach first |
//! | Integer writes saturate | They are undefined out of range | Clamped by the channel type |

use std::iter::successors;

use inkwell::IntPredicate::{EQ, SGT, SLT, UGT};
use inkwell::values::InstructionOpcode::*;
use ocl_reflection::Content;

use super::addressing::Axis;
use super::resources::Resources;
use super::{conversions, native_halves};
use crate::analysis::access::{Operation, SamplerRef};
use crate::backend::vulkan::dialect::Primitive;
use crate::backend::vulkan::interface::samplers::Rules;
use crate::backend::vulkan::profile::Profile;
use crate::ir::Cursor;
use crate::legalize::rescale::{self, NORMALIZED_FIELD, Settings, Spelling};
use crate::legalize::slots::{Fact, Slot};
use crate::legalize::texel::Lowering;
use crate::llvm::{InstructionExt, MemoryExt, Type, Value};
use crate::opencl::format::{CL_BGRA, CL_R, CL_RG, CL_SIGNED_INT8, CL_UNSIGNED_INT8};
use crate::opencl::{Addressing, Builtin, Coordinate, Filter, ImageType, Query, Sampler, Texel};

/// Replaces the operations of one kernel.
pub fn lower<'ctx>(
    resources: &Resources<'_, 'ctx>,
    operations: &[Operation<'ctx>],
    profile: &Profile,
) {
    let rules = Rules(profile.host);
    // A query uses the same variable as the image's reads and writes, if it has any.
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
        let previous = operation.call.get_previous_instruction();
        let next = operation.call.get_next_instruction().expect("a block has a terminator");
        let access = Access {
            resources,
            lowering: Lowering::new(resources.module, operation),
            image: resources.image(operation.image(), texel),
            shape,
            texel,
            rules,
            limits_coordinates: profile.avoids.huge_coordinates,
        };
        match operation.builtin {
            Builtin::Read { has_sampler: true, .. } if rules.fetches(&operation) => access.fetch(),
            Builtin::Read { has_sampler: true, .. } => access.sample(),
            Builtin::Read { .. } => access.read(),
            Builtin::Query { query, .. } => access.query(query),
            _ => access.write(),
        }
        if profile.computes_with_halves && texel == Texel::Half {
            // The new code converts the channels. A texel that is read is accurate enough without rounding.
            let added =
                successors(next.get_previous_instruction(), |it| it.get_previous_instruction());
            for instruction in added.take_while(|&it| Some(it) != previous) {
                native_halves::allow(instruction);
                if matches!(operation.builtin, Builtin::Read { .. }) {
                    conversions::allow_cancelling(instruction);
                }
            }
        }
    }
}

struct Access<'a, 'ctx> {
    resources: &'a Resources<'a, 'ctx>,
    lowering: Lowering<'a, 'ctx>,
    image: Value<'ctx>,
    shape: ImageType,
    texel: Texel,
    rules: Rules,
    limits_coordinates: bool,
}

impl<'ctx> Access<'_, 'ctx> {
    fn sample(&self) {
        let (cursor, operation) = (&self.lowering.cursor, &self.lowering.operation);
        let (sampler, position, addressing, is_normalized) =
            match (operation.sampler, self.rules.bound_literal(operation)) {
                (Some(SamplerRef::Argument(index)), _) => {
                    let bound = &self.resources.kernel.arguments[index].bindings[0];
                    let is_rescaled = bound.content == Content::NormalizedSampler;
                    let position = self.argument_position(index, is_rescaled);
                    // Only samplers that clamp may be used with integer coordinates.
                    let addressing = self.has_integer_coordinate().then_some(Addressing::Clamp);
                    (self.resources.sampler(index), position, addressing, is_rescaled)
                }
                (Some(SamplerRef::Literal(asked)), Some(bound)) => {
                    let position = self.literal_position(asked, bound);
                    (
                        self.resources.literal(bound),
                        position,
                        Some(bound.addressing),
                        bound.normalized,
                    )
                }
                _ => unreachable!("the read has a sampler"),
            };
        let axes = position.into_iter().take(self.shape.dimensions() as usize);
        let is_near = |x: Value<'ctx>| {
            x.as_instruction()
                .is_some_and(|it| it.get_opcode() == SIToFP && it.signed_bits(it.operand(0)) <= 17)
        };
        let axes = Vec::from_iter(axes.map(|x| match self.limits_coordinates && !is_near(x) {
            true => self.axis(x).within_reach(addressing, is_normalized),
            false => x,
        }));
        let layer = self.layer().map(|layer| cursor.to_float(layer));
        let coordinate = cursor.vector(&Vec::from_iter(axes.into_iter().chain(layer)));
        self.lowering.finish_read(self.call(
            Primitive::Sample,
            self.channels(),
            &[sampler, coordinate],
        ));
    }

    fn axis(&self, coordinate: Value<'ctx>) -> Axis<'_, 'ctx> {
        Axis { module: self.resources.module, cursor: &self.lowering.cursor, coordinate }
    }

    fn argument_position(&self, sampler: usize, is_rescaled: bool) -> Vec<Value<'ctx>> {
        let Lowering { cursor, operation, .. } = &self.lowering;
        let settings = match self.has_integer_coordinate() {
            _ if !is_rescaled => return self.own_position(self.has_integer_coordinate()),
            true => Settings::Known(Filter::Nearest),
            false => Settings::Slot(sampler),
        };
        cursor.parts(rescale::coordinate(operation, settings, self))
    }

    /// An integer coordinate names one texel, even if the kernel breaks OpenCL's rule and asks for
    /// filtering.
    fn has_integer_coordinate(&self) -> bool {
        matches!(self.lowering.operation.builtin, Builtin::Read { coordinate: Coordinate::Int, .. })
    }

    fn literal_position(&self, asked: Sampler, bound: Sampler) -> Vec<Value<'ctx>> {
        let Lowering { cursor, operation, .. } = &self.lowering;
        let filter = if self.has_integer_coordinate() { Filter::Nearest } else { asked.filter };
        if asked != bound {
            return cursor.parts(rescale::coordinate(operation, Settings::Known(filter), self));
        }
        // Hardware rounds a coordinate to a few fractional bits, which can reach the next texel.
        match (asked.normalized, asked.filter) {
            (false, Filter::Nearest) => self.whole_position(),
            _ => self.own_position(!asked.normalized && filter == Filter::Nearest),
        }
    }

    /// The kernel's coordinate, as floats.
    fn own_position(&self, wants_centre: bool) -> Vec<Value<'ctx>> {
        let cursor = &self.lowering.cursor;
        let half = cursor.float(cursor.float_type(), 0.5);
        let axis = |axis| match (wants_centre, self.has_integer_coordinate()) {
            (true, false) => cursor.op(FAdd, self.floor(cursor, axis), half),
            (true, true) => cursor.op(FAdd, cursor.to_float(axis), half),
            (false, _) => cursor.to_float(axis),
        };
        self.lowering.position(self.shape).axes.into_iter().map(axis).collect()
    }

    /// The corner of the texel that the kernel's coordinate lies in, which no rounding can move.
    fn whole_position(&self) -> Vec<Value<'ctx>> {
        let cursor = &self.lowering.cursor;
        let axis = |axis| match self.has_integer_coordinate() {
            true => cursor.to_float(axis),
            false => self.floor(cursor, axis),
        };
        self.lowering.position(self.shape).axes.into_iter().map(axis).collect()
    }

    /// Applies the sampler's addressing mode in the shader, and fetches the texel without it.
    fn fetch(&self) {
        let (cursor, operation) = (&self.lowering.cursor, &self.lowering.operation);
        let mut bits = match operation.sampler {
            Some(SamplerRef::Literal(sampler)) => cursor.word(sampler.bits()),
            Some(SamplerRef::Argument(index)) => self.mask(cursor, index),
            None => unreachable!("the read has a sampler"),
        };
        if self.has_integer_coordinate() {
            bits = cursor.op_by(And, bits, !NORMALIZED_FIELD);
        }
        let (mut texels, mut is_border) = (Vec::new(), cursor.int_type(1).null());
        for (x, size) in self.own_position(false).into_iter().zip(self.sizes()) {
            let [texel, is_outside] = self.axis(x).nearest_texel(size, bits);
            texels.push(texel);
            is_border = cursor.op(Or, is_border, is_outside);
        }
        texels.extend(self.layer());
        let mut channels = self.call(Primitive::Read, self.channels(), &[cursor.vector(&texels)]);
        if self.rules.may_fetch_border(operation) {
            let order = self.fact(Fact::ChannelOrder);
            let is_opaque =
                cursor.op(Or, cursor.icmp_by(EQ, order, CL_R), cursor.icmp_by(EQ, order, CL_RG));
            let border = cursor.with_part(self.channels().null(), 3, cursor.resize(is_opaque, 32));
            channels = cursor.select(is_border, border, channels);
        }
        self.lowering.finish_read(channels);
    }

    fn read(&self) {
        let (cursor, axes) =
            (&self.lowering.cursor, self.lowering.position(self.shape).axes.into_iter());
        let coordinate = cursor.vector(&Vec::from_iter(axes.chain(self.layer())));
        let mut channels = self.call(Primitive::Read, self.channels(), &[coordinate]);
        if self.rules.may_swap(&self.lowering.operation) {
            let is_bgra = cursor.icmp_by(EQ, self.fact(Fact::ChannelOrder), CL_BGRA);
            channels = cursor.select(is_bgra, cursor.swizzle(channels, &[2, 1, 0, 3]), channels);
        }
        self.lowering.finish_read(channels);
    }

    fn write(&self) {
        let (cursor, position) = (&self.lowering.cursor, self.lowering.position(self.shape));
        let axes = position.axes.into_iter().chain(position.layer);
        let words = self.lowering.written_words();
        let channels = match self.texel {
            Texel::Int | Texel::Uint => self.saturate(words),
            _ => cursor.cast(BitCast, words, self.channels()),
        };
        let arguments = [cursor.vector(&Vec::from_iter(axes)), channels];
        self.call(Primitive::Write, Type::of(cursor.context.void_type()), &arguments);
        self.lowering.operation.call.erase_from_basic_block();
    }

    fn saturate(&self, channels: Value<'ctx>) -> Value<'ctx> {
        let (cursor, is_signed) = (&self.lowering.cursor, self.texel == Texel::Int);
        let narrowest = if is_signed { CL_SIGNED_INT8 } else { CL_UNSIGNED_INT8 };
        let channel_type = self.fact(Fact::ChannelDataType);
        let spare_if = |known, bits, otherwise| {
            cursor.select(cursor.icmp_by(EQ, channel_type, known), cursor.word(bits), otherwise)
        };
        let spare_bits = spare_if(narrowest, 24, spare_if(narrowest + 1, 16, cursor.word(0)));
        let most = cursor.op(LShr, cursor.word(u32::MAX >> u32::from(is_signed)), spare_bits);
        let least = cursor.op_by(Xor, most, u64::MAX);
        let limit = |beyond, x, end| cursor.select(cursor.icmp(beyond, x, end), end, x);
        let clamp = |x| match is_signed {
            true => limit(SLT, limit(SGT, x, most), least),
            false => limit(UGT, x, most),
        };
        cursor.vector(&Vec::from_iter(cursor.parts(channels).into_iter().map(clamp)))
    }

    fn query(&self, query: Query) {
        self.lowering.finish_query(self.shape, query, |part| match part {
            Query::ChannelOrder => self.fact(Fact::ChannelOrder),
            Query::ChannelDataType => self.fact(Fact::ChannelDataType),
            Query::Width => self.sizes()[0],
            Query::Height => self.sizes()[1],
            _ => *self.sizes().last().expect("an image has an axis"),
        });
    }

    /// One for each dimension, and then the number of layers.
    fn sizes(&self) -> Vec<Value<'ctx>> {
        let (cursor, lanes) =
            (&self.lowering.cursor, self.shape.dimensions() + u32::from(self.shape.is_array()));
        cursor.parts(self.call(Primitive::Size, cursor.int_type(32).with_lanes(lanes), &[]))
    }

    fn layer(&self) -> Option<Value<'ctx>> {
        let layer = self.lowering.position(self.shape).layer?;
        Some(self.lowering.select_layer(layer, self.sizes()[self.shape.dimensions() as usize]))
    }

    fn channels(&self) -> Type<'ctx> {
        match self.texel {
            Texel::Int | Texel::Uint => self.lowering.cursor.int_type(32).with_lanes(4),
            _ => self.lowering.cursor.float_type().with_lanes(4),
        }
    }

    fn fact(&self, fact: Fact) -> Value<'ctx> {
        self.resources
            .fact(&self.lowering.cursor, Slot { fact, argument: self.lowering.operation.image() })
    }

    fn call(&self, primitive: Primitive, result: Type<'ctx>, rest: &[Value<'ctx>]) -> Value<'ctx> {
        primitive.call(
            self.resources.module,
            &self.lowering.cursor,
            result,
            &[&[self.image], rest].concat(),
        )
    }
}

/// A slot is named here by its sampler's index among the arguments.
impl<'ctx> Spelling<'ctx> for Access<'_, 'ctx> {
    fn size(&self, cursor: &Cursor<'ctx>, _: Value<'ctx>, shape: ImageType) -> Value<'ctx> {
        let mut sizes = self.sizes();
        sizes.truncate(shape.dimensions() as usize);
        sizes.resize(sizes.len().next_power_of_two(), cursor.word(1));
        cursor.vector(&sizes)
    }

    fn floor(&self, cursor: &Cursor<'ctx>, value: Value<'ctx>) -> Value<'ctx> {
        cursor.intrinsic(self.resources.module, "floor", &[value])
    }

    fn mask(&self, cursor: &Cursor<'ctx>, argument: usize) -> Value<'ctx> {
        self.resources.fact(cursor, Slot { fact: Fact::SamplerMask, argument })
    }

    fn splats_conditions(&self) -> bool {
        false
    }
}
