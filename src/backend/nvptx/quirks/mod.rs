//! Workarounds for bugs in LLVM and ptxas. `ocl-opt --print-quirks` lists them.

pub mod ascii;
pub mod atomic_order;
pub mod debug_info;
pub mod idle_passes;
pub mod merged_handles;
