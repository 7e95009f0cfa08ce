//! Compiles every kernel of darktable, and gives the result to the target's own tools.

mod support;

use std::path::Path;
use std::process::Command;

use ocl_opt::inkwell::context::Context;
use ocl_opt::reflection::Reflection;
use ocl_opt::{Error, Format, Options, Source, Target};
use support::{darktable_files, llvm, pipe};

fn lower(
    file: &Path,
    target: Target,
    kernels: Vec<String>,
) -> Result<(Vec<u8>, Reflection), Error> {
    let mut options = Options::default();
    options.target = Some(target);
    options.kernels = kernels;
    let context = Context::create();
    let (module, _) = ocl_opt::compile_source(&context, &Source::new(file), &options)?;
    let reflection = ocl_opt::lower(&module, &options)?.unwrap();
    Ok((ocl_opt::emit(&module, Format::Bitcode, &options)?, reflection))
}

fn kernel_names(file: &Path) -> Vec<String> {
    let flags = ["-target", "spir64", "-cl-std=CL1.2", "-w", "-S", "-emit-llvm", "-o", "-"];
    let ir =
        pipe(llvm("clang").args(flags).args(["-Xclang", "-disable-llvm-passes"]).arg(file), b"");
    let names =
        ir.lines().filter_map(|line| line.split_once("spir_kernel void @")?.1.split('(').next());
    names.map(str::to_owned).collect()
}

#[test]
fn r600_refuses_only_global_compare_and_swap() {
    let (mut compiled, mut refused) = (0, Vec::new());
    for file in &darktable_files() {
        let mut names = kernel_names(file);
        let (bitcode, reflection) = lower(file, Target::R600, Vec::new()).unwrap_or_else(|error| {
            for diagnostic in error.diagnostics {
                assert!(diagnostic.message.contains("global compare-and-swap"), "{diagnostic}");
                refused.extend(diagnostic.kernel);
            }
            names.retain(|name| !refused.contains(name));
            lower(file, Target::R600, names.clone()).unwrap()
        });
        let assembly = pipe(llvm("llc").arg("-mcpu=juniper"), &bitcode);
        assert!(reflection.kernels.iter().map(|kernel| &kernel.name).eq(&names));
        assert!(names.iter().all(|name| assembly.contains(&format!("\n{name}:"))));
        compiled += names.len();
    }
    println!("r600: {compiled} kernels compiled; refused {refused:?}");
    assert!(compiled > 250 && refused.len() <= 2);
}

fn all_kernels_pass_ptxas(target: Target) {
    let scratch = tempfile::tempdir().unwrap();
    let ptx = scratch.path().join("kernels.ptx");
    let mut compiled = 0;
    for file in &darktable_files() {
        let (bitcode, reflection) = lower(file, target, Vec::new()).unwrap();
        let assembly = pipe(llvm("llc").arg("-mcpu=sm_75"), &bitcode);
        let names = kernel_names(file);
        assert!(reflection.kernels.iter().map(|kernel| &kernel.name).eq(&names));
        assert!(names.iter().all(|name| assembly.contains(&format!(".entry {name}("))));
        std::fs::write(&ptx, assembly).unwrap();
        let mut ptxas = Command::new("target/tools/ptxas/nvidia/cuda_nvcc/bin/ptxas");
        pipe(ptxas.args(["-arch=sm_75", "-O0", "-o", "/dev/null"]).arg(&ptx), b"");
        compiled += names.len();
    }
    println!("{target}: {compiled} kernels assembled");
    assert!(compiled > 250);
}

#[test]
fn cuda_takes_all() {
    all_kernels_pass_ptxas(Target::Cuda);
}

#[test]
fn nvcl_takes_all() {
    all_kernels_pass_ptxas(Target::Nvcl);
}

fn all_kernels_pass_spirv_val(target: Target, flags: &[&str]) {
    let mut compiled = 0;
    for file in &darktable_files() {
        let scratch = tempfile::tempdir().unwrap();
        let binary = scratch.path().join("kernels.spv");
        let mut ocl_opt = Command::new(env!("CARGO_BIN_EXE_ocl-opt"));
        let json = pipe(
            ocl_opt
                .arg(format!("--target={target}"))
                .args(["--emit=obj", "--reflect=-", "-o"])
                .arg(&binary)
                .arg(file),
            b"",
        );
        let kernels = Reflection::from_json(&json).unwrap().kernels;
        assert!(kernels.iter().map(|kernel| &kernel.name).eq(&kernel_names(file)));
        pipe(Command::new("target/tools/spirv-tools/bin/spirv-val").args(flags).arg(&binary), b"");
        compiled += kernels.len();
    }
    println!("{target}: {compiled} kernels validated");
    assert!(compiled > 250);
}

#[test]
fn spirv_takes_all() {
    all_kernels_pass_spirv_val(Target::Spirv, &[]);
}

#[test]
fn vulkan_takes_all() {
    all_kernels_pass_spirv_val(Target::Vulkan, &["--target-env", "vulkan1.2"]);
}
