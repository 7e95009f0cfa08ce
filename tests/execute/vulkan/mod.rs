//! Runs the cases through `ocl-run` on lavapipe, on the strict driver and on SwiftShader.

mod assembly;
pub mod profile;
mod strict;
mod suite;

use std::fs;

use ocl_opt::{Level, Target};

use self::profile::Profile;
use self::suite::Suite;
use crate::cases::{
    self, Group, darktable, dot_products, doubles, groups, maths, matrix, numbers, orders, piglit,
    samplers, shapes, special_values, subnormals, timing, words,
};

fn for_vulkan<'a>(groups: impl IntoIterator<Item = &'a Group>) -> Vec<Group> {
    groups.into_iter().filter(|group| group.runs_on(Target::Vulkan)).cloned().collect()
}

/// Keeps every `step`th kernel, unless the environment asks for all.
fn share(mut groups: Vec<Group>, first: usize, step: usize) -> Vec<Group> {
    if std::env::var_os("OCL_OPT_ALL_CASES").is_none() {
        let mut turns = (0..step).cycle();
        for group in &mut groups {
            let mut kernels = group.kernels();
            kernels.retain(|_| turns.next() == Some(first % step));
            group.cases.retain(|case| kernels.contains(&case.launch.kernel));
        }
    }
    groups
}

/// Portable code runs every case. The other profiles each run one in `step` of the kernels.
fn check_shares(name: &str, groups: &[Group], level: Level, step: usize) {
    let mut failed = Vec::new();
    for (index, profile) in Profile::ON_LAVAPIPE.into_iter().enumerate() {
        let step = if profile == Profile::Portable { 1 } else { step };
        let groups = share(for_vulkan(groups), index, step);
        if !Suite::compile(name, &groups, profile, level).passes() {
            failed.push(profile);
        }
    }
    assert_eq!(failed, []);
}

fn check(name: &str, groups: &[Group], level: Level) {
    check_shares(name, groups, level, 1);
}

#[test]
fn every_type_format_and_sampler() {
    check_shares("matrix", &matrix::GROUPS, Level::O2, 4);
}

#[test]
fn other_channel_orders() {
    check("orders", &orders::GROUPS, Level::O2);
}

#[test]
fn awkward_shapes() {
    check("shapes", &shapes::GROUPS, Level::O2);
    check_shares("shapes", &shapes::GROUPS, Level::O0, 2);
}

#[test]
fn samplers_on_3d_images() {
    check("samplers", &samplers::GROUPS, Level::O2);
}

#[test]
fn piglit_image_tests() {
    check("piglit", &piglit::GROUPS, Level::O2);
}

#[test]
fn darktable_on_a_photograph() {
    check_shares("darktable", &darktable::GROUPS, Level::O2, 4);
}

#[test]
fn maths_is_within_its_limits() {
    check("maths", &maths::GROUPS, Level::O2);
    check("doubles", &doubles::GROUPS, Level::O2);
}

#[test]
fn infinities_nans_and_signs_of_zero() {
    check("special-values", &special_values::GROUPS, Level::O2);
    check("special-values", &special_values::GROUPS, Level::O0);
}

#[test]
fn halves_corrections_and_dot_products() {
    check("numbers", &numbers::GROUPS, Level::O2);
    check("dot-products", &dot_products::GROUPS, Level::O2);
}

#[test]
fn sub_groups_and_work_groups() {
    check_shares("groups", &groups::GROUPS, Level::O2, 3);
    check_shares("groups", &groups::GROUPS, Level::O0, 3);
}

#[test]
fn pointers_and_built_ins() {
    // lavapipe takes minutes over `pow` of doubles if their subnormal numbers are emulated.
    let groups = Vec::from_iter(words::GROUPS.iter().cloned().map(Group::flushing));
    let (pointers, built_ins) = groups.split_at(1);
    check("pointers", pointers, Level::O2);
    check_shares("pointers", pointers, Level::O0, 2);
    check_shares("built-ins", built_ins, Level::O2, 3);
    check_shares("built-ins", built_ins, Level::O0, 3);
}

#[test]
fn timed_filters() {
    check("timing", &timing::GROUPS, Level::O2);
}

fn passes_strictly(name: &str, groups: &[Group], profile: Profile) -> bool {
    let mut suite = Suite::compile(&format!("strict-{name}"), groups, profile, Level::O2);
    suite.make_strict();
    suite.passes()
}

#[test]
fn maths_on_the_strict_driver() {
    let groups = for_vulkan(maths::GROUPS.iter().chain(&*numbers::GROUPS).chain(&*doubles::GROUPS));
    let passed = [Profile::Portable, Profile::Clvk].map(|it| passes_strictly("maths", &groups, it));
    assert_eq!(passed, [true; 2]);
}

#[test]
fn subnormal_floats_on_the_strict_driver() {
    assert!(passes_strictly("subnormals", &subnormals::GROUPS, Profile::KeepsSubnormals));
}

#[test]
fn sub_groups_on_the_strict_driver() {
    assert!(passes_strictly("groups", &groups::GROUPS, Profile::Described));
}

/// With this flag the device divides doubles itself, which lavapipe does exactly.
#[test]
fn the_strict_driver_is_stricter_than_lavapipe() {
    let mut group = doubles::GROUPS[0].clone();
    group.flags = "-cl-unsafe-math-optimizations".into();
    group.cases.retain(|case| case.name.ends_with("divide whole"));
    let groups = [group];
    assert!(Suite::compile("relaxed", &groups, Profile::Portable, Level::O2).passes());
    assert!(!passes_strictly("relaxed", &groups, Profile::Portable));
}

/// The kernels that compute with `double`.
const DOUBLE_KERNELS: &str = "by_constants check_acos check_asin check_atan check_atan2 check_cbrt \
    check_cos check_erf check_erfc check_exp check_exp10 check_exp2 check_expm1 check_log check_log10 \
    check_log1p check_pow check_sin check_sinh check_tan check_tanh check_tgamma divide doubles fused \
    fused half_storage modulus punning wide_types";

#[test]
fn swiftshader_runs_all_that_it_has_the_types_and_formats_for() {
    let groups = for_vulkan(cases::all());
    let suite = Suite::compile("all", &groups, Profile::SwiftShader, Level::O2);
    let (succeeded, report) = suite.run();
    let refused =
        suite.refused.iter().filter(|(_, it)| it != "shaderStorageImageReadWithoutFormat");
    let mut wide = Vec::from_iter(refused.map(|(kernel, _)| kernel.as_str()));
    wide.sort_unstable();
    println!(
        "{} cases were compiled, and {} kernels refused",
        suite.cases.len(),
        suite.refused.len()
    );
    assert_eq!(wide.join(" "), DOUBLE_KERNELS);
    for skip in report.lines().filter(|line| line.contains(": skipped ")) {
        assert!(skip.contains("CL_") || skip.contains("the size of a work-group"), "{skip}");
    }
    assert!(succeeded);
}

/// lavapipe forgives this, so only the validation layer can object.
#[test]
fn an_unnormalized_sampler_on_a_3d_image_is_caught() {
    let groups = for_vulkan(&*samplers::GROUPS);
    let suite = Suite::compile("corrupted", &groups, Profile::Portable, Level::O2);
    let path = suite.file("samplers", "json");
    let json = fs::read_to_string(&path).unwrap();
    fs::write(path, json.replace("normalized_sampler", "sampler")).unwrap();
    let (succeeded, report) = suite.run();
    assert!(!succeeded && report.matches("the validation layer says").count() > 10, "{report}");
}
