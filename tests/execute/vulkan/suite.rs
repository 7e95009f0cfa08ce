//! A folder of Vulkan code and cases, which stays in `target/tmp/vulkan` for `ocl-run --suite`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use ocl_opt::Level;
use ocl_opt::reflection::Reflection;
use ocl_run::suite::{self, Case};

use super::profile::Profile;
use super::strict;
use crate::cases::Group;
use crate::support::ocl_run;

pub struct Suite {
    pub folder: PathBuf,
    pub cases: Vec<Case>,
    /// The kernels that need what the device lacks, each with the feature.
    pub refused: Vec<(String, String)>,
    profile: Profile,
}

impl Suite {
    pub fn compile(name: &str, groups: &[Group], profile: Profile, level: Level) -> Self {
        let name = format!("vulkan/{name}-{profile:?}-{level:?}");
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(folder.join("vulkan")).unwrap();
        let mut suite = Self { folder, cases: Vec::new(), refused: Vec::new(), profile };
        for group in groups.iter().cloned() {
            suite.add(if profile == Profile::Portable { group.flushing() } else { group }, level);
        }
        suite
    }

    fn add(&mut self, mut group: Group, level: Level) {
        while !group.cases.is_empty() {
            let mut ocl_opt = Command::new(env!("CARGO_BIN_EXE_ocl-opt"));
            ocl_opt.args(["--target=vulkan", "--emit=obj", "-w", &format!("-{level:?}")]);
            ocl_opt.args(self.profile.flags()).args(group.flags.split_whitespace());
            ocl_opt.args(group.kernels().iter().map(|name| format!("--kernel={name}")));
            ocl_opt.arg("-o").arg(self.file(&group.name, "spv"));
            ocl_opt.arg("--reflect").arg(self.file(&group.name, "json"));
            let output = ocl_opt.arg(&group.source).output().unwrap();
            if output.status.success() {
                return self.cases.extend(group.cases);
            }
            let errors = String::from_utf8_lossy(&output.stderr);
            let refused = Vec::from_iter(errors.lines().filter_map(missing_feature));
            assert!(!refused.is_empty(), "{} for {:?}: {errors}", group.name, self.profile);
            group.cases.retain(|case| refused.iter().all(|(name, _)| *name != case.launch.kernel));
            self.refused.extend(refused);
        }
    }

    pub fn file(&self, program: &str, ending: &str) -> PathBuf {
        self.folder.join(format!("vulkan/{program}.{ending}"))
    }

    /// Puts the [strict driver](strict) before lavapipe.
    pub fn make_strict(&mut self) {
        let mut programs = Vec::from_iter(self.cases.iter().map(|case| case.program.clone()));
        programs.dedup();
        for program in programs {
            let [code, json] = ["spv", "json"].map(|ending| self.file(&program, ending));
            let mut reflection =
                Reflection::from_json(&fs::read_to_string(&json).unwrap()).unwrap();
            fs::write(&code, strict::rewrite(&fs::read(&code).unwrap(), &mut reflection)).unwrap();
            fs::write(json, reflection.to_json()).unwrap();
        }
        // The cases take an ulp for the least that it can be, and this driver uses all of it.
        self.cases.iter_mut().for_each(|case| case.tolerance.relative *= 2.0);
    }

    /// Whether `ocl-run` succeeded with the validation layer on, and what it printed.
    pub fn run(&self) -> (bool, String) {
        suite::write(&self.folder, &self.cases).unwrap();
        let mut command = self.profile.command(ocl_run());
        command.args(["--validate", "--target", "vulkan", "--suite"]).arg(&self.folder);
        let Output { status, stdout, stderr } = command.output().unwrap();
        let report = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
        let name = self.folder.file_name().unwrap().display();
        report.lines().for_each(|line| println!("{name}: {line}"));
        (status.success(), report)
    }

    /// Whether every case ran and passed.
    pub fn passes(&self) -> bool {
        let (succeeded, report) = self.run();
        assert_eq!(self.refused, []);
        succeeded && report.contains(&format!("\n{} passed, 0 failed\n", self.cases.len()))
    }
}

fn missing_feature(error: &str) -> Option<(String, String)> {
    let (kernel, rest) = error.strip_prefix("error: kernel '")?.split_once("': this needs ")?;
    Some((kernel.into(), rest.strip_suffix(", which the device lacks")?.into()))
}
