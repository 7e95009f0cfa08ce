//! What to do with a module.
//!
//! Each option is declared here, once, together with its flag. The programs, the text that
//! [`compile`](crate::compile) takes and the plugin all parse flags with these declarations.

pub mod clspv;
pub mod features;
mod targets;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::Target;

pub use self::features::Feature;
pub use self::targets::{CudaOptions, Device, R600Options, VulkanOptions};

const DEBUGGING: &str = "Debugging";

/// Settings for [`compile_source`](crate::compile_source), [`lower`](crate::lower) and
/// [`emit`](crate::emit). Start from `Options::default()`, which does nothing to a module.
#[derive(Clone, Debug, Default, Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Options {
    /// Run the whole pipeline for this target: lower, link built-ins, optimise
    #[arg(long, value_parser = one_of(Target::ALL, |it| it.name().to_owned()))]
    pub target: Option<Target>,
    /// Passes in opt's syntax, ours and LLVM's; they run before the target's
    #[arg(long, short, value_name = "LIST")]
    pub passes: Option<String>,
    /// Keep only this kernel; repeatable
    #[arg(long = "kernel", value_name = "NAME")]
    pub kernels: Vec<String>,
    /// Override the module's triple
    #[arg(long = "mtriple", value_name = "TRIPLE")]
    pub triple: Option<String>,
    /// The processor; by default the module's, or else juniper or sm_75
    #[arg(long = "mcpu", value_name = "CPU")]
    pub cpu: Option<String>,
    /// The optimisation level; with a target, 2 by default
    #[arg(short = 'O', value_name = "LEVEL")]
    pub level: Option<Level>,
    /// The most threads to work on, by default one for each core; the output is the same with any
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// The folder that holds libclc's bitcode; by default /usr/lib/clc
    #[arg(long, value_name = "DIR", env = "OCL_OPT_LIBCLC")]
    pub libclc: Option<PathBuf>,
    /// The version of SPIR-V to write; by default the triple's or else 1.2, and 1.5 for vulkan
    #[arg(long = "spirv-version", value_name = "VERSION")]
    #[arg(value_parser = one_of(&[0u8, 1, 2, 3, 4, 5, 6], |minor| format!("1.{minor}")))]
    pub spirv_minor_version: Option<u8>,
    /// The options of the target `r600`.
    #[command(flatten)]
    pub r600: R600Options,
    /// The options of the target `cuda`.
    #[command(flatten)]
    pub cuda: CudaOptions,
    /// The options of the target `vulkan`.
    #[command(flatten)]
    pub vulkan: VulkanOptions,
    /// Verify the module after each pass
    #[arg(long, env = "OCL_OPT_VERIFY_EACH", help_heading = DEBUGGING)]
    pub verify_each: bool,
    /// Leave out a work-around, to see whether its fault is still there; repeatable
    #[arg(long = "disable-quirk", value_name = "NAME", value_delimiter = ',', help_heading = DEBUGGING)]
    pub disabled_quirks: Vec<String>,
}

/// An optimisation level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Level {
    #[value(name = "0")]
    O0,
    #[value(name = "1")]
    O1,
    #[value(name = "2")]
    O2,
    #[value(name = "3")]
    O3,
}

/// A kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// LLVM bitcode
    #[value(name = "llvm-bc")]
    Bitcode,
    /// LLVM IR as text
    #[value(name = "llvm-ir")]
    Ir,
    /// PTX, or the assembly of R600 or SPIR-V
    #[value(name = "asm")]
    Assembly,
    /// A SPIR-V binary or an R600 object
    #[value(name = "obj")]
    Object,
}

fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> String,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&it| name(it))).map(move |given| {
        *all.iter().find(|&&it| name(it) == given).expect("clap accepts only the listed names")
    })
}

impl Options {
    /// The level of a target's pipeline.
    pub(crate) fn target_level(&self) -> Level {
        self.level.unwrap_or(Level::O2)
    }
}

impl Level {
    /// LLVM's own pipeline for this level.
    pub(crate) fn pipeline(self) -> &'static str {
        match self {
            Self::O0 => "default<O0>",
            Self::O1 => "default<O1>",
            Self::O2 => "default<O2>",
            Self::O3 => "default<O3>",
        }
    }
}

impl Format {
    /// Whether a back end makes it.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Assembly | Self::Object)
    }
}
