//! Does not trust the stated alignment of an access that byte arithmetic leads to.
//!
//! OpenCL leaves a misaligned access undefined, but the GPUs that such kernels were written for
//! allow it. R600 would silently use the word that the address is rounded down to.

use inkwell::targets::TargetData;
use inkwell::values::FunctionValue;

use crate::legalize::unaligned;
use crate::llvm::{FunctionExt, InstructionExt, expand_constant_expressions};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-odd-addresses",
    program: "ggml d99724f2",
    fault: "reads words at addresses that are not aligned for them",
    report: None,
};

pub fn guard(function: FunctionValue, data: &TargetData) {
    expand_constant_expressions(function);
    // An array of bytes may start anywhere, unless it is told otherwise.
    for access in function.instructions() {
        let Some(pointer) = access.accessed_pointer() else { continue };
        let needed = access.get_alignment().unwrap_or(1).min(4);
        for object in pointer.underlying_objects() {
            if let Some(variable) = object.as_global_variable().filter(|it| it.get_alignment() > 0)
            {
                variable.set_alignment(variable.get_alignment().max(needed));
            }
        }
    }
    unaligned::guard(function, data);
}
