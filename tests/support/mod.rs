//! Runs other programs for the integration tests.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

/// One of LLVM 22's programs.
pub fn llvm(program: &str) -> Command {
    Command::new(Path::new(env!("OCL_OPT_LLVM_BINDIR")).join(program))
}

/// Runs a program that must succeed on `input`, and returns what it printed.
pub fn pipe(command: &mut Command, input: &[u8]) -> String {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).and_then(|()| file.rewind()).unwrap();
    let output =
        command.stdin(file).output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
