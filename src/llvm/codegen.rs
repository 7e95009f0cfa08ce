//! Running a back end, and surviving it.

use std::ffi::CString;
use std::ptr::null_mut;
use std::sync::Once;
use std::sync::atomic::AtomicPtr;

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::targets::{
    FileType, Target, TargetData, TargetMachine, TargetMachineOptions, TargetTriple,
};
use llvm_sys::prelude::LLVMModuleRef;
use llvm_sys::target_machine::{LLVMCodeGenFileType, LLVMTargetMachineRef};

use super::errors::{catch_errors, exit_on_error};
use super::{ModuleExt, Part, ffi, guest, llc, take_message};

/// LLVM recurses deeply, and expects the stack of a main thread.
pub const STACK_BYTES: usize = 8 << 20;

/// A back end, set up as `llc` sets it up.
pub struct Machine(TargetMachine, OptimizationLevel);

impl Machine {
    /// Fails if LLVM has no back end for the triple.
    pub fn new(triple: &str, cpu: &str, level: OptimizationLevel) -> Option<Self> {
        Self::with_features(triple, cpu, "", level)
    }

    /// `features` is a list as `llc -mattr` takes it.
    pub fn with_features(
        triple: &str,
        cpu: &str,
        features: &str,
        level: OptimizationLevel,
    ) -> Option<Self> {
        static INITIALIZE: Once = Once::new();
        // SAFETY: it only fills LLVM's registry, once.
        INITIALIZE.call_once(|| unsafe { ffi::OclInitializeTargets() });
        let triple = TargetTriple::create(triple);
        let options = TargetMachineOptions::new().set_cpu(cpu).set_features(features);
        let machine = Target::from_triple(&triple)
            .ok()?
            .create_target_machine_from_options(&triple, options.set_level(level))?;
        machine.set_asm_verbosity(true);
        Some(Self(machine, level))
    }

    pub(super) fn raw(&self) -> LLVMTargetMachineRef {
        self.0.as_mut_ptr()
    }

    pub fn knows_cpu(&self, cpu: &str) -> bool {
        // SAFETY: the name is a C string.
        CString::new(cpu).is_ok_and(|cpu| unsafe { ffi::OclKnowsCPU(self.raw(), cpu.as_ptr()) })
    }

    pub fn target_data(&self) -> TargetData {
        self.0.get_target_data()
    }

    /// Compiles a module or a part of one, after `prepare` has edited it.
    ///
    /// The module gets a context of its own, so that a back end that gives up takes nothing
    /// else with it. The error is the back end's own text.
    pub fn compile(
        self,
        part: Part,
        file_type: FileType,
        prepare: impl FnOnce(&Module),
    ) -> Result<Vec<u8>, String> {
        let context = Context::create();
        let module = part.load(&context)?;
        prepare(&module);
        if llc::is_needed(&module.triple()) {
            return llc::run(&module, &self.0.get_cpu().to_string_lossy(), self.1, file_type);
        }
        let (machine, raw) = (AtomicPtr::new(self.raw()), AtomicPtr::new(module.as_mut_ptr()));
        // SAFETY: this thread waits for the work, and never touches what the work abandons.
        let work = move || unsafe { emit(machine.into_inner(), raw.into_inner(), file_type) };
        let mut outcome = None;
        let reported = catch_errors(module.get_context(), || {
            outcome =
                Some(if guest::is_guest() { Ok(work()) } else { guest::run(STACK_BYTES, work) });
        });
        match outcome.expect("the work was done") {
            Ok(code) => reported.and(code),
            Err(fatal) => {
                // Their destructors would run on whatever the back end left behind.
                std::mem::forget(module);
                std::mem::forget((context, self));
                reported.and(Err(fatal))
            }
        }
    }

    /// Compiles on this thread, in a process that exists only for that.
    pub(super) fn compile_here(
        &self,
        module: &Module,
        file_type: FileType,
    ) -> Result<Vec<u8>, String> {
        exit_on_error(module.get_context());
        // SAFETY: both are alive.
        unsafe { emit(self.raw(), module.as_mut_ptr(), file_type) }
    }
}

/// # Safety
/// The machine and the module are alive, and no other thread uses them meanwhile.
unsafe fn emit(
    machine: LLVMTargetMachineRef,
    module: LLVMModuleRef,
    file_type: FileType,
) -> Result<Vec<u8>, String> {
    let file_type = match file_type {
        FileType::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
        FileType::Object => LLVMCodeGenFileType::LLVMObjectFile,
    };
    let (mut error, mut code) = (null_mut(), null_mut());
    // SAFETY: promised by the caller. LLVM always makes a buffer, and a message if it fails.
    unsafe {
        ffi::OclEmit(machine, module, file_type, &mut error, &mut code);
        let code = MemoryBuffer::new(code);
        take_message(error).map_or_else(|| Ok(code.as_slice().to_vec()), Err)
    }
}
