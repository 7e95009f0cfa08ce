//! Compares every target with PoCL on random kernels. `docs/internals/fuzzing.md`
//! says how to run more.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{fmt, fs};

use ocl_opt::{Level, Target};
use ocl_run::suite;

use crate::cases::{Group, random};
use crate::support::{ocl_run, with_lavapipe, with_pocl};
use crate::vulkan::profile::Profile;
use crate::{Compiled, assembly_failures, failures};

const TARGETS: [Target; 5] =
    [Target::Vulkan, Target::Spirv, Target::Cuda, Target::Nvcl, Target::R600];
/// Kernels share a program, because starting a compiler takes longer than one of them.
const BATCH: usize = 5;
/// lavapipe would spend most of the test's time on optimising code that runs once.
const QUICK: [(&str, &str); 2] = [("GALLIVM_PERF", "nopt"), ("LP_NATIVE_VECTOR_WIDTH", "128")];
/// With its usual way to form work-groups, PoCL gets wrong results from some of this SPIR-V.
const SOUND: [(&str, &str); 1] = [("POCL_WORK_GROUP_METHOD", "cbs")];

/// One way to compile. Only Vulkan has profiles.
#[derive(Clone, Copy, Debug)]
struct Build {
    target: Target,
    profile: Profile,
    level: Level,
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{:?}-{:?}", self.target, self.profile, self.level)
    }
}

/// How many runs ended each way, and a line for each that failed.
#[derive(Default)]
struct Tally {
    counts: BTreeMap<String, usize>,
    failures: Vec<String>,
}

#[test]
fn all_targets_agree_with_pocl() {
    let seeds = std::env::var("OCL_OPT_SEEDS").unwrap_or_else(|_| own_seeds());
    println!("OCL_OPT_SEEDS={seeds}");
    let (first, end) = seeds.split_once("..").expect("OCL_OPT_SEEDS is FIRST..END");
    let seeds = Vec::from_iter(first.parse::<u32>().unwrap()..end.parse().unwrap());
    let targets = chosen("OCL_OPT_TARGETS", &TARGETS, |target| target.name().to_owned());
    let levels = chosen("OCL_OPT_LEVELS", &[Level::O0, Level::O2], |level| format!("{level:?}"));
    let mut tally = Tally::default();
    for seeds in seeds.chunks(BATCH) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random/{}", seeds[0]));
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        let mut group = random::group(&folder, seeds);
        let all = group.cases.clone();
        suite::write(&folder, &all).unwrap();
        for &target in &targets {
            let profiles = Profile::ON_LAVAPIPE.into_iter().chain([Profile::LongPairs]);
            for profile in profiles.take(if target == Target::Vulkan { usize::MAX } else { 1 }) {
                for &level in &levels {
                    group.cases = all.clone();
                    tally.check(&mut group, Build { target, profile, level });
                }
            }
        }
    }
    tally.counts.iter().for_each(|(outcome, count)| println!("{outcome}: {count}"));
    assert_eq!(tally.failures, [""; 0]);
    for target in targets {
        let ran = tally.counts.get(&format!("{target}: ran")).copied().unwrap_or(0);
        // Any other target fails the test when it refuses one kernel.
        assert!(
            target != Target::R600 || 2 * ran >= seeds.len() * levels.len(),
            "R600 ran too few"
        );
    }
}

/// Each version of the compiler's pipelines gets its own seeds, and always the same ones.
fn own_seeds() -> String {
    let passes = ocl_opt::driver::pass_list() + &ocl_opt::driver::quirk_list();
    let first = passes.bytes().map(usize::from).sum::<usize>() % 1000 * BATCH;
    format!("{first}..{}", first + BATCH)
}

/// Those of `all` that an environment variable lists, if it is set.
fn chosen<T: Copy>(variable: &str, all: &[T], name: fn(T) -> String) -> Vec<T> {
    let Ok(list) = std::env::var(variable) else { return all.to_vec() };
    let find = |word| all.iter().copied().find(|&each| name(each) == word);
    list.split(',')
        .map(|word| find(word).unwrap_or_else(|| panic!("{variable} has '{word}'")))
        .collect()
}

impl Tally {
    fn count(&mut self, target: Target, outcome: &str, count: usize) {
        *self.counts.entry(format!("{target}: {outcome}")).or_default() += count;
    }

    fn fail(&mut self, build: Build, fault: &str) {
        self.failures.push(format!("{build}: {fault}"));
        println!("{}", self.failures.last().unwrap());
    }

    fn check(&mut self, group: &mut Group, build: Build) {
        let target = build.target;
        let Some(compiled) = self.compile_accepted(group, build) else {
            return;
        };
        let folder = group.source.with_file_name(build.to_string());
        if target == Target::Spirv {
            group.cases.iter_mut().for_each(|case| random::ungroup(&mut case.launch));
        }
        let faults = match target {
            Target::Vulkan => run(
                with_lavapipe(ocl_run()).envs(QUICK).arg("--validate"),
                &folder,
                group,
                target,
                compiled,
            ),
            Target::Spirv => {
                run(with_pocl(ocl_run()).envs(SOUND), &folder, group, target, compiled)
            }
            Target::R600 => assembly_failures(group, &compiled),
            _ => failures(group, &compiled),
        };
        self.count(target, "ran", group.cases.len());
        faults.iter().for_each(|fault| self.fail(build, fault));
    }

    /// Takes the kernels that are refused out of the group. Only R600 may refuse any, at its limits.
    fn compile_accepted(&mut self, group: &mut Group, build: Build) -> Option<Compiled> {
        let target = build.target;
        while !group.cases.is_empty() {
            let errors = match compile(group, build) {
                Ok(compiled) => return Some(compiled),
                Err(errors) => errors,
            };
            let before = group.cases.len();
            for case in std::mem::take(&mut group.cases) {
                let start = format!("error: kernel '{}': ", case.launch.kernel);
                match errors.lines().find_map(|line| line.strip_prefix(&start)) {
                    None => group.cases.push(case),
                    Some(reason) if target == Target::R600 && is_limit_of_r600(reason) => {
                        let reason = reason.split(' ').filter(|word| word.parse::<u32>().is_err());
                        let reason = Vec::from_iter(reason).join(" ");
                        self.count(target, &format!("refused, {reason}"), 1);
                    }
                    Some(reason) => self.fail(build, &format!("{}: {reason}", case.name)),
                }
            }
            if group.cases.len() == before {
                self.fail(build, &format!("{}: {errors}", group.source.display()));
                break;
            }
        }
        None
    }
}

fn is_limit_of_r600(reason: &str) -> bool {
    ["bytes of private memory", "registers", "a constant argument or a program-scope table"]
        .iter()
        .any(|limit| reason.contains(limit))
}

/// SPIR-V, or IR or assembly for a model. It runs the program, so a long run outlives a crash.
fn compile(group: &Group, build: Build) -> Result<Compiled, String> {
    let Build { target, profile, level } = build;
    let ocl_opt = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ocl-opt"));
        command.current_dir(group.source.parent().unwrap()).arg(format!("--target={target}"));
        let output = command.args(arguments).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        output.status.success().then_some(()).ok_or(errors)
    };
    let mut flags = Vec::from_iter(group.kernels().iter().map(|name| format!("--kernel={name}")));
    if target == Target::Vulkan {
        flags.extend(profile.flags());
    }
    let level = format!("-{level:?}");
    let format = match target {
        Target::R600 => "--emit=asm",
        Target::Cuda | Target::Nvcl => "-S",
        _ => "--emit=obj",
    };
    let mut arguments =
        vec!["random.cl", "-w", &level, format, "-o", "code", "--reflect=code.json"];
    arguments.extend(flags.iter().map(String::as_str));
    arguments.extend((target == Target::Spirv).then_some("-DONE_ENTRY"));
    ocl_opt(&arguments)?;
    // NVIDIA's model does not need the back end.
    if target == Target::Cuda {
        ocl_opt(&["code", "--emit=asm"])?;
    }
    let read = |name| fs::read(group.source.with_file_name(name)).unwrap();
    Ok(Compiled { code: read("code"), json: String::from_utf8(read("code.json")).unwrap() })
}

/// Leaves a suite in `folder`, and returns the report if any of its cases does not pass.
fn run(
    ocl_run: &mut Command,
    folder: &Path,
    group: &Group,
    target: Target,
    compiled: Compiled,
) -> Vec<String> {
    let code = folder.join(target.name());
    fs::create_dir_all(&code).unwrap();
    fs::write(code.join("random.spv"), compiled.code).unwrap();
    fs::write(code.join("random.json"), compiled.json).unwrap();
    suite::write(folder, &group.cases).unwrap();
    let output = ocl_run.args(["--target", target.name(), "--suite"]).arg(folder).output().unwrap();
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let passed = report.contains(&format!("\n{} passed, 0 failed\n", group.cases.len()));
    Vec::from_iter((!passed).then(|| format!("{}: {}: {report}", folder.display(), output.status)))
}
