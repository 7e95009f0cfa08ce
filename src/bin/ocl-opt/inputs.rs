//! Reads the inputs, and links them into one module.

use std::path::Path;

use ocl_opt::inkwell::context::Context;
use ocl_opt::inkwell::module::Module;
use ocl_opt::{Error, Format, Level, Options, Source, driver};

use crate::arguments::Arguments;
use crate::common;
use crate::common::files::{self, Destination, Outputs};

enum Input {
    Source(Source),
    Ir { name: String, bytes: Vec<u8> },
}

/// The inputs, which can be compiled any number of times, though a pipe is read only once.
pub struct Inputs {
    list: Vec<Input>,
    /// The options for the front end.
    options: Options,
}

impl Inputs {
    pub fn read(arguments: &Arguments, outputs: &mut Outputs) -> Result<Self, Error> {
        let paths = &arguments.inputs;
        // Like opt, it may rewrite a module in place.
        let may_rewrite = paths.len() == 1
            && paths[0] != Path::new("-")
            && matches!(arguments.output(), Some((_, Format::Bitcode | Format::Ir)));
        let mut list = Vec::new();
        for path in paths {
            list.push(match arguments.source(path) {
                Some(source) if is_stream(path) => {
                    let (name, text) = files::read(Some(path))?;
                    Input::Source(driver::in_memory(source, name, text)?)
                }
                Some(source) => Input::Source(source),
                None => files::read(Some(path)).map(|(name, bytes)| Input::Ir { name, bytes })?,
            });
            if !may_rewrite {
                outputs.protect(path);
            }
        }
        let mut options = arguments.options();
        // At -O0 clang leaves out the mark of `inline`, which linking needs.
        options.level.take_if(|level| *level == Level::O0 && list.len() > 1);
        Ok(Self { list, options })
    }

    /// Prints clang's warnings, and adds the depfile to `outputs` if there is to be one.
    pub fn compile<'ctx>(
        &self,
        context: &'ctx Context,
        arguments: &Arguments,
        outputs: &mut Outputs,
    ) -> Result<Module<'ctx>, Error> {
        let ((path, rule), mut rules) = (arguments.depfile().unzip(), Vec::new());
        let module = self.link(context, |source| {
            let (module, depfile) =
                common::compile(context, source, &self.options, rule.clone(), outputs)?;
            rules.extend(depfile);
            Ok(module)
        })?;
        if let Some(path) = path {
            outputs.add(Destination::of(&path), rules);
        }
        Ok(module)
    }

    /// Compiles silently, with one more flag for clang. None if there is no source to give it to.
    pub fn compile_with<'ctx>(&self, context: &'ctx Context, flag: &str) -> Option<Module<'ctx>> {
        self.list.iter().find(|input| matches!(input, Input::Source(_)))?;
        self.link(context, |source| common::compile_again(context, source, &self.options, flag))
            .ok()
    }

    fn link<'ctx>(
        &self,
        context: &'ctx Context,
        mut compile: impl FnMut(Source) -> Result<Module<'ctx>, Error>,
    ) -> Result<Module<'ctx>, Error> {
        let (mut parts, mut failure) = (Vec::new(), None::<Error>);
        for input in &self.list {
            let part = match input {
                Input::Source(source) => compile(source.clone()),
                Input::Ir { name, bytes } => ocl_opt::parse_ir(context, bytes, name),
            };
            match (part, &mut failure) {
                (Ok(part), _) => parts.push(part),
                (Err(error), Some(earlier)) => earlier.diagnostics.extend(error.diagnostics),
                (Err(error), None) => failure = Some(error),
            }
        }
        failure.map_or(Ok(()), Err)?;
        share_triple(&parts);
        let mut parts = parts.into_iter();
        let whole = parts.next().expect("standard input is the default");
        parts.try_for_each(|part| ocl_opt::link(&whole, part))?;
        Ok(whole)
    }
}

/// Standard input, a pipe or a device. A file that cannot be read is left for clang to report.
fn is_stream(path: &Path) -> bool {
    path == "-" || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// IR that names no triple suits any target, as it does when it is the only input.
fn share_triple(parts: &[Module]) {
    let has_triple = |part: &&Module| !part.get_triple().as_str().is_empty();
    let Some(model) = parts.iter().find(has_triple) else { return };
    for part in parts.iter().filter(|part| !has_triple(part)) {
        part.set_triple(&model.get_triple());
        if part.get_data_layout().as_str().is_empty() {
            part.set_data_layout(&model.get_data_layout());
        }
    }
}
