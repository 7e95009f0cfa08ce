//! `vulkan-link-builtins`: links `builtins.cl` and libclc.
//!
//! libclc has no build for Vulkan, but its plain `nvptx64` one is portable IR. Calls are adapted
//! to that library's address spaces and `size_t`:
//!
//! ```llvm
//! @_Z6vload4jPU3AS2Kf(i32 %i, ptr addrspace(2) %p)  =>  @_Z6vload4mPU3AS4Kf(i64, ptr addrspace(4))
//! ```
//!
//! Vulkan's own maths is too rough for OpenCL, so a maths intrinsic stays only if it is `afn`, as
//! `native_*` is. The others become calls of the libraries.

use std::collections::HashSet;

use inkwell::module::Module;
use inkwell::values::{FunctionValue, InstructionOpcode::FRem};

use super::accuracy::Accuracy;
use super::{double_functions, double_ranges, events, native_halves, natives, subnormals};
use crate::analysis::kernel::{self, Kernel};
use crate::backend::vulkan::dialect::{NATIVE, Primitive};
use crate::backend::vulkan::isa::is_64_bit;
use crate::backend::vulkan::profile::Profile;
use crate::builtins::link::{self, Libraries};
use crate::builtins::{constants, groups, half_builtins, maths, relaxed};
use crate::diagnostic::Result;
use crate::ir::Cursor;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::space::{gpu, spir};
use crate::opencl::{function_name, mangling};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};
use crate::resolve::internalize;

const LIBRARY_32: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vulkan32.bc"));
const LIBRARY_64: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vulkan64.bc"));
const GROUPS_32: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vulkan32_groups.bc"));
const GROUPS_64: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vulkan64_groups.bc"));
const LIBCLC: &str = "nvptx64--.bc";

/// SPIR's numbers for `constant` and `generic`, each with NVPTX's.
const SPACES: [(u32, u32); 2] = [(spir::CONSTANT, gpu::CONSTANT), (spir::GENERIC, gpu::GENERIC)];

pub static PASS: Pass = Pass {
    name: "vulkan-link-builtins",
    summary: "link what is needed of libclc, and close its gaps",
    run: Run::Plain(link),
};

fn link(module: &Module, session: &mut Session) -> Result<()> {
    let profile = &*Profile::of(session);
    session.for_each_function(module, refuse_foreign_floats);
    if profile.host.clspv.is_some_and(|layout| !layout.has_printf) {
        drop_printf(module);
    }
    events::retype(module);
    constants::fold(module);
    natives::substitute(module, profile);
    relaxed::apply(module, if profile.relaxes_exponentials { &[] } else { &["exp", "exp2"] });
    half_builtins::rewrite(module);
    groups::link(
        module,
        session.options,
        if is_64_bit(&module.triple()) { GROUPS_64 } else { GROUPS_32 },
    )?;
    if profile.computes_with_halves {
        let code = module.definitions().into_iter().flat_map(FunctionExt::instructions);
        code.for_each(native_halves::allow);
    }
    if module.get_functions().any(is_wide_atomic) {
        link::own_library_only(module, session.options, LIBRARY_64, |name| {
            name.starts_with("atom")
        })?;
    }
    for call in module.definitions().into_iter().flat_map(FunctionExt::instructions) {
        if call.get_opcode() == FRem {
            maths::replace_lanes(call, |cursor, x| maths::call_builtin(module, cursor, "fmod", x));
        }
    }
    replace_intrinsics(module, &maths::TRANSCENDENTAL, "");
    double_functions::wrap(module);
    let libraries = Libraries { own: own_library(module), libclc: LIBCLC, has_ldexp: false };
    libraries.link(module, session, || {
        allow_inlining(module);
        adapt_calls(module);
    })?;
    // libclc has some of these intrinsics too.
    if replace_intrinsics(module, &maths::TRANSCENDENTAL, "") {
        link::own_library(module, session.options, own_library(module))?;
        link::libclc(module, session, LIBCLC)?;
    }
    double_functions::quicken_fma(module, profile);
    lower_double_fma(module, profile);
    use_exact_fma(module, profile);
    lower_float_fma(module, profile);
    replace_intrinsics(module, &["sqrt", "fma"], "__ocl_");
    link_own(module, session)?;
    double_functions::allow_flushing(module);
    Ok(())
}

/// Such a host has no buffer for the output.
fn drop_printf(module: &Module) {
    let printf = module.get_function("printf").filter(|it| !it.is_defined());
    for call in printf.into_iter().flat_map(FunctionExt::call_sites) {
        call.replace_with(call.value().ty().null());
    }
}

fn refuse_foreign_floats(kernel: &Kernel, function: FunctionValue) -> Result<()> {
    let mut code = function.instructions().into_iter();
    let Some(user) = code.find(|it| it.types().any(Type::is_foreign_float)) else { return Ok(()) };
    let error = kernel.error_at(user, "a Vulkan shader cannot compute with long double or bfloat");
    Err(error.help("use half, float or double").into())
}

fn use_exact_fma(module: &Module, profile: &Profile) {
    for (call, _) in maths::calls(module, &["fma"]) {
        if call.value().ty().lanes().0.float_width().is_some_and(|bits| profile.mode(bits).fuses) {
            maths::replace_lanes(call, |cursor, x| {
                Primitive::ExactFma.call(module, cursor, x[0].ty(), x)
            });
        }
    }
}

/// Uses the device's `Fma` if it is known to round once, or if a test at run time shows that.
fn lower_float_fma(module: &Module, profile: &Profile) {
    let calls = maths::calls(module, &["fma"]).into_iter().map(|(call, _)| call);
    for call in calls.filter(|call| call.value().ty().lanes().0.float_width() == Some(32)) {
        if profile.native_builtins.contains("fma") {
            natives::use_instruction(module, call, "fmuladd");
        } else if profile.native_builtins.contains("mad") || !profile.float.keeps_special_values {
            let name = "__ocl_probed_fma";
            maths::replace_lanes(call, |cursor, x| maths::call_builtin(module, cursor, name, x));
        }
    }
}

/// One function that keeps subnormal numbers is far smaller than twenty operations that each do.
fn lower_double_fma(module: &Module, profile: &Profile) {
    if !kernel::functions(module).into_iter().any(|it| subnormals::are_emulated(it, profile)) {
        return;
    }
    let calls = maths::calls(module, &["fma"]).into_iter().map(|(call, _)| call);
    for call in calls.filter(|call| call.value().ty().lanes().0.float_width() == Some(64)) {
        let name = subnormals::FMA;
        maths::replace_lanes(call, |cursor, x| maths::call_builtin(module, cursor, name, x));
    }
}

/// Links what is needed of `builtins.cl`, and lets any function be inlined into any other.
pub fn link_own(module: &Module, session: &Session) -> Result<()> {
    link::own_library(module, session.options, own_library(module))?;
    allow_inlining(module);
    double_ranges::share_flushing(module);
    Ok(())
}

fn own_library(module: &Module) -> &'static [u8] {
    if is_64_bit(&module.triple()) { LIBRARY_64 } else { LIBRARY_32 }
}

fn is_wide_atomic(function: FunctionValue) -> bool {
    let mut types =
        function.parameters().into_iter().map(Value::ty).chain([function.return_type()]);
    !function.is_defined()
        && function_name(&function.name()).starts_with("atom")
        && types.any(|ty| ty.scalar_bits() == Some(64))
}

/// Gives all helpers the same processor and calling convention.
fn allow_inlining(module: &Module) {
    link::set_cpu(module, "");
    let kernels = HashSet::<_>::from_iter(kernel::functions(module));
    module
        .get_functions()
        .filter(|function| !kernels.contains(function))
        .for_each(internalize::demote);
}

/// Returns whether any intrinsic was replaced.
fn replace_intrinsics(module: &Module, names: &[&'static str], prefix: &str) -> bool {
    let mut calls = maths::calls(module, names);
    calls.retain(|&(call, name)| {
        let has_instruction = match call.value().ty().lanes().0.float_width() {
            Some(32) => NATIVE.contains(&name),
            width => width == Some(64) && name == "sqrt",
        };
        !(has_instruction && Accuracy::of(call) == Accuracy::OfDevice)
    });
    for &(call, name) in &calls {
        let name = format!("{prefix}{name}");
        maths::replace_lanes(call, |cursor, x| maths::call_builtin(module, cursor, &name, x));
    }
    !calls.is_empty()
}

fn adapt_calls(module: &Module) {
    let declarations = module.get_functions().filter(|function| !function.is_defined());
    let renamed: Vec<_> =
        declarations.filter_map(|old| Some((old, libclc_symbol(&old.name())?))).collect();
    // The old names are cleared first, since one function's new name may be another's old one.
    renamed.iter().for_each(|(old, _)| Value::of(*old).set_name(""));
    for (old, symbol) in renamed {
        let types = libclc_parameters(old, &symbol);
        let new = module.declare(&symbol, old.return_type(), &types);
        for call in old.call_sites() {
            let cursor = Cursor::before(call);
            let cast = |(value, &ty)| cursor.builder.cast_handle(value, ty);
            let arguments: Option<Vec<_>> =
                call.arguments().into_iter().zip(&types).map(cast).collect();
            call.replace_with(
                cursor.call(new, &arguments.expect("only pointers and offsets change")),
            );
        }
    }
}

fn takes_offset(symbol: &str) -> bool {
    ["vload", "vstore"].iter().any(|start| function_name(symbol).starts_with(start))
}

/// The name that libclc's build for NVPTX has for this function, if that is another one.
fn libclc_symbol(symbol: &str) -> Option<String> {
    let (name, mut parameters) = mangling::split_parameters(symbol)?;
    for space in parameters.iter_mut().filter_map(|parameter| parameter.points_into.as_mut()) {
        *space = SPACES.iter().find(|(spir, _)| spir == space).map_or(*space, |&(_, gpu)| gpu);
    }
    if let [.., offset, _] = &mut parameters[..]
        && takes_offset(symbol)
        && offset.code == mangling::UINT
    {
        offset.code = mangling::ULONG;
    }
    Some(mangling::join_parameters(name, &parameters))
        .filter(|new| new != symbol && name != "printf")
}

fn libclc_parameters<'ctx>(function: FunctionValue<'ctx>, symbol: &str) -> Vec<Type<'ctx>> {
    let context = function.get_type().get_context();
    let mut types: Vec<_> = function.parameters().into_iter().map(Value::ty).collect();
    for ty in &mut types {
        if let Some((_, space)) = SPACES.iter().find(|(spir, _)| ty.address_space() == Some(*spir))
        {
            *ty = Type::of(context.ptr_type((*space as u16).into()));
        }
    }
    if let [.., offset, _] = &mut types[..]
        && takes_offset(symbol)
        && offset.int_width().is_some()
    {
        *offset = Type::of(context.i64_type());
    }
    types
}
