//! Compiles the cases into a folder that `ocl-run --suite` runs on a machine without LLVM.

use std::fs;
use std::path::Path;

use ocl_opt::{Format, Level, Target};
use ocl_run::suite;

use crate::cases::{self, Group, timing};
use crate::compile;
use crate::support::{llvm, pipe};

/// Only the SPIR-V, held to what PoCL itself has and does.
pub fn write_for_pocl(folder: &Path) {
    write_code(folder, cases::all(), Target::Spirv, Level::O2);
    let cases: Vec<_> = cases::all().flat_map(|group| group.on_pocl.clone()).collect();
    suite::write(folder, &cases).unwrap();
}

/// Writes one target's code and reflection into a suite.
fn write_code<'a>(
    suite: &Path,
    groups: impl IntoIterator<Item = &'a Group>,
    target: Target,
    level: Level,
) {
    let (format, ending) = match target {
        Target::Spirv | Target::Vulkan => (Format::Object, "spv"),
        _ => (Format::Assembly, "ptx"),
    };
    let folder = suite.join(target.name());
    fs::create_dir_all(&folder).unwrap();
    for group in groups.into_iter().filter(|group| group.runs_on(target)) {
        // Few Vulkan drivers promise to keep subnormal doubles.
        let flushing = (target == Target::Vulkan).then(|| group.clone().flushing());
        let compiled = compile(flushing.as_ref().unwrap_or(group), target, level, format);
        fs::write(folder.join(format!("{}.{ending}", group.name)), compiled.code).unwrap();
        fs::write(folder.join(format!("{}.json", group.name)), compiled.json).unwrap();
    }
}

pub fn write(folder: &Path) {
    let _ = fs::remove_dir_all(folder);
    for target in [Target::Nvcl, Target::Cuda, Target::Spirv, Target::Vulkan] {
        write_code(folder, cases::all(), target, Level::O2);
    }

    let rivals = folder.join(suite::CUDA_C);
    fs::create_dir_all(&rivals).unwrap();
    for group in timing::GROUPS.iter() {
        let mut clang = llvm("clang");
        clang.args([
            "-x",
            "cuda",
            "--cuda-device-only",
            "--cuda-gpu-arch=sm_75",
            "--cuda-feature=+ptx63",
        ]);
        clang
            .args(["-nocudainc", "-nocudalib", "-O3", "-S"])
            .arg(group.source.with_extension("cu"));
        pipe(clang.arg("-o").arg(rivals.join(format!("{}.ptx", group.name))), b"");
    }

    let cases = Vec::from_iter(cases::all().flat_map(|group| group.clone().flushing().cases));
    suite::write(folder, &cases).unwrap();
}
