//! Finds LLVM 22, compiles the C++ shim against it and links its shared library.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const MAJOR: &str = "22";
/// The variable that llvm-sys reads, so that both see the same installation.
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";
const SHIM: [&str; 3] =
    ["src/llvm/shim/edit.cpp", "src/llvm/shim/passes.cpp", "src/llvm/shim/support.cpp"];

fn main() {
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    println!("cargo::rerun-if-changed=src/llvm/shim");
    let Some(config) = find_llvm_config() else {
        println!(
            "cargo::error=LLVM {MAJOR} and its headers were not found. On Debian or Ubuntu run \
             `apt-get install llvm-{MAJOR}-dev clang-{MAJOR} libclc-{MAJOR}`; elsewhere set \
             {PREFIX_VARIABLE} to the folder that holds bin/llvm-config."
        );
        return;
    };
    let ask = |flag| query(&config, flag).unwrap_or_else(|| panic!("llvm-config {flag} failed"));

    let mut shim = cc::Build::new();
    shim.cpp(true).files(SHIM).debug(false).opt_level(1);
    // As system headers, LLVM's own stay out of the warnings.
    shim.flag("-isystem").flag(ask("--includedir"));
    for flag in ask("--cxxflags").split_whitespace() {
        shim.flag(flag);
    }
    shim.compile("ocl_opt_shim");

    let libdir = ask("--libdir");
    println!("cargo::rustc-link-search=native={libdir}");
    println!("cargo::rustc-link-lib=dylib=LLVM-{MAJOR}");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libdir}");
    println!("cargo::rustc-env=OCL_OPT_LLVM_BINDIR={}", ask("--bindir"));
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
        version.split('.').next() == Some(MAJOR) && headers.join("llvm/IR/Module.h").exists()
    })
}

fn query(config: &Path, flag: &str) -> Option<String> {
    let output = Command::new(config).arg(flag).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}
