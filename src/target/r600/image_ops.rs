//! `r600-lower-image-ops`: spells each read, write and query with R600's intrinsics.
//!
//! Ids, sizes and formats are left as getters, which `r600-lower-image-args` then resolves:
//!
//! ```llvm
//! %t = call @read_imagef(%img, %smp, %xy)   =>   %id = call @llvm.OpenCL.image.get.resource.id(%img)
//!                                                %s = call @llvm.OpenCL.sampler.get.resource.id(%smp)
//!                                                %t = call @llvm.r600.tex(%xy00, 0, 0, 0, %id + 2, %s, ...)
//! ```

use inkwell::IntPredicate;
use inkwell::module::Module;
use inkwell::values::{BasicValueEnum, IntValue, VectorValue};

use super::BACKEND;
use super::layout::{Layout, RAT_BASE};
use crate::analysis::access::{self, SamplerRef};
use crate::diagnostic::{Error, Result};
use crate::llvm::{BuilderExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::{Builtin, Coordinate, Getter, ImageType, Query};
use crate::session::Session;
use crate::transform::texel::{Lowering, Position};

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    BACKEND.check_architecture(module)?;
    let texture_base = session.options.r600_texture_base;
    session.for_each_kernel(module, |kernel| {
        let operations = access::operations(kernel, |_| true)?;
        let layout = Layout::new(kernel, &operations);
        Error::gather([Layout::check_access(kernel), layout.check_limits(kernel)])?;
        for operation in operations {
            let lowering = Lowering::new(module, operation);
            match operation.builtin {
                Builtin::Read { image, coordinate, .. } => {
                    read(lowering, image, coordinate, texture_base)?
                }
                Builtin::Write { image, .. } => write(lowering, image)?,
                Builtin::Query { image, query } => {
                    lowering.finish_query(image, query, |part| hidden_word(&lowering, part))?;
                }
                Builtin::Getter(_) => {}
            }
        }
        Ok(())
    });
    Ok(())
}

fn read(lowering: Lowering, image: ImageType, kind: Coordinate, texture_base: u32) -> Result<()> {
    let Lowering { builder, operation, module } = &lowering;
    let Position { axes, layer } = lowering.position(image)?;
    let float = |number| lowering.to_float(number).map(BasicValueEnum::from);
    let mut lanes = axes.into_iter().map(float).collect::<Result<Vec<_>>>()?;
    if let Some(layer) = layer {
        let layers = hidden_word(&lowering, Query::ArraySize)?;
        // The hardware takes the layer from z, also in a 1D array.
        lanes.resize(3, float(lowering.select_layer(layer, layers)?.into())?);
    }
    let coordinate = lowering.vector(module.get_context().f32_type().vec_type(4), &lanes)?;

    let sampler = operation.sampler.expect("every read has one");
    let handle = match (operation.builtin.sampler_operand(), sampler) {
        (None, SamplerRef::Literal(literal)) => Value::of(lowering.int(literal.bits())),
        _ => operation.call.operand(1),
    };
    let resource = resource(&lowering, texture_base)?;
    let sampler_id = getter(&lowering, Getter::SamplerId, handle);
    let fetch = |normalized: bool| -> VectorValue {
        let flag = |lane| Value::of(lowering.int((normalized && lane < image.dimensions()).into()));
        let zero = Value::of(lowering.int(0));
        let arguments = [
            Value::of(coordinate),
            zero,
            zero,
            zero,
            Value::of(resource),
            Value::of(sampler_id),
            flag(0),
            flag(1),
            flag(2),
            flag(3),
        ];
        lowering.intrinsic("llvm.r600.tex", &[], &arguments).into_vector_value()
    };
    let channels = match (kind, sampler) {
        // OpenCL defines integer coordinates only for unnormalised samplers.
        (Coordinate::Int, _) => fetch(false),
        (_, SamplerRef::Literal(literal)) => fetch(literal.normalized),
        // The instruction, not the sampler's state, says whether coordinates are normalised.
        (_, SamplerRef::Argument(_)) => {
            let bits = builder.cast_handle(handle, Type::of(lowering.int(0).get_type()));
            let bits =
                bits.and_then(Value::as_int).expect("R600's handles are pointers or integers");
            let bit = builder.build_and(bits, lowering.int(1), "")?;
            let normalized =
                builder.build_int_compare(IntPredicate::NE, bit, lowering.int(0), "normalized")?;
            builder.build_select(normalized, fetch(true), fetch(false), "")?.into_vector_value()
        }
    };
    lowering.finish_read(channels)
}

fn write(lowering: Lowering, image: ImageType) -> Result<()> {
    let Position { axes: mut lanes, layer } = lowering.position(image)?;
    if let Some(layer) = layer {
        lanes.resize(2, lowering.int(0).into());
        lanes.push(layer);
    }
    let words = lowering.written_words()?;
    let coordinate = lowering.vector(words.get_type(), &lanes)?;
    let arguments =
        [Value::of(words), Value::of(coordinate), Value::of(resource(&lowering, RAT_BASE)?)];
    lowering.builder.call(lowering.module.intrinsic("llvm.r600.rat.store.typed", &[]), &arguments);
    lowering.operation.call.erase_from_basic_block();
    Ok(())
}

/// The slot of the operation's image, where the first image of its kind has `base`.
fn resource<'ctx>(lowering: &Lowering<'_, 'ctx>, base: u32) -> Result<IntValue<'ctx>> {
    let id = getter(lowering, Getter::ImageId, lowering.operation.call.operand(0));
    Ok(lowering.builder.build_int_add(id.into_int_value(), lowering.int(base), "")?)
}

/// The back end cannot select `llvm.r600.txq`, so every query reads the hidden arguments.
fn hidden_word<'ctx>(lowering: &Lowering<'_, 'ctx>, query: Query) -> Result<IntValue<'ctx>> {
    let (source, index) = match query {
        Query::Width | Query::Dim => (Getter::ImageSize, 0),
        Query::Height => (Getter::ImageSize, 1),
        Query::Depth | Query::ArraySize => (Getter::ImageSize, 2),
        Query::ChannelDataType => (Getter::ImageFormat, 0),
        Query::ChannelOrder => (Getter::ImageFormat, 1),
    };
    let words = getter(lowering, source, lowering.operation.call.operand(0)).into_array_value();
    Ok(lowering.builder.build_extract_value(words, index, "")?.into_int_value())
}

fn getter<'ctx>(
    lowering: &Lowering<'_, 'ctx>,
    getter: Getter,
    handle: Value<'ctx>,
) -> BasicValueEnum<'ctx> {
    let int = lowering.int(0).get_type();
    let result = match getter {
        Getter::ImageSize => Type::of(int.array_type(3)),
        Getter::ImageFormat => Type::of(int.array_type(2)),
        Getter::ImageId | Getter::SamplerId => Type::of(int),
    };
    let suffix =
        handle.ty().address_space().map_or(handle.ty().to_string(), |space| format!("p{space}"));
    let function =
        lowering.module.declare(&format!("{}.{suffix}", getter.name()), result, &[handle.ty()]);
    lowering.builder.call(function, &[handle]).as_basic().expect("a getter returns numbers")
}
