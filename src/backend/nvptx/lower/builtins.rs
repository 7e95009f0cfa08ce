//! `nvptx-link-builtins`: links what is needed of `builtins.cl` and of libclc.
//!
//! `builtins.cl` has the functions that libclc expects of NVIDIA's libdevice.
//!
//! ```llvm
//! declare float @_Z3logf(float)     =>     define internal float @_Z3logf(float %x) { ... }
//! ```

use inkwell::module::Module;

use super::maths::replace_intrinsics;
use super::warps;
use crate::backend::nvptx::isa::NVCL;
use crate::builtins::link::{self, Libraries};
use crate::builtins::relaxed;
use crate::diagnostic::Result;
use crate::llvm::ModuleExt;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

const CUDA_LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/nvptx.bc"));
const NVCL_LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/nvcl.bc"));

pub static PASS: Pass = Pass {
    name: "nvptx-link-builtins",
    summary: "link what is needed of libclc, and close its gaps",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let own = if module.triple() == NVCL.triple { NVCL_LIBRARY } else { CUDA_LIBRARY };
    relaxed::apply(module, &[]);
    warps::link(module, session)?;
    let libraries = Libraries { own, libclc: "nvptx64--nvidiacl.bc", has_ldexp: true };
    libraries.link(module, session, || replace_intrinsics(module))?;
    // libclc itself uses maths intrinsics, and calls our replacements for libdevice.
    replace_intrinsics(module);
    link::own_library(module, session.options, own)?;
    link::set_cpu(module, &session.cpu);
    Ok(())
}
