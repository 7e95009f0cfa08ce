//! Runs the lit suites.

mod support;

use std::path::Path;
use std::process::Command;

#[test]
fn lit_suites_pass() {
    let llvm = env!("OCL_OPT_LLVM_BINDIR");
    let ocl_opt = Path::new(env!("CARGO_BIN_EXE_ocl-opt")).parent().unwrap();
    // It lands beside ocl-opt.
    support::ocl_run();
    let status = Command::new(Path::new(llvm).join("lit"))
        .args(["-sv", "--no-progress-bar", concat!(env!("CARGO_MANIFEST_DIR"), "/lit")])
        .arg(format!("-Dllvm_dir={llvm}"))
        .arg(format!("-Docl_opt_dir={}", ocl_opt.display()))
        .arg(format!("-Doutput={}/lit", env!("CARGO_TARGET_TMPDIR")))
        .status()
        .expect("lit is missing: install llvm-22-tools, or run scripts/test");
    assert!(status.success());
}
