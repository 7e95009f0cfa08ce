//! Lowers OpenCL images and samplers for LLVM's GPU back ends.
//!
//! [`compile_source`] or [`parse_ir`] gives a module, [`lower`] rewrites it and describes its
//! kernels, and [`emit`] writes it out. The library neither prints nor exits: a refusal is an
//! [`Error`] with one [`Diagnostic`] for each fault.
//!
//! ```
//! use ocl_opt::inkwell::context::Context;
//! use ocl_opt::{Format, Options, Source, Target};
//!
//! let mut options = Options::default();
//! options.target = Some(Target::R600);
//!
//! let context = Context::create();
//! let source = Source::new("examples/sharpen.cl");
//! let (module, _warnings) = ocl_opt::compile_source(&context, &source, &options)?;
//! let reflection = ocl_opt::lower(&module, &options)?.expect("a target has reflection");
//! let assembly = ocl_opt::emit(&module, Format::Assembly, &options)?;
//!
//! assert_eq!(reflection.kernels[0].name, "sharpen");
//! assert!(String::from_utf8_lossy(&assembly).contains("TEX_SAMPLE"));
//! # Ok::<(), ocl_opt::Error>(())
//! ```

#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod analysis;
mod diagnostic;
mod input;
mod llvm;
mod opencl;
mod options;
mod output;
mod passes;
mod pipeline;
mod session;
mod target;
mod transform;

pub use diagnostic::{Diagnostic, Error, Position};
pub use inkwell;
pub use input::{Source, compile_source, parse_ir};
pub use ocl_reflection::{self as reflection, Target};
pub use options::{Level, Options};
pub use output::{Format, emit};
pub use pipeline::lower;

/// For the `ocl-opt` binary only. It is not part of the API, and may change in any release.
#[doc(hidden)]
pub mod driver {
    pub use crate::llvm::{on_crash, set_flags, version as llvm_version};
    pub use crate::passes::list as pass_list;
}
