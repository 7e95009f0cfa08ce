//! The `ocl-opt` driver: reads the inputs, lowers them, writes the results, and sets the exit status.

mod arguments;
#[path = "../common/mod.rs"]
mod common;
mod device;
mod information;
mod inputs;
mod language;
mod spelling;

use std::process::ExitCode;

use arguments::Arguments;
use clap::CommandFactory;
use common::files::{Destination, Outputs};
use common::report;
use inputs::Inputs;
use ocl_opt::inkwell::context::Context;
use ocl_opt::{Diagnostic, Error, Format, Options, Target, driver};

fn main() -> ExitCode {
    report::handle_crashes();
    if let Some(status) = driver::serve_parent() {
        return status;
    }
    driver::use_huge_pages();
    report::exit_status(run(&Arguments::from_command_line()))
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
    if let Some(warning) = arguments.warning() {
        report::warn(&Diagnostic::new(warning));
    }
    let (context, inputs) = (Context::create(), Inputs::read(arguments, outputs)?);
    let module = inputs.compile(&context, arguments, outputs)?;
    let format = arguments.output().map(|(_, format)| format);
    let (reflection, code) = driver::lower_for(&module, &options, format)
        .map_err(|error| with_positions(arguments, &inputs, &options).unwrap_or(error))?;
    if let Some(reflection) = &reflection
        && !arguments.is_quiet()
    {
        let compile = |flag: &str| inputs.compile_with(&context, flag);
        driver::stray_doubles(reflection, compile).iter().for_each(report::warn);
    }

    let code =
        format.map(|format| code.map_or_else(|| ocl_opt::emit(&module, format, &options), Ok));
    let code = code.transpose()?;
    if let Some(path) = &arguments.reflect {
        let reflection = reflection.or_else(|| driver::stored_reflection(&module));
        let mut reflection = reflection.ok_or_else(|| {
            let mut error =
                Diagnostic::new("no kernel was laid out, so there is nothing to reflect");
            let help =
                "use --reflect with --target, on the source or on IR that is not lowered yet";
            error.help = Some(help.into());
            error.is_usage = options.target.is_none() && options.passes.is_none();
            error
        })?;
        // Only the form that a driver loads is tied to the reflection. IR and SPIR-V's text still
        // go through another tool.
        let is_spirv = matches!(reflection.target, Target::Spirv | Target::Vulkan);
        if let (Some(code), Some(format)) = (&code, format)
            && (format == Format::Object || (format == Format::Assembly && !is_spirv))
        {
            reflection.tie_to(code);
        }
        outputs.add(Destination::of(path), reflection.to_json());
    }
    if let Some(((destination, _), code)) = arguments.output().zip(code) {
        outputs.add(destination, code);
    }
    if let Some(path) = &arguments.list_inputs {
        outputs.list_inputs(Destination::of(path));
    }
    // The process is about to end, which frees the module faster than dropping it would.
    std::mem::forget(module);
    std::mem::forget(context);
    Ok(())
}

/// Lowers refused OpenCL C again with line tables, for errors that point into the source. Doing
/// so only now keeps their cost, and any effect on the code, out of successful runs.
fn with_positions(arguments: &Arguments, inputs: &Inputs, options: &Options) -> Option<Error> {
    if arguments.debug_info || arguments.traces_passes() {
        return None;
    }
    let context = Context::create();
    let module = inputs.compile_with(&context, "-gline-tables-only")?;
    ocl_opt::lower(&module, options).err()
}
