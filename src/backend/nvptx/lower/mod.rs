//! The passes that lower OpenCL to what PTX can express. Workarounds for bugs are in `quirks`.

pub mod accesses;
pub mod alpha;
pub mod builtins;
pub mod constants;
pub mod convergence;
pub mod images;
pub mod istypep;
pub mod lanes;
pub mod launch;
pub mod layout;
pub mod maths;
pub mod nulls;
pub mod optimize;
pub mod orders;
pub mod printf;
pub mod strings;
pub mod warps;
