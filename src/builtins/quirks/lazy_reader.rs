//! Gives LLVM's reader only the part of a library that a module needs. `shim/excerpt.cpp` makes that
//! part, and `docs/benchmarks.md` has the gain.

use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "llvm-lazy-reader",
    program: "LLVM 22's bitcode reader",
    fault: "makes all 10,000 functions of libclc to find one, which takes longer than a small compile",
    report: None,
};
