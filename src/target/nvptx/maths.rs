//! `nvptx-link-builtins`: links libclc, and closes the gaps that need libdevice or abort llc.
//!
//! `builtins.cl` has the functions that libclc expects of libdevice. This file replaces LLVM's
//! maths intrinsics, for which the back end has either nothing or only an approximation:
//!
//! ```llvm
//! call afn float @llvm.log.f32(%x)     =>     lg2.approx(%x) * ln 2
//! call float @llvm.log.f32(%x)         =>     call float @_Z3logf(%x)
//! ```
//!
//! `afn` allows an approximation. libclc's `native_*` has it, and so has fast-math code.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::{BasicValueEnum, FastMathFlags, FloatValue, InstructionValue};

use super::NVCL;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Value};
use crate::session::Session;
use crate::transform::link;

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/nvptx.bc"));

/// Intrinsics that have an OpenCL function of the same name.
const INTRINSICS: [&str; 17] = [
    "exp", "exp2", "exp10", "log", "log2", "log10", "pow", "sin", "cos", "tan", "asin", "acos",
    "atan", "atan2", "sinh", "cosh", "tanh",
];

pub fn link_builtins(module: &Module, session: &mut Session) -> Result<()> {
    NVCL.check_architecture(module)?;
    // Our library and libclc each call the other.
    link::own_library(module, LIBRARY)?;
    replace_intrinsics(module)?;
    link::libclc(module, session, "nvptx64--nvidiacl.bc")?;
    replace_intrinsics(module)?;
    link::own_library(module, LIBRARY)?;
    link::set_cpu(module, &session.cpu);
    Ok(())
}

fn replace_intrinsics(module: &Module) -> Result<()> {
    for function in module.get_functions().collect::<Vec<_>>() {
        let symbol = function.name();
        let name = symbol.strip_prefix("llvm.").and_then(|rest| rest.split('.').next());
        if let Some(name) = name.filter(|name| INTRINSICS.contains(name)) {
            function.call_sites().into_iter().try_for_each(|call| replace(module, call, name))?;
        }
    }
    Ok(())
}

fn replace<'ctx>(module: &Module<'ctx>, call: InstructionValue<'ctx>, name: &str) -> Result<()> {
    let builder = Builder::before(call);
    let may_approximate =
        call.get_fast_math_flags().is_ok_and(|flags| flags.contains(FastMathFlags::ApproxFunc));
    let arguments: Vec<_> = call.arguments().into_iter().filter_map(Value::as_basic).collect();
    let scalar = |arguments: Vec<FloatValue<'ctx>>| -> Result<FloatValue<'ctx>> {
        let context = module.get_context();
        let ty = arguments[0].get_type();
        let (wide, code) =
            if ty == context.f64_type() { (ty, "d") } else { (context.f32_type(), "f") };
        let widen = |x| builder.build_float_cast(x, wide, "");
        let arguments = arguments.into_iter().map(widen).collect::<Result<Vec<_>, _>>()?;
        let approximation = match may_approximate && code == "f" {
            true => approximate(module, &builder, name, arguments[0])?,
            false => None,
        };
        let result = approximation.unwrap_or_else(|| {
            let arguments: Vec<_> = arguments.into_iter().map(Value::of).collect();
            let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
            let symbol = format!("_Z{}{name}{}", name.len(), code.repeat(types.len()));
            float(builder.call(module.declare(&symbol, types[0], &types), &arguments))
        });
        Ok(builder.build_float_cast(result, ty, "")?)
    };
    let result = match arguments.first() {
        Some(BasicValueEnum::VectorValue(first)) => {
            let mut result = first.get_type().get_poison();
            for lane in 0..first.get_type().get_size() {
                let lane = module.get_context().i32_type().const_int(lane.into(), false);
                let pick = |vector: &BasicValueEnum<'ctx>| {
                    Ok(builder
                        .build_extract_element(vector.into_vector_value(), lane, "")?
                        .into_float_value())
                };
                let value = scalar(arguments.iter().map(pick).collect::<Result<_>>()?)?;
                result = builder.build_insert_element(result, value, lane, "")?;
            }
            Value::of(result)
        }
        Some(_) => Value::of(scalar(arguments.iter().map(|x| x.into_float_value()).collect())?),
        None => return Ok(()),
    };
    call.replace_with(result);
    Ok(())
}

/// `name(x)` by one of the hardware's approximate instructions, if there is one.
fn approximate<'ctx>(
    module: &Module<'ctx>,
    builder: &Builder<'ctx>,
    name: &str,
    x: FloatValue<'ctx>,
) -> Result<Option<FloatValue<'ctx>>> {
    let (before, instruction, after) = match name {
        "exp2" => (1.0, "ex2.approx", 1.0),
        "exp" => (LOG2_E, "ex2.approx", 1.0),
        "exp10" => (LOG2_10, "ex2.approx", 1.0),
        "log2" => (1.0, "lg2.approx.f", 1.0),
        "log" => (1.0, "lg2.approx.f", LN_2),
        "log10" => (1.0, "lg2.approx.f", LOG10_2),
        "sin" => (1.0, "sin.approx.f", 1.0),
        "cos" => (1.0, "cos.approx.f", 1.0),
        _ => return Ok(None),
    };
    let scale = |x: FloatValue<'ctx>, factor: f64| match factor {
        1.0 => Ok(x),
        _ => builder.build_float_mul(x, x.get_type().const_float(factor), ""),
    };
    let overloads = Vec::from_iter((!instruction.ends_with(".f")).then(|| x.get_type().into()));
    let intrinsic = module.intrinsic(&format!("llvm.nvvm.{instruction}"), &overloads);
    Ok(Some(scale(float(builder.call(intrinsic, &[Value::of(scale(x, before)?)])), after)?))
}

fn float(value: Value) -> FloatValue {
    value.as_basic().expect("it is a float").into_float_value()
}
