//! Finds LLVM 22, and compiles the C++ shim, the thunks that lead to both, and our built-ins.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const MAJOR: &str = "22";
/// The variable that llvm-sys reads, so that both see the same installation.
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";
const SHIM_HEADER: &str = "src/llvm/shim/pass.h";
const SHIM: &[&str] = &[
    "src/llvm/shim/edit.cpp",
    "src/llvm/shim/excerpt.cpp",
    "src/llvm/shim/memory.cpp",
    "src/llvm/shim/passes.cpp",
    "src/llvm/shim/plugin.cpp",
    "src/llvm/shim/presence.cpp",
    "src/llvm/shim/support.cpp",
    "src/llvm/shim/value_map.cpp",
];
/// These go into each shared library that `src/llvm/loader.rs` loads.
const ALLOCATOR: &str = "src/llvm/shim/allocator.cpp";
const EXPORTS: &str = "src/llvm/shim/exports.map";

/// Our own built-in functions: the output's name, the triple and the source.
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

fn main() {
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    println!("cargo::rerun-if-changed=src/llvm/shim");
    let Some(config) = find_llvm_config() else {
        println!(
            "cargo::error=LLVM {MAJOR} with its headers and clang was not found. On Debian or Ubuntu run \
             `apt-get install llvm-{MAJOR}-dev clang-{MAJOR} libclc-{MAJOR} libclang-{MAJOR}-dev \
             libclang-cpp{MAJOR}-dev`; elsewhere set {PREFIX_VARIABLE} to the folder that holds bin/llvm-config."
        );
        return;
    };
    let ask = |flag| query(&config, flag).unwrap_or_else(|| panic!("llvm-config {flag} failed"));

    let mut shim = cc::Build::new();
    shim.cpp(true).debug(false).opt_level(2);
    // As system headers, LLVM's own stay out of the warnings.
    shim.flag("-isystem").flag(ask("--includedir"));
    for flag in ask("--cxxflags").split_whitespace() {
        shim.flag(flag);
    }
    if ask("--assertion-mode") == "OFF" {
        shim.define("NDEBUG", None);
    }
    let compiler = Compiler { tool: shim.get_compiler(), llvm_version: ask("--version") };
    let (programs, libdir) = (PathBuf::from(ask("--bindir")), ask("--libdir"));
    let objects = Vec::from_iter(SHIM.iter().map(|source| compiler.compile(source)));
    let llvm = format!("{libdir}/libLLVM-{MAJOR}.so");
    let shim = compiler.link("shim.so", &objects, &[&llvm], &libdir);
    make_thunks(&programs, &[Path::new(&llvm), &shim]);
    link_clang_shim(&compiler, &llvm, &libdir);
    // Our own programs load no other LLVM, so they link ours in the usual way.
    for object in &objects {
        println!("cargo::rustc-link-arg-bins={}", object.display());
    }
    for flag in [&llvm, &format!("-Wl,-rpath,{libdir}"), "-lstdc++", "-lm", "-lgcc", "-lc"] {
        println!("cargo::rustc-link-arg-bins={flag}");
    }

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
        compile_library(&programs, output, triple, source);
    }

    // LLVM keeps our fatal-error handler, so `dlclose` must not unload it.
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
    let resources = query(&programs.join("clang"), "-print-resource-dir").expect("clang runs");
    println!("cargo::rustc-env=OCL_OPT_OPENCL_HEADER={resources}/include/opencl-c.h");
    println!("cargo::rustc-env=OCL_OPT_LLVM_BINDIR={}", programs.display());
    println!("cargo::rustc-env=OCL_OPT_LLVM_LIBRARY={}", real_path(&llvm));
}

/// The shim uses LLVM's C++ API, so the major version has to match exactly.
fn find_llvm_config() -> Option<PathBuf> {
    let candidates = match env::var_os(PREFIX_VARIABLE) {
        Some(prefix) => vec![Path::new(&prefix).join("bin/llvm-config")],
        None => vec![format!("llvm-config-{MAJOR}").into(), "llvm-config".into()],
    };
    candidates.into_iter().find(|config| {
        let version = query(config, "--version").unwrap_or_default();
        let headers = PathBuf::from(query(config, "--includedir").unwrap_or_default());
        let programs = PathBuf::from(query(config, "--bindir").unwrap_or_default());
        version.split('.').next() == Some(MAJOR)
            && headers.join("llvm/IR/Module.h").exists()
            && headers.join("clang/Frontend").exists()
            && programs.join("clang").exists()
    })
}

/// The C++ compiler. Each file takes it ten seconds, so it skips those that have not changed.
struct Compiler {
    tool: cc::Tool,
    llvm_version: String,
}

impl Compiler {
    /// Makes an object file in `OUT_DIR`.
    fn compile(&self, source: &str) -> PathBuf {
        let name = Path::new(source).file_name().expect("it names a file");
        let output = out_dir().join(name).with_extension("o");
        let mut command = self.tool.to_command();
        command.arg(source).arg("-c");
        let read = |file| fs::read_to_string(file).expect("the shim is part of the package");
        let recipe =
            format!("{} {command:?}\n{}{}", self.llvm_version, read(SHIM_HEADER), read(source));
        let record = output.with_extension("recipe");
        if !fs::read_to_string(&record).is_ok_and(|last| last == recipe) {
            let _ = fs::remove_file(&record);
            let status = command.arg("-o").arg(&output).status();
            assert!(status.is_ok_and(|status| status.success()), "cannot compile {source}");
            fs::write(record, recipe).expect("OUT_DIR is writable");
        }
        output
    }

    /// Makes a shared library in `OUT_DIR`, for `src/llvm/loader.rs` to embed.
    fn link(&self, name: &str, objects: &[PathBuf], libraries: &[&str], libdir: &str) -> PathBuf {
        let output = out_dir().join(name);
        let status = (self.tool.to_command())
            .args(["-shared", "-s", &format!("-Wl,-rpath,{libdir},--version-script={EXPORTS}")])
            .args(objects)
            .arg(self.compile(ALLOCATOR))
            .args(libraries)
            .arg("-o")
            .arg(&output)
            .status();
        assert!(status.is_ok_and(|status| status.success()), "cannot link {name}");
        output
    }
}

/// Makes the shared library that `src/llvm/clang.rs` embeds.
fn link_clang_shim(compiler: &Compiler, llvm: &str, libdir: &str) {
    let library = format!("{libdir}/libclang-cpp.so");
    let object = compiler.compile("src/llvm/shim/clang.cpp");
    compiler.link("clang.so", &[object], &[&library, llvm], libdir);
    println!("cargo::rustc-env=OCL_OPT_CLANG_LIBRARY={}", real_path(&library));
}

/// Defines each C function of the libraries as a jump through a slot, which `src/llvm/loader.rs`
/// fills. The definitions are weak, so that the shim's own win in a program that links them.
fn make_thunks(programs: &Path, libraries: &[&Path]) {
    let listing = Command::new(programs.join("llvm-nm"))
        .args(["--dynamic", "--defined-only", "--just-symbol-name"])
        .args(libraries)
        .output()
        .expect("LLVM has llvm-nm");
    let listing = String::from_utf8_lossy(&listing.stdout);
    let names = listing.lines().filter_map(|symbol| symbol.split('@').next());
    // The name of the symbols' version, such as `LLVM_22.1`, is listed too.
    let is_function =
        |name: &&str| (name.starts_with("LLVM") || name.starts_with("Ocl")) && !name.contains('.');
    let names = Vec::from_iter(names.filter(is_function).filter(|name| *name != "OclHasShim"));
    let mut text = format!("@OclSlots = hidden global [{} x ptr] zeroinitializer\n", names.len());
    text += "define weak hidden zeroext i1 @OclHasShim() { ret i1 false }\n";
    for (index, name) in names.iter().enumerate() {
        text += &format!(
            "define weak hidden void @{name}(...) nounwind \"thunk\" {{
               %function = load ptr, ptr getelementptr (ptr, ptr @OclSlots, i32 {index})
               musttail call void (...) %function(...)
               ret void
             }}\n"
        );
    }
    let (source, object) = (out_dir().join("thunks.ll"), out_dir().join("thunks.o"));
    fs::write(&source, text).expect("OUT_DIR is writable");
    fs::write(out_dir().join("thunks.txt"), names.join("\0") + "\0").expect("OUT_DIR is writable");
    let status = Command::new(programs.join("llc"))
        .args(["-filetype=obj", "-relocation-model=pic", "-function-sections"])
        .arg(format!("-mtriple={}", query(&programs.join("clang"), "-dumpmachine").unwrap()))
        .arg(source)
        .arg("-o")
        .arg(&object)
        .status();
    assert!(status.is_ok_and(|status| status.success()), "llc cannot compile the thunks");
    cc::Build::new().object(object).compile("ocl_opt_thunks");
}

/// The file itself, since a link to it may belong to a package that only builds need.
fn real_path(path: &str) -> String {
    fs::canonicalize(path).map_or(path.to_owned(), |real| real.display().to_string())
}

fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("cargo sets it").into()
}

fn compile_library(programs: &Path, output: &str, triple: &str, source: &str) {
    let output = out_dir().join(output);
    let status = Command::new(programs.join("clang"))
        .args(["-target", triple, "-cl-std=CL2.0", "-O2", "-Wall", "-Werror", "-c", "-emit-llvm"])
        // With clang's built-in declarations, defining one overload would hide all the others.
        .args(["-cl-no-stdinc", "-include", "opencl-c.h"])
        .args(["-Xclang", &format!("-cl-ext={EXTENSIONS}"), "-ffp-contract=off"])
        .args(["-cl-fp32-correctly-rounded-divide-sqrt", source, "-o"])
        .arg(output)
        .status();
    assert!(status.is_ok_and(|status| status.success()), "clang cannot compile {source}");
}

fn query(config: &Path, flag: &str) -> Option<String> {
    let output = Command::new(config).arg(flag).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}
