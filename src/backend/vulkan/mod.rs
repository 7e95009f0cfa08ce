//! The Vulkan target. `docs/vulkan.md` says what the host must do, and `docs/internals/vulkan.md`
//! gives the reasons for the design.
//!
//! A shader has no arguments and no pointers, and its control flow must nest. The passes remove
//! the first two differences, down to a small [`dialect`], and [`emit`] writes that as SPIR-V.
//! The [`profile`] holds every choice that they make, and the [`interface`] owns the layout.
//!
//! A shader also cannot ask an image for its format, or sample every image at unnormalized
//! coordinates. [`slots`](crate::legalize::slots) and [`rescale`](crate::legalize::rescale) make up
//! for that.

pub mod dialect;
pub mod emit;
pub mod features;
pub mod flow;
pub mod interface;
pub mod isa;
pub mod lower;
pub mod profile;
pub mod quirks;
pub mod shape;

use inkwell::module::Module;
use inkwell::targets::FileType;

use self::emit::verify;
use self::lower::{
    arguments, builtins, copies, foreign_pointers, half_pairs, halves, helpers, hiding, inlining,
    integers, longs, loop_exits, memory, operations, optimize, printf, scalarize, structure,
    survey, tables, tangles, variables,
};
use self::quirks::{
    double_rounding, forgotten_facts, idle_barriers, linear_switches, long_chains, long_tables,
    loop_values, odd_records, unheld_buffers, unsigned_floats, zero_divisions,
};
use super::Backend;
use crate::builtins::extensions;
use crate::codegen::Generator;
use crate::diagnostic::Result;
use crate::options::Level;
use crate::pass::Step::{self, Llvm, Ours};
use crate::resolve::{handles, wrappers};

pub const BACKEND: Backend = Backend {
    isa: &isa::ISA,
    passes: &[
        &survey::PASS,
        &loop_exits::PASS,
        &builtins::PASS,
        &inlining::PASS,
        &optimize::PASS,
        &arguments::PASS,
        &printf::PASS,
        &foreign_pointers::PASS,
        &copies::PASS,
        &scalarize::PASS,
        &variables::PASS,
        &tables::PASS,
        &memory::PASS,
        &operations::PASS,
        &halves::PASS,
        &helpers::PASS,
        &tangles::PASS,
        &hiding::PASS,
        &half_pairs::PASS,
        &integers::PASS,
        &longs::PASS,
        &structure::PASS,
        &verify::PASS,
    ],
    quirks: &[
        &double_rounding::QUIRK,
        &forgotten_facts::QUIRK,
        &idle_barriers::QUIRK,
        &linear_switches::QUIRK,
        &long_chains::QUIRK,
        &long_tables::QUIRK,
        &loop_values::QUIRK,
        &odd_records::QUIRK,
        &unheld_buffers::QUIRK,
        &unsigned_floats::QUIRK,
        &zero_divisions::QUIRK,
    ],
    first_steps: &[Ours(&survey::PASS)],
    last_step_with_assembly: None,
    clang_flags: |_, _| Vec::new(),
    extensions: extensions::OF_FULL_LIBRARIES,
    has_group_library: true,
    refused_flags: &[(
        "-cl-fp32-correctly-rounded-divide-sqrt",
        "Vulkan does not round quotients correctly",
    )],
    pipeline,
    generate,
};

/// The driver optimises again, for a device that it knows, so this does little more than inline.
/// `instcombine` and `gvn` are left out, as Mesa makes slower code of their output.
fn pipeline(level: Level) -> Vec<Step> {
    let mut steps = vec![
        Ours(&loop_exits::PASS),
        Ours(&wrappers::PASS),
        Ours(&builtins::PASS),
        Ours(&inlining::PASS),
    ];
    match level {
        Level::O0 => steps.push(Llvm("always-inline,globaldce,function(sroa,instsimplify,dce)")),
        _ => steps.push(Ours(&optimize::PASS)),
    }
    steps.extend([
        Ours(&handles::PASS),
        Ours(&arguments::PASS),
        Ours(&printf::PASS),
        Ours(&foreign_pointers::PASS),
        Ours(&copies::PASS),
        Llvm("function(sroa,infer-alignment)"),
        Ours(&scalarize::PASS),
        Llvm("function(early-cse,adce)"),
        Ours(&tangles::PASS),
        Ours(&variables::PASS),
        Ours(&tables::PASS),
        Ours(&memory::PASS),
        Llvm("function(instsimplify,adce)"),
        Ours(&operations::PASS),
        Ours(&halves::PASS),
        Ours(&helpers::PASS),
        Ours(&hiding::PASS),
        Ours(&half_pairs::PASS),
        Ours(&integers::PASS),
        Ours(&longs::PASS),
        Ours(&structure::PASS),
        Llvm("globaldce"),
        Ours(&verify::PASS),
    ]);
    steps
}

fn generate(module: &Module, file_type: FileType, generator: &Generator) -> Result<Vec<u8>> {
    let shader = emit::write(module, generator.options)?;
    Ok(match file_type {
        FileType::Object => shader.to_bytes(),
        FileType::Assembly => shader.to_text().into_bytes(),
    })
}
