//! `ocl-clspv`: the Vulkan target behind clspv's command line.

#[path = "../common/mod.rs"]
mod common;

use std::process::ExitCode;

use common::files::{Destination, Outputs};
use common::report;
use ocl_opt::inkwell::context::Context;
use ocl_opt::{CompileError as Error, clspv, driver};

fn main() -> ExitCode {
    report::handle_crashes();
    driver::use_huge_pages();
    report::exit_status(run())
}

fn run() -> Result<(), Error> {
    let mut settings = clspv::parse(std::env::args_os().skip(1))?;
    let mut outputs = Outputs::default();
    if let Some(text) = settings.information.take() {
        outputs.add(Destination::Stdout, text);
        return outputs.write();
    }
    driver::set_flags(&["-disable-auto-upgrade-debug-info".to_owned()]);
    settings.inputs.iter().for_each(|input| outputs.protect(input));

    let inputs = settings.inputs.iter().map(|path| common::input(path, settings.source(path)));
    let (request, context) =
        (settings.request(inputs.collect::<Result<_, _>>()?), Context::create());
    if !settings.inputs_are_ir && !request.only_links {
        driver::discard_value_names(&context);
    }
    let products = common::run(request, context, None, &mut outputs)?;
    if let Some((path, reflection)) = settings.reflect.as_ref().zip(products.reflection) {
        outputs.add(Destination::of(path), reflection.to_json());
    }
    outputs.add(Destination::of(&settings.destination()), settings.finish(products.code));
    outputs.write()
}
