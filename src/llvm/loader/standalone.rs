//! The standalone build's LLVM. One library has it with clang and the shim, and shows none of
//! their symbols.

use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;

use libloading::os::unix::Library;

use super::{open, symbol};
use crate::llvm::installation;

pub fn functions(names: &[&CStr]) -> Result<Vec<Option<*mut c_void>>, String> {
    let table = symbol(&*clang()?, c"OclFunctions").ok_or("it has no table of functions")?;
    // SAFETY: the table has an entry for each thunk, in their order.
    let table = unsafe { std::slice::from_raw_parts(table.cast::<*mut c_void>(), names.len()) };
    Ok(table.iter().copied().map(Some).collect())
}

pub fn clang() -> Result<ManuallyDrop<Library>, String> {
    open(&installation::private_folder().unwrap_or_default().join("libocl_opt_llvm.so"), 0)
}
