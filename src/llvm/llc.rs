//! Runs a back end in a child process, and is that child.
//!
//! The child is `ocl-opt`, with the command line and the messages of `llc`. A program that uses the
//! library on the system's LLVM may have no `ocl-opt`, and runs `llc` itself.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};

use inkwell::OptimizationLevel::{self, Aggressive, Default, Less};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::FileType;
use llvm_sys::error_handling::LLVMEnablePrettyStackTrace;

use super::guest::with_function;
use super::{Machine, ModuleExt, Part, installation, process, scratch_file};

const FLAG: &str = "--run-back-end";
const OBJECT: &str = "-filetype=obj";
/// This follows the code. The exit status is lost in a process that ignores `SIGCHLD`.
const END: &[u8] = b"\0end of code\0";

static THIS_PROGRAM_SERVES: AtomicBool = AtomicBool::new(false);

/// Ordinary kernels crash these two back ends: R600's, for example, when it runs out of registers.
/// SPIR-V's also keeps tables in static variables, and gives a second module the ids of the first.
pub fn is_needed(triple: &str) -> bool {
    triple.starts_with("r600") || triple.starts_with("spirv")
}

/// The program that the triple's back end needs, if it is not installed.
pub fn missing_program(triple: &str) -> Option<PathBuf> {
    is_needed(triple).then(program).filter(|program| !program.exists())
}

fn program() -> PathBuf {
    own_program().unwrap_or_else(|| installation::llvm_program("llc"))
}

fn own_program() -> Option<PathBuf> {
    match THIS_PROGRAM_SERVES.load(Ordering::Relaxed) {
        true => Some(installation::own_file().to_owned()),
        false => installation::compiler(),
    }
}

/// The code, or what the back end said as it failed.
pub fn run(
    module: &Module,
    cpu: &str,
    level: OptimizationLevel,
    file_type: FileType,
) -> Result<Vec<u8>, String> {
    let is_own = own_program().is_some();
    let mut command = Command::new(program());
    command
        .args(is_own.then_some(FLAG))
        .args([format!("-O{}", level as u32), format!("-mcpu={cpu}")])
        .arg(if file_type == FileType::Object { OBJECT } else { "-filetype=asm" })
        .args(process::flags())
        .envs([("LLVM_DISABLE_SYMBOLIZATION", "1"), ("LLVM_DISABLE_CRASH_REPORT", "1")]);
    let Transcript { succeeded, output, errors } = converse(&mut command, &module.bitcode())
        .map_err(|cause| format!("cannot run {}: {cause}", command.get_program().display()))?;
    let failure = || complaint(&String::from_utf8_lossy(&errors));
    if !is_own {
        let succeeded = succeeded.map_err(|cause| format!("llc: {cause}"))?;
        return succeeded.then_some(output).ok_or_else(failure);
    }
    let code = output.strip_suffix(END).ok_or_else(failure)?;
    // Unlike llc, ocl-opt prints only what flags such as -print-after ask for.
    let _ = io::stderr().write_all(&errors);
    Ok(code.to_vec())
}

struct Transcript {
    succeeded: io::Result<bool>,
    output: Vec<u8>,
    errors: Vec<u8>,
}

/// The streams are files, because writing to a pipe can raise `SIGPIPE` in the host.
fn converse(command: &mut Command, bytes: &[u8]) -> io::Result<Transcript> {
    let (mut input, output, errors) = (scratch_file()?, scratch_file()?, scratch_file()?);
    input.write_all(bytes)?;
    input.rewind()?;
    command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let succeeded = command.spawn()?.wait().map(|status| status.success());
    let contents = |mut file: File| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
    };
    Ok(Transcript { succeeded, output: contents(output)?, errors: contents(errors)? })
}

/// The reason for a failure and its place, without the stack trace.
fn complaint(errors: &str) -> String {
    let (message, trace) = errors.split_once("PLEASE submit a bug report").unwrap_or((errors, ""));
    let entry = trace.rsplit_once("Running pass ").and_then(|(_, rest)| rest.lines().next());
    let place = entry.and_then(|entry| entry.split_once(" on function "));
    let function = place.map_or("", |(_, name)| name.trim_matches(['\'', '@', '"']));
    match message.trim().trim_start_matches("LLVM ERROR: ") {
        "" => {
            let pass = place.map(|(pass, _)| format!(" during {pass}")).unwrap_or_default();
            with_function("the back end crashed".to_owned(), function) + &pass
        }
        reason => with_function(reason.to_owned(), function),
    }
}

/// If this process was started as such a child, does its work and returns the exit status. If not,
/// its own children will be this program.
#[expect(clippy::print_stderr, reason = "the parent reads the cause there")]
pub fn serve_back_end() -> Option<ExitCode> {
    THIS_PROGRAM_SERVES.store(true, Ordering::Relaxed);
    let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    words.next().filter(|word| word == FLAG)?;
    let outcome = serve(&Vec::from_iter(words)).inspect_err(|cause| eprintln!("{cause}"));
    Some(outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn serve(words: &[String]) -> Result<(), Box<dyn std::error::Error>> {
    let [level, cpu, file_type, flags @ ..] = words else { return Err("too few flags".into()) };
    let level = match level.as_str() {
        "-O0" => OptimizationLevel::None,
        "-O1" => Less,
        "-O2" => Default,
        _ => Aggressive,
    };
    let file_type = if file_type == OBJECT { FileType::Object } else { FileType::Assembly };
    process::end_with_parent()?;
    process::leave_no_core()?;
    process::set_flags(flags);
    // SAFETY: it only installs LLVM's signal handlers.
    unsafe { LLVMEnablePrettyStackTrace() };
    let (context, mut bitcode) = (Context::create(), Vec::new());
    io::stdin().read_to_end(&mut bitcode)?;
    let module = Part { bitcode: &bitcode, names: None }.load(&context)?;
    let machine = Machine::new(&module.triple(), cpu.trim_start_matches("-mcpu="), level);
    let code = machine.ok_or("there is no such back end")?.compile_here(&module, file_type)?;
    Ok(io::stdout().write_all(&[&code, END].concat()).and_then(|()| io::stdout().flush())?)
}

#[cfg(test)]
mod tests {
    use super::complaint;

    const TRACE: &str = "PLEASE submit a bug report to us.\nStack dump:\n\
        0.\tRunning pass 'Function Pass Manager' on module ''.\n\
        1.\tRunning pass 'Greedy Register Allocator' on function '@k'\n#0 0x1234\n";

    #[test]
    fn a_complaint_names_the_function_and_has_no_trace() {
        let crash = "the back end crashed (in 'k') during 'Greedy Register Allocator'";
        assert_eq!(complaint(TRACE), crash);
        assert_eq!(complaint(&format!("LLVM ERROR: no room\n{TRACE}")), "no room (in 'k')");
        assert_eq!(complaint(""), "the back end crashed");
    }
}
