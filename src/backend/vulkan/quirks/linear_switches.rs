//! Turns each switch into a binary search.
//!
//! Mesa makes a switch a loop that runs once and tests for every case, and then does not unroll a
//! loop around it. A driver with jump tables is better off with the switch. So this is done only
//! with `--device-slow-switches`.
//!
//! ```llvm
//! switch i32 %x, %other [0 %a, 1 %b, 2 %c, 3 %d]   =>   br (icmp slt %x, 2), %low, %high
//! ```

use inkwell::values::FunctionValue;

use crate::llvm::FunctionExt;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "vulkan-linear-switches",
    program: "Mesa 22.3",
    fault: "runs through a test for every case of a switch",
    report: None,
};

pub fn apply(function: FunctionValue) {
    function.simplify("lower-switch");
}
