//! Compiles every kernel of darktable, and gives the result to the target's own tools.

mod support;

use std::path::Path;
use std::process::Command;

use ocl_opt::inkwell::context::Context;
use ocl_opt::reflection::Reflection;
use ocl_opt::{CompileError, Format, Options, Source, Target};
use support::{build, darktable_files, llvm, pipe, with_radv};

/// In darktable 4.2.1, as `docs/verification.md` says.
const KERNELS: usize = 289;

fn lower(
    file: &Path,
    target: Target,
    kernels: Vec<String>,
) -> Result<(Vec<u8>, Reflection), CompileError> {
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
    assert_eq!((compiled, refused.len()), (KERNELS - 2, 2));
}

/// Compiles each file as a user would, and gives `judge` the output and the names of its kernels.
fn compile_all(target: Target, format: &str, judge: impl Fn(&Path, &[String])) {
    let mut compiled = 0;
    for file in &darktable_files() {
        let scratch = tempfile::tempdir().unwrap();
        let output = scratch.path().join(file.file_stem().unwrap());
        let mut ocl_opt = Command::new(env!("CARGO_BIN_EXE_ocl-opt"));
        ocl_opt.args([format!("--target={target}"), format!("--emit={format}")]);
        let json = pipe(ocl_opt.args(["--reflect=-", "-o"]).arg(&output).arg(file), b"");
        let (kernels, names) = (Reflection::from_json(&json).unwrap().kernels, kernel_names(file));
        assert!(kernels.iter().map(|kernel| &kernel.name).eq(&names));
        judge(&output, &names);
        compiled += names.len();
    }
    println!("{target}: {compiled} kernels passed");
    assert_eq!(compiled, KERNELS);
}

fn assemble_ptx(ptx: &Path, names: &[String]) {
    let text = std::fs::read_to_string(ptx).unwrap();
    assert!(names.iter().all(|name| text.contains(&format!(".entry {name}("))));
    support::assemble_ptx(ptx);
}

#[test]
fn cuda_passes_ptxas() {
    compile_all(Target::Cuda, "asm", assemble_ptx);
}

#[test]
fn nvcl_passes_ptxas() {
    compile_all(Target::Nvcl, "asm", assemble_ptx);
}

fn validate(binary: &Path, flags: &[&str]) {
    pipe(Command::new("target/tools/spirv-tools/bin/spirv-val").args(flags).arg(binary), b"");
}

#[test]
fn spirv_is_valid_and_intel_builds_it() {
    compile_all(Target::Spirv, "obj", |binary, names| {
        validate(binary, &[]);
        let mut ocloc = Command::new("ocloc");
        ocloc.args(["compile", "-spirv_input", "-device", "tgllp", "-file"]).arg(binary);
        let report = pipe(ocloc.current_dir(binary.parent().unwrap()), b"");
        assert!(report.contains("Build succeeded"), "{names:?}: {report}");
    });
}

#[test]
fn vulkan_is_valid_and_radv_and_spirv_cross_take_it() {
    let pipelines = build("pipelines");
    compile_all(Target::Vulkan, "obj", |binary, names| {
        validate(binary, &["--target-env", "vulkan1.2"]);
        let report = pipe(with_radv(&pipelines).arg(binary), b"");
        let (device, built) = report.split_once('\n').unwrap();
        assert!(device.contains("NAVI21") && built.lines().eq(names), "{report}");
        for language in [["--hlsl", "--shader-model", "60"], ["--msl", "--msl-version", "20200"]] {
            for name in names {
                let mut cross = Command::new("spirv-cross");
                pipe(cross.arg(binary).args(["--entry", name]).args(language), b"");
            }
        }
    });
}
