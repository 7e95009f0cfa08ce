//! One folder for each back end. They never import one another.

pub mod nvptx;
pub mod r600;
pub mod spirv;
pub mod vulkan;

use std::num::NonZeroUsize;

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::FileType;

use crate::analysis::partition::Partition;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Machine, ModuleExt, Part};
use crate::options::{Level, Options};
use crate::{Target, jobs};

type CpuRule = fn(&str) -> Result<()>;
type TripleRule = fn(&str, &Options) -> Result<String>;

/// What the pipeline and the front end need to know about a target.
pub struct Backend {
    pub target: Target,
    pub triple: &'static str,
    /// Derives the output's triple from the input's, where it is not always `triple`.
    pub output_triple: Option<TripleRule>,
    /// The first part of each triple that its input may have.
    pub architectures: &'static [&'static str],
    pub default_cpu: &'static str,
    /// Refuses a processor that LLVM knows but the target cannot use. None if it has no processors.
    pub cpu_rule: Option<CpuRule>,
    pub kernel_convention: u32,
    /// Flags for clang, given the processor.
    pub clang_flags: fn(&str) -> Vec<String>,
    /// The extensions and features of OpenCL C that it has beyond those of every target.
    pub extensions: &'static [&'static str],
    /// Flags that promise what the target cannot keep, each with the reason.
    pub refused_flags: &'static [(&'static str, &'static str)],
    /// The passes that follow `ocl-internalize`.
    pub pipeline: fn(Level) -> String,
    /// Turns a lowered module into assembly or object code.
    pub generate: fn(&Module, FileType, &Generator) -> Result<Vec<u8>>,
}

/// LLVM's code generator for a module's triple.
#[derive(Clone, Copy)]
pub struct Generator<'a> {
    pub cpu: &'a str,
    pub level: OptimizationLevel,
    /// What to suggest if it fails.
    pub help: &'static str,
    pub jobs: Option<NonZeroUsize>,
}

impl Generator<'_> {
    /// `prepare` edits the copy of the module that is compiled.
    pub fn run(
        &self,
        module: &Module,
        file_type: FileType,
        prepare: fn(&Module),
    ) -> Result<Vec<u8>> {
        let whole = Part { bitcode: &module.bitcode(), names: None };
        self.compile(&module.triple(), whole, file_type, prepare)
    }

    /// The code of each part, made side by side. The error is that of the first part to have one.
    pub fn run_on_parts(
        &self,
        module: &Module,
        partition: &Partition,
        file_type: FileType,
    ) -> Result<Vec<Vec<u8>>> {
        let (triple, bitcode) = (&module.triple(), &module.bitcode());
        let compile = |names: &_| {
            self.compile(triple, Part { bitcode, names: Some(names) }, file_type, |_| {})
        };
        jobs::map(self.jobs, &partition.0, compile).into_iter().collect()
    }

    fn compile(
        &self,
        triple: &str,
        part: Part,
        file_type: FileType,
        prepare: fn(&Module),
    ) -> Result<Vec<u8>> {
        let machine = Machine::new(triple, self.cpu, self.level).ok_or_else(|| {
            Diagnostic::new(format!("LLVM has no back end for the triple '{triple}'"))
                .help("name one with --target or -mtriple")
        })?;
        machine.compile(part, file_type, prepare).map_err(|cause| {
            let error = Diagnostic::new("LLVM's back end cannot compile the module");
            error.note(cause).help(self.help).into()
        })
    }
}

impl Backend {
    pub fn machine(&self, cpu: &str) -> Machine {
        Machine::new(self.triple, cpu, OptimizationLevel::Default).expect("LLVM has this back end")
    }

    pub fn check_cpu(&self, cpu: &str) -> Result<()> {
        let Some(rule) = self.cpu_rule else {
            let message =
                format!("'{cpu}' means nothing for {}, which names no processor", self.target);
            return Err(Diagnostic::usage(message).help("leave out -mcpu").into());
        };
        rule(cpu)
    }

    pub fn accepts(&self, triple: &str) -> bool {
        self.architectures.iter().any(|&known| triple.split('-').next() == Some(known))
    }

    /// Refuses a module that is for another architecture. One that names none is accepted.
    pub fn check_architecture(&self, module: &Module) -> Result<()> {
        if module.triple().is_empty() || self.accepts(&module.triple()) {
            return Ok(());
        }
        let message = format!("the module is for {}, not for {}", module.triple(), self.target);
        let help = format!(
            "give ocl-opt the .cl file with --target={}, or compile it with `clang -target {}`",
            self.target, self.triple
        );
        Err(Diagnostic::new(message).help(help).into())
    }
}
