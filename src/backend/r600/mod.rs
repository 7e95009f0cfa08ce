//! The R600 target: AMD's Evergreen and Northern Islands GPUs. `docs/r600.md` says what the host
//! must do.

pub mod emit;
pub mod isa;
pub mod lower;
pub mod quirks;

use self::emit::verify;
use self::lower::{builtins, copies, division, generic, image_args, image_ops, optimize};
use self::quirks::passes::{accesses, arithmetic, atomics, clauses, private, tables, value_args};
use self::quirks::{hoisted_phi_inputs, irreducible_loops, shuffles, table_padding};
use super::Backend;
use crate::pass::Step::{self, Llvm, LlvmForQuirk, Ours};
use crate::resolve::{flatten, handles};

pub const BACKEND: Backend = Backend {
    isa: &isa::ISA,
    passes: &[
        &image_ops::PASS,
        &image_args::PASS,
        &builtins::PASS,
        &value_args::PASS,
        &generic::PASS,
        &optimize::PASS,
        &copies::PASS,
        &accesses::PASS,
        &private::PASS,
        &division::PASS,
        &arithmetic::PASS,
        &atomics::PASS,
        &tables::PASS,
        &hoisted_phi_inputs::PASS,
        &clauses::PASS,
        &table_padding::PASS,
        &verify::PASS,
    ],
    quirks: quirks::ALL,
    first_steps: &[],
    last_step_with_assembly: Some(verify::with_assembly),
    clang_flags: |cpu, _| vec![format!("-mcpu={cpu}")],
    extensions: &[],
    has_group_library: false,
    refused_flags: &[],
    pipeline: |_| pipeline(),
    // Tables are padded here too, because IR that an earlier release lowered has no padding.
    generate: |module, file_type, llvm| match table_padding::QUIRK.is_on(llvm.options) {
        true => llvm.run(module, file_type, table_padding::pad_tables),
        false => llvm.run(module, file_type, |_| {}),
    },
};

fn pipeline() -> Vec<Step> {
    vec![
        Ours(&handles::PASS),
        Ours(&image_ops::PASS),
        Ours(&image_args::PASS),
        Ours(&builtins::PASS),
        Ours(&flatten::PASS),
        // R600 has no calls, so everything is inlined. SROA runs even at -O0, because private
        // memory lives in registers and there are too few of them for every `alloca`.
        Llvm("function(sroa,simplifycfg),always-inline,globaldce,function(sroa)"),
        Ours(&value_args::PASS),
        Ours(&generic::PASS),
        Llvm("function(sroa,instsimplify,simplifycfg)"),
        Ours(&optimize::PASS),
        Ours(&copies::PASS),
        Ours(&accesses::PASS),
        Ours(&private::PASS),
        LlvmForQuirk(&shuffles::QUIRK, shuffles::PASSES),
        Ours(&division::PASS),
        Ours(&arithmetic::PASS),
        Ours(&atomics::PASS),
        Ours(&tables::PASS),
        LlvmForQuirk(&irreducible_loops::QUIRK, irreducible_loops::PASSES),
        Ours(&hoisted_phi_inputs::PASS),
        Ours(&clauses::PASS),
        Llvm("globaldce"),
        Ours(&table_padding::PASS),
        Ours(&verify::PASS),
    ]
}
