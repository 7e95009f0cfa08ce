//! The two ways in which LLVM reports an error that is not fatal.

use std::ffi::{CStr, c_void};

use inkwell::context::ContextRef;
use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use llvm_sys::prelude::LLVMDiagnosticInfoRef;

use super::take_message;

/// Runs `work`, and fails with the errors that LLVM reported meanwhile.
///
/// Left to itself LLVM prints such an error and exits, or carries on as if all were well.
pub(super) fn catch_errors<T>(context: ContextRef, work: impl FnOnce() -> T) -> Result<T, String> {
    extern "C" fn record(info: LLVMDiagnosticInfoRef, errors: *mut c_void) {
        // SAFETY: `errors` is the vector below, and the description is a fresh message.
        unsafe {
            if LLVMGetDiagInfoSeverity(info) == LLVMDiagnosticSeverity::LLVMDSError {
                let description = take_message(LLVMGetDiagInfoDescription(info));
                (*errors.cast::<Vec<String>>()).extend(description);
            }
        }
    }
    let mut errors = Vec::<String>::new();
    let context = context.raw();
    // SAFETY: the previous handler is back in place before `errors` goes away.
    let result = unsafe {
        let previous = LLVMContextGetDiagnosticHandler(context);
        let previous_data = LLVMContextGetDiagnosticContext(context);
        LLVMContextSetDiagnosticHandler(context, Some(record), (&raw mut errors).cast());
        let result = work();
        LLVMContextSetDiagnosticHandler(context, previous, previous_data);
        result
    };
    match errors.is_empty() {
        true => Ok(result),
        false => Err(errors.join("\n")),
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
