//! libclc's build is for devices that flush subnormal floats, and six functions do so in software.
//! `underflow.h`, `remainder.h` and `powers.h` have ours, which leave that to the device.

use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "libclc-flushed-floats",
    program: "libclc 22",
    fault: "flushes subnormal floats in ldexp, rootn, erfc, fmod, exp and exp2, on any device",
    report: None,
};

pub fn replaces(name: &str) -> bool {
    matches!(name, "ldexp" | "rootn" | "erfc" | "fmod" | "exp" | "exp2")
}
