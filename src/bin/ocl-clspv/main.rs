//! `ocl-clspv`: the Vulkan target behind clspv's command line, for the OpenCL runtime clvk.

#[path = "../common/mod.rs"]
mod common;
mod flags;
mod request;

use std::path::Path;
use std::process::ExitCode;

use common::files::{self, Destination, Outputs};
use common::report;
use ocl_opt::inkwell::context::Context;
use ocl_opt::inkwell::module::Module;
use ocl_opt::{Error, Format, Options, Source, driver};
use request::{Output, Request};

fn main() -> ExitCode {
    report::handle_crashes();
    driver::use_huge_pages();
    report::exit_status(run())
}

fn run() -> Result<(), Error> {
    let mut request = flags::parse(std::env::args_os().skip(1))?;
    let mut outputs = Outputs::default();
    if let Some(text) = request.information.take() {
        outputs.add(Destination::Stdout, text);
        return outputs.write();
    }
    driver::set_flags(&["-disable-auto-upgrade-debug-info".to_owned()]);
    request.inputs.iter().for_each(|input| outputs.protect(input));
    // Clang may read the source more than once, which a pipe does not allow.
    let piped = files::scratch()?;
    if let Some(input) = request.inputs.iter_mut().find(|input| *input == Path::new("-")) {
        let mut copy = Outputs::default();
        copy.add(Destination::of(&piped), files::read(None)?.1);
        copy.write()?;
        *input = piped.to_path_buf();
    }
    let code = compile(&request, &mut outputs)?;
    outputs.add(Destination::of(&request.destination()), code);
    outputs.write()
}

fn compile(request: &Request, outputs: &mut Outputs) -> Result<Vec<u8>, Error> {
    let (context, options) = (Context::create(), request.options());
    if !request.inputs_are_ir && matches!(request.output, Output::Spirv | Output::C) {
        driver::discard_value_names(&context);
    }
    let (first, rest) = request.inputs.split_first().expect("there is a default");
    let module = read(&context, first, request, outputs)?;
    for input in rest {
        ocl_opt::link(&module, read(&context, input, request, outputs)?)?;
    }
    let code = match request.output {
        Output::Bitcode => ocl_opt::emit(&module, Format::Bitcode, &options)?,
        Output::Ir => ocl_opt::emit(&module, Format::Ir, &options)?,
        Output::Spirv | Output::C => {
            ocl_opt::lower(&module, &options).map_err(|error| {
                let source = request.source(first).filter(|_| rest.is_empty());
                source.and_then(|it| errors_with_positions(it, &options)).unwrap_or(error)
            })?;
            let binary = ocl_opt::emit(&module, Format::Object, &options)?;
            if request.output == Output::C { initializer(&binary) } else { binary }
        }
    };
    // The process is about to end, which frees the module faster than dropping it would.
    std::mem::forget(module);
    std::mem::forget(context);
    Ok(code)
}

/// Line tables cost time, so only a source that has been refused is compiled with them.
fn errors_with_positions(source: Source, options: &Options) -> Option<Error> {
    let context = Context::create();
    let module = common::compile_again(&context, source, options, "-gline-tables-only").ok()?;
    ocl_opt::lower(&module, options).err()
}

fn read<'ctx>(
    context: &'ctx Context,
    input: &Path,
    request: &Request,
    outputs: &mut Outputs,
) -> Result<Module<'ctx>, Error> {
    match request.source(input) {
        Some(source) => Ok(common::compile(context, source, &request.options(), None, outputs)?.0),
        None => {
            files::read(Some(input)).and_then(|(name, ir)| ocl_opt::parse_ir(context, &ir, &name))
        }
    }
}

/// The words of a binary, as C would initialise an array with them.
fn initializer(binary: &[u8]) -> Vec<u8> {
    let words = binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).to_string());
    format!("{{{}}}\n", Vec::from_iter(words).join(",\n")).into_bytes()
}
