//! `ocl-inline-wrappers`: inlines the function that clang wraps each kernel around, for back ends that
//! do have calls.
//!
//! Clang makes each kernel a wrapper around a function `__clang_ocl_kern_imp_NAME`, which on some
//! targets it marks `noinline`. That function is inlined here, and so are kernels that other
//! kernels call, because a function's signature cannot change while it is called. The `optnone` of
//! clang's `-O0` is dropped, so that the level given to ocl-opt is the one that counts.
//!
//! ```llvm
//! define void @k(ptr %p) {                              define void @k(ptr %p) {
//!   call void @__clang_ocl_kern_imp_k(ptr %p)     =>      store i32 1, ptr %p
//! ```

use std::collections::HashSet;

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;

use super::inline::inline_everywhere;
use crate::analysis::kernel;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, ModuleExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "ocl-inline-wrappers",
    summary: "give each kernel its own body",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let kernels: HashSet<_> = kernel::functions(module).into_iter().collect();
    let defined = || module.definitions().into_iter();
    let bodies = defined().filter(|function| {
        kernels.contains(function) || function.name().contains("__clang_ocl_kern_imp_")
    });
    inline_everywhere(module, session, bodies.collect(), "it leads to a kernel's body");
    for function in
        defined().filter(|function| function.attribute(AttributeLoc::Function, "optnone").is_some())
    {
        for name in ["optnone", "noinline"] {
            function.remove_flag(AttributeLoc::Function, name);
        }
    }
    Ok(())
}
