//! Clang as a library, by way of `shim/clang.cpp`. It is loaded on first use.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::OnceLock;

use inkwell::context::Context;
use inkwell::module::Module;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};

use super::loader;

/// Mirrors `OclFile`.
#[repr(C)]
struct RawFile {
    name: *const c_char,
    text: *const u8,
    length: usize,
}

/// Mirrors `OclDiagnostic`.
#[repr(C)]
struct RawDiagnostic {
    kind: Kind,
    line: u32,
    column: u32,
    is_error: bool,
    file: *const c_char,
    message: *const c_char,
    arguments: [*const c_char; 2],
}

/// Mirrors `OclSinks`.
#[repr(C)]
struct Sinks {
    report: *mut c_void,
    diagnostic: extern "C" fn(&mut Report, &RawDiagnostic),
    overload: extern "C" fn(&mut Report, *const c_char, u32),
    log: extern "C" fn(&mut Report, *const c_char),
}

/// The type of `OclRunClang`.
type Entry = unsafe extern "C" fn(
    context: LLVMContextRef,
    skips_bodies: bool,
    arguments: *const *const c_char,
    argument_count: usize,
    files: *const RawFile,
    file_count: usize,
    sinks: &Sinks,
) -> LLVMModuleRef;

/// The diagnostics that the front end acts on, as `kindOf` numbers them.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "the shim makes them")]
pub enum Kind {
    Other,
    /// Its first argument is the name.
    Undeclared,
    /// No overload fits a call, or several do. Its first argument is the function's name.
    NoOverload,
    FailedAssertion,
    /// Its arguments are the type that was given, and the one that was wanted.
    WrongPointer,
    /// A note that points to the declaration that another clashes with.
    EarlierDeclaration,
}

/// A diagnostic that has a place in a source.
pub struct Diagnostic {
    pub kind: Kind,
    pub is_error: bool,
    /// File, line and column.
    pub position: (String, u32, u32),
    pub message: String,
    /// Names and types as OpenCL C spells them, without the quotes.
    pub arguments: [String; 2],
}

/// What clang has found in a source.
#[derive(Default)]
pub struct Report {
    /// What the program would have printed.
    pub log: String,
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the overloadable functions that the source declares.
    pub overloads: BTreeSet<String>,
    /// The name and the line of each of those that is in a system header, and that no call has chosen.
    pub spare_overloads: Vec<(String, u32)>,
}

/// Runs a command line of clang's, with `files` in front of those on the disk. Without a context
/// it only checks the source. If it skips bodies, the module has only the kernels, and those are empty.
///
/// There is no module if clang has failed. It is an error if the library cannot be loaded.
pub fn run<'ctx>(
    context: Option<&'ctx Context>,
    skips_bodies: bool,
    command: &[OsString],
    files: &[(PathBuf, Vec<u8>)],
) -> Result<(Option<Module<'ctx>>, Report), String> {
    static ENTRY: OnceLock<Result<Entry, String>> = OnceLock::new();
    let entry = ENTRY.get_or_init(load).clone()?;
    let words = c_strings(command.iter().map(OsString::as_os_str))?;
    let names = c_strings(files.iter().map(|(name, _)| name.as_os_str()))?;
    let arguments = Vec::from_iter(words.iter().map(|word| word.as_ptr()));
    let files = Vec::from_iter(names.iter().zip(files).map(|(name, (_, text))| RawFile {
        name: name.as_ptr(),
        text: text.as_ptr(),
        length: text.len(),
    }));
    let context = context.map_or(null_mut(), Context::raw);
    let mut report = Report::default();
    let sinks = Sinks { report: (&raw mut report).cast(), diagnostic, overload, log };
    // SAFETY: each list has the length given, and outlives the call. The module is fresh.
    let module = unsafe {
        let (words, count) = (arguments.as_ptr(), arguments.len());
        let module =
            entry(context, skips_bodies, words, count, files.as_ptr(), files.len(), &sinks);
        (!module.is_null()).then(|| Module::new(module))
    };
    Ok((module, report))
}

extern "C" fn diagnostic(report: &mut Report, raw: &RawDiagnostic) {
    report.diagnostics.push(Diagnostic {
        kind: raw.kind,
        is_error: raw.is_error,
        position: (copy(raw.file), raw.line, raw.column),
        message: copy(raw.message),
        arguments: raw.arguments.map(|argument| copy(argument).replace('\'', "")),
    });
}

extern "C" fn overload(report: &mut Report, name: *const c_char, spare_line: u32) {
    report.overloads.insert(copy(name));
    report.spare_overloads.extend((spare_line != 0).then(|| (copy(name), spare_line)));
}

extern "C" fn log(report: &mut Report, text: *const c_char) {
    report.log = copy(text);
}

fn copy(text: *const c_char) -> String {
    // SAFETY: the shim passes only C strings to the sinks.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

fn c_strings<'a>(words: impl Iterator<Item = &'a OsStr>) -> Result<Vec<CString>, String> {
    words.map(|word| CString::new(word.as_bytes()).map_err(|cause| cause.to_string())).collect()
}

fn load() -> Result<Entry, String> {
    // SAFETY: the library is never unloaded, and its function has this type.
    loader::clang_entry().map(|entry| unsafe { std::mem::transmute::<*mut c_void, Entry>(entry) })
}
