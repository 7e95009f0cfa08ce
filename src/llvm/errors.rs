//! The two ways in which LLVM reports an error that is not fatal.

use std::ffi::{CStr, c_void};

use inkwell::context::ContextRef;
use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use llvm_sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef};
use llvm_sys::{LLVMDiagnosticHandler, LLVMDiagnosticSeverity};

use super::take_message;

/// Runs `work`, and fails with the errors that LLVM reported meanwhile.
///
/// Left to itself LLVM prints such an error and exits, or carries on as if all were well.
pub(super) fn catch_errors<T>(context: ContextRef, work: impl FnOnce() -> T) -> Result<T, String> {
    extern "C" fn record(info: LLVMDiagnosticInfoRef, errors: *mut c_void) {
        // SAFETY: `errors` is the vector below.
        unsafe { &mut *errors.cast::<Vec<String>>() }.extend(error_in(info));
    }
    let mut errors = Vec::<String>::new();
    let context = context.raw();
    // SAFETY: the guard puts the previous handler back before `errors` goes away, even in a panic.
    let guard = unsafe {
        let guard = RestoreHandler {
            context,
            handler: LLVMContextGetDiagnosticHandler(context),
            data: LLVMContextGetDiagnosticContext(context),
        };
        LLVMContextSetDiagnosticHandler(context, Some(record), (&raw mut errors).cast());
        guard
    };
    let result = work();
    drop(guard);
    match errors.is_empty() {
        true => Ok(result),
        false => Err(errors.join("\n")),
    }
}

/// Makes the first error end the process, before the crash that may follow from it.
#[expect(clippy::print_stderr, clippy::exit, reason = "only a child process does this")]
pub(super) fn exit_on_error(context: ContextRef) {
    extern "C" fn exit(info: LLVMDiagnosticInfoRef, _: *mut c_void) {
        if let Some(error) = error_in(info) {
            eprintln!("{error}");
            std::process::exit(1);
        }
    }
    // SAFETY: the handler uses no data.
    unsafe { LLVMContextSetDiagnosticHandler(context.raw(), Some(exit), std::ptr::null_mut()) }
}

fn error_in(info: LLVMDiagnosticInfoRef) -> Option<String> {
    // SAFETY: LLVM gives its handlers a live diagnostic, and the description is a fresh message.
    unsafe {
        let is_error = LLVMGetDiagInfoSeverity(info) == LLVMDiagnosticSeverity::LLVMDSError;
        is_error.then(|| take_message(LLVMGetDiagInfoDescription(info)))?
    }
}

/// Gives a context this diagnostic handler again when it is dropped.
struct RestoreHandler {
    context: LLVMContextRef,
    handler: LLVMDiagnosticHandler,
    data: *mut c_void,
}

impl Drop for RestoreHandler {
    fn drop(&mut self) {
        // SAFETY: the context outlives the guard, and had this handler and data before.
        unsafe { LLVMContextSetDiagnosticHandler(self.context, self.handler, self.data) }
    }
}

/// # Safety
/// `error` is null, or an error that nothing else consumes.
pub(super) unsafe fn check(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: promised by the caller; the message is copied before it is freed.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let copy = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(copy)
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use inkwell::context::Context;

    use super::*;

    #[test]
    fn a_panic_restores_the_handler() {
        let context = Context::create();
        let borrowed = context.i8_type().get_context();
        let work = AssertUnwindSafe(|| catch_errors(borrowed, || panic!("on purpose")));
        assert!(catch_unwind(work).is_err());
        // SAFETY: the context is live.
        assert!(unsafe { LLVMContextGetDiagnosticContext(context.raw()) }.is_null());
    }
}
