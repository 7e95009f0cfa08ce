//! LLVM's process-wide state, which only a program's `main` should touch.

use std::ffi::{CStr, CString, c_char};
use std::sync::OnceLock;

use llvm_sys::core::LLVMGetVersion;
use llvm_sys::support::LLVMParseCommandLineOptions;

use super::ffi;

/// The version of the LLVM library in use.
pub fn version() -> String {
    let [mut major, mut minor, mut patch] = [0; 3];
    // SAFETY: three valid places to write to.
    unsafe { LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    format!("{major}.{minor}.{patch}")
}

/// Sets LLVM's own command-line flags. LLVM exits if it does not know one.
pub fn set_flags(flags: &[String]) {
    let flags: Vec<_> = flags.iter().filter_map(|flag| CString::new(&**flag).ok()).collect();
    let mut argv = vec![c"ocl-opt".as_ptr()];
    argv.extend(flags.iter().map(|flag| flag.as_ptr()));
    // SAFETY: the count and pointer describe `argv`, whose strings outlive the call.
    unsafe { LLVMParseCommandLineOptions(argv.len() as i32, argv.as_ptr(), c"".as_ptr()) }
}

/// Calls `report` after a fatal error in LLVM, with its text, or after a signal, without.
/// The process then ends with status 1.
pub fn on_crash(report: fn(Option<&str>)) {
    static REPORT: OnceLock<fn(Option<&str>)> = OnceLock::new();
    unsafe extern "C" {
        /// Unlike `exit`, it runs no destructor on a broken heap.
        safe fn _exit(status: i32) -> !;
    }
    extern "C" fn last_words(reason: *const c_char) {
        // SAFETY: the reason is null or a C string.
        let reason = (!reason.is_null()).then(|| unsafe { CStr::from_ptr(reason) });
        if let Some(report) = REPORT.get() {
            report(reason.map(CStr::to_string_lossy).as_deref());
        }
        _exit(1)
    }
    if REPORT.set(report).is_ok() {
        // SAFETY: the hook does not return.
        unsafe { ffi::OclOnCrash(last_words) }
    }
}
