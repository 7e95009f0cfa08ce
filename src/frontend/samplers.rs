//! Recovers the values of program-scope samplers that clang has dropped.

use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::module::Module;

use super::clang::clang_for;
use super::source::Source;
use crate::analysis::origin::{self, Origin, Step};
use crate::llvm::{self, BuilderExt, FunctionExt, InstructionExt, Value};
use crate::options::Options;
use crate::resolve::literal::make_sampler;

const PROBE: &str = "ocl-opt-sampler-probe.cl";

/// For `c ? a : b` on program-scope samplers clang loads from globals that it never defines. It
/// still knows their values, so it is asked for them with a function that passes each to a call.
pub fn recover_samplers<'ctx>(
    context: &'ctx Context,
    module: &Module<'ctx>,
    source: &Source,
    options: &Options,
) {
    let mut lost: Vec<_> = module.get_globals().map(Value::of).collect();
    lost.retain(|global| global.initializer().is_none());
    for global in lost {
        let Some(bits) = probe_sampler(context, &global.name(), source, options) else {
            continue;
        };
        for load in global.users().into_iter().filter_map(Value::as_instruction) {
            let bits = Value::word(module.get_context(), bits);
            if load.accessed_pointer() == Some(global)
                && let Some(sampler) =
                    make_sampler(module, &Builder::before(load), bits, load.value().ty())
            {
                load.replace_with(sampler);
            }
        }
    }
}

/// The bits of the program-scope sampler `name`; none if there is no such sampler.
fn probe_sampler(context: &Context, name: &str, source: &Source, options: &Options) -> Option<u32> {
    let sink = "void __sink(sampler_t) __asm__(\"__sink\");";
    let text = format!("{sink}\nvoid __probe(void) {{ __sink({}); }}\n", llvm::demangle(name));
    let mut probe = source.probe(&["-w"]);
    let original = std::mem::replace(&mut probe.path, PROBE.into());
    probe.flags.extend(["-include".into(), original.into()]);
    probe.files.push((PROBE.into(), text.into()));
    let module = clang_for(&probe, options).ok()?.compile(context).ok()?.module?;
    let sink = module.get_functions().find(|function| function.name().ends_with("__sink"))?;
    match origin::step(sink.call_sites().first()?.operand(0)) {
        Step::Origin(Origin::Literal(bits)) => Some(bits),
        _ => None,
    }
}
