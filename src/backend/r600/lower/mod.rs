//! The passes that lower OpenCL to what R600 can express. Workarounds for bugs are in `quirks`.

pub mod builtins;
pub mod copies;
pub mod division;
pub mod generic;
pub mod image_args;
pub mod image_ops;
pub mod layout;
pub mod optimize;
