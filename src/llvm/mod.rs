//! What inkwell lacks, as safe extensions over llvm-sys and a small C++ shim.
//!
//! inkwell's value and type enums panic on the target extension types that SPIR uses for images,
//! and its metadata calls crash on null operands and one-constant nodes. [`Value`], [`Type`] and
//! [`Metadata`] stand in for them wherever a handle or foreign metadata may appear.
//!
//! As in inkwell, a handle is valid for as long as the thing that it names has not been erased.
//! Every `SAFETY` comment below rests on that.

#![allow(unsafe_code)]

mod address_spaces;
mod aggregate;
mod builder;
pub mod clang;
mod codegen;
mod debug;
mod errors;
mod ffi;
mod function;
pub mod guest;
pub mod installation;
mod instruction;
pub mod llc;
pub mod loader;
mod loop_hints;
mod memory;
mod metadata;
mod module;
mod part;
mod passes;
#[cfg(feature = "plugin")]
pub mod plugin;
mod process;
mod read;
mod source_type;
mod spirv;
mod tag;
mod ty;
mod value;
mod variable;

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};

use llvm_sys::core::LLVMDisposeMessage;
use llvm_sys::prelude::LLVMValueRef;

pub use builder::BuilderExt;
pub use codegen::{Machine, STACK_BYTES};
pub use debug::source_variables;
pub use function::{FunctionExt, attribute_kind, is_library_name};
pub use instruction::InstructionExt;
pub use loop_hints::{add_loop_hint, loop_hints};
pub use memory::{MemoryExt, expand_constant_expressions};
pub use metadata::Metadata;
pub use module::ModuleExt;
pub use part::{Part, replace_with_parts};
pub use passes::{CustomPasses, Pipeline, builtin_pass_list};
pub use process::{
    end_with_parent, end_with_this_process, limit_memory, on_crash, scratch_file, set_flags,
    use_huge_pages, version,
};
pub use read::{discard_value_names, map_file, parse_unverified};
pub use source_type::{SourceType, TypeTag};
pub use tag::TagExt;
pub use ty::Type;
pub use value::Value;
pub use variable::VariableExt;

/// The readable form of a mangled name; any other name as it is.
pub fn demangle(symbol: &str) -> String {
    // SAFETY: the pointer and length describe `symbol`, and the result is a fresh message.
    unsafe { take_message(ffi::OclDemangle(symbol.as_ptr().cast(), symbol.len())) }
        .unwrap_or_default()
}

/// # Safety
/// `start` is null, or points to `length` bytes that live for `'a`.
unsafe fn text<'a>(start: *const c_char, length: usize) -> Cow<'a, str> {
    if start.is_null() {
        return Cow::Borrowed("");
    }
    // SAFETY: promised by the caller.
    let bytes = unsafe { std::slice::from_raw_parts(start.cast(), length) };
    // `from_utf8` is tried first, as it is several times as fast as the lossy conversion.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// # Safety
/// `message` is null, or a C string from `malloc` that nothing else frees.
unsafe fn take_message(message: *mut c_char) -> Option<String> {
    // SAFETY: promised by the caller.
    (!message.is_null()).then(|| unsafe {
        let copy = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        copy
    })
}

/// Gathers the values that a shim function reports through a callback.
fn collect_values<'ctx>(report: impl FnOnce(ffi::ValueSink, *mut c_void)) -> Vec<Value<'ctx>> {
    extern "C" fn push(values: *mut c_void, value: LLVMValueRef) {
        // SAFETY: `values` is the vector below, and the shim reports live values.
        unsafe { (*values.cast::<Vec<Value>>()).extend(Value::from_raw(value)) }
    }
    let mut values = Vec::new();
    report(push, (&raw mut values).cast());
    values
}
