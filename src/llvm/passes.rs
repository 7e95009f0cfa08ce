//! Running `opt`'s pipeline syntax with passes written in Rust.

use std::any::Any;
use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use inkwell::module::Module;

use super::errors::{catch_errors, check};
use super::{Machine, ffi, take_message, text};

/// Module passes that LLVM does not know. `pass` is a name, with its `<parameters>` if any.
pub trait CustomPasses {
    fn claims(&self, pass: &str) -> bool;
    /// Returns false to skip the rest of the pipeline.
    fn run(&mut self, pass: &str) -> bool;
}

pub struct Pipeline<'a> {
    pub text: &'a str,
    pub machine: Option<&'a Machine>,
    pub vectorize: bool,
    pub verify_each: bool,
}

struct Bridge<'a> {
    passes: &'a mut dyn CustomPasses,
    /// A panic waits here until the C++ frames are gone.
    panic: Option<Box<dyn Any + Send>>,
}

impl Pipeline<'_> {
    /// The outer error is one that a pass of LLVM's reported; the inner one a fault in the text.
    pub fn run(
        &self,
        module: &Module,
        passes: &mut dyn CustomPasses,
    ) -> Result<Result<(), String>, String> {
        let mut bridge = Bridge { passes, panic: None };
        let hooks = ffi::PassHooks { data: (&raw mut bridge).cast(), claims, run };
        // SAFETY: the hooks and the bridge outlive the call, and the error is consumed once.
        let outcome = catch_errors(module.get_context(), || unsafe {
            check(ffi::OclRunPipeline(
                module.as_mut_ptr(),
                self.machine.map_or(std::ptr::null_mut(), Machine::raw),
                self.text.as_ptr().cast(),
                self.text.len(),
                &hooks,
                self.vectorize,
                self.verify_each,
            ))
        });
        bridge.panic.map_or(outcome, |panic| resume_unwind(panic))
    }
}

extern "C" fn claims(bridge: *mut c_void, pass: *const c_char, length: usize) -> bool {
    // SAFETY: the shim passes back the bridge, and a string with its length.
    let (bridge, pass) = unsafe { (&*bridge.cast::<Bridge>(), text(pass, length)) };
    bridge.passes.claims(&pass)
}

extern "C" fn run(bridge: *mut c_void, pass: *const c_char, length: usize) -> bool {
    // SAFETY: the shim passes back the bridge, and a string with its length.
    let (bridge, pass) = unsafe { (&mut *bridge.cast::<Bridge>(), text(pass, length)) };
    catch_unwind(AssertUnwindSafe(|| bridge.passes.run(&pass))).unwrap_or_else(|panic| {
        bridge.panic = Some(panic);
        false
    })
}

/// LLVM's own passes, as `opt -print-passes` lists them.
pub fn builtin_pass_list() -> String {
    // SAFETY: the result is a fresh message.
    unsafe { take_message(ffi::OclListPasses()) }.unwrap_or_default()
}
