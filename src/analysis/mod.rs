//! Read-only views of a module. They hold LLVM handles: recompute them after erasing anything.

pub mod access;
pub mod argument_info;
pub mod calls;
pub mod describe;
pub mod doubles;
pub mod flow;
pub mod kernel;
pub mod kernels;
pub mod members;
pub mod origin;
pub mod parameters;
pub mod steps;
pub mod stored;
pub mod tables;
pub mod texels;
pub mod unresolved;
pub mod uses;
