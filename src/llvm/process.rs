//! LLVM's process-wide state, which only a program's `main` should touch, and its child processes.

use std::ffi::{CStr, CString, c_char};
use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

use llvm_sys::core::LLVMGetVersion;
use llvm_sys::support::LLVMParseCommandLineOptions;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{
    Resource, Rlimit, Signal, getrlimit, set_parent_process_death_signal, setrlimit,
};

use super::ffi;

/// The version of the LLVM library in use.
pub fn version() -> String {
    let [mut major, mut minor, mut patch] = [0; 3];
    // SAFETY: three valid places to write to.
    unsafe { LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    format!("{major}.{minor}.{patch}")
}

static FLAGS: OnceLock<Vec<String>> = OnceLock::new();

/// What [`set_flags`] was given, which a child process needs too.
pub fn flags() -> &'static [String] {
    FLAGS.get().map_or(&[], Vec::as_slice)
}

/// Sets LLVM's own command-line flags. LLVM exits if it does not know one.
pub fn set_flags(flags: &[String]) {
    FLAGS.get_or_init(|| flags.to_vec());
    let flags: Vec<_> = flags.iter().filter_map(|flag| CString::new(&**flag).ok()).collect();
    let mut argv = vec![c"ocl-opt".as_ptr()];
    argv.extend(flags.iter().map(|flag| flag.as_ptr()));
    // SAFETY: the count and pointer describe `argv`, whose strings outlive the call.
    unsafe { LLVMParseCommandLineOptions(argv.len() as i32, argv.as_ptr(), c"".as_ptr()) }
}

/// Has the system kill the program when the thread that starts it ends, however that happens.
pub fn end_with_this_process(program: &mut Command) {
    let parent = std::process::id();
    // SAFETY: between `fork` and `exec` this only makes system calls.
    unsafe {
        program.pre_exec(move || {
            end_with_parent()?;
            // The parent may have ended before the request took effect.
            if std::os::unix::process::parent_id() != parent {
                libc::_exit(1);
            }
            Ok(())
        });
    }
}

/// Has the system kill this process when the thread that started it ends.
pub fn end_with_parent() -> io::Result<()> {
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// Makes allocations fail once this process has so much writable memory, and keeps the crash that
/// follows from leaving a core file.
pub fn limit_memory(bytes: u64) -> io::Result<()> {
    lower_limit(Resource::Data, bytes).and_then(|()| leave_no_core())
}

pub fn leave_no_core() -> io::Result<()> {
    lower_limit(Resource::Core, 0)
}

fn lower_limit(resource: Resource, most: u64) -> io::Result<()> {
    let old = getrlimit(resource);
    Ok(setrlimit(resource, Rlimit { current: Some(old.current.unwrap_or(most).min(most)), ..old })?)
}

/// Asks for huge pages under the next 64 MiB of the heap, which saves most of its page faults.
pub fn use_huge_pages() {
    // SAFETY: the advice is for pages that the allocator has just been given, and changes no byte.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 64 << 20);
        let start = (libc::sbrk(0) as usize).next_multiple_of(2 << 20);
        // These allocations make the heap grow. A single large one would get a mapping of its own.
        std::hint::black_box([(); 4].map(|()| Vec::<u8>::with_capacity(100 << 10)));
        let length = (libc::sbrk(0) as usize).saturating_sub(start);
        libc::madvise(start as *mut libc::c_void, length, libc::MADV_HUGEPAGE);
    }
}

/// A file without a name, which needs no writable folder.
pub fn scratch_file() -> io::Result<File> {
    Ok(memfd_create(c"ocl-opt", MemfdFlags::CLOEXEC)?.into())
}

/// What is known of a failure inside LLVM.
pub struct Crash<'a> {
    /// The text of a fatal error; none after a signal.
    pub reason: Option<&'a str>,
    /// The function that a pass was working on.
    pub function: Option<&'a str>,
}

/// Calls `report` after a fatal error in LLVM or a signal. The process then ends with status 1.
pub fn on_crash(report: fn(Crash)) {
    static REPORT: OnceLock<fn(Crash)> = OnceLock::new();
    unsafe extern "C" {
        /// Unlike `exit`, it runs no destructor on a broken heap.
        safe fn _exit(status: i32) -> !;
    }
    extern "C" fn last_words(reason: *const c_char, function: *const c_char) {
        let [reason, function] = [reason, function].map(|text| {
            // SAFETY: each is null or a C string.
            let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
            text.filter(|text| !text.is_empty()).map(CStr::to_string_lossy)
        });
        if let Some(report) = REPORT.get() {
            report(Crash { reason: reason.as_deref(), function: function.as_deref() });
        }
        _exit(1)
    }
    if REPORT.set(report).is_ok() {
        // SAFETY: the hook does not return.
        unsafe { ffi::OclOnCrash(last_words) }
    }
}
