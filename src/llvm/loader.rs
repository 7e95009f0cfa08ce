//! Loads LLVM so that it and any other LLVM in the process never see each other.
//!
//! OpenCL and Vulkan drivers bring their own LLVM and clang, some with symbols that have no version.
//! If our library named LLVM as a dependency, a host that links it would put our LLVM in the global
//! scope, and the driver's clang would bind to it and crash. So the shim is a shared library that is
//! embedded here, and loaded with LLVM in a scope of their own. Every C function of the two is a
//! thunk that jumps through a slot; `build.rs` writes those.

use std::error::Error;
use std::ffi::{CStr, c_int, c_void};
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};
use tempfile::NamedTempFile;

use super::process::scratch_file;

const SHIM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shim.so"));
/// The function of each slot in turn, as C strings.
const THUNKS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/thunks.txt"));

/// Symbols that every LLVM or every clang has, with either of the two C++ libraries.
const LANDMARKS: [&CStr; 3] = [
    c"LLVMContextCreate",
    c"_ZN5clang19getClangFullVersionB5cxx11Ev",
    c"_ZN5clang19getClangFullVersionEv",
];

static FAILURE: OnceLock<String> = OnceLock::new();

unsafe extern "C" {
    static mut OclSlots: [*mut c_void; 0];
    safe fn OclHasShim() -> bool;
}

/// Users of the crate call inkwell directly, so the slots are filled before anything else runs.
#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = fill_slots;

extern "C" fn fill_slots() {
    let library = if OclHasShim() {
        Ok(ManuallyDrop::new(Library::this()))
    } else {
        load(SHIM, env!("OCL_OPT_LLVM_LIBRARY"))
    };
    let library = library.map_err(|cause| FAILURE.set(cause)).ok();
    for (index, name) in THUNKS.split_inclusive(|&byte| byte == 0).enumerate() {
        let name = CStr::from_bytes_with_nul(name).expect("the name ends at its null byte");
        let function =
            library.as_ref().and_then(|it| symbol(it, name)).unwrap_or(complain as *mut c_void);
        // SAFETY: there is a slot for each name, and no thunk has been called yet.
        unsafe { (&raw mut OclSlots).cast::<*mut c_void>().add(index).write(function) }
    }
}

extern "C" fn complain() {
    panic!("cannot load LLVM: {}", failure().unwrap_or_default());
}

/// Why LLVM could not be loaded. Any call of it then ends the process.
pub fn failure() -> Option<&'static str> {
    FAILURE.get().map(String::as_str)
}

/// Loads one of our shims, for good. `dependency` is the library of LLVM's or clang's that it
/// brings in.
pub fn load(image: &[u8], dependency: &str) -> Result<ManuallyDrop<Library>, String> {
    // A symbol that is bound later could be taken from a driver that has been loaded since.
    let flags = RTLD_NOW | RTLD_LOCAL | precedence(Path::new(dependency))?;
    // SAFETY: the library is one of our shims.
    let open = |path: &Path| unsafe { Library::open(Some(path), flags) };
    let library = with_file(image, open).map_err(|cause| cause.to_string())?;
    // Only the inner error has the loader's own words.
    library.map(ManuallyDrop::new).map_err(|error| error.source().unwrap_or(&error).to_string())
}

fn symbol(library: &Library, name: &CStr) -> Option<*mut c_void> {
    // SAFETY: only the symbol's address is taken.
    unsafe { library.get::<*mut c_void>(name) }.ok().map(|symbol| symbol.into_raw())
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
