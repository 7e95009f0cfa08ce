//! Sets clang up as an OpenCL runtime would.

use std::ffi::OsStr;

use super::run::Clang;
use super::source::Source;
use crate::Target;
use crate::backend::{Backend, DENORMS_ARE_ZERO};
use crate::builtins::groups;
use crate::diagnostic::{Diagnostic, Result};
use crate::options::{Level, Options};
use crate::pipeline::targets;

/// The extensions and features of every target. Clang's own lists lack images on GPUs, and for
/// SPIR-V claim all that there is, so that kernels would choose code that cannot be compiled.
const EXTENSIONS: [&str; 17] = [
    "cl_clang_storage_class_specifiers",
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_depth_images",
    "cl_khr_fp16",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_images",
    "__opencl_c_int64",
    "__opencl_c_read_write_images",
];

/// Every target has these too. Clang defines no macro for Arm's, and for the others only in
/// OpenCL C 3.0, but it declares the functions if we do.
pub const DOT_PRODUCTS: [&str; 7] = [
    "cl_arm_integer_dot_product_accumulate_int16",
    "cl_arm_integer_dot_product_accumulate_int8",
    "cl_arm_integer_dot_product_accumulate_saturate_int8",
    "cl_arm_integer_dot_product_int8",
    "cl_khr_integer_dot_product",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
];

/// Warnings that recent versions of clang have made errors. Other OpenCL compilers take such
/// source, and applications ship it.
const MERE_WARNINGS: [&str; 13] = [
    "c++11-narrowing",
    "implicit-function-declaration",
    "implicit-int",
    "incompatible-function-pointer-types",
    "incompatible-pointer-types",
    "int-conversion",
    "invalid-token-paste",
    "missing-template-arg-list-after-template-kw",
    "parentheses",
    "register",
    "reserved-user-defined-literal",
    "return-mismatch",
    "vec-elem-size",
];

/// Options of `clBuildProgram` that allow something, and that clang ignores or does not know.
const UNUSED_PERMISSIONS: [&str; 3] = [FLUSH_FLAG, "-cl-no-subgroup-ifp", "-cl-strict-aliasing"];
const FLUSH_FLAG: &str = "-cl-denorms-are-zero";

pub fn clang_for<'a>(source: &'a Source, options: &Options) -> Result<Clang<'a>> {
    let backend = targets::requested_backend(options)?;
    targets::check_flags(options, false)?;
    let usual = match options.vulkan.physical_addressing {
        true => Some("spirv64-unknown-unknown"),
        false => backend.map(|backend| backend.isa.triple),
    };
    let triple = options.triple.as_deref().or(usual).unwrap_or("spir64");
    let backend = backend.or(targets::backend_for(triple));
    let standard = source.standard().unwrap_or_default();

    let mut clang = Clang::new(source);
    clang.args(["-x", "cl", "-cl-kernel-arg-info", "-cl-std=CL1.2"]);
    clang.args([
        "-target",
        triple,
        "-Xclang",
        "-disable-llvm-passes",
        "-Xclang",
        "-disable-O0-optnone",
    ]);
    clang.arg(format!("-{:?}", options.level.unwrap_or(Level::O2)));
    if let Some(backend) = backend {
        for (flag, reason) in backend.refused_flags {
            if source.has_flag(flag) {
                return Err(Diagnostic::usage(*reason).help(format!("leave out {flag}")).into());
            }
        }
        let cpu = options.cpu.as_deref().unwrap_or(backend.isa.default_cpu);
        clang.args((backend.clang_flags)(cpu, options));
        // Clang's own mark for this would keep libclc from being inlined.
        if backend.isa.target == Target::Vulkan && source.has_flag(FLUSH_FLAG) {
            clang.args(["-Xclang", "-default-function-attr", "-Xclang", DENORMS_ARE_ZERO]);
        }
    }
    clang.args(["-Xclang", &extensions(source, backend, options)]);
    if backend.is_some() {
        let kept = DOT_PRODUCTS.iter().filter(|name| !is_turned_off(source, name));
        clang.args(kept.map(|name| format!("-D{name}=1")));
    }
    // These describe the device, so clang leaves them to the runtime.
    let version = match &*standard {
        "CL2.0" | "CLC++" | "CLC++1.0" => 200,
        "CL3.0" | "CLC++2021" => 300,
        _ => 120,
    };
    clang.args(["-D__IMAGE_SUPPORT__=1", &format!("-D__OPENCL_VERSION__={version}")]);
    // libclc has few overloads for generic pointers.
    clang.arg("-D__opencl_c_named_address_space_builtins=1");
    // Under C99's rule an `inline` helper has no body unless clang means to inline it itself.
    clang.args((!standard.contains("++")).then_some("-fgnu89-inline"));
    // Debug information would otherwise record the working directory.
    clang.arg("-fdebug-compilation-dir=.");
    if !source.has_flag("-Werror") {
        clang.args(MERE_WARNINGS.map(|warning| format!("-Wno-error={warning}")));
    }
    // The driver would warn of `-cl-ext=`, and of permissions that none of our targets takes up.
    let is_idle = |flag: &OsStr| {
        flag.as_encoded_bytes().starts_with(b"-cl-ext=")
            || (backend.is_some() && UNUSED_PERMISSIONS.iter().any(|unused| flag == *unused))
    };
    for (index, flag) in source.flags.iter().enumerate() {
        let is_forwarded = source.flags[..index].last().is_some_and(|before| before == "-Xclang");
        if is_forwarded || !is_idle(flag) {
            clang.arg(flag);
        }
    }
    Ok(clang)
}

/// The user's `-cl-ext=` is repeated at the end, because clang would let ours win.
fn extensions(source: &Source, backend: Option<&Backend>, options: &Options) -> String {
    let ours = EXTENSIONS.iter().chain(backend.into_iter().flat_map(|backend| backend.extensions));
    let has_groups = backend.is_some_and(|backend| backend.has_group_library);
    let ours = ours.chain(groups::EXTENSIONS.iter().filter(|_| has_groups));
    let ours = ours.filter(|name| options.vulkan.device.offers(name));
    let asked = source.values_of("-cl-ext=");
    let changes = ours.map(|name| format!("+{name}")).chain(asked.map(str::to_owned));
    format!("-cl-ext={}{}", backend.map_or("", |_| "-all,"), Vec::from_iter(changes).join(","))
}

/// Whether the user's last `-cl-ext=` that names an extension turns it off.
fn is_turned_off(source: &Source, extension: &str) -> bool {
    let lists = source.values_of("-cl-ext=");
    let is_about =
        |change: &&str| ["all", extension].contains(&change.trim_start_matches(['+', '-']));
    lists.flat_map(|list| list.split(',')).rfind(is_about).is_some_and(|it| it.starts_with('-'))
}
