//! Lists a kernel's image operations, each with the image and the sampler that it names.

use inkwell::types::BasicTypeEnum;
use inkwell::values::{FunctionValue, InstructionValue};

use super::kernel::{Kernel, Kind};
use super::origin::{self, Origin, Step};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::{FunctionExt, InstructionExt, Type, Value, demangle};
use crate::opencl::{
    Access, Builtin, Coordinate, Getter, NO_SAMPLER, Query, Sampler, Texel, coordinate_lanes,
};

/// One call of a built-in, with its handles resolved and its types checked.
#[derive(Clone, Copy, Debug)]
pub struct Operation<'ctx> {
    pub call: InstructionValue<'ctx>,
    pub builtin: Builtin,
    image: Option<usize>,
    /// A read that names no sampler has the one that OpenCL prescribes.
    pub sampler: Option<SamplerRef>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerRef {
    Argument(usize),
    Literal(Sampler),
}

/// Chooses the built-ins that a pass cares about.
pub type Selection = fn(Builtin) -> bool;

impl<'ctx> Operation<'ctx> {
    /// The index of the image among the kernel's arguments. Only the sampler getter has none.
    pub fn image(&self) -> usize {
        self.image.expect("the built-in takes an image")
    }

    pub fn coordinate(&self) -> Value<'ctx> {
        self.number(0)
    }

    /// The texel that a write stores.
    pub fn texel(&self) -> Value<'ctx> {
        self.number(1)
    }

    fn number(&self, after_coordinate: usize) -> Value<'ctx> {
        let first = self.builtin.coordinate_operand().expect("a read or a write has a coordinate");
        self.call.operand(first + after_coordinate)
    }
}

/// A function with a body is the user's own, whatever its name.
pub fn declared_builtin(function: FunctionValue) -> Option<Builtin> {
    (!function.is_defined()).then(|| Builtin::from_symbol(&function.name()))?
}

pub fn builtin_of(call: InstructionValue) -> Option<Builtin> {
    declared_builtin(call.callee()?)
}

/// The calls of selected built-ins in `function`, in order.
pub fn builtin_calls(
    function: FunctionValue,
    selected: Selection,
) -> Vec<(InstructionValue, Builtin)> {
    (function.instructions().into_iter())
        .filter_map(|call| Some((call, builtin_of(call).filter(|&builtin| selected(builtin))?)))
        .collect()
}

/// The selected operations of a kernel whose handles have been resolved, in order.
pub fn operations<'ctx>(
    kernel: &Kernel<'ctx>,
    selected: Selection,
) -> Result<Vec<Operation<'ctx>>> {
    let calls = builtin_calls(kernel.function, selected).into_iter();
    Error::gather(calls.map(|(call, builtin)| {
        check_signature(kernel, call, builtin)?;
        let origin = |operand| match origin::step(call.operand(operand)) {
            Step::Origin(origin) => Ok(origin),
            Step::Unknown(source) => Err(unknown_origin(kernel, call, Some(source))),
            _ => Err(unknown_origin(kernel, call, None)),
        };
        let image = match builtin.image_operand() {
            Some(operand) => Some(image(kernel, call, builtin, origin(operand)?)?),
            None => None,
        };
        let sampler = match builtin.sampler_operand() {
            Some(operand) => Some(sampler(kernel, call, origin(operand)?)?),
            None => {
                matches!(builtin, Builtin::Read { .. }).then_some(SamplerRef::Literal(NO_SAMPLER))
            }
        };
        Ok(Operation { call, builtin, image, sampler })
    }))
}

/// The distinct literal samplers of some operations, in the order of their first use.
pub fn literal_samplers(operations: &[Operation]) -> Vec<Sampler> {
    let mut literals = Vec::new();
    for operation in operations {
        if let Some(SamplerRef::Literal(sampler)) = operation.sampler
            && !literals.contains(&sampler)
        {
            literals.push(sampler);
        }
    }
    literals
}

fn callee_name(call: InstructionValue) -> String {
    let symbol = call.callee().map(FunctionExt::name).unwrap_or_default();
    crate::opencl::function_name(&symbol).to_owned()
}

/// The error for a handle that leads to `source`, or to nothing at all.
pub fn unknown_origin(kernel: &Kernel, call: InstructionValue, source: Option<Value>) -> Error {
    let name = callee_name(call);
    // Clang leaves such a sampler's global undefined, or null if it is declared in a function.
    let address = source.and_then(|source| source.as_instruction()?.accessed_pointer());
    let is_lost = |global: Value| global.as_global_variable().is_some_and(|g| g.is_constant());
    let help = match address.is_some_and(is_lost) || source.is_some_and(Value::is_constant) {
        true => {
            "clang loses a `constant` sampler in `c ? a : b`; declare it `const` in the function"
        }
        false => {
            "an image or sampler must be a kernel argument or a literal; it cannot be \
                 uninitialised, computed, or kept in memory"
        }
    };
    let error =
        kernel.error_at(call, format!("a handle of unknown origin is passed to {name}")).help(help);
    error.into()
}

fn image(
    kernel: &Kernel,
    call: InstructionValue,
    builtin: Builtin,
    origin: Origin,
) -> Result<usize> {
    let Origin::Argument(index) = origin else {
        return Err(unknown_origin(kernel, call, None));
    };
    let Kind::Image(image, access) = kernel.arguments[index].kind else {
        return Err(misused(kernel, call, index, "an image"));
    };
    match (builtin, builtin.image_type()) {
        (_, Some(wanted)) if wanted != image => {
            Err(misused(kernel, call, index, &format!("an {wanted}")))
        }
        (Builtin::Read { has_sampler, .. }, _)
            if access == Access::WriteOnly || (has_sampler && access == Access::ReadWrite) =>
        {
            Err(misused(kernel, call, index, "a read_only image"))
        }
        (Builtin::Write { .. }, _) if access == Access::ReadOnly => {
            Err(misused(kernel, call, index, "a writable image"))
        }
        _ => Ok(index),
    }
}

fn sampler(kernel: &Kernel, call: InstructionValue, origin: Origin) -> Result<SamplerRef> {
    match origin {
        Origin::Argument(index) if kernel.arguments[index].kind == Kind::Sampler => {
            Ok(SamplerRef::Argument(index))
        }
        Origin::Argument(index) => Err(misused(kernel, call, index, "a sampler")),
        Origin::Literal(bits) => {
            Sampler::from_bits(bits).map(SamplerRef::Literal).ok_or_else(|| {
                let help =
                    "combine one CLK_NORMALIZED_COORDS_*, one CLK_ADDRESS_* and one CLK_FILTER_*";
                kernel.error_at(call, format!("{bits:#x} is not a valid sampler")).help(help).into()
            })
        }
    }
}

fn misused(kernel: &Kernel, call: InstructionValue, index: usize, wanted: &str) -> Error {
    let argument = &kernel.arguments[index];
    let declared = match argument.kind {
        Kind::Image(image, access) => format!("the metadata says {access} {image}"),
        _ if argument.base_type.is_empty() => "no metadata says that it is one".to_owned(),
        _ => format!("the metadata says {}", argument.base_type),
    };
    let message = format!("{} needs {wanted}, but {declared}", callee_name(call));
    let error = kernel.error_at(call, message).help(
        "describe every argument in !kernel_arg_type and !kernel_arg_access_qual, attached to \
         the kernel or under !opencl.kernels",
    );
    Diagnostic { argument: Some(argument.name.clone()), ..error }.into()
}

/// A mangled name promises the types, but nothing in LLVM holds the declaration to that.
pub fn check_signature(kernel: &Kernel, call: InstructionValue, builtin: Builtin) -> Result<()> {
    let context = kernel.function.get_type().get_context();
    let (int, float) = (Type::of(context.i32_type()), Type::of(context.f32_type()));
    let texel_type = |texel, is_depth| match texel {
        Texel::Float => (float, if is_depth { 1 } else { 4 }),
        Texel::Half => (Type::of(context.f16_type()), 4),
        Texel::Int | Texel::Uint => (int, 4),
    };
    let array = |length| (Type::of(BasicTypeEnum::from(context.i32_type().array_type(length))), 1);
    let actual = call.value().ty();
    let (result, numbers) = match builtin {
        Builtin::Read { image, texel, coordinate, .. } => {
            let scalar = if coordinate == Coordinate::Int { int } else { float };
            (texel_type(texel, image.is_depth()), vec![(scalar, coordinate_lanes(image))])
        }
        Builtin::Write { image, texel } => (
            (Type::of(context.void_type()), 1),
            vec![(int, coordinate_lanes(image)), texel_type(texel, image.is_depth())],
        ),
        Builtin::Query { image, query: Query::Dim } => {
            ((int, image.dimensions().next_power_of_two()), vec![])
        }
        Builtin::Query { query: Query::ArraySize, .. } if actual.int_width() == Some(64) => {
            ((actual, 1), vec![])
        }
        Builtin::Getter(Getter::ImageSize) => (array(3), vec![]),
        Builtin::Getter(Getter::ImageFormat) => (array(2), vec![]),
        Builtin::Query { .. } | Builtin::Getter(_) => ((int, 1), vec![]),
    };
    let (arguments, handles) = (call.arguments(), builtin.handle_operands().count());
    let rest = arguments.get(handles..).map(|rest| rest.iter().map(|value| value.ty().lanes()));
    if actual.lanes() == result && rest.is_some_and(|rest| rest.eq(numbers)) {
        return Ok(());
    }
    let name = demangle(&call.callee().map(FunctionExt::name).unwrap_or_default());
    let error = kernel.error_at(call, format!("{name} is called with the wrong types"));
    Err(error.help("declare it as OpenCL does, or give your own function another name").into())
}
