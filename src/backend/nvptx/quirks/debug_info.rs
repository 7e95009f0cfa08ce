//! `nvptx-reduce-debug-info`: keeps only source positions, as `.file` and `.loc` directives.
//!
//! ptxas takes full debug information neither for optimised code, nor in the PTX version that the
//! back end writes by default.
//!
//! ```llvm
//! !DICompileUnit(emissionKind: FullDebug)  =>  !DICompileUnit(emissionKind: DebugDirectivesOnly)
//! ```

use inkwell::module::Module;

use crate::diagnostic::Result;
use crate::llvm::ModuleExt;
use crate::pass::session::Session;
use crate::pass::{Pass, Quirk, Run};

pub static QUIRK: Quirk = Quirk {
    name: "nvptx-debug-info",
    program: "LLVM 22's NVPTX back end",
    fault: "writes debug sections that ptxas refuses",
    report: Some("https://github.com/llvm/llvm-project/issues/112998"),
};

pub static PASS: Pass = Pass {
    name: "nvptx-reduce-debug-info",
    summary: "keep only source positions",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    if QUIRK.is_on(session.options) {
        module.emit_only_line_directives();
    }
    Ok(())
}
