//! Runs passes on text IR.

use ocl_opt::Options;
use ocl_opt::inkwell::context::Context;

/// A refusal is fine, unless it is the one that owns up to a bug.
pub fn run(ir: &str, passes: &str) {
    let context = Context::create();
    let module =
        ocl_opt::parse_ir(&context, ir.as_bytes(), "fuzz").expect("the text is well formed");
    let mut options = Options::default();
    options.passes = Some(passes.to_owned());
    if std::env::var_os("OCL_OPT_FUZZ_PRINT").is_some() {
        eprintln!("; -passes={passes}\n{ir}");
    }
    if let Err(error) = ocl_opt::lower(&module, &options) {
        assert!(
            error.diagnostics.iter().all(|fault| fault.message != "internal error"),
            "{error:?}"
        );
    }
}
