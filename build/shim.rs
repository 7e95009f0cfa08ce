//! Compiles the C++ shim, and links it with the shared libraries of the system's LLVM.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::llvm::{Llvm, MAJOR};
use crate::{out_dir, run, thunks};

pub const FOLDER: &str = "src/llvm/shim";
/// The files that any build has, besides `clang`.
pub const SOURCES: [&str; 6] = ["edit", "excerpt", "memory", "passes", "support", "value_map"];

/// The C++ compiler. Each file takes it ten seconds, so it skips those that have not changed.
pub struct Compiler {
    tool: cc::Tool,
    llvm_version: String,
}

impl Compiler {
    pub fn new(llvm: &Llvm, flags: &[&str]) -> Self {
        println!("cargo::rerun-if-changed={FOLDER}");
        let mut build = cc::Build::new();
        build.cpp(true).debug(false).opt_level(2).flags(flags);
        // As system headers, LLVM's own stay out of the warnings.
        build.flag("-isystem").flag(llvm.ask("--includedir"));
        build.flags(llvm.ask("--cxxflags").split_whitespace());
        if llvm.ask("--assertion-mode") == "OFF" {
            build.define("NDEBUG", None);
        }
        Self { tool: build.get_compiler(), llvm_version: llvm.ask("--version") }
    }

    /// Makes an object file in `OUT_DIR`.
    pub fn compile(&self, name: &str) -> PathBuf {
        let (source, output) = (format!("{name}.cpp"), out_dir().join(name).with_extension("o"));
        let mut command = self.tool.to_command();
        command.arg(Path::new(FOLDER).join(&source)).arg("-c");
        let read = |file: &str| {
            fs::read_to_string(Path::new(FOLDER).join(file)).expect("the package has the shim")
        };
        let recipe =
            format!("{} {command:?}\n{}{}", self.llvm_version, read("pass.h"), read(&source));
        let record = output.with_extension("recipe");
        if !fs::read_to_string(&record).is_ok_and(|last| last == recipe) {
            let _ = fs::remove_file(&record);
            run(command.arg("-o").arg(&output));
            fs::write(record, recipe).expect("OUT_DIR is writable");
        }
        output
    }

    /// The start of a command that links a shared library. `exports` names its version script.
    pub fn link(&self, output: &Path, exports: &str) -> Command {
        let mut command = self.tool.to_command();
        command.args(["-shared", "-s", &format!("-Wl,--version-script={FOLDER}/{exports}")]);
        command.arg("-o").arg(output);
        command
    }
}

/// Makes the two shared libraries that `src/llvm/loader/shared.rs` embeds.
pub fn link_with_system_llvm(llvm: &Llvm) {
    let (compiler, folder) = (Compiler::new(llvm, &[]), llvm.ask("--libdir"));
    let llvm_library = format!("{folder}/libLLVM-{MAJOR}.so");
    let clang_library = format!("{folder}/libclang-cpp.so");
    let rpath = format!("-Wl,-rpath,{folder}");
    let link = |name, objects: &[PathBuf], libraries: &[&str]| {
        let mut command = compiler.link(&out_dir().join(name), "exports.map");
        run(command.arg(&rpath).args(objects).arg(compiler.compile("allocator")).args(libraries));
    };
    let sources = SOURCES.iter().chain(&["plugin", "presence"]);
    let objects = Vec::from_iter(sources.map(|name| compiler.compile(name)));
    link("shim.so", &objects, &[&llvm_library]);
    link("clang.so", &[compiler.compile("clang")], &[&clang_library, &llvm_library]);
    let libraries = [llvm_library.clone().into(), out_dir().join("shim.so")];
    thunks::make(llvm, &thunks::c_functions(llvm, "--dynamic", &libraries));

    // Our own programs load no other LLVM, so they link ours in the usual way.
    for object in &objects {
        println!("cargo::rustc-link-arg-bins={}", object.display());
    }
    for flag in [&llvm_library, &rpath, "-lstdc++", "-lm", "-lgcc", "-lc"] {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    println!("cargo::rustc-env=OCL_OPT_LLVM_LIBRARY={}", real_path(&llvm_library));
    println!("cargo::rustc-env=OCL_OPT_CLANG_LIBRARY={}", real_path(&clang_library));
}

/// The file itself, since a link to it may belong to a package that only builds need.
fn real_path(path: &str) -> String {
    fs::canonicalize(path).map_or(path.to_owned(), |real| real.display().to_string())
}
