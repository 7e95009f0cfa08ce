//! Compiles our own built-in functions to bitcode.

use std::path::Path;

use crate::llvm::Llvm;
use crate::{out_dir, run};

/// The output's name, the triple and the source.
const LIBRARIES: [(&str, &str, &str); 9] = [
    ("r600.bc", "r600", "src/backend/r600/lower/builtins.cl"),
    ("nvptx.bc", "nvptx64", "src/backend/nvptx/lower/builtins.cl"),
    ("nvcl.bc", "nvptx64", "src/backend/nvptx/lower/builtins_nvcl.cl"),
    ("spirv.bc", "spirv64", "src/backend/spirv/lower/builtins.cl"),
    ("vulkan32.bc", "spirv32", "src/backend/vulkan/lower/builtins.cl"),
    ("vulkan64.bc", "spirv64", "src/backend/vulkan/lower/builtins.cl"),
    ("nvptx_groups.bc", "nvptx64", "src/backend/nvptx/lower/groups.cl"),
    ("vulkan32_groups.bc", "spirv32", "src/backend/vulkan/lower/groups.cl"),
    ("vulkan64_groups.bc", "spirv64", "src/backend/vulkan/lower/groups.cl"),
];

const EXTENSIONS: &str = "+cl_khr_fp16,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,\
    +__opencl_c_generic_address_space,+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device,\
    +cl_khr_subgroups";

pub fn compile(llvm: &Llvm) {
    let headers =
        |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
    let folders = LIBRARIES.iter().filter_map(|(_, _, source)| Path::new(source).parent());
    for file in
        folders.chain(["src/builtins", "src/builtins/quirks"].map(Path::new)).flat_map(headers)
    {
        if file.extension().is_some_and(|end| end == "h" || end == "cl") {
            println!("cargo::rerun-if-changed={}", file.display());
        }
    }
    for (output, triple, source) in LIBRARIES {
        run(llvm
            .program("clang")
            .args(["-target", triple, "-cl-std=CL2.0", "-O2", "-Wall", "-Werror"])
            // With clang's built-in declarations, defining one overload would hide all the others.
            .args(["-cl-no-stdinc", "-include", "opencl-c.h"])
            .args(["-Xclang", &format!("-cl-ext={EXTENSIONS}"), "-ffp-contract=off"])
            .args(["-cl-fp32-correctly-rounded-divide-sqrt", "-c", "-emit-llvm", source, "-o"])
            .arg(out_dir().join(output)));
    }
}
