//! The NVPTX targets, one for each texture mode. `docs/nvptx.md` says what the host must do.

pub mod emit;
pub mod isa;
pub mod lower;
pub mod quirks;

use self::emit::ptx::generate;
use self::emit::verify;
use self::lower::{builtins, constants, images, istypep, lanes, nulls, optimize, orders, printf};
use self::quirks::{ascii, atomic_order, debug_info, idle_passes, merged_handles};
use super::Backend;
use crate::builtins::extensions;
use crate::pass::Pass;
use crate::pass::Step::{self, Llvm, Ours};
use crate::resolve::{handles, wrappers};

/// Independent texture mode, for NVIDIA's OpenCL driver.
pub const NVCL: Backend = Backend {
    isa: &isa::NVCL,
    passes: &[
        &debug_info::PASS,
        &lanes::PASS,
        &images::NVCL_PASS,
        &printf::PASS,
        &builtins::PASS,
        &optimize::PASS,
        &nulls::PASS,
        &orders::PASS,
        &atomic_order::PASS,
        &verify::PASS,
    ],
    quirks: &[
        &ascii::QUIRK,
        &atomic_order::QUIRK,
        &debug_info::QUIRK,
        &idle_passes::QUIRK,
        &merged_handles::QUIRK,
    ],
    first_steps: &[],
    last_step_with_assembly: None,
    // No processor is named, because clang would then want a PTX version from the CUDA toolkit.
    clang_flags: |_, _| Vec::new(),
    extensions: extensions::OF_FULL_LIBRARIES,
    has_group_library: true,
    refused_flags: &[],
    pipeline: |_| pipeline(&images::NVCL_PASS, None),
    generate,
};

/// Unified texture mode, for the CUDA driver API.
pub const CUDA: Backend = Backend {
    isa: &isa::CUDA,
    passes: &[&images::CUDA_PASS, &constants::PASS],
    pipeline: |_| pipeline(&images::CUDA_PASS, Some(&constants::PASS)),
    ..NVCL
};

fn pipeline(lower_images: &'static Pass, after_linking: Option<&'static Pass>) -> Vec<Step> {
    let mut steps = vec![
        Ours(&debug_info::PASS),
        Ours(&lanes::PASS),
        // Much of clang's code is loads and stores of variables, which inlining would copy.
        Llvm("function(sroa)"),
        Ours(&wrappers::PASS),
        Ours(&handles::PASS),
        Ours(&istypep::PASS),
        // This removes dead image accesses, for which the host would have to make texture objects.
        // None of these passes merges two accesses into one that selects between images.
        Llvm("function(sroa,simplifycfg,early-cse,instsimplify,early-cse,simplifycfg,adce)"),
        Ours(lower_images),
        Ours(&printf::PASS),
        Ours(&builtins::PASS),
    ];
    steps.extend(after_linking.map(Ours));
    steps.extend([
        Ours(&optimize::PASS),
        Llvm("globaldce"),
        Ours(&nulls::PASS),
        Ours(&orders::PASS),
        Ours(&atomic_order::PASS),
        Ours(&verify::PASS),
    ]);
    steps
}
