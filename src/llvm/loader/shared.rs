//! The system's LLVM. The shim is two small shared libraries that are embedded here, and that bring
//! in LLVM's and clang's.

use std::ffi::{CStr, c_int, c_void};
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use libloading::os::unix::{Library, RTLD_LAZY};
use tempfile::NamedTempFile;

use super::{open, symbol};
use crate::llvm::process::scratch_file;

const SHIM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shim.so"));
const CLANG_SHIM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/clang.so"));

/// Symbols that every LLVM or every clang has, with either of the two C++ libraries.
const LANDMARKS: [&CStr; 3] = [
    c"LLVMContextCreate",
    c"_ZN5clang19getClangFullVersionB5cxx11Ev",
    c"_ZN5clang19getClangFullVersionEv",
];

unsafe extern "C" {
    safe fn OclHasShim() -> bool;
}

pub fn functions(names: &[&CStr]) -> Result<Vec<Option<*mut c_void>>, String> {
    let library = match OclHasShim() {
        true => ManuallyDrop::new(Library::this()),
        false => load(SHIM, env!("OCL_OPT_LLVM_LIBRARY"))?,
    };
    Ok(names.iter().map(|name| symbol(&library, name)).collect())
}

/// Loading it takes a third as long as loading LLVM, and neither the plugin nor a run on IR should
/// pay for that.
pub fn clang() -> Result<ManuallyDrop<Library>, String> {
    load(CLANG_SHIM, env!("OCL_OPT_CLANG_LIBRARY"))
}

/// `dependency` is the library of LLVM's or clang's that the shim brings in.
fn load(image: &[u8], dependency: &str) -> Result<ManuallyDrop<Library>, String> {
    let flags = precedence(Path::new(dependency))?;
    with_file(image, |path| open(path, flags)).map_err(|cause| cause.to_string())?
}

/// The flag that keeps a library from binding to another LLVM which is in the global scope already.
fn precedence(dependency: &Path) -> Result<c_int, String> {
    let is_global = |name: &CStr| symbol(&Library::this(), name).is_some();
    if !LANDMARKS.into_iter().any(is_global) || is_loaded(dependency) {
        return Ok(0);
    }
    // The sanitisers end the process when they see the flag.
    if is_global(c"__sanitizer_get_allocated_size") {
        return Err("a host under a sanitiser must load ocl-opt before any other LLVM".to_owned());
    }
    #[cfg(target_env = "gnu")]
    return Ok(libc::RTLD_DEEPBIND);
    #[cfg(not(target_env = "gnu"))]
    return Err("this host must load ocl-opt before any other LLVM".to_owned());
}

fn is_loaded(path: &Path) -> bool {
    // SAFETY: with this flag nothing is loaded.
    unsafe { Library::open(Some(path), RTLD_LAZY | libc::RTLD_NOLOAD) }.is_ok()
}

/// Calls `read` with the path of a file that holds `image`, and that is gone afterwards.
fn with_file<T>(image: &[u8], read: impl FnOnce(&Path) -> T) -> io::Result<T> {
    // A debugger would take `self` to mean its own process.
    let Ok(descriptors) = Path::new("/proc/self/fd").canonicalize() else {
        let mut file = NamedTempFile::new()?;
        file.write_all(image)?;
        return Ok(read(file.path()));
    };
    let mut file = scratch_file()?;
    file.write_all(image)?;
    // The loader knows a library by its path for good, but descriptors are used again. So each
    // library gets a spelling of its own.
    let mut folder: PathBuf = descriptors.join(".");
    while is_loaded(&folder.join(file.as_raw_fd().to_string())) {
        folder.push(".");
    }
    Ok(read(&folder.join(file.as_raw_fd().to_string())))
}
