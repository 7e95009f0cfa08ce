//! `r600-lower-image-ops`: turns each read, write and query into R600's intrinsics.
//!
//! Ids, sizes and formats are left as getters, which `r600-lower-image-args` then resolves:
//!
//! ```llvm
//! %t = call @read_imagef(%img, %smp, %xy)   =>   %id = call @llvm.OpenCL.image.get.resource.id(%img)
//!                                                %s = call @llvm.OpenCL.sampler.get.resource.id(%smp)
//!                                                %t = call @llvm.r600.tex(%xy00, 0, 0, 0, %id + 2, %s, ...)
//! ```

use inkwell::IntPredicate::NE;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Add, And};

use super::layout::{Layout, RAT_BASE, texture_base};
use crate::analysis::access::{self, SamplerRef};
use crate::analysis::texels;
use crate::diagnostic::{Error, Result};
use crate::legalize::texel::{Lowering, Position};
use crate::llvm::{InstructionExt, ModuleExt, Type, Value};
use crate::opencl::{Builtin, Coordinate, Getter, ImageType, Query};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "r600-lower-image-ops",
    summary: "turn image built-ins into intrinsics and getters",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let texture_base = texture_base(session.options)?;
    let texel_types = session.for_each_kernel(module, |kernel| {
        let texel_types = texels::of(kernel);
        let operations = access::operations(kernel, |_| true)?;
        let layout = Layout::new(kernel, &operations);
        Error::gather([Layout::check_access(kernel), layout.check_limits(kernel)])?;
        for operation in operations {
            let lowering = &Lowering::new(module, operation);
            match operation.builtin {
                Builtin::Read { image, coordinate, .. } => {
                    read(lowering, image, coordinate, texture_base)
                }
                Builtin::Write { image, .. } => write(lowering, image),
                Builtin::Query { image, query } => {
                    lowering.finish_query(image, query, |part| hidden_word(lowering, part));
                }
                Builtin::Getter(_) => {}
            }
        }
        Ok((kernel.name.clone(), texel_types))
    });
    session.texel_types = texel_types.into_iter().collect();
    Ok(())
}

fn read(lowering: &Lowering, image: ImageType, kind: Coordinate, texture_base: u32) {
    let Lowering { cursor, operation, module } = lowering;
    let Position { axes, layer } = lowering.position(image);
    let mut lanes = Vec::from_iter(axes.into_iter().map(|axis| cursor.to_float(axis)));
    if let Some(layer) = layer {
        let layers = hidden_word(lowering, Query::ArraySize);
        // The hardware takes the layer from z, also in a 1D array.
        lanes.resize(3, cursor.to_float(lowering.select_layer(layer, layers)));
    }
    let coordinate = lowering.four(&lanes);

    let sampler = operation.sampler.expect("every read has one");
    let handle = match (operation.builtin.sampler_operand(), sampler) {
        (None, SamplerRef::Literal(literal)) => cursor.word(literal.bits()),
        _ => operation.call.operand(1),
    };
    let resource = resource(lowering, texture_base);
    let sampler_id = getter(lowering, Getter::SamplerId, handle);
    // The back end cannot select `llvm.r600.txf`, so a read without a sampler samples too.
    let fetch = |normalized: bool| {
        let [x, y, z, w] =
            [0, 1, 2, 3].map(|lane| cursor.word((normalized && lane < image.dimensions()).into()));
        let zero = cursor.word(0);
        let arguments = [coordinate, zero, zero, zero, resource, sampler_id, x, y, z, w];
        cursor.call(module.intrinsic("llvm.r600.tex", &[]), &arguments)
    };
    lowering.finish_read(match (kind, sampler) {
        // OpenCL defines integer coordinates only for unnormalised samplers.
        (Coordinate::Int, _) => fetch(false),
        (_, SamplerRef::Literal(literal)) => fetch(literal.normalized),
        // Whether coordinates are normalised is encoded in the instruction, so fetch both ways and
        // select.
        (_, SamplerRef::Argument(_)) => {
            let bit = cursor.op_by(And, cursor.cast_pointer(handle, cursor.int_type(32)), 1);
            cursor.select(cursor.icmp_by(NE, bit, 0).named("normalized"), fetch(true), fetch(false))
        }
    });
}

fn write(lowering: &Lowering, image: ImageType) {
    let Lowering { cursor, operation, module } = lowering;
    let Position { axes: mut lanes, layer } = lowering.position(image);
    if let Some(layer) = layer {
        lanes.resize(2, cursor.word(0));
        lanes.push(layer);
    }
    let arguments = [lowering.written_words(), lowering.four(&lanes), resource(lowering, RAT_BASE)];
    cursor.call(module.intrinsic("llvm.r600.rat.store.typed", &[]), &arguments);
    operation.call.erase_from_basic_block();
}

/// The hardware slot of the operation's image. `base` is the slot of the first image of its kind.
fn resource<'ctx>(lowering: &Lowering<'_, 'ctx>, base: u32) -> Value<'ctx> {
    let id = getter(lowering, Getter::ImageId, lowering.operation.call.operand(0));
    lowering.cursor.op_by(Add, id, base.into())
}

/// The back end cannot select `llvm.r600.txq`, so every query reads the hidden arguments.
fn hidden_word<'ctx>(lowering: &Lowering<'_, 'ctx>, query: Query) -> Value<'ctx> {
    let (source, index) = match query {
        Query::Width | Query::Dim => (Getter::ImageSize, 0),
        Query::Height => (Getter::ImageSize, 1),
        Query::Depth | Query::ArraySize => (Getter::ImageSize, 2),
        Query::ChannelDataType => (Getter::ImageFormat, 0),
        Query::ChannelOrder => (Getter::ImageFormat, 1),
    };
    lowering.cursor.part(getter(lowering, source, lowering.operation.call.operand(0)), index)
}

fn getter<'ctx>(lowering: &Lowering<'_, 'ctx>, getter: Getter, handle: Value<'ctx>) -> Value<'ctx> {
    let int = lowering.cursor.context.i32_type();
    let result = match getter {
        Getter::ImageSize => Type::of(int.array_type(3)),
        Getter::ImageFormat => Type::of(int.array_type(2)),
        Getter::ImageId | Getter::SamplerId => Type::of(int),
    };
    let suffix =
        handle.ty().address_space().map_or(handle.ty().to_string(), |space| format!("p{space}"));
    let name = format!("{}.{suffix}", getter.name());
    lowering.cursor.call(lowering.module.declare_for(&name, result, &[handle]), &[handle])
}
