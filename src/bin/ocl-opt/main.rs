//! The `ocl-opt` driver: reads a file, lowers it, writes the results, and sets the exit status.

mod arguments;
mod files;
mod information;
mod report;
mod spelling;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::CommandFactory;
use ocl_opt::inkwell::context::Context;
use ocl_opt::inkwell::module::Module;
use ocl_opt::{Diagnostic, Error, Options, Source, driver};

use arguments::Arguments;
use files::{Destination, Outputs};

fn main() -> ExitCode {
    report::handle_crashes();
    let arguments = Arguments::from_command_line();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::print(&error.diagnostics);
            let is_usage = error.diagnostics.iter().any(|diagnostic| diagnostic.is_usage);
            ExitCode::from(if is_usage { 2 } else { 1 })
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), Error> {
    let mut outputs = Outputs::default();
    match arguments.topic() {
        Some(topic) => outputs.add(Destination::Stdout, topic.text(Arguments::command())),
        None => compile(arguments, &mut outputs)?,
    }
    outputs.write()
}

fn compile(arguments: &Arguments, outputs: &mut Outputs) -> Result<(), Error> {
    driver::set_flags(&arguments.llvm_flags());
    let options = arguments.options();
    let context = Context::create();
    let module = match arguments.source() {
        Some(source) => read_source(&context, source, arguments, outputs)?,
        None => {
            let (name, ir) = files::read(arguments.input.as_deref())?;
            ocl_opt::parse_ir(&context, &ir, &name)?
        }
    };
    let format = arguments.output().map(|(_, format)| format);
    let (reflection, code) = driver::lower_for(&module, &options, format)
        .map_err(|error| with_positions(arguments, &options).unwrap_or(error))?;

    if let Some(path) = &arguments.reflect {
        let reflection = reflection.ok_or_else(|| {
            let mut error =
                Diagnostic::new("no kernel was laid out, so there is nothing to reflect");
            error.help =
                Some("use --reflect with --target, on input that is not lowered yet".into());
            error
        })?;
        outputs.add(Destination::of(path), reflection.to_json());
    }
    if let Some((destination, format)) = arguments.output() {
        outputs
            .add(destination, code.map_or_else(|| ocl_opt::emit(&module, format, &options), Ok)?);
    }
    // The process is about to end, which frees them faster.
    std::mem::forget(module);
    std::mem::forget(context);
    Ok(())
}

fn read_source<'ctx>(
    context: &'ctx Context,
    mut source: Source,
    arguments: &Arguments,
    outputs: &mut Outputs,
) -> Result<Module<'ctx>, Error> {
    // Clang writes to a scratch file, so that a later failure leaves the real one alone.
    let depfile = match arguments.depfile() {
        Some((path, rule)) => Some((path, rule, files::scratch()?)),
        None => None,
    };
    if let Some((_, rule, scratch)) = &depfile {
        let mut place = OsString::from("-MF");
        place.push(scratch);
        source.flags.extend(["-MD".into(), place, rule.clone()]);
    }
    let (module, warnings) = ocl_opt::compile_source(context, &source, &arguments.options())?;
    anstream::eprint!("{warnings}");
    if let Some((path, _, scratch)) = depfile {
        outputs.add(Destination::of(&path), files::read(Some(&scratch))?.1);
    }
    Ok(module)
}

/// Lowers refused OpenCL C again with line tables, for errors that point into the source. Doing
/// so only now keeps their cost, and any effect on the code, out of successful runs.
fn with_positions(arguments: &Arguments, options: &Options) -> Option<Error> {
    let mut source =
        arguments.source().filter(|_| !arguments.debug_info && !arguments.traces_passes())?;
    source.flags.push("-gline-tables-only".into());
    let context = Context::create();
    let (module, _) = ocl_opt::compile_source(&context, &source, options).ok()?;
    ocl_opt::lower(&module, options).err()
}
