//! `spirv-lower-builtins`: links the integer dot products, which a runtime need not have, and applies
//! the quirks for the built-ins that the back end lacks or translates wrongly.
//!
//! ```llvm
//! %r = call i32 @_Z3anyDv2_i(<2 x i32> %v)   =>   %bits = or i32 %v.0, %v.1
//!                                                 %negative = icmp slt i32 %bits, 0
//!                                                 %r = zext i1 %negative to i32
//! ```

use inkwell::module::Module;

use crate::backend::spirv::quirks::{self, overlapping_copies};
use crate::builtins::{c_maths, link};
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, ModuleExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/spirv.bc"));

pub static PASS: Pass = Pass {
    name: "spirv-lower-builtins",
    summary: "write out built-ins that the back end gets wrong",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    link_dot_products(module, session)?;
    c_maths::rewrite(module);
    if overlapping_copies::QUIRK.is_on(session.options) {
        overlapping_copies::expand(module);
    }
    quirks::builtins::apply(module, session.options);
    Ok(())
}

/// Links the dot products, without letting the library's OpenCL C version replace the module's.
fn link_dot_products(module: &Module, session: &Session) -> Result<()> {
    const VERSION: &str = "opencl.ocl.version";
    if module.get_functions().any(|f| !f.is_defined() && f.name().contains("dot")) {
        let version = module.named_metadata(VERSION);
        link::own_library(module, session.options, LIBRARY)?;
        module.set_named_metadata(VERSION, &version);
    }
    Ok(())
}
