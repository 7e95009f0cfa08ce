//! Replaces `llvm.ldexp` by OpenCL's function of that name.

use inkwell::module::Module;

use crate::builtins::maths;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-ldexp-intrinsic",
    program: "LLVM 22's SPIR-V back end",
    fault: "cannot select llvm.ldexp",
    report: Some("https://github.com/llvm/llvm-project/pull/195402"),
};

pub fn replace(module: &Module) {
    maths::replace_with_power(module, "ldexp", "ldexp");
}
