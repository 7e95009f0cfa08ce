//! Reading modules.

use std::ffi::CString;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::Mutex;

use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use llvm_sys::core::{
    LLVMCreateMemoryBufferWithContentsOfFile, LLVMCreateMemoryBufferWithMemoryRange,
};
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};

use super::{ffi, take_message};

/// Parses text IR or bitcode, which may be invalid.
///
/// LLVM's parsers verify a module that has debug information, print what they find, and treat a
/// fault as fatal. Only a process-wide flag stops them, so it is set just while it is needed.
pub fn parse_unverified<'ctx>(
    context: &'ctx Context,
    ir: &[u8],
    name: &str,
) -> Result<Module<'ctx>, String> {
    /// How many threads are parsing, and what the flag was before the first began.
    static STATE: Mutex<(usize, bool)> = Mutex::new((0, false));
    let lock = || STATE.lock().expect("nothing panics under the lock");
    // SAFETY: this flag is a `bool`, and the lock is held at each call.
    let swap =
        |value| unsafe { ffi::OclSwapFlag(c"disable-auto-upgrade-debug-info".as_ptr(), value) };
    {
        let mut state = lock();
        *state = (state.0 + 1, if state.0 == 0 { swap(true) } else { state.1 });
    }
    let module = parse(context, ir, name);
    let mut state = lock();
    state.0 -= 1;
    if state.0 == 0 {
        swap(state.1);
    }
    module
}

fn parse<'ctx>(context: &'ctx Context, ir: &[u8], name: &str) -> Result<Module<'ctx>, String> {
    let buffer = MemoryBuffer::create_from_memory_range_copy(ir, name);
    let (mut module, mut message) = (null_mut(), null_mut());
    // SAFETY: the parser borrows the buffer, and sets either the module or a fresh message.
    unsafe {
        match LLVMParseIRInContext2(context.raw(), buffer.as_mut_ptr(), &mut module, &mut message) {
            0 => Ok(Module::new(module)),
            _ => Err(take_message(message).unwrap_or_default()),
        }
    }
}

/// Saves the time of naming instructions and blocks. The context can then no longer read text IR.
pub fn discard_value_names(context: &Context) {
    // SAFETY: the context is alive.
    unsafe { llvm_sys::core::LLVMContextSetDiscardValueNames(context.raw(), 1) }
}

/// Reads bitcode, but for the bodies of its functions.
///
/// # Safety
/// The context is alive. `bitcode` outlives the module, or its last read of a body.
pub(super) unsafe fn read_lazily(
    context: LLVMContextRef,
    bitcode: &[u8],
) -> Result<LLVMModuleRef, String> {
    let (start, length, mut module) = (bitcode.as_ptr().cast(), bitcode.len(), null_mut());
    // SAFETY: the reader takes over the buffer, which only borrows the bytes.
    unsafe {
        let buffer = LLVMCreateMemoryBufferWithMemoryRange(start, length, c"module".as_ptr(), 0);
        match LLVMGetBitcodeModuleInContext2(context, buffer, &mut module) {
            0 => Ok(module),
            _ => Err("the bitcode cannot be read".to_owned()),
        }
    }
}

/// Like [`read_lazily`], but it may leave out the functions that `user` does not need. There is no
/// module if it needs none.
///
/// # Safety
/// `bitcode` outlives the module, or its last read of a body.
pub(super) unsafe fn read_excerpt(
    user: &Module,
    bitcode: &[u8],
) -> Result<Option<LLVMModuleRef>, String> {
    let (start, length, mut has_any) = (bitcode.as_ptr(), bitcode.len(), true);
    // SAFETY: the pointer and length describe `bitcode`. The caller promises the rest.
    unsafe {
        match ffi::OclReadExcerpt(user.as_mut_ptr(), start, length, &mut has_any) {
            excerpt if !excerpt.is_null() => Ok(Some(excerpt)),
            _ => has_any.then(|| read_lazily(user.get_context().raw(), bitcode)).transpose(),
        }
    }
}

/// The bytes of a file, of which only those that are looked at are read.
pub fn map_file(path: &Path) -> Result<MemoryBuffer<'static>, String> {
    let path = CString::new(path.as_os_str().as_encoded_bytes()).map_err(|it| it.to_string())?;
    let (mut buffer, mut message) = (null_mut(), null_mut());
    // SAFETY: the path is a C string, and LLVM sets either the buffer or a fresh message.
    unsafe {
        match LLVMCreateMemoryBufferWithContentsOfFile(path.as_ptr(), &mut buffer, &mut message) {
            0 => Ok(MemoryBuffer::new(buffer)),
            _ => Err(take_message(message).unwrap_or_default()),
        }
    }
}
