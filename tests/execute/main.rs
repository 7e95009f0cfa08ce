//! Runs lowered kernels on the CPU, against models of the hardware and on lavapipe, and compares
//! their results with those of PoCL on the original source.
//!
//! The models in `model/` share no code with the lowering, and learn what to bind only from the
//! reflection's JSON.

#![allow(unsafe_code)]

mod cases;
mod device_suite;
mod jit;
mod model;
mod offsets;
mod random;
#[path = "../support/mod.rs"]
mod support;
mod vulkan;

use std::path::Path;

use cases::{
    Group, darktable, dot_products, doubles, groups, maths, matrix, numbers, orders, piglit,
    samplers, shapes, special_values, subnormals, words,
};
use ocl_opt::inkwell::context::Context;
use ocl_opt::{Format, Level, Options, Source, Target};
use ocl_run::compare::differences;
use ocl_run::{Data, Image, Launch};

const MODELLED: [Target; 3] = [Target::R600, Target::Nvcl, Target::Cuda];

/// What a host is given: code, and the text of the reflection.
#[derive(Clone)]
struct Compiled {
    code: Vec<u8>,
    json: String,
}

fn compile(group: &Group, target: Target, level: Level, format: Format) -> Compiled {
    let mut options = Options::default();
    options.target = Some(target);
    options.level = Some(level);
    options.kernels = group.kernels();
    compile_with(group, &options, format)
}

fn compile_with(group: &Group, options: &Options, format: Format) -> Compiled {
    let mut source = Source::new(&group.source);
    source.flags = group.flags.split_whitespace().map(Into::into).collect();
    let context = Context::create();
    let compiled = ocl_opt::compile_source(&context, &source, options).and_then(|(module, _)| {
        let mut reflection = ocl_opt::lower(&module, options)?.unwrap();
        let code = ocl_opt::emit(&module, format, options)?;
        reflection.tie_to(&code);
        Ok(Compiled { code, json: reflection.to_json() })
    });
    compiled.unwrap_or_else(|error| panic!("{} for {:?}: {error:#?}", group.name, options.target))
}

fn failures(group: &Group, compiled: &Compiled) -> Vec<String> {
    let context = Context::create();
    let device = model::Device::load(&context, &compiled.code, &compiled.json);
    failed_cases(group, |launch| device.run(launch))
}

fn assembly_failures(group: &Group, compiled: &Compiled) -> Vec<String> {
    let device = model::evergreen::Device::load(&compiled.code, &compiled.json);
    failed_cases(group, |launch| device.run(launch))
}

/// One line for each case that does not give what it should.
fn failed_cases(group: &Group, run: impl Fn(&mut Launch) -> Result<(), String>) -> Vec<String> {
    let failures = group.cases.iter().filter_map(|case| {
        let mut launch = case.launch.clone();
        let fault = run(&mut launch).err().or_else(|| {
            let mut expected = case.expected.iter();
            expected.find_map(|(index, data)| {
                differences(&launch.arguments[*index], data, case.tolerance)
            })
        });
        Some(format!("{}: {}", case.name, fault?))
    });
    failures.collect()
}

fn check(groups: &[Group], levels: &[Level]) {
    let mut failed = 0;
    for target in MODELLED {
        let mut count = 0;
        for group in groups.iter().filter(|group| group.runs_on(target)) {
            for &level in levels {
                let failures = failures(group, &compile(group, target, level, Format::Ir));
                failures
                    .iter()
                    .take(4)
                    .for_each(|failure| println!("{target} {level:?}: {failure}"));
                failed += failures.len();
            }
            count += group.cases.len();
        }
        println!("{target}: {count} cases ran on the model");
    }
    assert_eq!(failed, 0);
}

#[test]
fn every_type_format_and_sampler() {
    check(&matrix::GROUPS, &[Level::O2]);
}

#[test]
fn other_channel_orders() {
    check(&orders::GROUPS, &[Level::O2]);
}

#[test]
fn awkward_shapes() {
    check(&shapes::GROUPS, &[Level::O0, Level::O2]);
}

#[test]
fn samplers_on_3d_images() {
    check(&samplers::GROUPS, &[Level::O2]);
}

#[test]
fn piglit_image_tests() {
    check(&piglit::GROUPS, &[Level::O2]);
}

#[test]
fn darktable_on_a_photograph() {
    check(&darktable::GROUPS, &[Level::O2]);
}

/// With arguments that make no sense, a kernel might agree with PoCL by doing nothing.
#[test]
fn darktable_does_real_work() {
    let is_nan = |word: &&[u8]| f32::from_le_bytes((*word).try_into().unwrap()).is_nan();
    let cases = darktable::GROUPS.iter().flat_map(|group| &group.cases);
    let idle = cases.filter(|case| {
        !case.expected.iter().any(|(index, result)| {
            let (Data::Buffer(bytes) | Data::Image(Image { bytes, .. })) = result else {
                return false;
            };
            let mostly_numbers = bytes.chunks_exact(4).filter(is_nan).count() < bytes.len() / 40;
            *result != case.launch.arguments[*index] && mostly_numbers
        })
    });
    assert_eq!(idle.map(|case| &case.name).collect::<Vec<_>>(), [""; 0]);
    let kernels: usize = darktable::GROUPS.iter().map(|group| group.kernels().len()).sum();
    println!("{kernels} of darktable's kernels have cases");
    // docs/verification.md gives this number.
    assert_eq!(kernels, 250);
}

#[test]
fn maths_is_within_its_limits() {
    check(&maths::GROUPS, &[Level::O2]);
    check(&doubles::GROUPS, &[Level::O2]);
}

#[test]
fn subnormal_floats_and_special_values() {
    check(&subnormals::GROUPS, &[Level::O2]);
    check(&special_values::GROUPS, &[Level::O2]);
}

#[test]
fn halves_corrections_and_dot_products() {
    check(&numbers::GROUPS, &[Level::O2]);
    check(&dot_products::GROUPS, &[Level::O2]);
}

#[test]
fn sub_groups_and_work_groups() {
    check(&groups::GROUPS, &[Level::O0, Level::O2]);
}

/// With every lane named, a partial warp would wait for lanes that it lacks.
#[test]
fn a_mask_beyond_a_partial_warp_is_caught() {
    let mut group = groups::GROUPS[0].clone();
    group.cases.retain(|case| case.launch.kernel == "sub_groups");
    let group = &group;
    let mut compiled = compile(group, Target::Cuda, Level::O2, Format::Ir);
    let code = str::from_utf8(&compiled.code).unwrap();
    let all_lanes = |line: &str| match line.split_once("call void @llvm.nvvm.bar.warp.sync(") {
        Some((start, _)) => format!("{start}call void @llvm.nvvm.bar.warp.sync(i32 -1)\n"),
        None => format!("{line}\n"),
    };
    compiled.code = String::from_iter(code.lines().map(all_lanes)).into();
    let failures = failures(group, &compiled).join("\n");
    assert!(failures.contains("21x1") && !failures.contains("64x1"), "{failures}");
}

#[test]
fn r600_assembly_computes_what_the_source_does() {
    check_assembly(&[&words::FOR_R600, &shapes::GROUPS], &[Level::O0, Level::O2]);
}

#[test]
fn r600_assembly_keeps_maths_within_its_limits() {
    check_assembly(&[&maths::GROUPS], &[Level::O2]);
}

#[test]
fn r600_assembly_filters_images() {
    check_assembly(&[&piglit::GROUPS, &samplers::GROUPS, &darktable::GROUPS], &[Level::O2]);
}

fn check_assembly(sets: &[&[Group]], levels: &[Level]) {
    let (mut failed, mut count) = (0, 0);
    for group in sets.iter().copied().flatten().filter(|group| group.runs_on(Target::R600)) {
        count += group.cases.len();
        for &level in levels {
            let compiled = compile(group, Target::R600, level, Format::Assembly);
            let failures = assembly_failures(group, &compiled);
            failures.iter().for_each(|failure| println!("{level:?}: {failure}"));
            failed += failures.len();
        }
    }
    println!("r600: {count} cases ran on the model of the assembly");
    assert_eq!(failed, 0);
}

/// Replaces each of two texts by the other.
fn swap(text: &str, a: &str, b: &str) -> String {
    assert!(text.contains(a) && text.contains(b));
    text.split(a).map(|part| part.replace(b, a)).collect::<Vec<_>>().join(b)
}

fn assert_caught(target: Target, corrupt: impl Fn(&mut Compiled)) {
    let group = &shapes::GROUPS[0];
    let mut compiled = compile(group, target, Level::O2, Format::Ir);
    assert_eq!(failures(group, &compiled), [""; 0]);
    corrupt(&mut compiled);
    assert_ne!(failures(group, &compiled), [""; 0]);
}

#[test]
fn a_swapped_slot_is_caught() {
    assert_caught(Target::R600, |compiled| {
        let code = str::from_utf8(&compiled.code).unwrap();
        compiled.code =
            swap(code, "i32 0, i32 0, i32 0, i32 2, i32", "i32 0, i32 0, i32 0, i32 3, i32").into();
    });
}

#[test]
fn an_untranslated_sampler_is_caught() {
    assert_caught(Target::Nvcl, |compiled| {
        let code = str::from_utf8(&compiled.code).unwrap();
        compiled.code = code.replace("global i64 2\n", "global i64 18\n").into();
    });
}

#[test]
fn swapped_width_and_height_are_caught() {
    assert_caught(Target::Cuda, |compiled| {
        compiled.json = swap(&compiled.json, "image_width", "image_height");
    });
}

#[test]
fn corrupted_r600_assembly_is_caught() {
    let group = &shapes::GROUPS[1];
    let compiled = compile(group, Target::R600, Level::O2, Format::Assembly);
    assert_eq!(assembly_failures(group, &compiled), [""; 0]);
    let code = str::from_utf8(&compiled.code).unwrap();
    for (right, wrong, fault) in [
        (", #2", ", #1", "out of range"),
        (", 0, #1", ", 1, #1", "misaligned"),
        ("ADD_INT", "ADD_64", "no instruction"),
        ("%bb.0:\n", "%bb.0:\n\tEND_LOOP @0\n", "does not end"),
    ] {
        let corrupted = Compiled { code: code.replace(right, wrong).into(), ..compiled.clone() };
        let failures = assembly_failures(group, &corrupted).concat();
        assert!(failures.contains(fault), "{wrong}: {failures}");
    }
}

#[test]
#[ignore = "scripts/device-suite runs it"]
fn write_device_suite() {
    device_suite::write(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("device-suite"));
}

/// The models run IR, so the assembler must see the rest of the way.
#[test]
fn ptxas_takes_the_cases_that_the_corpus_lacks() {
    let sets = [&words::GROUPS, &shapes::GROUPS, &groups::GROUPS, &doubles::GROUPS];
    for group in sets.iter().flat_map(|it| it.iter()).filter(|it| it.runs_on(Target::Nvcl)) {
        let ptx = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&ptx, compile(group, Target::Nvcl, Level::O2, Format::Assembly).code)
            .unwrap();
        support::assemble_ptx(ptx.path());
    }
}

#[test]
fn spirv_passes_on_pocl() {
    let for_pocl = tempfile::tempdir().unwrap();
    device_suite::write_for_pocl(for_pocl.path());
    let mut run = support::with_pocl(support::ocl_run());
    let output =
        run.arg("--suite").arg(for_pocl.path()).args(["--target", "spirv"]).output().unwrap();
    println!(
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    assert!(output.status.success());
    assert!(!String::from_utf8_lossy(&output.stdout).contains("skipped"));
}
