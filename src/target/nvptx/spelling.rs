//! Reads, writes and queries as NVVM intrinsics.

use std::collections::HashMap;

use inkwell::IntPredicate;
use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::{BasicValueEnum, InstructionValue, IntValue, VectorValue};

use super::layout::{Layout, Mode, Slot};
use crate::analysis::access::{Operation, SamplerRef};
use crate::analysis::kernel::{Kernel, Kind};
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::{Access, Builtin, Coordinate, ImageType, Query, Sampler, Texel};
use crate::transform::texel::{Lowering, Position};

/// The values that stand for a lowered kernel's images and samplers.
pub struct Handles<'a, 'ctx> {
    pub kernel: &'a Kernel<'ctx>,
    pub layout: &'a Layout,
    /// The parameters, one for each slot of the layout.
    pub values: &'a [Value<'ctx>],
    pub literals: HashMap<Sampler, Value<'ctx>>,
}

struct Speller<'a, 'ctx> {
    lowering: Lowering<'a, 'ctx>,
    handles: &'a Handles<'a, 'ctx>,
    argument: usize,
    image: ImageType,
    access: Access,
}

pub fn spell<'ctx>(
    module: &Module<'ctx>,
    handles: &Handles<'_, 'ctx>,
    operation: Operation<'ctx>,
) -> Result<()> {
    let argument = operation.image();
    let Kind::Image(image, access) = handles.kernel.arguments[argument].kind else {
        unreachable!("operations name only images");
    };
    let speller =
        Speller { lowering: Lowering::new(module, operation), handles, argument, image, access };
    let channels = match operation.builtin {
        Builtin::Read { texel, coordinate, has_sampler, .. } if access == Access::ReadOnly => {
            speller.sample(texel, coordinate, has_sampler)?
        }
        Builtin::Read { .. } => speller.load()?,
        Builtin::Write { .. } => return speller.store(),
        Builtin::Query { query, .. } => {
            return speller.lowering.finish_query(image, query, |part| Ok(speller.answer(part)));
        }
        Builtin::Getter(_) => unreachable!("getters are not selected"),
    };
    speller.lowering.finish_read(channels)
}

impl<'ctx> Speller<'_, 'ctx> {
    fn parameter(&self, slot: Slot) -> Value<'ctx> {
        self.handles.values[self.handles.layout.position(slot)]
    }

    /// Calls an intrinsic that takes a handle. In independent mode `nomerge` keeps the optimiser
    /// from joining two calls into one on a select of handles, on which llc crashes.
    fn call(&self, builder: &Builder<'ctx>, name: &str, arguments: &[Value<'ctx>]) -> Value<'ctx> {
        let module = self.lowering.module;
        let call = builder.call(module.intrinsic(&format!("llvm.nvvm.{name}"), &[]), arguments);
        if self.handles.layout.mode == Mode::Independent {
            call.as_instruction().expect("it is a call").forbid_merging();
        }
        call
    }

    fn geometry(&self) -> String {
        format!("{}d{}", self.image.dimensions(), if self.image.is_array() { ".array" } else { "" })
    }

    fn answer(&self, query: Query) -> IntValue<'ctx> {
        match self.handles.layout.mode {
            Mode::Independent => self.ask_handle(query),
            Mode::Unified => {
                self.parameter(Slot::Answer(self.argument, query)).as_int().expect("it is an i32")
            }
        }
    }

    fn ask_handle(&self, query: Query) -> IntValue<'ctx> {
        let instruction = if self.access == Access::ReadOnly { "txq" } else { "suq" };
        let name = format!("{instruction}.{}", query.name().replace('_', "."));
        let answer = self.call(
            &self.lowering.builder,
            &name,
            &[self.parameter(Slot::Handle(self.argument))],
        );
        answer.as_int().expect("it is an i32")
    }

    /// A read's position, with the layer that OpenCL selects.
    fn read_position(&self) -> Result<Position<'ctx>> {
        let Position { axes, layer } = self.lowering.position(self.image)?;
        let select = |layer| self.lowering.select_layer(layer, self.answer(Query::ArraySize));
        Ok(Position { axes, layer: layer.map(select).transpose()?.map(Into::into) })
    }

    /// The fields of an intrinsic's result, as the first lanes of a vector of four.
    fn gather(&self, builder: &Builder<'ctx>, result: Value<'ctx>) -> Result<VectorValue<'ctx>> {
        let int = self.lowering.int(0).get_type();
        let lanes = match result.as_basic().expect("it is made of numbers") {
            BasicValueEnum::StructValue(fields) => (0..fields.get_type().count_fields())
                .map(|index| builder.build_extract_value(fields, index, ""))
                .collect::<Result<_, _>>()?,
            narrow => vec![
                builder.build_int_z_extend_or_bit_cast(narrow.into_int_value(), int, "")?.into(),
            ],
        };
        (0..).zip(lanes).try_fold(int.vec_type(4).const_zero(), |vector, (index, lane)| {
            let word = builder.build_bit_cast(lane, int, "")?;
            Ok(builder.build_insert_element(vector, word, self.lowering.int(index), "")?)
        })
    }

    fn sample(
        &self,
        texel: Texel,
        coordinate: Coordinate,
        has_sampler: bool,
    ) -> Result<VectorValue<'ctx>> {
        let Lowering { builder, operation, .. } = &self.lowering;
        let sampler = operation.sampler.expect("every read has one");
        let (prefix, mut arguments) = match (self.handles.layout.mode, sampler) {
            (Mode::Unified, _) => {
                ("tex.unified", vec![self.parameter(Slot::TextureObject(self.argument, sampler))])
            }
            (_, SamplerRef::Argument(index)) => {
                ("tex", [self.argument, index].map(|i| self.parameter(Slot::Handle(i))).into())
            }
            (_, SamplerRef::Literal(literal)) => (
                "tex",
                vec![self.parameter(Slot::Handle(self.argument)), self.handles.literals[&literal]],
            ),
        };
        let Position { axes, layer } = self.read_position()?;
        arguments.extend(layer.map(Value::of));
        for axis in axes {
            // PTX does not say that addressing modes apply to integer coordinates, so such a
            // coordinate becomes its texel's centre.
            arguments.push(match (coordinate, has_sampler) {
                (Coordinate::Int, true) => {
                    let corner = self.lowering.to_float(axis)?;
                    Value::of(builder.build_float_add(
                        corner,
                        corner.get_type().const_float(0.5),
                        "",
                    )?)
                }
                _ => Value::of(axis),
            });
        }
        let result = match texel {
            Texel::Float | Texel::Half => "f32",
            Texel::Int => "s32",
            Texel::Uint => "u32",
        };
        let name = format!(
            "{prefix}.{}.v4{result}.{}",
            self.geometry(),
            if has_sampler { "f32" } else { "s32" }
        );
        self.gather(builder, self.call(builder, &name, &arguments))
    }

    /// PTX has no formatted load from a surface, so the texel's bytes are loaded and decoded.
    fn load(&self) -> Result<VectorValue<'ctx>> {
        let Lowering { builder, module, operation } = &self.lowering;
        let words = Type::of(self.lowering.int(0).get_type().vec_type(4));
        let helper = |name, result, arguments: &[Value<'ctx>]| {
            let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
            let call = Builder::before(operation.call)
                .call(module.declare(name, result, &types), arguments);
            call.as_basic().expect("it returns numbers")
        };
        let [order, ty] = [Query::ChannelOrder, Query::ChannelDataType]
            .map(|query| Value::of(self.answer(query)));
        let bytes = helper("__ocl_texel_bytes", order.ty(), &[order, ty]).into_int_value();
        let Position { mut axes, layer } = self.read_position()?;
        axes[0] = builder.build_int_mul(axes[0].into_int_value(), bytes, "")?.into();
        let mut arguments = vec![self.parameter(Slot::Handle(self.argument))];
        arguments.extend(layer.into_iter().chain(axes).map(Value::of));

        let mut raw = words.null().as_basic().expect("it is a vector");
        for (size, shape) in [(1, "i8"), (2, "i16"), (4, "i32"), (8, "v2i32"), (16, "v4i32")] {
            let is_size = Builder::before(operation.call).build_int_compare(
                IntPredicate::EQ,
                bytes,
                self.lowering.int(size),
                "",
            )?;
            let [then_end, else_end] = operation.call.branch_before(is_size);
            let then = Builder::before(then_end);
            let loaded = self.gather(
                &then,
                self.call(&then, &format!("suld.{}.{shape}.zero", self.geometry()), &arguments),
            )?;
            let block = |end: InstructionValue<'ctx>| end.get_parent().expect("it ends a block");
            let merged = Builder::before(operation.call).build_phi(loaded.get_type(), "")?;
            merged.add_incoming(&[(&loaded, block(then_end)), (&raw, block(else_end))]);
            raw = merged.as_basic_value();
        }
        builder.position_before(&operation.call);
        Ok(helper("__ocl_decode_texel", words, &[Value::of(raw), order, ty]).into_vector_value())
    }

    /// The only formatted store that LLVM has traps when out of bounds, so it is guarded.
    fn store(&self) -> Result<()> {
        let Lowering { builder, operation, .. } = &self.lowering;
        let Position { axes, layer } = self.lowering.position(self.image)?;
        let layer = layer.map(|layer| (layer, Query::ArraySize));
        let mut arguments = vec![self.parameter(Slot::Handle(self.argument))];
        let mut inside = None;
        for (index, size) in layer.into_iter().chain(axes.into_iter().zip([
            Query::Width,
            Query::Height,
            Query::Depth,
        ])) {
            let fits = builder.build_int_compare(
                IntPredicate::ULT,
                index.into_int_value(),
                self.ask_handle(size),
                "",
            )?;
            inside =
                Some(inside.map_or(Ok(fits), |so_far| builder.build_and(so_far, fits, "inside"))?);
            arguments.push(Value::of(index));
        }
        let words = self.lowering.written_words()?.into();
        for lane in 0..4 {
            arguments.push(Value::of(self.lowering.lane(words, lane)?));
        }
        let [then_end, _] = operation.call.branch_before(inside.expect("an image has a width"));
        self.call(
            &Builder::before(then_end),
            &format!("sust.p.{}.v4i32.trap", self.geometry()),
            &arguments,
        );
        operation.call.erase_from_basic_block();
        Ok(())
    }
}
