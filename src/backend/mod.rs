//! One folder for each back end. They never import one another.

pub mod clspv;
pub mod isa;
pub mod nvptx;
pub mod r600;
pub mod spirv;
pub mod vulkan;

use inkwell::module::Module;
use inkwell::targets::FileType;

use self::isa::Isa;
use crate::codegen::Generator;
use crate::diagnostic::Result;
use crate::options::{Level, Options};
use crate::pass::session::Session;
use crate::pass::{Pass, Quirk, Step};

type DryRun = fn(&Module, &mut Session) -> Result<Option<Vec<u8>>>;

/// What the pipeline and the front end need to know about a target.
pub struct Backend {
    pub isa: &'static Isa,
    /// Flags for clang, given the processor and the options.
    pub clang_flags: fn(&str, &Options) -> Vec<String>,
    /// The OpenCL C extensions and features that this target adds to those that all targets have.
    pub extensions: &'static [&'static str],
    /// Whether the target also has the extensions of [`groups`](crate::builtins::groups).
    pub has_group_library: bool,
    /// Clang flags that the target cannot honour, each with the reason.
    pub refused_flags: &'static [(&'static str, &'static str)],
    /// The target's own passes. They refuse a module that is for another architecture.
    pub passes: &'static [&'static Pass],
    pub quirks: &'static [&'static Quirk],
    /// The steps that must see the module before anything is dropped from it.
    pub first_steps: &'static [Step],
    /// The steps that follow those which all targets share.
    pub pipeline: fn(Level) -> Vec<Step>,
    /// If the pipeline's last step is a dry run of LLVM's back end, this runs that step and keeps
    /// the assembly. It returns no assembly if a kernel is refused.
    pub last_step_with_assembly: Option<DryRun>,
    /// Turns a lowered module into assembly or object code.
    pub generate: fn(&Module, FileType, &Generator) -> Result<Vec<u8>>,
}

/// The attribute of the functions whose source was compiled with `-cl-denorms-are-zero`.
pub const DENORMS_ARE_ZERO: &str = "denorms-are-zero";
