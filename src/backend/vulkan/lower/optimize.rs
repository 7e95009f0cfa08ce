//! `vulkan-optimize`: inlines, cleans up and [improves loops](loops), on the parts of a module side by side.
//!
//! The driver optimises again for its device, so this does only what drivers do badly or not at all.

use inkwell::module::Module;

use super::{calls, convergence, loops};
use crate::codegen::optimize::{Stock, on_parts};
use crate::diagnostic::Result;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// SROA is several times faster on a huge function if it runs before the inliner does.
const BEFORE_INLINING: &str =
    "function(sroa,early-cse,simplifycfg),ipsccp,always-inline,globaldce,function(sroa)";
const INLINING: &str = "cgscc(inline,function(sroa,early-cse<memssa>,simplifycfg,adce)),globaldce";

pub static PASS: Pass = Pass {
    name: "vulkan-optimize",
    summary: "inline, clean up, and rotate and unroll loops",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    convergence::relax(module);
    on_parts(module, session, |part: &Stock| {
        part.run(BEFORE_INLINING)?;
        calls::keep_frequent(part.module);
        part.run(INLINING)?;
        loops::improve(part.module, part.machine.as_ref());
        part.run("function(sroa,simplifycfg)")
    })
}
