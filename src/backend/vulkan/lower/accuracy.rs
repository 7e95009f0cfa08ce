//! Says whether the device's own instruction will do for an operation on floats.
//!
//! The source allows that with `native_*` and relaxed maths, and the profile for what it knows to be
//! accurate. LLVM's `afn` flag records the permission, since only flags survive LLVM's passes.

use inkwell::values::{FastMathFlags, InstructionValue};

use crate::llvm::{InstructionExt, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Accuracy {
    /// What OpenCL requires, whatever the device gives.
    Full,
    /// What the device's own instruction gives.
    OfDevice,
}

impl Accuracy {
    pub fn of(operation: InstructionValue) -> Self {
        if operation.may_approximate() { Self::OfDevice } else { Self::Full }
    }
}

/// Gives a new operation the [device's accuracy](Accuracy::OfDevice).
pub fn on_device(operation: Value) -> Value {
    if let Some(instruction) = operation.as_instruction() {
        instruction.add_fast_math_flags(FastMathFlags::ApproxFunc);
    }
    operation
}

/// Whether the source has promised that there are no infinities and no NaNs.
pub fn is_finite(operation: InstructionValue) -> bool {
    operation.has_fast_math_flags(FastMathFlags::NoNaNs | FastMathFlags::NoInfs)
}
