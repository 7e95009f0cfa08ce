//! `ocl-opt`: makes a request of its command line, writes the results, and sets the exit status.

mod arguments;
#[path = "../common/mod.rs"]
mod common;
mod information;
mod language;
mod spelling;

use std::process::ExitCode;

use arguments::Arguments;
use clap::CommandFactory;
use common::files::{Destination, Outputs};
use common::report;
use ocl_opt::driver::{self, Request, Warning};
use ocl_opt::inkwell::context::Context;
use ocl_opt::{CompileError as Error, Diagnostic};

fn main() -> ExitCode {
    // That child leaves its crashes for the parent to report.
    if let Some(status) = ocl_opt::serve_back_end() {
        return status;
    }
    report::handle_crashes();
    if let Some(status) = ocl_opt::serve_parent() {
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
    if let Some(warning) = arguments.warning() {
        report::warn(Warning::Ours(Diagnostic::new(warning)));
    }
    let (destination, format) = arguments.output().unzip();
    // Like opt, it may rewrite a module in place.
    let may_rewrite = matches!(&arguments.inputs[..], [only] if only != "-" && arguments.source(only).is_none())
        && format.is_some_and(|format| !format.is_code());
    arguments.inputs.iter().filter(|_| !may_rewrite).for_each(|path| outputs.protect(path));

    let inputs = arguments.inputs.iter().map(|path| common::input(path, arguments.source(path)));
    let mut request = Request::new(inputs.collect::<Result<_, _>>()?, arguments.options(), format);
    request.wants_reflection = arguments.reflect.is_some();
    request.may_repeat = !arguments.traces_passes();
    let (depfile, rule) = arguments.depfile().unzip();
    let products = common::run(request, Context::create(), rule.as_deref(), outputs)?;

    if let Some(path) = depfile {
        outputs.add(Destination::of(&path), products.depfile);
    }
    if let Some((path, reflection)) = arguments.reflect.as_ref().zip(products.reflection) {
        outputs.add(Destination::of(path), reflection.to_json());
    }
    if let Some(destination) = destination {
        outputs.add(destination, products.code);
    }
    if let Some(path) = &arguments.list_inputs {
        outputs.list_inputs(Destination::of(path));
    }
    Ok(())
}
