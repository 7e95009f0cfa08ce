//! The installation of LLVM that the build uses.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::query;

pub const MAJOR: &str = "22";
/// The variable that llvm-sys reads, so that both see the same installation.
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";

pub struct Llvm {
    config: PathBuf,
}

impl Llvm {
    /// If there is none, the build fails with advice.
    pub fn find() -> Option<Self> {
        println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
        let candidates = match env::var_os(PREFIX_VARIABLE) {
            Some(prefix) => vec![Path::new(&prefix).join("bin/llvm-config")],
            None => vec![format!("llvm-config-{MAJOR}").into(), "llvm-config".into()],
        };
        let found = candidates.into_iter().map(|config| Self { config }).find(Self::is_usable);
        if found.is_none() {
            println!(
                "cargo::error=LLVM {MAJOR} with its headers and clang was not found. On Debian or Ubuntu run \
                 `apt-get install llvm-{MAJOR}-dev clang-{MAJOR} libclc-{MAJOR} libclang-{MAJOR}-dev \
                 libclang-cpp{MAJOR}-dev`; elsewhere set {PREFIX_VARIABLE} to the folder that holds bin/llvm-config."
            );
        }
        found
    }

    /// The shim uses LLVM's C++ API, so the major version has to match exactly.
    fn is_usable(&self) -> bool {
        let ask = |flag| query(Command::new(&self.config).arg(flag)).unwrap_or_default();
        let headers = PathBuf::from(ask("--includedir"));
        ask("--version").split('.').next() == Some(MAJOR)
            && headers.join("llvm/IR/Module.h").exists()
            && headers.join("clang/Frontend").exists()
            && Path::new(&ask("--bindir")).join("clang").exists()
    }

    /// What llvm-config says.
    pub fn ask(&self, flag: &str) -> String {
        query(Command::new(&self.config).arg(flag)).expect("llvm-config knows the flag")
    }

    pub fn program(&self, name: &str) -> Command {
        Command::new(Path::new(&self.ask("--bindir")).join(name))
    }

    pub fn clang_headers(&self) -> String {
        query(self.program("clang").arg("-print-resource-dir")).expect("clang runs") + "/include"
    }
}
