//! Links the shim with LLVM's and clang's static libraries. The result is one shared library that
//! needs only the C library, and that our programs and libocl_opt.so all load.

use std::path::PathBuf;

use crate::llvm::Llvm;
use crate::shim::{Compiler, SOURCES};
use crate::{out_dir, run, thunks};

/// The parts of LLVM whose C functions inkwell and `src/llvm/` call. The linker adds what they need.
const COMPONENTS: [&str; 10] = [
    "Analysis",
    "BitReader",
    "BitWriter",
    "Core",
    "ExecutionEngine",
    "IRReader",
    "Linker",
    "Passes",
    "Support",
    "Target",
];

pub fn link(llvm: &Llvm) {
    let compiler = Compiler::new(llvm, &["-DOCL_STANDALONE"]);
    let folder = PathBuf::from(llvm.ask("--libdir"));
    let objects = SOURCES.map(|name| compiler.compile(name));
    let components = COMPONENTS.map(|name| folder.join(format!("libLLVM{name}.a")));
    let names = thunks::c_functions(llvm, "--extern-only", &[&objects[..], &components].concat());
    thunks::make(llvm, &names);

    let files = folder.read_dir().expect("LLVM has libraries").flatten().map(|file| file.path());
    let mut archives = Vec::from_iter(files.filter(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".a") && ["libLLVM", "libclang"].iter().any(|it| name.starts_with(it))
    }));
    archives.sort();
    run(compiler
        .link(&out_dir().join("libocl_opt_llvm.so"), "standalone.map")
        .args(objects)
        .args(["clang", "old_glibc"].map(|name| compiler.compile(name)))
        .arg(thunks::table(llvm, &names))
        .arg("-Wl,--start-group")
        .args(archives)
        .args(["-Wl,--end-group", "-l:libz.a", "-l:libzstd.a", "-pthread", "-ldl"])
        .args(["-static-libstdc++", "-static-libgcc", "-Wl,--gc-sections,--no-undefined,-O1"]));
}
