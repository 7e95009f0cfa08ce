//! `ocl-run`: runs kernels on a device, or a suite of them. See `docs/ocl-run.md`.

mod arrays;
mod chain;
mod code;
mod crashes;
mod guards;
mod inputs;
mod job;
mod links;
mod numbers;
mod options;
mod overwrites;
mod programs;
mod steps;
mod structs;
mod suites;
mod texels;
mod values;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::CommandFactory;
use ocl_run::{Error, cuda, opencl, vulkan};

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

/// The first failure to write to standard output.
static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

fn main() -> ExitCode {
    let outcome = match steps::parse(std::env::args_os()) {
        Ok(steps) => run(&steps),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => {
            note_loss(help.print());
            Ok(ExitCode::SUCCESS)
        }
    };
    let outcome = outcome.and_then(|status| match LOST_OUTPUT.get() {
        Some(cause) => Err(Failure::Refused(format!("cannot write to standard output: {cause}"))),
        None => Ok(status),
    });
    outcome.unwrap_or_else(|failure| {
        let (status, problem) = match failure {
            Failure::Refused(problem) => (1, problem),
            Failure::Usage(problem) => (2, problem),
        };
        _ = writeln!(io::stderr(), "error: {}", problem.trim_end());
        ExitCode::from(status)
    })
}

fn run(steps: &[Options]) -> Result<ExitCode, Failure> {
    match (&steps[0].code, &steps[0].suite) {
        (Some(_), _) => chain::run(steps).map(|()| ExitCode::SUCCESS),
        (_, Some(folder)) => suites::run(folder, &steps[0]),
        _ if steps[0].list_devices => Ok(list_devices()),
        _ => Ok(describe_flags(steps[0].print_completions)),
    }
}

/// Prints a shell's completions, or else the manual page.
fn describe_flags(shell: Option<clap_complete::Shell>) -> ExitCode {
    let (mut command, mut text) = (Options::command(), Vec::new());
    match shell {
        Some(shell) => clap_complete::generate(shell, &mut command, "ocl-run", &mut text),
        None => clap_mangen::Man::new(command).render(&mut text).expect("a vector takes any bytes"),
    }
    note_loss(io::stdout().write_all(&text));
    ExitCode::SUCCESS
}

/// Prints a line. A failure does not stop the program, which may have files to save.
fn say(line: impl Display) {
    note_loss(writeln!(io::stdout(), "{line}"));
}

fn warn(problem: impl Display) {
    _ = writeln!(io::stderr(), "warning: {problem}");
}

/// A reader that has gone, such as `head`, has had all that it wants.
fn note_loss(written: io::Result<()>) {
    if let Some(cause) = written.err().filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe) {
        _ = LOST_OUTPUT.set(cause);
    }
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
