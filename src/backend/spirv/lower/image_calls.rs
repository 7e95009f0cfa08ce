//! Replaces one call of an image built-in by a call that the back end translates correctly.

use inkwell::module::Module;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::FPTrunc;

use super::image_types;
use crate::analysis::access::{Operation, SamplerRef};
use crate::analysis::kernel::{Kernel, Kind};
use crate::backend::spirv::isa::SPIR_FUNC;
use crate::backend::spirv::quirks::{channel_type, half_images, image_dim};
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::{Builtin, Query, SAMPLER_INITIALIZER, function_name};
use crate::options::Options;

/// A temporary suffix for a new declaration, while the old one, whose handles are pointers, still
/// has the name.
pub const TYPED: &str = ".typed";

/// Rewrites one image operation. `values` are the kernel's parameters, in their final types.
pub fn rewrite<'ctx>(
    module: &Module<'ctx>,
    kernel: &Kernel<'ctx>,
    operation: &Operation<'ctx>,
    values: &[Value<'ctx>],
    options: &Options,
) {
    let Operation { call, mut builtin, .. } = *operation;
    let Kind::Image(image, access) = kernel.arguments[operation.image()].kind else {
        unreachable!("operations are on images");
    };
    let (context, cursor) = (module.get_context(), Cursor::before(call));

    let mut arguments = call.arguments();
    arguments[0] = values[operation.image()];
    if let Some(position) = builtin.sampler_operand() {
        arguments[position] = match operation.sampler.expect("the built-in takes one") {
            SamplerRef::Argument(index) => values[index],
            SamplerRef::Literal(sampler) => {
                let bits = [cursor.word(sampler.bits())];
                let ty = Type::spirv_opaque(context, c"spirv.Sampler");
                cursor.call(declare(module, SAMPLER_INITIALIZER, ty, &bits), &bits)
            }
        };
    }
    let old = call.callee().expect("the call names a built-in").name();
    let (mut name, mut ty) = (function_name(&old), call.value().ty());
    if half_images::QUIRK.is_on(options) {
        let widened = half_images::use_floats(&cursor, &mut builtin, &mut arguments, ty);
        (name, ty) = widened.unwrap_or((name, ty));
    }
    let symbol = image_types::symbol(name, builtin, image, access);
    let result = cursor.call(declare(module, &symbol, ty, &arguments), &arguments);

    result.as_instruction().expect("the builder never folds a call").forbid_merging();

    call.replace_with(match builtin {
        Builtin::Query { query: Query::ChannelDataType, .. }
            if channel_type::QUIRK.is_on(options) =>
        {
            channel_type::correct(&cursor, result)
        }
        Builtin::Query { query: Query::Dim, .. }
            if image.dimensions() == 3 && image_dim::QUIRK.is_on(options) =>
        {
            image_dim::correct(&cursor, result)
        }
        _ if ty != call.value().ty() => cursor.cast(FPTrunc, result, call.value().ty()),
        _ => result,
    });
}

fn declare<'ctx>(
    module: &Module<'ctx>,
    name: &str,
    result: Type<'ctx>,
    arguments: &[Value<'ctx>],
) -> FunctionValue<'ctx> {
    let mut name = name.to_owned();
    loop {
        let function = module.declare_for(&name, result, arguments);
        if function.fits(result, arguments) {
            if !function.is_referenced() {
                function.set_call_conventions(SPIR_FUNC);
            }
            return function;
        }
        name += TYPED;
    }
}
