//! Compiles OpenCL C for R600, NVPTX, SPIR-V and Vulkan.
//!
//! [`compile`] does it all in one call, and is safe inside a long-running program.
//!
//! ```
//! use ocl_opt::{Program, Target};
//!
//! let source = "kernel void fill(global int *out) { out[get_global_id(0)] = VALUE; }";
//! let program = Program::new(Target::Vulkan).source("fill.cl", source).options("-D VALUE=7");
//! let compiled = ocl_opt::compile(&program)?;
//!
//! assert_eq!(compiled.code[..4], 0x0723_0203_u32.to_le_bytes());
//! assert_eq!(compiled.reflection.kernels[0].arguments[0].name, "out");
//! # Ok::<(), ocl_opt::CompileError>(())
//! ```
//!
//! # Stage by stage
//!
//! [`compile_source`] or [`parse_ir`] gives a module, [`lower`] rewrites it and describes its
//! kernels, and [`emit`] writes it out. The library neither prints nor exits: a refusal is a
//! [`CompileError`] with one [`Diagnostic`] for each fault.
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
//! # Ok::<(), ocl_opt::CompileError>(())
//! ```
//!
//! # A module of your own
//!
//! [`lower`] takes any module of the [`inkwell`] that this crate re-exports. A kernel is a function
//! with a kernel's calling convention, and its images are described as clang describes them.
//!
//! ```
//! use ocl_opt::inkwell::{AddressSpace, context::Context};
//! use ocl_opt::reflection::ArgumentKind;
//! use ocl_opt::{Format, Options, Target};
//!
//! const PTX_KERNEL: u32 = 71;
//! let context = Context::create();
//! let module = context.create_module("example");
//! let (global, int) = (context.ptr_type(AddressSpace::from(1)), context.i32_type());
//! let signature = context.void_type().fn_type(&[global.into(), global.into()], false);
//! let kernel = module.add_function("width", signature, None);
//! kernel.set_call_conventions(PTX_KERNEL);
//! for (list, words) in [
//!     ("kernel_arg_type", ["image2d_t", "int*"]),
//!     ("kernel_arg_access_qual", ["read_only", "none"]),
//! ] {
//!     let node = context.metadata_node(&words.map(|word| context.metadata_string(word).into()));
//!     kernel.as_global_value().set_metadata(node, context.get_kind_id(list));
//! }
//!
//! // *out = get_image_width(image);
//! let (image, out) = (kernel.get_params()[0], kernel.get_params()[1]);
//! let name = "_Z15get_image_width14ocl_image2d_ro";
//! let get_width = module.add_function(name, int.fn_type(&[global.into()], false), None);
//! let builder = context.create_builder();
//! builder.position_at_end(context.append_basic_block(kernel, ""));
//! let width = builder.build_call(get_width, &[image.into()], "")?;
//! builder.build_store(out.into_pointer_value(), width.try_as_basic_value().unwrap_basic())?;
//! builder.build_return(None)?;
//!
//! let mut options = Options::default();
//! options.target = Some(Target::Nvcl);
//! let reflection = ocl_opt::lower(&module, &options)?.expect("a target has reflection");
//! let ptx = String::from_utf8(ocl_opt::emit(&module, Format::Assembly, &options)?)?;
//!
//! assert!(matches!(reflection.kernels[0].arguments[0].kind, ArgumentKind::Image { .. }));
//! assert!(ptx.contains("txq.width"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Lowering replaces functions and erases instructions. Values taken from the module before it
//! dangle afterwards, so look them up again by name.
//!
//! # Building
//!
//! The crate needs LLVM 22 with its headers and clang, and links LLVM's shared library. If that is
//! not where the system's loader looks, give your program an rpath. All features are on by
//! default, and a library's user needs none:
//!
//! | Feature | Gives |
//! |---|---|
//! | `c-api` | The functions of `ocl_opt.h` |
//! | `cli` | The programs `ocl-opt` and `ocl-clspv` |
//! | `plugin` | `llvmGetPassPluginInfo`. Turn it off if your crate is a pass plugin itself |
//!
//! # LLVM's own failures
//!
//! A fatal error or a crash in a back end comes back as a [`CompileError`]. For that, [`emit`] and the
//! R600 target install LLVM's fatal-error handler, and take over the signals while a back end
//! runs. A bug in one of LLVM's other passes, or bitcode damaged so that LLVM's reader crashes,
//! still ends the process. [`compile`] leaves the signals alone, and survives all of these if
//! its program is [isolated](Program::isolated).

#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod analysis;
mod backend;
mod builtins;
#[cfg(feature = "c-api")]
mod capi;
#[doc(hidden)]
pub mod clspv;
mod codegen;
mod compile;
mod diagnostic;
#[doc(hidden)]
pub mod driver;
mod frontend;
mod ir;
mod legalize;
mod llvm;
mod opencl;
mod options;
mod pass;
mod pipeline;
#[cfg(feature = "plugin")]
mod plugin;
mod resolve;

pub use compile::{Compiled, Isolation, Program, compile};
pub use diagnostic::{Diagnostic, Error as CompileError, ErrorKind, Position};
pub use frontend::{Source, compile_source, link, parse_ir};
pub use inkwell;
pub use ocl_reflection::{self as reflection, Target};
pub use options::{
    CudaOptions, Device, Feature, Format, Level, Options, R600Options, VulkanOptions,
};
pub use pipeline::lower;
pub use pipeline::output::emit;
#[doc(hidden)]
pub use {compile::child::serve_parent, llvm::llc::serve_back_end};
