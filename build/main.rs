//! Finds LLVM 22, and compiles the C++ shim, the thunks that lead to both, and our built-ins.

mod builtins;
mod llvm;
mod shim;
mod standalone;
mod thunks;

use std::env;
use std::path::PathBuf;
use std::process::Command;

use llvm::Llvm;

fn main() {
    let Some(llvm) = Llvm::find() else { return };
    match (cfg!(feature = "standalone"), cfg!(feature = "plugin")) {
        (false, _) => shim::link_with_system_llvm(&llvm),
        (true, false) => standalone::link(&llvm),
        (true, true) => println!(
            "cargo::error=a plugin must use its host's LLVM, so `standalone` needs --no-default-features"
        ),
    }
    builtins::compile(&llvm);

    // LLVM keeps our fatal-error handler, so `dlclose` must not unload it.
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
    println!("cargo::rustc-env=OCL_OPT_OPENCL_HEADER={}/opencl-c.h", llvm.clang_headers());
    println!("cargo::rustc-env=OCL_OPT_LLVM_BINDIR={}", llvm.ask("--bindir"));
}

fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("cargo sets it").into()
}

fn run(command: &mut Command) {
    let succeeded = command.status().is_ok_and(|status| status.success());
    assert!(succeeded, "{} failed", command.get_program().display());
}

/// What the command prints, if it succeeds.
fn query(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}
