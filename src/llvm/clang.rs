//! Clang as a library.
//!
//! Loading libclang-cpp takes a third as long as loading LLVM, and neither the plugin nor a run on
//! IR should pay for that. So nothing links it but `shim/clang.cpp`, a small shared library that is
//! embedded here and loaded on first use.

use std::ffi::{CString, OsStr, OsString, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::OnceLock;

use inkwell::context::Context;
use inkwell::module::Module;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};

use super::loader::Library;
use super::take_message;

const SHIM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/clang.so"));

/// Mirrors `OclFile`.
#[repr(C)]
struct RawFile {
    name: *const c_char,
    text: *const u8,
    length: usize,
}

/// The type of `OclRunClang`.
type Entry = unsafe extern "C" fn(
    context: LLVMContextRef,
    skips_bodies: bool,
    arguments: *const *const c_char,
    argument_count: usize,
    files: *const RawFile,
    file_count: usize,
    messages: *mut *mut c_char,
    overloads: *mut *mut c_char,
) -> LLVMModuleRef;

/// What came of a run of clang.
pub struct Outcome<'ctx> {
    /// None if clang failed, or only checked the source.
    pub module: Option<Module<'ctx>>,
    pub messages: String,
    /// The names of the overloadable functions that the source declares, one in each line.
    pub overloads: String,
}

/// Runs a command line of clang's, with `files` in front of those on the disk. Without a context
/// it only checks the source. If it skips bodies, the module has only the kernels, and those are empty.
///
/// Returns nothing if the library cannot be loaded, or a word has a null byte.
pub fn run<'ctx>(
    context: Option<&'ctx Context>,
    skips_bodies: bool,
    command: &[OsString],
    files: &[(PathBuf, Vec<u8>)],
) -> Option<Outcome<'ctx>> {
    static ENTRY: OnceLock<Option<Entry>> = OnceLock::new();
    let entry = (*ENTRY.get_or_init(load))?;
    let words = c_strings(command.iter().map(OsString::as_os_str))?;
    let names = c_strings(files.iter().map(|(name, _)| name.as_os_str()))?;
    let arguments = Vec::from_iter(words.iter().map(|word| word.as_ptr()));
    let files = Vec::from_iter(names.iter().zip(files).map(|(name, (_, text))| RawFile {
        name: name.as_ptr(),
        text: text.as_ptr(),
        length: text.len(),
    }));
    let context = context.map_or(null_mut(), Context::raw);
    let (mut messages, mut overloads) = (null_mut(), null_mut());
    // SAFETY: each list has the length given, and outlives the call. The results are fresh.
    unsafe {
        let module = entry(
            context,
            skips_bodies,
            arguments.as_ptr(),
            arguments.len(),
            files.as_ptr(),
            files.len(),
            &mut messages,
            &mut overloads,
        );
        Some(Outcome {
            module: (!module.is_null()).then(|| Module::new(module)),
            messages: take_message(messages)?,
            overloads: take_message(overloads)?,
        })
    }
}

fn c_strings<'a>(words: impl Iterator<Item = &'a OsStr>) -> Option<Vec<CString>> {
    words.map(|word| CString::new(word.as_bytes()).ok()).collect()
}

fn load() -> Option<Entry> {
    let library = Library::load(SHIM, env!("OCL_OPT_CLANG_LIBRARY")).ok()?;
    // SAFETY: the library is our own and is never unloaded, and its function has this type.
    unsafe { std::mem::transmute::<*mut c_void, Option<Entry>>(library.symbol(c"OclRunClang")) }
}
