//! `sinpi` of a whole number is a zero with that number's sign, and `cospi` is never -0.0.
//! libclc's have the sign of the neighbouring values. `half_turns.h` has ours.

use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "libclc-half-turn-zeros",
    program: "libclc 22",
    fault: "gives the zeros of sinpi, cospi and tanpi the wrong signs",
    report: Some("https://github.com/llvm/llvm-project/pull/211260"),
};

pub fn replaces(name: &str) -> bool {
    matches!(name, "sinpi" | "cospi" | "tanpi")
}
