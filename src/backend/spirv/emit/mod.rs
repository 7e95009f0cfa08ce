//! Checks the lowered module, and completes the back end's binary.

pub mod finish;
pub mod imports;
pub mod verify;
