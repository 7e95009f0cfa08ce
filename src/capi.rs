//! The C API over [`compile`]. cbindgen makes `include/ocl_opt.h` from this file, comments and all.

#![allow(unsafe_code, non_camel_case_types)]

use std::ffi::{CStr, CString, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;
use std::{ptr, slice};

use crate::Target;
use crate::compile::{Compiled, Isolation, Program, compile};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};

/// How a compile ended.
#[repr(C)]
pub enum ocl_opt_status {
    /// There is code.
    OCL_OPT_OK = 0,
    /// The sources or the options are wrong.
    OCL_OPT_BAD_INPUT = 1,
    /// The target cannot do what the sources ask, or the compile exceeds a limit.
    OCL_OPT_UNSUPPORTED = 2,
    /// A program or a file that the compiler needs is not installed.
    OCL_OPT_MISSING_TOOL = 3,
    /// ocl-opt or LLVM is at fault.
    OCL_OPT_BUG = 4,
}

/// A source or a header.
#[repr(C)]
pub struct ocl_opt_file {
    /// Its name in messages and in #include, as UTF-8.
    pub name: *const c_char,
    /// Its text.
    pub text: *const c_char,
    /// The bytes of the text, or 0 if that ends with a null byte.
    pub length: usize,
}

/// The child process that does the work, so that a crash or a hang is only an error.
#[repr(C)]
pub struct ocl_opt_isolation {
    /// The ocl-opt to run, of this library's version; NULL for the one that came in the same wheel
    /// or archive, or else the one on the PATH.
    pub program: *const c_char,
    /// The time by the clock after which it is killed; 0 for a minute.
    pub milliseconds: u64,
    /// The most memory that it may allocate; 0 for 4 GiB.
    pub memory_bytes: u64,
}

/// What to compile. Members that are not needed are zero.
#[repr(C)]
pub struct ocl_opt_program {
    /// "r600", "nvcl", "cuda", "spirv" or "vulkan".
    pub target: *const c_char,
    /// The text that clBuildProgram takes, as UTF-8. It may include ocl-opt's flags that describe
    /// the device or the output, such as -mcpu=sm_80.
    pub options: *const c_char,
    /// These are compiled apart, and then linked.
    pub sources: *const ocl_opt_file,
    /// How many sources there are.
    pub source_count: usize,
    /// Every source can include these.
    pub headers: *const ocl_opt_file,
    /// How many headers there are.
    pub header_count: usize,
    /// NULL to work in this process.
    pub isolation: *const ocl_opt_isolation,
}

/// What a compile gives. No pointer in it is NULL. Later versions may add members at the end.
#[repr(C)]
pub struct ocl_opt_result {
    /// Unless this is OCL_OPT_OK, the code and the reflection are empty.
    pub status: ocl_opt_status,
    /// PTX, SPIR-V or an R600 object. It is aligned for 32-bit words, and a null byte follows it.
    pub code: *const u8,
    /// The bytes of the code, without that null byte.
    pub code_length: usize,
    /// JSON that says what to bind for each kernel.
    pub reflection: *const c_char,
    /// Warnings and errors, with their places in the sources.
    pub log: *const c_char,
}

/// A result, and behind it what its pointers point to.
#[repr(C)]
struct OwnedResult {
    result: ocl_opt_result,
    code: Vec<u32>,
    texts: [CString; 2],
}

/// Compiles OpenCL C. The result is never NULL; give it to ocl_opt_free.
///
/// Any number of threads may call this at once. It installs no signal handler and prints nothing.
///
/// # Safety
/// Each pointer is NULL or valid, and stays so until the call returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ocl_opt_compile(program: *const ocl_opt_program) -> *mut ocl_opt_result {
    // SAFETY: promised by the caller.
    let program = unsafe { read_program(program) };
    let outcome = program.and_then(|program| compile(&program));
    Box::into_raw(Box::new(OwnedResult::new(outcome))).cast()
}

/// Frees a result, and all that it points to.
///
/// # Safety
/// The result is NULL, or comes from ocl_opt_compile and has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ocl_opt_free(result: *mut ocl_opt_result) {
    if !result.is_null() {
        // SAFETY: it is the first member of an `OwnedResult` in a box.
        drop(unsafe { Box::from_raw(result.cast::<OwnedResult>()) });
    }
}

/// The library's version, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn ocl_opt_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

impl OwnedResult {
    fn new(outcome: Result<Compiled>) -> Self {
        use ocl_opt_status::*;
        let (status, mut code, reflection, log) = match outcome {
            Ok(it) => (OCL_OPT_OK, it.code, it.reflection.to_json(), it.log),
            Err(error) => {
                let status = match error.kind {
                    ErrorKind::BadInput => OCL_OPT_BAD_INPUT,
                    ErrorKind::Unsupported => OCL_OPT_UNSUPPORTED,
                    ErrorKind::MissingTool => OCL_OPT_MISSING_TOOL,
                    ErrorKind::Bug => OCL_OPT_BUG,
                };
                (status, Vec::new(), String::new(), error.log)
            }
        };
        let code_length = code.len();
        code.resize((code_length + 1).next_multiple_of(4), 0);
        let code = Vec::from_iter(code.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)));
        let texts =
            [reflection, log].map(|it| CString::new(it.replace('\0', "")).unwrap_or_default());
        let [reflection, log] = texts.each_ref().map(|text| text.as_ptr());
        let result =
            ocl_opt_result { status, code: code.as_ptr().cast(), code_length, reflection, log };
        Self { result, code, texts }
    }
}

/// # Safety
/// As for [`ocl_opt_compile`].
unsafe fn read_program(raw: *const ocl_opt_program) -> Result<Program> {
    // SAFETY: promised by the caller.
    unsafe {
        let raw = raw.as_ref().ok_or_else(|| Diagnostic::usage("the program is NULL"))?;
        let name = text(raw.target, "the target")?;
        let targets = || Target::ALL.iter().copied();
        let target = targets().find(|target| target.name() == name).ok_or_else(|| {
            let names = Vec::from_iter(targets().map(|target| target.name())).join(", ");
            Diagnostic::usage(format!("'{name}' is not a target")).help(format!("they are {names}"))
        })?;
        let mut program = Program::new(target).options(text(raw.options, "the options")?);
        for file in files(raw.sources, raw.source_count)? {
            program = program.source(text(file.name, "a source's name")?, contents(file)?);
        }
        for file in files(raw.headers, raw.header_count)? {
            program = program.header(text(file.name, "a header's name")?, contents(file)?);
        }
        let Some(asked) = raw.isolation.as_ref() else { return Ok(program) };
        let mut isolation = Isolation::default();
        if !asked.program.is_null() {
            isolation.program = OsStr::from_bytes(CStr::from_ptr(asked.program).to_bytes()).into();
        }
        if asked.milliseconds != 0 {
            isolation.time = Duration::from_millis(asked.milliseconds);
        }
        if asked.memory_bytes != 0 {
            isolation.memory_bytes = asked.memory_bytes;
        }
        Ok(program.isolated(isolation))
    }
}

/// # Safety
/// `start` is null, which counts as empty, or a C string that lives for `'a`.
unsafe fn text<'a>(start: *const c_char, what: &str) -> Result<&'a str> {
    // SAFETY: promised by the caller.
    let text = if start.is_null() { c"" } else { unsafe { CStr::from_ptr(start) } };
    text.to_str().map_err(|_| Diagnostic::usage(format!("{what} must be UTF-8")).into())
}

/// # Safety
/// `start` is null, or points to `count` files that live for `'a`.
unsafe fn files<'a>(start: *const ocl_opt_file, count: usize) -> Result<&'a [ocl_opt_file]> {
    // SAFETY: promised by the caller.
    let files = unsafe { ptr::slice_from_raw_parts(start, count).as_ref() };
    let fault = || Diagnostic::usage("a list of files is NULL, but its count is not 0").into();
    files.or((count == 0).then_some(&[])).ok_or_else(fault)
}

/// # Safety
/// The file's text is null or valid.
unsafe fn contents(file: &ocl_opt_file) -> Result<&[u8]> {
    // SAFETY: promised by the caller.
    unsafe {
        match file.length {
            _ if file.text.is_null() => Err(Diagnostic::usage("the text of a file is NULL").into()),
            0 => Ok(CStr::from_ptr(file.text).to_bytes()),
            length => Ok(slice::from_raw_parts(file.text.cast(), length)),
        }
    }
}
