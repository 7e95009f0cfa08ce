//! Learns the members of struct arguments, which clang names only in debug information.

use inkwell::context::Context;
use inkwell::module::Module;

use super::clang::clang_for;
use super::source::Source;
use crate::analysis::{kernels, members};
use crate::options::Options;

/// Debug information can change the code, so it comes from a run of its own. Most files have no
/// struct argument, and do not pay for that.
pub fn note_members(module: &Module, source: &Source, options: &Options) {
    let mut kernels = Vec::from_iter(kernels::find(module).filter_map(|(_, kernel)| kernel.ok()));
    kernels
        .retain(|kernel| kernel.arguments.iter().any(|it| members::may_have_members(kernel, it)));
    if kernels.is_empty() || !source.lists_members {
        return;
    }
    let context = Context::create();
    // A plain `-g` would leave out the types for NVPTX, and some classes everywhere.
    let source = source.probe(&["-w", "-Xclang", "-debug-info-kind=standalone"]);
    let compiled =
        clang_for(&source, options).and_then(|clang| clang.for_signatures().compile(&context));
    let Some(described) = compiled.ok().and_then(|outcome| outcome.module) else { return };
    for kernel in kernels {
        described.get_function(&kernel.name).inspect(|&function| members::note(&kernel, function));
    }
}
