//! The one way from inputs to outputs. The programs, the C API and [`compile`](crate::compile) each
//! fill in a [`Request`].
//!
//! This module is public only for this package's programs, and may change in any release.

#![allow(missing_docs)]

use inkwell::context::Context;
use inkwell::module::Module;
use ocl_reflection::Reflection;

use crate::Target;
use crate::analysis::doubles::stray_doubles;
use crate::diagnostic::{Diagnostic, Error, Fault, Result};
use crate::frontend::{Source, compile_source, link_all, parse_ir};
use crate::llvm::{ModuleExt, installation, llc};
use crate::options::{Format, Level, Options};
use crate::pipeline::output::emit;
use crate::pipeline::{lower, lower_for, tie};

pub use crate::frontend::{MAX_INPUT_BYTES, in_memory};
pub use crate::llvm::{
    discard_value_names, on_crash, set_flags, use_huge_pages, version as llvm_version,
};
pub use crate::pipeline::table::{list as pass_list, quirk_list};

pub enum Input {
    Source(Source),
    Ir { name: String, bytes: Vec<u8> },
}

pub struct Request {
    /// They are linked.
    pub inputs: Vec<Input>,
    pub options: Options,
    /// The kind of output, if there is to be any.
    pub format: Option<Format>,
    /// Whether to stop after linking, as `clCompileProgram` does.
    pub only_links: bool,
    pub wants_reflection: bool,
    /// Whether refused source may be lowered a second time, to find the lines at fault.
    pub may_repeat: bool,
}

pub enum Warning {
    /// As clang words them.
    Clang(String),
    Ours(Diagnostic),
}

pub struct Output<'ctx> {
    /// A program that is about to end need not spend the time to free it.
    pub module: Module<'ctx>,
    /// Empty if no format was asked for.
    pub code: Vec<u8>,
    pub reflection: Option<Reflection>,
}

impl Request {
    pub fn new(inputs: Vec<Input>, options: Options, format: Option<Format>) -> Self {
        Self {
            inputs,
            options,
            format,
            only_links: false,
            wants_reflection: false,
            may_repeat: true,
        }
    }

    pub fn run(mut self, context: &Context, mut warn: impl FnMut(Warning)) -> Result<Output<'_>> {
        if self.sources().any(|source| source.has_flag("-cl-opt-disable")) {
            self.options.level.get_or_insert(Level::O0);
        }
        let module = self.read(context, None, &mut |text| warn(Warning::Clang(text)))?;
        let (mut reflection, mut code) = (None, None);
        if !self.only_links {
            self.check_installation(&module)?;
            if self.drops_printf(&module) {
                warn(Warning::Ours(Diagnostic::new("printf does nothing without -enable-printf")));
            }
            (reflection, code) = lower_for(&module, &self.options, self.format)
                .map_err(|error| self.error_with_positions().unwrap_or(error))?;
        }
        if let Some(reflection) = &reflection
            && !self.sources().any(|source| source.has_flag("-w"))
        {
            let scratch = Context::create();
            let warnings = stray_doubles(reflection, |flag| self.read_again(&scratch, flag));
            warnings.into_iter().map(Warning::Ours).for_each(warn);
        }
        let code = match (code, self.format) {
            (None, Some(format)) => emit(&module, format, &self.options)?,
            (code, _) => code.unwrap_or_default(),
        };
        let reflection = self.wants_reflection.then(|| self.reflect(&module, reflection, &code));
        Ok(Output { reflection: reflection.transpose()?, module, code })
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            Input::Ir { .. } => None,
        })
    }

    /// Compiles and links the inputs. With an `extra` flag this is a second, silent run of clang.
    fn read<'ctx>(
        &self,
        context: &'ctx Context,
        extra: Option<&str>,
        warn: &mut dyn FnMut(String),
    ) -> Result<Module<'ctx>> {
        let mut options = self.options.clone();
        // At -O0 clang leaves out the mark of `inline`, which linking needs.
        options.level.take_if(|it| *it == Level::O0 && (self.only_links || self.inputs.len() > 1));
        // A reflection may be made from stored IR later.
        let stores_ir = !self.only_links && !self.format.is_some_and(Format::is_code);
        let parts = self.inputs.iter().map(|input| match input {
            Input::Ir { name, bytes } => parse_ir(context, bytes, name),
            Input::Source(source) => {
                let mut source =
                    extra.map_or_else(|| source.clone(), |it| source.probe(&["-w", it]));
                source.lists_members = extra.is_none() && (self.wants_reflection || stores_ir);
                let (module, warnings) = compile_source(context, &source, &options)?;
                warn(warnings);
                Ok(module)
            }
        });
        link_all(Error::gather(parts)?)
    }

    /// None if there is no source to give the flag to.
    fn read_again<'ctx>(&self, context: &'ctx Context, flag: &str) -> Option<Module<'ctx>> {
        self.sources().next()?;
        self.read(context, Some(flag), &mut drop).ok()
    }

    /// Adding line tables only now keeps their cost, and any effect on the code, out of successful
    /// runs.
    fn error_with_positions(&self) -> Option<Error> {
        if !self.may_repeat || self.sources().any(|source| source.has_flag("-g")) {
            return None;
        }
        let context = Context::create();
        let module = self.read_again(&context, "-gline-tables-only")?;
        lower(&module, &self.options).err()
    }

    fn drops_printf(&self, module: &Module) -> bool {
        self.options.vulkan.clspv.is_some_and(|layout| !layout.has_printf)
            && module.get_function("printf").is_some()
            && !self.sources().any(|source| source.has_flag("-w"))
    }

    fn check_installation(&self, module: &Module) -> Result<()> {
        // Vulkan has SPIR-V's triples, but its own writer.
        match llc::missing_program(&module.triple()) {
            Some(program) if self.options.target != Some(Target::Vulkan) => {
                let error = Diagnostic::new(format!("there is no {}", program.display()));
                Err(error.help(installation::remedy("llvm-22")).blaming(Fault::Installation).into())
            }
            _ => Ok(()),
        }
    }

    fn reflect(
        &self,
        module: &Module,
        made: Option<Reflection>,
        code: &[u8],
    ) -> Result<Reflection> {
        let Some(mut reflection) = made.or_else(|| tie::stored_reflection(module)) else {
            let runs_passes = self.options.target.is_some() || self.options.passes.is_some();
            let error = Diagnostic::new("no kernel was laid out, so there is nothing to reflect")
                .blaming(if runs_passes { Fault::Input } else { Fault::Usage })
                .help(
                    "use --reflect with --target, on the source or on IR that is not lowered yet",
                );
            return Err(error.into());
        };
        // IR and SPIR-V's text still go through another tool, so they cannot be tied.
        let is_spirv = matches!(reflection.target, Target::Spirv | Target::Vulkan);
        if self.format.is_some_and(|it| it == Format::Object || (it.is_code() && !is_spirv)) {
            reflection.tie_to(code);
        }
        Ok(reflection)
    }
}
