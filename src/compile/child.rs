//! Runs a job in a child process, and is that child.
//!
//! A copy of the host made by `fork` would inherit the locks that its other threads hold, so the
//! child is the program `ocl-opt`. It reads the job as JSON, and writes two lines: a greeting with
//! its version, and the outcome as JSON.

use std::io::{self, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::parent_id;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use super::job::{Compiled, Job};
use crate::diagnostic::{Diagnostic, Error, Fault};
use crate::llvm::{self, guest, installation};

const FLAG: &str = "--compile-for-parent";
const GREETING: &str = concat!("ocl-opt ", env!("CARGO_PKG_VERSION"), "\n");
/// What LLVM, C++ and Rust print when an allocation fails.
const SIGNS_OF_NO_MEMORY: [&str; 3] = ["out of memory", "std::bad_alloc", "memory allocation of"];

/// The child process that does the work of [`compile`](crate::compile), and its limits. A compile
/// that exceeds one fails as [`Unsupported`](crate::ErrorKind::Unsupported).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Isolation {
    /// The `ocl-opt` to run, of this library's version. By default the one that came in the same
    /// wheel or archive, or else the one on the `PATH`.
    pub program: PathBuf,
    /// The time by the clock after which the child is killed. By default a minute.
    pub time: Duration,
    /// The most memory that the child may allocate, besides its stack. By default 4 GiB.
    pub memory_bytes: u64,
}

impl Default for Isolation {
    fn default() -> Self {
        let program = installation::compiler().unwrap_or_else(|| "ocl-opt".into());
        Self { program, time: Duration::from_secs(60), memory_bytes: 4 << 30 }
    }
}

type Outcome = Result<Compiled, Error>;

/// What the child wrote before it ended.
struct Transcript {
    /// None if its time ran out.
    output: Option<Vec<u8>>,
    errors: String,
}

pub fn run(job: &Job, isolation: &Isolation) -> Outcome {
    let missing = |cause: String| {
        let error = Diagnostic::new(format!("cannot run {}: {cause}", isolation.program.display()));
        error.help("install ocl-opt, or give its path").blaming(Fault::Installation)
    };
    let exceeded = |limit: String| {
        Diagnostic::new(format!("the compile needs more than its limit of {limit}"))
    };
    let Transcript { output, errors } =
        converse(job, isolation).map_err(|cause| missing(cause.to_string()))?;
    let output = output.ok_or_else(|| exceeded(format!("{:?}", isolation.time)))?;
    let reply = output
        .strip_prefix(GREETING.as_bytes())
        .ok_or_else(|| missing(format!("it does not answer as {} does", GREETING.trim_end())))?;
    match serde_json::from_slice::<Outcome>(reply) {
        Ok(Ok(compiled)) => Ok(compiled),
        _ if SIGNS_OF_NO_MEMORY.iter().any(|sign| errors.contains(sign)) => {
            Err(exceeded(format!("{} bytes of memory", isolation.memory_bytes)).into())
        }
        Ok(refusal) => refusal,
        Err(_) => Err(Diagnostic::bug(format!("the compiler's process crashed\n{errors}")).into()),
    }
}

/// The job is in a file, because writing to a pipe can raise `SIGPIPE` in the host. The exit status
/// is not used, because a host may reap its children itself.
fn converse(job: &Job, isolation: &Isolation) -> io::Result<Transcript> {
    let deadline = Instant::now().checked_add(isolation.time);
    let (mut request, mut errors) = (llvm::scratch_file()?, llvm::scratch_file()?);
    request.write_all(&serde_json::to_vec(&(std::process::id(), isolation.memory_bytes, job))?)?;
    request.rewind()?;
    // Unlike a pipe, a socket can be read with a timeout.
    let (ours, theirs) = UnixStream::pair()?;
    let mut child = Command::new(&isolation.program)
        .arg(FLAG)
        .stdin(request)
        .stdout(OwnedFd::from(theirs))
        .stderr(errors.try_clone()?)
        .spawn()?;
    let output = read_until(deadline, ours);
    if !matches!(output, Ok(Some(_))) {
        let _ = child.kill();
    }
    let _ = child.wait();
    let mut text = Vec::new();
    errors.rewind().and_then(|()| errors.read_to_end(&mut text))?;
    Ok(Transcript { output: output?, errors: String::from_utf8_lossy(&text).into_owned() })
}

/// Reads to the end, unless the deadline comes first.
fn read_until(deadline: Option<Instant>, mut stream: UnixStream) -> io::Result<Option<Vec<u8>>> {
    let (mut all, mut chunk) = (Vec::new(), vec![0; 1 << 16]);
    loop {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if left == Some(Duration::ZERO) {
            return Ok(None);
        }
        stream.set_read_timeout(left)?;
        match stream.read(&mut chunk) {
            Ok(0) => return Ok(Some(all)),
            Ok(length) => all.extend(&chunk[..length]),
            Err(cause) => match cause.kind() {
                io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted => {}
                _ => return Err(cause),
            },
        }
    }
}

/// If this process was started as such a child, does the job and returns the exit status.
pub fn serve_parent() -> Option<ExitCode> {
    let is_child = std::env::args_os().nth(1).is_some_and(|word| word == FLAG);
    is_child.then(|| serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn serve() -> io::Result<()> {
    io::stdout().write_all(GREETING.as_bytes())?;
    let (parent, memory_bytes, job): (u32, u64, Job) = serde_json::from_reader(io::stdin().lock())?;
    llvm::end_with_parent()?;
    if parent_id() != parent {
        return Err(io::Error::other("the parent has ended"));
    }
    let work = move || {
        llvm::limit_memory(memory_bytes.saturating_add(guest::STACK_BYTES as u64))?;
        let reply = serde_json::to_string(&job.run(None))? + "\n";
        io::stdout().write_all(reply.as_bytes())
    };
    let thread = std::thread::Builder::new().stack_size(guest::STACK_BYTES).spawn(work)?;
    thread.join().map_err(|_| io::Error::other("it panicked"))?
}
