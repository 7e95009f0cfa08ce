//! Coordinates, texels and sizes as lists of scalars, between OpenCL's vectors and a target's.

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::types::{BasicTypeEnum, VectorType};
use inkwell::values::{BasicValueEnum, FloatValue, IntValue, VectorValue};

use crate::analysis::access::Operation;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, InstructionExt, ModuleExt, Value};
use crate::opencl::{ImageType, Query};

/// Builds the replacement of one operation, just before its call.
pub struct Lowering<'a, 'ctx> {
    pub module: &'a Module<'ctx>,
    pub builder: Builder<'ctx>,
    pub operation: Operation<'ctx>,
}

/// The lanes of a coordinate that mean something.
pub struct Position<'ctx> {
    /// One for each dimension.
    pub axes: Vec<BasicValueEnum<'ctx>>,
    pub layer: Option<BasicValueEnum<'ctx>>,
}

impl<'a, 'ctx> Lowering<'a, 'ctx> {
    pub fn new(module: &'a Module<'ctx>, operation: Operation<'ctx>) -> Self {
        Self { module, builder: Builder::before(operation.call), operation }
    }

    pub fn int(&self, value: u32) -> IntValue<'ctx> {
        self.module.get_context().i32_type().const_int(value.into(), false)
    }

    pub fn lane(&self, value: BasicValueEnum<'ctx>, lane: u32) -> Result<BasicValueEnum<'ctx>> {
        Ok(match value {
            BasicValueEnum::VectorValue(vector) => {
                self.builder.build_extract_element(vector, self.int(lane), "")?
            }
            scalar => scalar,
        })
    }

    /// A vector that starts with `lanes` and goes on with zeros.
    pub fn vector(
        &self,
        ty: VectorType<'ctx>,
        lanes: &[BasicValueEnum<'ctx>],
    ) -> Result<VectorValue<'ctx>> {
        (0..).zip(lanes).try_fold(ty.const_zero(), |vector, (index, &lane)| {
            Ok(self.builder.build_insert_element(vector, lane, self.int(index), "")?)
        })
    }

    /// Calls an intrinsic that returns a number.
    pub fn intrinsic(
        &self,
        name: &str,
        overloads: &[BasicTypeEnum<'ctx>],
        arguments: &[Value<'ctx>],
    ) -> BasicValueEnum<'ctx> {
        let result = self.builder.call(self.module.intrinsic(name, overloads), arguments);
        result.as_basic().expect("the intrinsic returns a number")
    }

    pub fn position(&self, image: ImageType) -> Result<Position<'ctx>> {
        let lane = |index| self.lane(self.operation.coordinate(), index);
        Ok(Position {
            axes: (0..image.dimensions()).map(lane).collect::<Result<_>>()?,
            layer: image.is_array().then(|| lane(image.dimensions())).transpose()?,
        })
    }

    /// The layer that a read selects: `clamp(rint(layer), 0, layers - 1)`.
    pub fn select_layer(
        &self,
        layer: BasicValueEnum<'ctx>,
        layers: IntValue<'ctx>,
    ) -> Result<IntValue<'ctx>> {
        let binary = |name, a: BasicValueEnum<'ctx>, b: BasicValueEnum<'ctx>| {
            self.intrinsic(name, &[a.get_type()], &[Value::of(a), Value::of(b)])
        };
        let last = self.builder.build_int_sub(layers, self.int(1), "")?;
        let BasicValueEnum::FloatValue(layer) = layer else {
            let layer = binary("llvm.smax", layer, self.int(0).into());
            return Ok(binary("llvm.smin", layer, last.into()).into_int_value());
        };
        // Clamped as a float, because converting one that is out of range gives poison.
        let float = layer.get_type();
        let layer = self.intrinsic("llvm.rint", &[float.into()], &[Value::of(layer)]);
        let layer = binary("llvm.maxnum", layer, float.const_zero().into());
        let layer = binary("llvm.minnum", layer, self.to_float(last.into())?.into());
        Ok(self.builder.build_float_to_signed_int(
            layer.into_float_value(),
            last.get_type(),
            "layer",
        )?)
    }

    /// A float as it is, or the value of an integer.
    pub fn to_float(&self, number: BasicValueEnum<'ctx>) -> Result<FloatValue<'ctx>> {
        let float = self.module.get_context().f32_type();
        Ok(match number {
            BasicValueEnum::IntValue(int) => {
                self.builder.build_signed_int_to_float(int, float, "")?
            }
            other => other.into_float_value(),
        })
    }

    /// The four channels that a write stores, as 32-bit words. Halves are widened to floats.
    pub fn written_words(&self) -> Result<VectorValue<'ctx>> {
        let context = self.module.get_context();
        let floats = context.f32_type().vec_type(4);
        let texel = match self.operation.texel() {
            BasicValueEnum::VectorValue(texel) if is_half(texel.get_type()) => {
                self.builder.build_float_ext(texel, floats, "")?
            }
            BasicValueEnum::VectorValue(texel) => texel,
            depth => self.vector(floats, &[depth])?,
        };
        let words = self.builder.build_bit_cast(texel, context.i32_type().vec_type(4), "")?;
        Ok(words.into_vector_value())
    }

    /// Replaces a read by four 32-bit channels, which hold floats if it reads halves.
    pub fn finish_read(self, channels: VectorValue<'ctx>) -> Result<()> {
        let floats = self.module.get_context().f32_type().vec_type(4);
        let as_floats = || self.builder.build_bit_cast(channels, floats, "");
        let texel = match self.result_type() {
            BasicTypeEnum::VectorType(ty) if is_half(ty) => {
                self.builder.build_float_trunc(as_floats()?.into_vector_value(), ty, "")?.into()
            }
            BasicTypeEnum::VectorType(ty) => self.builder.build_bit_cast(channels, ty, "")?,
            _depth => self.lane(as_floats()?, 0)?,
        };
        self.operation.call.replace_with(Value::of(texel));
        Ok(())
    }

    /// Replaces a query. `answer` gives a 32-bit number for any query but [`Query::Dim`].
    pub fn finish_query(
        &self,
        image: ImageType,
        query: Query,
        answer: impl Fn(Query) -> Result<IntValue<'ctx>>,
    ) -> Result<()> {
        let result = match self.result_type() {
            BasicTypeEnum::VectorType(ty) => {
                let sizes = query.parts(image).into_iter().map(|part| Ok(answer(part)?.into()));
                Value::of(self.vector(ty, &sizes.collect::<Result<Vec<_>>>()?)?)
            }
            ty => Value::of(self.builder.build_int_z_extend_or_bit_cast(
                answer(query)?,
                ty.into_int_type(),
                "",
            )?),
        };
        self.operation.call.replace_with(result);
        Ok(())
    }

    fn result_type(&self) -> BasicTypeEnum<'ctx> {
        self.operation.call.value().ty().as_basic().expect("the signature was checked")
    }
}

fn is_half(ty: VectorType) -> bool {
    ty.get_element_type() == ty.get_context().f16_type().into()
}
