//! `r600-lower-image-args`: adds each image's size and format to its kernel, and resolves the
//! four `llvm.OpenCL.*` getters.
//!
//! ```llvm
//! define void @k(ptr %img) {                    define void @k(ptr %img, [3 x i32] %__size_img,
//!   %s = call @llvm.OpenCL.image.get.size                      [2 x i32] %__format_img) {
//!   %id = call @llvm.OpenCL.image.get.resource.id  =>
//!   use(%s, %id)                                  use(%__size_img, 0)
//! ```
//!
//! An id is the index among the kernel's read-only images, among its write-only images, or among
//! its samplers; literal samplers follow the arguments.

use inkwell::module::Module;
use inkwell::targets::TargetData;
use ocl_reflection::Reflection;

use super::layout::{Layout, texture_base};
use crate::analysis::access::{self, Operation};
use crate::analysis::kernel::{Kernel, Kind};
use crate::analysis::kernels;
use crate::backend::r600::isa::{ISA, target_data};
use crate::backend::r600::quirks::repeated_image_lowering;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::{FunctionExt, InstructionExt, Type, Value};
use crate::opencl::{Builtin, Getter};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};
use crate::resolve::handles::resolve_handles;
use crate::resolve::literal;
use crate::resolve::signature::{self, Parameter};

/// The hidden arguments that follow an image: prefix of the name, type name, number of words.
const HIDDEN: [(&str, &str, u32); 2] =
    [("__size_", "__llvm_image_size", 3), ("__format_", "__llvm_image_format", 2)];

pub static PASS: Pass = Pass {
    name: "r600-lower-image-args",
    summary: "add size and format arguments; resolve the getters",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    // A caller cannot supply hidden arguments, so a kernel with images is inlined where it is
    // called.
    let has_images = |kernel: Kernel| kernel.images().next().is_some();
    let called = kernels::find_where(module, |function| !function.call_sites().is_empty());
    let called = called
        .filter_map(|(function, kernel)| kernel.is_ok_and(has_images).then_some(function))
        .collect();
    resolve_handles(module, session, Builtin::is_getter, called);

    let (data, texture_base) = (target_data(module), texture_base(session.options)?);
    let mut kernels =
        session.for_each_kernel(module, |kernel| lower(module, kernel, &data, texture_base));
    for kernel in &mut kernels {
        let mut types = session.texel_types.remove(&kernel.name).unwrap_or_default();
        for argument in &mut kernel.arguments {
            argument.texel_types.extend(types.remove(&argument.name).unwrap_or_default());
        }
    }
    let mut reflection = Reflection::new(ISA.target, ISA.triple);
    reflection.cpu = Some(session.cpu.clone()).filter(|cpu| !cpu.is_empty());
    reflection.kernels = kernels;
    session.reflection = Some(reflection);

    literal::erase_unused(module);
    if repeated_image_lowering::QUIRK.is_on(session.options) {
        repeated_image_lowering::mark_kernels(module);
    }
    match session.has_failed() {
        true => Ok(()),
        false => erase_getters(module),
    }
}

fn lower<'ctx>(
    module: &Module<'ctx>,
    kernel: &Kernel<'ctx>,
    data: &TargetData,
    texture_base: u32,
) -> Result<ocl_reflection::Kernel> {
    Layout::check_access(kernel)?;
    let getters = access::operations(kernel, Builtin::is_getter)?;
    let layout = Layout::new(kernel, &getters);
    let described = layout.describe(kernel, data, texture_base)?;

    let words = |count| Type::of(module.get_context().i32_type().array_type(count));
    let mut parameters = Vec::new();
    let mut positions = Vec::new();
    let is_lowered = has_hidden_arguments(kernel, words)?;
    for argument in &kernel.arguments {
        positions.push(parameters.len());
        parameters.push(Parameter::Keep { argument: argument.index });
        if matches!(argument.kind, Kind::Image(..)) && !is_lowered {
            parameters.extend(HIDDEN.map(|(prefix, type_name, count)| Parameter::Hidden {
                argument: argument.index,
                ty: words(count),
                name: format!("{prefix}{}", argument.name),
                type_name,
            }));
        }
    }

    let resolve = |values: &[Value<'ctx>]| {
        let id = |id| Value::word(module.get_context(), id);
        for getter @ &Operation { call, builtin, sampler, .. } in &getters {
            call.replace_with(match (builtin, sampler) {
                (_, Some(sampler)) => id(layout.sampler_id(sampler)),
                (Builtin::Getter(Getter::ImageSize), _) => values[positions[getter.image()] + 1],
                (Builtin::Getter(Getter::ImageFormat), _) => values[positions[getter.image()] + 2],
                _ => id(layout.image_id(getter.image())),
            });
        }
        Ok(())
    };
    if parameters.len() == kernel.arguments.len() {
        resolve(&kernel.function.parameters())?;
    } else if let Some(&call) = kernel.function.call_sites().first() {
        let error =
            kernel.error_at(call, format!("'{}' still calls this kernel", call.function().name()));
        return Err(error
            .help("a call cannot pass an image's size and format; make the caller internal")
            .into());
    } else {
        signature::rewrite(module, kernel, &parameters, |_, values| resolve(values))?;
    }
    Ok(described)
}

/// Whether an earlier run added the hidden arguments. It is an error if only some are there.
fn has_hidden_arguments<'ctx>(
    kernel: &Kernel<'ctx>,
    words: impl Fn(u32) -> Type<'ctx>,
) -> Result<bool> {
    let hidden = kernel.arguments.iter().filter(|argument| argument.kind == Kind::Hidden).count();
    let is_complete = |image: usize| {
        (1..).zip(HIDDEN).all(|(after, (_, type_name, count))| {
            let argument = kernel.arguments.get(image + after);
            argument.is_some_and(|a| a.base_type == type_name && a.value.ty() == words(count))
        })
    };
    if hidden == 0
        || (hidden == 2 * kernel.images().count()
            && kernel.images().all(|(image, ..)| is_complete(image.index)))
    {
        return Ok(hidden > 0);
    }
    let error = kernel.error("its hidden size and format arguments do not match its images");
    Err(error.help("lower the module again from its source").into())
}

/// Erases the getters' declarations, and refuses any call that was not resolved in a kernel.
fn erase_getters(module: &Module) -> Result<()> {
    let getters: Vec<_> = (module.get_functions())
        .filter(|&function| access::declared_builtin(function).is_some_and(Builtin::is_getter))
        .collect();
    let mut errors = Vec::new();
    for getter in getters {
        errors.extend(getter.call_sites().into_iter().rev().map(|call| {
            let message = format!(
                "a handle of unknown origin is passed to {} in '{}'",
                getter.name(),
                call.function().name()
            );
            Diagnostic::new(message)
                .help("that function must be a kernel, or be called only directly and from kernels")
        }));
        if !getter.is_referenced() {
            getter.erase();
        }
    }
    Error::unless_empty(errors)
}
