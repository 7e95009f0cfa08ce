//! `nvptx-optimize`: runs LLVM's optimiser at the level of `-O`.
//!
//! ```llvm
//! store i32 2, ptr %slot
//! %x = load i32, ptr %slot     =>     store i32 2, ptr %out
//! store i32 %x, ptr %out
//! ```

use inkwell::module::Module;

use crate::backend::nvptx::quirks::idle_passes;
use crate::codegen::optimize;
use crate::diagnostic::Result;
use crate::options::Level;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};
use crate::resolve::flatten;

pub static PASS: Pass = Pass {
    name: "nvptx-optimize",
    summary: "run LLVM's optimiser on several threads",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    flatten::mark_deep_chains(module);
    let passes = match session.options.target_level() {
        Level::O2 if idle_passes::QUIRK.is_on(session.options) => idle_passes::second_level(),
        level => level.pipeline().to_owned(),
    };
    optimize::run(module, session, &passes)
}
