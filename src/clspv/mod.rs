//! clspv's flags as a request of the driver, for the program `ocl-clspv` and for clspv's C function.
//!
//! This module is public only for this package's programs, and may change in any release.

#![allow(missing_docs)]

#[cfg(feature = "c-api")]
mod capi;
mod flags;
mod settings;

pub use self::flags::parse;
pub use self::settings::Settings;
