//! Loads LLVM so that it and any other LLVM in the process never see each other.
//!
//! OpenCL and Vulkan drivers bring their own LLVM and clang, some with symbols that have no version.
//! If our library named LLVM as a dependency, a host that links it would put our LLVM in the global
//! scope, and the driver's clang would bind to it and crash. So every C function of LLVM and of the
//! shim is a thunk that jumps through a slot, which is filled here. `build/thunks.rs` writes those.

#[cfg_attr(feature = "standalone", path = "standalone.rs")]
#[cfg_attr(not(feature = "standalone"), path = "shared.rs")]
mod source;

use std::error::Error;
use std::ffi::{CStr, c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::OnceLock;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

/// The function of each slot in turn, as C strings.
const THUNKS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/thunks.txt"));

static FAILURE: OnceLock<String> = OnceLock::new();

unsafe extern "C" {
    static mut OclSlots: [*mut c_void; 0];
}

/// Users of the crate call inkwell directly, so the slots are filled before anything else runs.
#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = fill_slots;

extern "C" fn fill_slots() {
    let names = THUNKS.split_inclusive(|&byte| byte == 0);
    let names =
        names.map(|name| CStr::from_bytes_with_nul(name).expect("it ends at its null byte"));
    let names = Vec::from_iter(names);
    let functions =
        source::functions(&names).map_err(|cause| FAILURE.set(cause)).unwrap_or_default();
    for index in 0..names.len() {
        let function = functions.get(index).copied().flatten().unwrap_or(complain as *mut c_void);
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

/// The address of `OclRunClang`.
pub fn clang_entry() -> Result<*mut c_void, String> {
    symbol(&*source::clang()?, c"OclRunClang").ok_or_else(|| "it has no entry point".to_owned())
}

/// Loads one of our libraries for good, in a scope of its own.
fn open(path: &Path, more_flags: c_int) -> Result<ManuallyDrop<Library>, String> {
    // A symbol that is bound later could be taken from a driver that has been loaded since.
    // SAFETY: the library is our own.
    let library = unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL | more_flags) };
    // Only the inner error has the loader's own words.
    library.map(ManuallyDrop::new).map_err(|error| error.source().unwrap_or(&error).to_string())
}

fn symbol(library: &Library, name: &CStr) -> Option<*mut c_void> {
    // SAFETY: only the symbol's address is taken.
    unsafe { library.get::<*mut c_void>(name) }.ok().map(|symbol| symbol.into_raw())
}
