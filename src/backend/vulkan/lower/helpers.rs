//! `vulkan-link-helpers`: links the functions that lowering has called, and lowers those in turn.
//!
//! ```llvm
//! declare float @__ocl_from_half(i32)     =>     define internal float @__ocl_from_half(i32) { ... }
//! ```

use std::collections::HashSet;

use inkwell::module::Module;

use super::{builtins, longs, operations};
use crate::backend::vulkan::profile::Profile;
use crate::diagnostic::Result;
use crate::llvm::ModuleExt;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-link-helpers",
    summary: "link the functions that lowering has called",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = Profile::of(session);
    let mut lowered = HashSet::<_>::from_iter(module.definitions());
    let mut new = module.definitions();
    loop {
        if profile.binary.splits_longs {
            new.into_iter().for_each(|function| longs::call_helpers(module, function));
        }
        builtins::link_own(module, session)?;
        new = module.definitions();
        new.retain(|&function| lowered.insert(function));
        if new.is_empty() {
            return Ok(());
        }
        new.iter().for_each(|&function| operations::expand(module, function, &profile));
    }
}
