//! Replaces one call of an image built-in by a call that the back end translates correctly.

use inkwell::attributes::AttributeLoc;
use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::{CallSiteValue, FunctionValue, InstructionOpcode};

use super::{SPIR_FUNC, spelling};
use crate::analysis::access::{Operation, SamplerRef};
use crate::analysis::kernel::{Kernel, Kind};
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::{Builtin, Query, SAMPLER_INITIALIZER, Texel, function_name};

/// `CL_SNORM_INT8`, the channel type that SPIR-V numbers 0.
const FIRST_CHANNEL_TYPE: u64 = 0x10D0;
/// Marks a call that was made here, so that a second run does not correct it again.
const LOWERED: &str = "spirv-lowered";
/// Ends the name of a declaration while one with pointers for handles still has that name.
pub const TYPED: &str = ".typed";

/// `values` are the kernel's parameters, in their final types.
pub fn respell<'ctx>(
    module: &Module<'ctx>,
    kernel: &Kernel<'ctx>,
    operation: &Operation<'ctx>,
    values: &[Value<'ctx>],
) -> Result<()> {
    let Operation { call, mut builtin, .. } = *operation;
    let site = CallSiteValue::try_from(call).expect("it is a call");
    if site.get_string_attribute(AttributeLoc::Function, LOWERED).is_some() {
        return Ok(());
    }
    let Kind::Image(image, access) = kernel.arguments[operation.image()].kind else {
        unreachable!("operations are on images");
    };
    let (context, builder) = (module.get_context(), Builder::before(call));
    let int = |number| context.i32_type().const_int(number, false);

    let mut arguments = call.arguments();
    arguments[0] = values[operation.image()];
    if let Some(position) = builtin.sampler_operand() {
        arguments[position] = match operation.sampler.expect("the built-in takes one") {
            SamplerRef::Argument(index) => values[index],
            SamplerRef::Literal(sampler) => {
                let bits = [Value::of(int(sampler.bits().into()))];
                let ty = Type::spirv_opaque(context, c"spirv.Sampler");
                builder.call(declare(module, SAMPLER_INITIALIZER, ty, &bits), &bits)
            }
        };
    }
    let old = call.callee().expect("it is a built-in").name();
    let (mut name, mut ty) = (function_name(&old), call.value().ty());
    // The back end lacks read_imageh, and runtimes without cl_khr_fp16 lack both.
    let floats = context.f32_type().vec_type(4);
    match &mut builtin {
        Builtin::Read { texel: texel @ Texel::Half, .. } => {
            (name, ty, *texel) = ("read_imagef", Type::of(floats), Texel::Float);
        }
        Builtin::Write { texel: texel @ Texel::Half, .. } => {
            (name, *texel) = ("write_imagef", Texel::Float);
            let widened =
                builder.build_cast(InstructionOpcode::FPExt, operation.texel(), floats, "")?;
            arguments[2] = Value::of(widened);
        }
        _ => {}
    }
    let symbol = spelling::symbol(name, builtin, image, access);
    let mut result = builder.call(declare(module, &symbol, ty, &arguments), &arguments);

    let new = result.as_instruction().expect("it is a call");
    new.forbid_merging();
    let site = CallSiteValue::try_from(new).expect("it is a call");
    site.add_attribute(AttributeLoc::Function, context.create_string_attribute(LOWERED, ""));

    match (builtin, result.as_basic()) {
        (Builtin::Query { query: Query::ChannelDataType, .. }, Some(number)) => {
            let first = int(FIRST_CHANNEL_TYPE);
            result = Value::of(builder.build_int_add(number.into_int_value(), first, "")?);
        }
        // The back end leaves the fourth lane undefined.
        (Builtin::Query { query: Query::Dim, .. }, Some(size)) if image.dimensions() == 3 => {
            let size = size.into_vector_value();
            result = Value::of(builder.build_insert_element(size, int(0), int(3), "")?);
        }
        (_, Some(texel)) if ty != call.value().ty() => {
            let halves = context.f16_type().vec_type(4);
            result =
                Value::of(builder.build_cast(InstructionOpcode::FPTrunc, texel, halves, "")?);
        }
        _ => {}
    }
    call.replace_with(result);
    Ok(())
}

fn declare<'ctx>(
    module: &Module<'ctx>,
    name: &str,
    result: Type<'ctx>,
    arguments: &[Value<'ctx>],
) -> FunctionValue<'ctx> {
    let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
    let mut name = name.to_owned();
    loop {
        let function = module.declare(&name, result, &types);
        let parameters = function.parameters().into_iter().map(Value::ty);
        if function.return_type() == result && parameters.eq(types.iter().copied()) {
            if !function.is_referenced() {
                function.set_call_conventions(SPIR_FUNC);
            }
            return function;
        }
        name += TYPED;
    }
}
