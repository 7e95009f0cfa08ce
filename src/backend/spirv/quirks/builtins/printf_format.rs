//! Gives `printf` a mangled name.
//!
//! Only the mangled name tells the back end that the format is a pointer to `char`, and not to an
//! array. The OpenCL.std specification requires that, though spirv-val 2026 and PoCL 7.1 accept
//! both.

use inkwell::module::Module;

use crate::llvm::{FunctionExt, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-printf-format",
    program: "LLVM 22's SPIR-V back end",
    fault: "passes printf's format as a pointer to an array, and not to char",
    report: Some("https://github.com/llvm/llvm-project/pull/216486"),
};

pub const SYMBOL: &str = "_Z6printfPU3AS2Kcz";

pub fn rename(module: &Module) {
    if let Some(function) = module.get_function("printf").filter(|f| !f.is_defined()) {
        Value::of(function).set_name(SYMBOL);
    }
}

/// Whether `symbol` is `printf`, before or after it is renamed.
pub fn is_printf(symbol: &str) -> bool {
    symbol == SYMBOL || symbol == "printf"
}
