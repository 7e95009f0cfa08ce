//! Where LLVM, clang's headers and libclc are: in the system's packages, or, in the standalone
//! build, in the folder `libexec/ocl-opt` that is installed with the programs.

use std::ffi::{CStr, OsStr, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const IS_STANDALONE: bool = cfg!(feature = "standalone");

const PRIVATE_FOLDER: &str = "libexec/ocl-opt";
/// How far the prefix is above our deepest file, `lib/python3/site-packages/ocl_opt/libocl_opt.so`.
const DEPTH: usize = 5;

/// The program or the library that holds this code.
pub fn own_file() -> &'static Path {
    static FILE: LazyLock<PathBuf> = LazyLock::new(|| {
        let image = |address: *const c_void| {
            // SAFETY: all zeros is a valid `Dl_info`, which the call only writes.
            unsafe {
                let mut info: libc::Dl_info = std::mem::zeroed();
                libc::dladdr(address, &mut info);
                info
            }
        };
        // SAFETY: the kernel gives every process both entries. Each name is a C string for good.
        let name = unsafe {
            let program = image(libc::getauxval(libc::AT_PHDR) as _);
            let ours = image(own_file as *const c_void);
            // Unlike `current_exe`, this works where /proc is not mounted.
            let is_program = ours.dli_fbase == program.dli_fbase;
            let name =
                if is_program { libc::getauxval(libc::AT_EXECFN) as _ } else { ours.dli_fname };
            Path::new(OsStr::from_bytes(CStr::from_ptr(name).to_bytes()))
        };
        name.canonicalize().unwrap_or_else(|_| name.to_owned())
    });
    &FILE
}

fn prefix() -> &'static Path {
    static PREFIX: LazyLock<&Path> = LazyLock::new(|| {
        let mut folders = own_file().ancestors().skip(1).take(DEPTH);
        let usual = folders.clone().nth(1).unwrap_or(Path::new("/"));
        folders.find(|folder| folder.join(PRIVATE_FOLDER).is_dir()).unwrap_or(usual)
    });
    &PREFIX
}

/// The folder that the standalone build has its LLVM in. It is also clang's resource folder.
pub fn private_folder() -> Option<PathBuf> {
    IS_STANDALONE.then(|| prefix().join(PRIVATE_FOLDER))
}

/// The `ocl-opt` that was installed with the standalone build.
pub fn compiler() -> Option<PathBuf> {
    IS_STANDALONE.then(|| prefix().join("bin/ocl-opt"))
}

pub fn libclc() -> PathBuf {
    private_folder().map_or_else(|| "/usr/lib/clc".into(), |folder| folder.join("clc"))
}

/// The standalone build has no such programs, and only clang's library is told this name.
pub fn llvm_program(name: &str) -> PathBuf {
    private_folder().unwrap_or_else(|| env!("OCL_OPT_LLVM_BINDIR").into()).join(name)
}

/// What to do if a file of this Debian package is missing.
pub fn remedy(package: &str) -> String {
    if IS_STANDALONE { "install ocl-opt again".to_owned() } else { format!("install {package}") }
}
