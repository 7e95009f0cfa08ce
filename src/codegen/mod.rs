//! Runs LLVM's back ends, and its optimiser, on a module or on parts of it.

pub mod jobs;
pub mod optimize;
pub mod partition;

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::FileType;

use self::partition::Partition;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Machine, ModuleExt, Part};
use crate::options::Options;

/// LLVM's code generator for a module's triple.
#[derive(Clone, Copy)]
pub struct Generator<'a> {
    pub cpu: &'a str,
    pub features: &'a str,
    pub level: OptimizationLevel,
    /// What to suggest if it fails.
    pub help: &'static str,
    pub options: &'a Options,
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
        jobs::map(self.options.jobs, &partition.0, compile).into_iter().collect()
    }

    fn compile(
        &self,
        triple: &str,
        part: Part,
        file_type: FileType,
        prepare: fn(&Module),
    ) -> Result<Vec<u8>> {
        let machine = Machine::with_features(triple, self.cpu, self.features, self.level);
        let machine = machine.ok_or_else(|| {
            Diagnostic::new(format!("LLVM has no back end for the triple '{triple}'"))
                .help("name one with --target or -mtriple")
        })?;
        machine.compile(part, file_type, prepare).map_err(|cause| {
            let error = Diagnostic::new("LLVM's back end cannot compile the module");
            error.note(cause).help(self.help).into()
        })
    }
}
