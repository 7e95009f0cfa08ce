//! Running a back end in process, and surviving it.

use std::ffi::CString;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::ptr::null_mut;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::targets::{
    FileType, Target, TargetData, TargetMachine, TargetMachineOptions, TargetTriple,
};
use llvm_sys::target_machine::{LLVMCodeGenFileType, LLVMTargetMachineRef};

use super::errors::catch_errors;
use super::guest::is_guest;
use super::{ModuleExt, Part, ffi, scratch_file, take_message};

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
    /// The module gets a context of its own, so that a back end that aborts or crashes takes
    /// nothing else with it. The error is the back end's own text.
    pub fn compile(
        self,
        part: Part,
        file_type: FileType,
        prepare: impl FnOnce(&Module),
    ) -> Result<Vec<u8>, String> {
        let context = Context::create();
        let module = part.load(&context)?;
        prepare(&module);
        // The SPIR-V back end keeps tables in static variables. It silently gives a second module
        // the ids of the first.
        static SPIRV_WAS_USED: AtomicBool = AtomicBool::new(false);
        let triple = module.triple();
        if Self::guest_needs_llc(&triple)
            || (triple.starts_with("spirv") && SPIRV_WAS_USED.swap(true, Ordering::Relaxed))
        {
            let run = self.run_llc(&module, file_type).map_err(|cause| format!("llc: {cause}"))?;
            let failure = || complaint(&String::from_utf8_lossy(&run.stderr));
            return if run.status.success() { Ok(run.stdout) } else { Err(failure()) };
        }
        let file_type = match file_type {
            FileType::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
            FileType::Object => LLVMCodeGenFileType::LLVMObjectFile,
        };
        let (mut error, mut code, mut survived) = (null_mut(), null_mut(), false);
        let reported = catch_errors(module.get_context(), || {
            let (machine, module) = (self.raw(), module.as_mut_ptr());
            // SAFETY: no Rust frame lies between the guard and the code that may crash.
            survived =
                unsafe { ffi::OclEmitGuarded(machine, module, file_type, &mut error, &mut code) };
        });
        // SAFETY: each result is null or freshly allocated.
        let (error, code) =
            unsafe { (take_message(error), (!code.is_null()).then(|| MemoryBuffer::new(code))) };
        if !survived {
            // Their destructors would run on whatever the crash left behind.
            std::mem::forget(module);
            std::mem::forget((context, self));
        }
        reported?;
        match (error, code) {
            (None, Some(code)) => Ok(code.as_slice().to_vec()),
            (error, _) => Err(error.unwrap_or_else(|| "the back end crashed".to_owned())),
        }
    }

    /// Inside another program's process (see `guest.rs`) a crash cannot be caught. Ordinary kernels
    /// cause one in these two back ends: R600's, for example, when it runs out of registers.
    fn guest_needs_llc(triple: &str) -> bool {
        is_guest() && (triple.starts_with("r600") || triple.starts_with("spirv"))
    }

    /// The program that this thread would run for the triple's back end, if it is not installed.
    pub fn missing_program(triple: &str) -> Option<PathBuf> {
        Some(llc()).filter(|llc| Self::guest_needs_llc(triple) && !llc.exists())
    }

    fn run_llc(&self, module: &Module, file_type: FileType) -> io::Result<Output> {
        let mut input = scratch_file()?;
        input.write_all(&module.bitcode())?;
        input.rewind()?;
        Command::new(llc())
            .arg(format!("-O{}", self.1 as u32))
            .arg(format!("-mcpu={}", self.0.get_cpu().to_string_lossy()))
            .arg(if file_type == FileType::Object { "-filetype=obj" } else { "-filetype=asm" })
            .env("LLVM_DISABLE_SYMBOLIZATION", "1")
            .env("LLVM_DISABLE_CRASH_REPORT", "1")
            .stdin(input)
            .output()
    }
}

fn llc() -> PathBuf {
    Path::new(env!("OCL_OPT_LLVM_BINDIR")).join("llc")
}

/// What llc said as it failed, without its stack trace.
fn complaint(errors: &str) -> String {
    let (message, trace) = errors.split_once("PLEASE submit a bug report").unwrap_or((errors, ""));
    match (message.trim(), trace.rsplit_once("Running pass ")) {
        ("", Some((_, pass))) => {
            format!("the back end crashed during {}", pass.lines().next().unwrap_or(""))
        }
        ("", None) => "the back end crashed".to_owned(),
        (message, _) => message.trim_start_matches("LLVM ERROR: ").to_owned(),
    }
}
