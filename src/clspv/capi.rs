//! The C function of `include/clspv/Compiler.h`.

#![allow(unsafe_code)]

use std::ffi::{CStr, OsString, c_char};
use std::num::NonZeroUsize;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::{ptr, slice};

use crate::compile::{in_host, run_with_log};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::driver::Input;
use crate::frontend::in_memory;

#[repr(C)]
pub enum ClspvError {
    Success,
    OutOfHostMemory,
    InvalidArgument,
    Failure,
}

/// # Safety
/// Each pointer is null or valid, and the two lists have `count` entries.
#[unsafe(export_name = "clspvCompileFromSourcesString")]
pub unsafe extern "C" fn compile_from_sources(
    count: usize,
    sizes: *const usize,
    programs: *const *const c_char,
    options: *const c_char,
    binary: *mut *mut c_char,
    binary_size: *mut usize,
    log: *mut *mut c_char,
) -> ClspvError {
    // SAFETY: promised by the caller.
    unsafe {
        let (mut unwanted, results) = (ptr::null_mut(), binary.as_mut().zip(binary_size.as_mut()));
        let (wants_log, log) = (!log.is_null(), log.as_mut().unwrap_or(&mut unwanted));
        *log = ptr::null_mut();
        let Some((binary, binary_size)) = results.filter(|_| count > 0 && !programs.is_null())
        else {
            return ClspvError::InvalidArgument;
        };
        (*binary, *binary_size) = (ptr::null_mut(), 0);
        let text = |index: usize| match (
            *programs.add(index),
            sizes.as_ref().map_or(0, |_| *sizes.add(index)),
        ) {
            (start, _) if start.is_null() => None,
            (start, 0) => Some(CStr::from_ptr(start).to_bytes().to_vec()),
            (start, size) => Some(slice::from_raw_parts(start.cast(), size).to_vec()),
        };
        let Some(texts) = (0..count).map(text).collect() else { return ClspvError::Failure };
        let options =
            if options.is_null() { c"" } else { CStr::from_ptr(options) }.to_bytes().to_vec();

        let (code, messages) = match in_host(move || compile(texts, &options)) {
            Ok((code, warnings)) => (Some(code), warnings),
            Err(error) => (None, error.log),
        };
        if wants_log && !messages.is_empty() {
            *log = allocate(&[messages.as_bytes(), b"\0"].concat());
        }
        let Some(code) = code else { return ClspvError::Failure };
        *binary = allocate(&code);
        if binary.is_null() {
            return ClspvError::OutOfHostMemory;
        }
        *binary_size = code.len();
        ClspvError::Success
    }
}

/// Returns the code and the warnings.
fn compile(texts: Vec<Vec<u8>>, options: &[u8]) -> Result<(Vec<u8>, String)> {
    let words = shlex::bytes::split(options)
        .ok_or_else(|| Diagnostic::usage("the options have an unclosed quote"))?;
    let mut settings = super::parse(words.into_iter().map(OsString::from_vec))?;
    settings.options.jobs = Some(NonZeroUsize::MIN);
    let inputs = texts.into_iter().map(|bytes| match settings.source(Path::new("")) {
        Some(source) => in_memory(source, "source".into(), bytes).map(Input::Source),
        None => Ok(Input::Ir { name: "source".into(), bytes }),
    });
    let (code, _, log) = run_with_log(settings.request(Error::gather(inputs)?))?;
    Ok((settings.finish(code), log))
}

/// A copy that the caller gives to `free`; null if there is no room.
fn allocate(bytes: &[u8]) -> *mut c_char {
    // SAFETY: the block has room for the bytes, unless it is null.
    unsafe {
        let block = libc::malloc(bytes.len()).cast::<u8>();
        if !block.is_null() {
            block.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        block.cast()
    }
}
