//! `ocl-clspv`: the Vulkan target behind clspv's command line, for the OpenCL runtime clvk.

#[path = "../common/mod.rs"]
mod common;
mod flags;
mod settings;

use std::process::ExitCode;

use common::files::{Destination, Outputs};
use common::report;
use ocl_opt::CompileError as Error;
use ocl_opt::driver::{self, Request};
use ocl_opt::inkwell::context::Context;
use settings::Output;

fn main() -> ExitCode {
    report::handle_crashes();
    driver::use_huge_pages();
    report::exit_status(run())
}

fn run() -> Result<(), Error> {
    let mut settings = flags::parse(std::env::args_os().skip(1))?;
    let mut outputs = Outputs::default();
    if let Some(text) = settings.information.take() {
        outputs.add(Destination::Stdout, text);
        return outputs.write();
    }
    driver::set_flags(&["-disable-auto-upgrade-debug-info".to_owned()]);
    settings.inputs.iter().for_each(|input| outputs.protect(input));

    let (context, format) = (Context::create(), settings.output.format());
    if !settings.inputs_are_ir && format.is_code() {
        driver::discard_value_names(&context);
    }
    let inputs = settings.inputs.iter().map(|path| common::input(path, settings.source(path)));
    let inputs = inputs.collect::<Result<_, _>>()?;
    let mut request = Request::new(inputs, settings.options.clone(), Some(format));
    request.only_links = !format.is_code();
    let code = common::run(request, context, None, &mut outputs)?.code;
    let code = if settings.output == Output::C { initializer(&code) } else { code };
    outputs.add(Destination::of(&settings.destination()), code);
    outputs.write()
}

/// The words of a binary, as C would initialise an array with them.
fn initializer(binary: &[u8]) -> Vec<u8> {
    let words = binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).to_string());
    format!("{{{}}}\n", Vec::from_iter(words).join(",\n")).into_bytes()
}
