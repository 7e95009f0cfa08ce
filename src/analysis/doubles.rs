//! Finds constants such as `0.5`, which make a Vulkan kernel need `double` by accident.
//!
//! IR does not say how a constant was spelled. But if a kernel has no `double` left when its source
//! is compiled with `-cl-single-precision-constant`, the constants were the only cause.

use inkwell::module::Module;
use inkwell::values::InstructionValue;
use ocl_reflection::Reflection;

use super::calls;
use crate::diagnostic::Diagnostic;
use crate::llvm::{FunctionExt, InstructionExt, Type};
use crate::options::Feature;

/// A warning for each kernel that needs `double` only for its constants. `compile` runs the front
/// end again, with one more flag for clang.
pub fn stray_doubles<'ctx>(
    reflection: &Reflection,
    compile: impl Fn(&str) -> Option<Module<'ctx>>,
) -> Vec<Diagnostic> {
    let mut suspects = Vec::from_iter(reflection.kernels.iter().filter(|kernel| {
        kernel.features.iter().any(|feature| feature == Feature::Float64.name())
            && !kernel.arguments.iter().any(|argument| argument.type_name.starts_with("double"))
    }));
    let Some(single) = suspects.first().and_then(|_| compile("-cl-single-precision-constant"))
    else {
        return Vec::new();
    };
    suspects.retain(|kernel| !reached(&single, &kernel.name).any(|it| it.types().any(is_double)));
    let Some(placed) = suspects.first().and_then(|_| compile("-gline-tables-only")) else {
        return Vec::new();
    };
    suspects.into_iter().filter_map(|kernel| warning(&placed, &kernel.name)).collect()
}

/// It points to the first use of such a constant.
fn warning(module: &Module, kernel: &str) -> Option<Diagnostic> {
    let culprit = reached(module, kernel).find(|instruction| {
        instruction.value().operands().any(|it| it.is_constant() && is_double(it.ty()))
    })?;
    let warning = Diagnostic::new("a constant without `f` makes it compute with `double`")
        .at(culprit.position())
        .note("that needs the feature shaderFloat64, which many Vulkan devices lack or run slowly")
        .help("write 0.5f for 0.5 and M_PI_F for M_PI, or add -cl-single-precision-constant");
    Some(Diagnostic { kernel: Some(kernel.into()), ..warning })
}

/// The instructions of a kernel and of all that it calls.
fn reached<'ctx>(
    module: &Module<'ctx>,
    kernel: &str,
) -> impl Iterator<Item = InstructionValue<'ctx>> + use<'ctx> {
    let functions = module.get_function(kernel).map(calls::with_callees).unwrap_or_default();
    functions.into_iter().flat_map(FunctionExt::instructions)
}

fn is_double(ty: Type) -> bool {
    ty.lanes().0.float_width() == Some(64)
}
