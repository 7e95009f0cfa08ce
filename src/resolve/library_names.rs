//! `ocl-rename-library-names`: renames the helpers that are named like functions of the C library.
//!
//! OpenCL C has no C library, so a program may define its own `roundf` or `strlen`. LLVM recognises
//! the name, and folds calls as if they went to the library. An attribute could prevent that here,
//! but not in the driver that compiles the output again.
//!
//! ```llvm
//! define float @roundf(float %x)     =>     define float @roundf.user(float %x)
//! ```
//!
//! A program's own overload of a built-in is renamed too, because later passes and the libraries
//! call the real one.

use std::collections::HashSet;

use inkwell::attributes::AttributeLoc;
use inkwell::module::{Linkage, Module};

use crate::analysis::kernel;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, ModuleExt, Value, is_library_name};
use crate::opencl::function_name;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

const SUFFIX: &str = ".user";

/// The front end's mark on a program's overload of a built-in. IR from elsewhere has none, and may
/// hold the real built-ins under the same names.
pub const OWN_OVERLOAD: &str = "ocl-own-overload";

pub static PASS: Pass = Pass {
    name: "ocl-rename-library-names",
    summary: "keep helpers from being taken for the C library's functions",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    let kernels = HashSet::<_>::from_iter(kernel::functions(module));
    for helper in module.definitions().into_iter().filter(|function| !kernels.contains(function)) {
        let symbol = helper.name();
        // The functions that clang has linked in from libclc are internal.
        let is_own = helper.get_linkage() != Linkage::Internal;
        let is_known =
            is_library_name(&symbol) || (is_own && is_library_name(function_name(&symbol)));
        let is_marked = helper.get_string_attribute(AttributeLoc::Function, OWN_OVERLOAD).is_some();
        if (is_known || is_marked) && !symbol.contains(SUFFIX) {
            Value::of(helper).set_name(&format!("{symbol}{SUFFIX}"));
        }
    }
    Ok(())
}
