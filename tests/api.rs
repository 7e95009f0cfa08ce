//! The library, used as a long-running program would use it.

use ocl_opt::inkwell::context::Context;
use ocl_opt::{Format, Options, Source, Target};

fn compile(file: &str, target: Target, format: Format) -> Vec<u8> {
    let mut options = Options::default();
    options.target = Some(target);
    let context = Context::create();
    let (module, _) = ocl_opt::compile_source(&context, &Source::new(file), &options).unwrap();
    ocl_opt::lower(&module, &options).unwrap();
    ocl_opt::emit(&module, format, &options).unwrap()
}

#[test]
fn earlier_modules_leave_no_trace_in_later_ones() {
    let outputs = [
        (Target::Spirv, Format::Object),
        (Target::R600, Format::Object),
        (Target::Cuda, Format::Assembly),
    ];
    for (target, format) in outputs {
        let first = compile("examples/timing/blur.cl", target, format);
        for other in ["examples/sharpen.cl", "examples/timing/zoom.cl", "examples/timing/grey.cl"] {
            compile(other, target, format);
            assert!(compile("examples/timing/blur.cl", target, format) == first, "{target}");
        }
    }
}
