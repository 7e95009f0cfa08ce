//! Links libclc and our own built-in functions. The headers here are the OpenCL C that targets share.

pub mod c_maths;
pub mod constants;
pub mod extensions;
pub mod groups;
pub mod half_builtins;
pub mod link;
pub mod maths;
pub mod quirks;
pub mod relaxed;
