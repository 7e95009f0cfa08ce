//! libclc's results are wrong whether or not the device flushes. `remainder.h` divides in integers.

use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "libclc-subnormal-remainder",
    program: "libclc 22",
    fault: "gets remainder and remquo of subnormal floats wrong",
    report: Some("https://github.com/llvm/llvm-project/pull/187999"),
};

pub fn replaces(name: &str) -> bool {
    matches!(name, "remainder" | "remquo")
}
