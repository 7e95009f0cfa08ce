//! The target for OpenCL runtimes that take SPIR-V. `docs/spirv.md` says what the host must do.

pub mod emit;
pub mod isa;
pub mod lower;
pub mod quirks;

use inkwell::module::Module;
use inkwell::targets::FileType;

use self::emit::{finish, verify};
use self::lower::{arrays, builtins, image_ops, integers, metadata, qualifiers, vectors};
use self::quirks::{
    lifetime_markers, printf_check, protect_slots, stored_pointers, switches, unoptimised_back_end,
};
use super::Backend;
use crate::codegen::Generator;
use crate::diagnostic::Result;
use crate::options::Level;
use crate::pass::Step::{self, Llvm, Ours};

pub const BACKEND: Backend = Backend {
    isa: &isa::ISA,
    passes: &[
        &image_ops::PASS,
        &qualifiers::PASS,
        &builtins::PASS,
        &vectors::PASS,
        &stored_pointers::PASS,
        &arrays::PASS,
        &integers::PASS,
        &protect_slots::PASS,
        &switches::PASS,
        &verify::PASS,
    ],
    quirks: quirks::ALL,
    first_steps: &[],
    last_step_with_assembly: None,
    clang_flags: |_, options| lifetime_markers::clang_flags(options),
    extensions: &[
        "cl_khr_fp64",
        "cl_khr_int64_base_atomics",
        "cl_khr_int64_extended_atomics",
        "cl_khr_subgroups",
        "__opencl_c_atomic_scope_all_devices",
        "__opencl_c_device_enqueue",
        "__opencl_c_fp64",
        "__opencl_c_generic_address_space",
        "__opencl_c_pipes",
        "__opencl_c_program_scope_global_variables",
        "__opencl_c_subgroups",
        "__opencl_c_work_group_collective_functions",
    ],
    has_group_library: false,
    refused_flags: &[],
    pipeline,
    generate,
};

/// The pipeline optimises only lightly, because the runtime optimises again for its own device.
/// `default<O2>` would unroll loops by guesswork, and create integers such as `i65` that SPIR-V
/// cannot express.
fn pipeline(level: Level) -> Vec<Step> {
    let optimise = match level {
        Level::O0 => "always-inline,function(sroa,instsimplify),globaldce",
        _ => {
            "function(sroa,early-cse,simplifycfg),ipsccp,\
             cgscc(inline,function(sroa,early-cse<memssa>,instsimplify,simplifycfg,adce)),globaldce"
        }
    };
    vec![
        Ours(&image_ops::PASS),
        Llvm(optimise),
        Ours(&qualifiers::PASS),
        Ours(&builtins::PASS),
        Ours(&vectors::PASS),
        Ours(&stored_pointers::PASS),
        Ours(&arrays::PASS),
        Ours(&integers::PASS),
        Ours(&protect_slots::PASS),
        Ours(&switches::PASS),
        Llvm("globaldce"),
        Ours(&verify::PASS),
        Ours(&metadata::PASS),
    ]
}

fn generate(module: &Module, file_type: FileType, llvm: &Generator) -> Result<Vec<u8>> {
    let llvm = Generator { level: unoptimised_back_end::level(llvm), ..*llvm };
    match file_type {
        FileType::Assembly => llvm.run(module, file_type, |_| {}),
        FileType::Object => {
            let hides_printf = printf_check::QUIRK.is_on(llvm.options);
            let prepare: fn(&Module) = if hides_printf { printf_check::hide } else { |_| {} };
            finish::run(module, &llvm.run(module, file_type, prepare)?, llvm.options)
        }
    }
}
