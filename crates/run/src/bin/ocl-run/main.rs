//! `ocl-run`: runs a kernel compiled by `ocl-opt`, or a suite of them. See `docs/ocl-run.md`.

mod job;
mod numbers;
mod options;
mod values;

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use ocl_reflection::{Kernel, Reflection, Target};
use ocl_run::{Device, Error, cuda, opencl, read_file, read_reflection, suite, vulkan};

use job::Job;
use options::Options;

/// Why the program fails, sorted by exit status.
enum Failure {
    Refused(String),
    Usage(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error.to_string())
    }
}

impl From<String> for Failure {
    fn from(problem: String) -> Self {
        Self::Usage(problem)
    }
}

impl From<&str> for Failure {
    fn from(problem: &str) -> Self {
        Self::Usage(problem.into())
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let outcome = match (&options.code, &options.suite) {
        (Some(code), _) => run_kernel(code, &options).map(|()| ExitCode::SUCCESS),
        (_, Some(folder)) => run_suite(folder, &options),
        _ => Ok(list_devices()),
    };
    outcome.unwrap_or_else(|failure| {
        let (status, problem) = match failure {
            Failure::Refused(problem) => (1, problem),
            Failure::Usage(problem) => (2, problem),
        };
        _ = writeln!(std::io::stderr(), "error: {}", problem.trim_end());
        ExitCode::from(status)
    })
}

/// Prints a line. Unlike `println!`, it does not panic when the reader has gone.
fn say(line: impl Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}

fn run_kernel(code: &Path, options: &Options) -> Result<(), Failure> {
    let bytes = read_file(code)?;
    let json = options.reflect.clone().unwrap_or_else(|| code.with_extension("json"));
    let reflection = read_reflection(&json).map_err(|error| {
        Failure::Refused(format!("{error}\n`ocl-opt --reflect=FILE` writes the reflection"))
    })?;
    if options.describe && options.kernel.is_none() {
        reflection.kernels.iter().map(values::describe).for_each(say);
        return Ok(());
    }
    let kernel = choose_kernel(&reflection, options.kernel.as_deref())?;
    let takes = values::describe(kernel);
    if options.describe {
        say(takes);
        return Ok(());
    }

    if options.validate && reflection.target != Target::Vulkan {
        let target = reflection.target;
        return Err(format!("--validate is for vulkan, and this code is for {target}").into());
    }

    let mut job = Job::new(kernel, options).map_err(|failure| match failure {
        Failure::Usage(problem) => Failure::Usage(format!("{problem}\n{takes}")),
        refused => refused,
    })?;
    let device = Device::open(reflection.target, options.choice())
        .map_err(|error| Failure::Refused(format!("{error}\n{takes}")))?;
    let mut times = device.load(&bytes, &reflection)?.run(
        kernel,
        &mut job.launch,
        options.repeat.unwrap_or(0),
    )?;
    times.sort();
    if let (Some(least), Some(most)) = (times.first(), times.last()) {
        let (runs, median, name) = (times.len(), times[times.len() / 2], device.name());
        say(format!("{runs} runs on {name}: median {median:.1?}, from {least:.1?} to {most:.1?}"));
    }
    device.close()?;
    Ok(job.finish()?)
}

fn choose_kernel<'a>(reflection: &'a Reflection, name: Option<&str>) -> Result<&'a Kernel, String> {
    let names: Vec<_> = reflection.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
    let names = names.join(", ");
    match (name, &reflection.kernels[..]) {
        (_, []) => Err("the code has no kernels".into()),
        (None, [only]) => Ok(only),
        (None, _) => Err(format!("choose a kernel with --kernel: {names}")),
        (Some(name), kernels) => (kernels.iter().find(|kernel| kernel.name == name))
            .ok_or_else(|| format!("there is no kernel `{name}`, only: {names}")),
    }
}

fn run_suite(folder: &Path, options: &Options) -> Result<ExitCode, Failure> {
    let suite::Totals { passed, failed } =
        suite::run(folder, &options.target, options.choice(), &mut say)?;
    if passed + failed == 0 {
        say("nothing ran");
    }
    say(format!("{passed} passed, {failed} failed"));
    Ok(if failed == 0 && passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn list_devices() -> ExitCode {
    for name in vulkan::list().inspect_err(|error| say(error)).unwrap_or_default() {
        say(format!("{name} (takes vulkan)"));
    }
    for device in opencl::list().inspect_err(|error| say(error)).unwrap_or_default() {
        let targets: Vec<_> = device.targets.iter().map(|target| target.name()).collect();
        let targets = if targets.is_empty() { "no target".into() } else { targets.join(", ") };
        say(format!("{} (takes {targets})", device.name));
    }
    for (_, name) in cuda::list().inspect_err(|error| say(error)).unwrap_or_default() {
        say(format!("{name} (takes cuda)"));
    }
    ExitCode::SUCCESS
}
