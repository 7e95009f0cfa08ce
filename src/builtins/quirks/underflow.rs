//! libclc's build is for devices that flush subnormal floats, and four functions do so in software.
//! `underflow.h` and `remainder.h` have ours, which leave that to the device.

use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "libclc-flushed-floats",
    program: "libclc 22",
    fault: "flushes subnormal floats in ldexp, rootn, erfc and fmod, even if the device keeps them",
    report: None,
};

pub fn replaces(name: &str) -> bool {
    matches!(name, "ldexp" | "rootn" | "erfc" | "fmod")
}
