//! Being a pass plugin: the entry point's result, and the flags and diagnostics of the host.

use std::ffi::{CStr, CString, OsString, c_char, c_int, c_uint, c_void};
use std::mem::ManuallyDrop;
use std::os::unix::ffi::OsStringExt;
use std::ptr::null;

use inkwell::module::Module;
use inkwell::targets::FileType;
use llvm_sys::LLVMDiagnosticSeverity::{LLVMDSError, LLVMDSNote, LLVMDSWarning};
use llvm_sys::prelude::LLVMModuleRef;

use super::{ffi, text};

/// One value is made for each `PassBuilder` of the host. A panic in any of these aborts.
pub trait Plugin: Default {
    const NAME: &CStr;
    const VERSION: &CStr;
    /// The name under which `start` is printed and timed.
    const START: &CStr;

    /// `pass` is a name, with its `<parameters>` if any.
    fn claims(pass: &str) -> bool;
    /// Returns false to skip the rest of the pipeline.
    fn run(&mut self, module: &Module, pass: &str) -> bool;
    /// Whether the host's default pipelines should begin with `start`.
    fn joins_default_pipelines() -> bool;
    /// Gets the number of the `-O` level. Returns false to skip the rest of the pipeline.
    fn start(&mut self, module: &Module, level: u32) -> bool;
    /// The output, if the host is not to run its own back end.
    fn generate(module: &Module, file_type: FileType) -> Option<Vec<u8>>;
}

/// Mirrors `llvm::PassPluginLibraryInfo`.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: extern "C" fn(*mut c_void),
    before_codegen: extern "C" fn(LLVMModuleRef, *mut c_void, c_int, *mut c_void) -> bool,
}

impl PluginInfo {
    pub fn of<P: Plugin>() -> Self {
        Self {
            api_version: 2,
            name: P::NAME.as_ptr(),
            version: P::VERSION.as_ptr(),
            register: register::<P>,
            before_codegen: before_codegen::<P>,
        }
    }
}

extern "C" fn register<P: Plugin>(builder: *mut c_void) {
    let hooks = ffi::PluginHooks {
        data: Box::into_raw(Box::<P>::default()).cast(),
        claims: claims::<P>,
        run: run::<P>,
        start: P::joins_default_pipelines().then_some(start::<P>),
        drop: release::<P>,
    };
    // SAFETY: the host passes a `PassBuilder`. The shim copies the hooks, and the name is static.
    unsafe { ffi::OclExtendBuilder(builder, &hooks, P::START.as_ptr()) }
}

extern "C" fn claims<P: Plugin>(pass: *const c_char, length: usize) -> bool {
    // SAFETY: the shim passes a string with its length.
    P::claims(&unsafe { text(pass, length) })
}

extern "C" fn run<P: Plugin>(
    plugin: *mut c_void,
    module: LLVMModuleRef,
    pass: *const c_char,
    length: usize,
) -> bool {
    // SAFETY: the shim passes back the box, the host's module, and a string with its length.
    unsafe { (*plugin.cast::<P>()).run(&borrow(module), &text(pass, length)) }
}

extern "C" fn start<P: Plugin>(plugin: *mut c_void, module: LLVMModuleRef, level: c_uint) -> bool {
    // SAFETY: the shim passes back the box, and the host's module.
    unsafe { (*plugin.cast::<P>()).start(&borrow(module), level) }
}

extern "C" fn release<P: Plugin>(plugin: *mut c_void) {
    // SAFETY: the shim passes back the box, for the last time.
    drop(unsafe { Box::from_raw(plugin.cast::<P>()) });
}

extern "C" fn before_codegen<P: Plugin>(
    module: LLVMModuleRef,
    _machine: *mut c_void,
    file_type: c_int,
    stream: *mut c_void,
) -> bool {
    // `llvm::CodeGenFileType`; its third value asks for no output.
    let file_type = if file_type == 1 { FileType::Object } else { FileType::Assembly };
    // SAFETY: the host passes its module.
    let Some(code) = P::generate(&*unsafe { borrow(module) }, file_type) else {
        return false;
    };
    // SAFETY: the host passes a `raw_pwrite_stream`; the pointer and length describe `code`.
    unsafe { ffi::OclWrite(stream, code.as_ptr().cast(), code.len()) };
    true
}

/// # Safety
/// `module` outlives the result.
unsafe fn borrow<'ctx>(module: LLVMModuleRef) -> ManuallyDrop<Module<'ctx>> {
    // SAFETY: promised by the caller; the wrapper never frees it.
    ManuallyDrop::new(unsafe { Module::new(module) })
}

/// A flag on the host's command line, which may be repeated.
pub struct Flag(*const c_void);

// SAFETY: the host writes to a flag only while it parses its command line, before any pass runs.
unsafe impl Sync for Flag {}
// SAFETY: the flag is never freed, and belongs to no thread.
unsafe impl Send for Flag {}

impl Flag {
    /// `value` names what the flag takes, if anything. LLVM aborts if the name is taken.
    pub fn add(name: &str, value: Option<&str>, help: &str) -> Self {
        let keep = |text: &str| CString::new(text).unwrap_or_default().into_raw().cast_const();
        // SAFETY: the strings are never freed, and the second may be null.
        Self(unsafe { ffi::OclAddFlag(keep(name), value.map_or(null(), keep), keep(help)) })
    }

    pub fn exists(name: &CStr) -> bool {
        // SAFETY: it is a C string.
        unsafe { ffi::OclHasFlag(name.as_ptr()) }
    }

    pub fn values(&self) -> impl Iterator<Item = OsString> {
        // SAFETY: each result is null or a C string, which is copied at once.
        (0..).map_while(|index| unsafe {
            let value = ffi::OclFlagValue(self.0, index);
            (!value.is_null()).then(|| OsString::from_vec(CStr::from_ptr(value).to_bytes().into()))
        })
    }
}

/// Something for the host to show as its own diagnostic.
pub enum Report<'a> {
    /// An error in a function, at a file, line and column if they are known.
    ErrorIn(&'a str, Option<(&'a str, u32, u32)>),
    Error,
    Warning,
    Note,
}

impl Report<'_> {
    pub fn send(self, module: &Module, message: &str) {
        let c_string = |text: &str| CString::new(text.replace('\0', "\\0")).unwrap_or_default();
        let (module, message) = (module.as_mut_ptr(), c_string(message));
        let severity = match self {
            Self::Error => LLVMDSError,
            Self::Warning => LLVMDSWarning,
            Self::Note => LLVMDSNote,
            Self::ErrorIn(function, position) => {
                let (name, file) = (c_string(function), position.map(|(file, ..)| c_string(file)));
                let file = file.as_ref().map_or(null(), |file| file.as_ptr());
                let (_, line, column) = position.unwrap_or_default();
                // SAFETY: the strings outlive the call, and the file may be null.
                return unsafe {
                    ffi::OclReportAt(module, name.as_ptr(), file, line, column, message.as_ptr())
                };
            }
        };
        // SAFETY: the string outlives the call.
        unsafe { ffi::OclReport(module, severity, message.as_ptr()) }
    }
}
