//! Reading, verifying and linking modules, and their named metadata.

use std::ffi::c_void;
use std::ptr::null_mut;

use inkwell::context::{Context, ContextRef};
use inkwell::intrinsics::Intrinsic;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::types::BasicTypeEnum;
use inkwell::values::FunctionValue;
use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMDebugMetadataVersion, LLVMGetModuleDebugMetadataVersion};
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef, LLVMModuleRef, LLVMNamedMDNodeRef};

use super::{FunctionExt, Metadata, Type, ffi, take_message};

/// Parses text IR or bitcode, without verifying it.
pub fn parse<'ctx>(context: &'ctx Context, ir: &[u8], name: &str) -> Result<Module<'ctx>, String> {
    let buffer = MemoryBuffer::create_from_memory_range_copy(ir, name);
    let (mut module, mut message) = (null_mut(), null_mut());
    // SAFETY: the parser borrows the buffer, and sets either the module or a fresh message.
    unsafe {
        match LLVMParseIRInContext2(context.raw(), buffer.as_mut_ptr(), &mut module, &mut message) {
            0 => Ok(Module::new(module)),
            _ => Err(take_message(message).unwrap_or_default()),
        }
    }
}

/// Reads bitcode, but for the bodies of its functions.
///
/// # Safety
/// The context is alive. `bitcode` outlives the module, or its last read of a body.
pub(super) unsafe fn read_lazily(
    context: LLVMContextRef,
    bitcode: &[u8],
) -> Result<LLVMModuleRef, String> {
    let (start, length, mut module) = (bitcode.as_ptr().cast(), bitcode.len(), null_mut());
    // SAFETY: the reader takes over the buffer, which only borrows the bytes.
    unsafe {
        let buffer = LLVMCreateMemoryBufferWithMemoryRange(start, length, c"module".as_ptr(), 0);
        match LLVMGetBitcodeModuleInContext2(context, buffer, &mut module) {
            0 => Ok(module),
            _ => Err("the bitcode cannot be read".to_owned()),
        }
    }
}

pub trait ModuleExt<'ctx> {
    fn triple(&self) -> String;
    fn target_data(&self) -> TargetData;
    /// A snapshot of the functions that have a body.
    fn definitions(&self) -> Vec<FunctionValue<'ctx>>;
    /// Whether it is without aliases, assembly and debug information.
    fn is_only_functions_and_variables(&self) -> bool;
    /// Verifies the module. Like `opt`, it strips debug information that is broken or outdated.
    fn check(&self) -> Result<(), String>;
    fn bitcode(&self) -> Vec<u8>;
    fn named_metadata(&self, name: &str) -> Vec<Metadata<'ctx>>;
    /// Replaces the nodes of a named list, or erases the list if there are none.
    fn set_named_metadata(&self, name: &str, nodes: &[Metadata<'ctx>]);
    /// One node of a named list. Panics if there is no such node.
    fn named_metadata_at(&self, name: &str, index: usize) -> Metadata<'ctx>;
    /// Replaces one node of a named list. Panics if there is no such node.
    fn replace_named_metadata(&self, name: &str, index: usize, node: Metadata<'ctx>);
    /// The function of that name, declared with these types if it is new.
    fn declare(
        &self,
        name: &str,
        result: Type<'ctx>,
        parameters: &[Type<'ctx>],
    ) -> FunctionValue<'ctx>;
    /// The declaration of an intrinsic. Panics if LLVM has none of that name.
    fn intrinsic(&self, name: &str, overloads: &[BasicTypeEnum<'ctx>]) -> FunctionValue<'ctx>;
    /// Moves every global and every pointer of one address space to another. Functions that take
    /// or give such pointers are replaced.
    fn move_address_space(&self, from: u32, to: u32);
    /// Cuts debug information down to `.file` and `.loc` directives.
    fn emit_only_line_directives(&self);
    /// Links in, as internal functions, what the module needs of a library in bitcode. The
    /// rest of it is never read.
    fn link_needed(&self, library: &[u8]) -> Result<(), String>;
}

impl<'ctx> ModuleExt<'ctx> for Module<'ctx> {
    fn triple(&self) -> String {
        self.get_triple().as_str().to_string_lossy().into_owned()
    }

    fn target_data(&self) -> TargetData {
        TargetData::create(&self.get_data_layout().as_str().to_string_lossy())
    }

    fn definitions(&self) -> Vec<FunctionValue<'ctx>> {
        self.get_functions().filter(|function| function.is_defined()).collect()
    }

    fn is_only_functions_and_variables(&self) -> bool {
        let (module, mut assembly) = (self.as_mut_ptr(), 0);
        // SAFETY: these take any module.
        let has_aliases = unsafe {
            LLVMGetModuleInlineAsm(module, &mut assembly);
            !LLVMGetFirstGlobalAlias(module).is_null() || !LLVMGetFirstGlobalIFunc(module).is_null()
        };
        !has_aliases && assembly == 0 && find_named(self, "llvm.dbg.cu").is_none()
    }

    fn check(&self) -> Result<(), String> {
        let mut broken_debug_info = false;
        // SAFETY: the result is null or a fresh message.
        let (faults, outdated) = unsafe {
            let version = LLVMGetModuleDebugMetadataVersion(self.as_mut_ptr());
            let faults = ffi::OclVerify(self.as_mut_ptr(), &mut broken_debug_info);
            (take_message(faults), version != LLVMDebugMetadataVersion())
        };
        if let Some(faults) = faults {
            return Err(faults);
        }
        if broken_debug_info || (outdated && find_named(self, "llvm.dbg.cu").is_some()) {
            self.strip_debug_info();
        }
        Ok(())
    }

    fn bitcode(&self) -> Vec<u8> {
        self.write_bitcode_to_memory().as_slice().to_vec()
    }

    fn named_metadata(&self, name: &str) -> Vec<Metadata<'ctx>> {
        let Some(named) = find_named(self, name) else {
            return Vec::new();
        };
        // SAFETY: the list exists, and the indices are in range.
        unsafe {
            (0..ffi::OclNamedMDSize(named))
                .filter_map(|index| Metadata::from_raw(ffi::OclNamedMDOperand(named, index)))
                .collect()
        }
    }

    fn set_named_metadata(&self, name: &str, nodes: &[Metadata<'ctx>]) {
        let raw: Vec<_> = nodes.iter().map(|node| node.node_raw()).collect();
        let (start, length) = (name.as_ptr().cast(), name.len());
        // SAFETY: each pointer comes with its length, and `raw` holds only nodes.
        unsafe {
            let named = LLVMGetOrInsertNamedMetadata(self.as_mut_ptr(), start, length);
            match raw.len() {
                0 => ffi::OclEraseNamedMD(named),
                count => ffi::OclSetNamedMD(named, raw.as_ptr(), count),
            }
        }
    }

    fn named_metadata_at(&self, name: &str, index: usize) -> Metadata<'ctx> {
        let named = named_with(self, name, index);
        // SAFETY: the list has that node.
        unsafe { Metadata::from_raw(ffi::OclNamedMDOperand(named, index as u32)) }
            .expect("a named list holds only nodes")
    }

    fn replace_named_metadata(&self, name: &str, index: usize, node: Metadata<'ctx>) {
        let named = named_with(self, name, index);
        // SAFETY: the list has that node.
        unsafe { ffi::OclSetNamedMDOperand(named, index as u32, node.node_raw()) }
    }

    fn declare(
        &self,
        name: &str,
        result: Type<'ctx>,
        parameters: &[Type<'ctx>],
    ) -> FunctionValue<'ctx> {
        self.get_function(name).unwrap_or_else(|| {
            let mut raw: Vec<_> = parameters.iter().map(|ty| ty.raw()).collect();
            // SAFETY: the pointer and length describe `raw`, and the result is a function type.
            let ty = unsafe {
                let ty = LLVMFunctionType(result.raw(), raw.as_mut_ptr(), raw.len() as u32, 0);
                inkwell::types::FunctionType::new(ty)
            };
            self.add_function(name, ty, None)
        })
    }

    fn intrinsic(&self, name: &str, overloads: &[BasicTypeEnum<'ctx>]) -> FunctionValue<'ctx> {
        Intrinsic::find(name)
            .and_then(|intrinsic| intrinsic.get_declaration(self, overloads))
            .unwrap_or_else(|| panic!("LLVM has no intrinsic {name}"))
    }

    fn move_address_space(&self, from: u32, to: u32) {
        // SAFETY: it takes any module.
        unsafe { ffi::OclMoveAddressSpace(self.as_mut_ptr(), from, to) }
    }

    fn emit_only_line_directives(&self) {
        // SAFETY: it takes any module.
        unsafe { ffi::OclEmitOnlyLineDirectives(self.as_mut_ptr()) }
    }

    fn link_needed(&self, library: &[u8]) -> Result<(), String> {
        let context = self.get_context();
        let outcome = catch_errors(context, || {
            // SAFETY: the linker consumes the lazy module while its bitcode is still there.
            unsafe {
                let library = read_lazily(context.raw(), library)?;
                LLVMSetTarget(library, LLVMGetTarget(self.as_mut_ptr()));
                LLVMSetDataLayout(library, LLVMGetDataLayoutStr(self.as_mut_ptr()));
                match ffi::OclLinkNeeded(self.as_mut_ptr(), library) {
                    false => Ok(()),
                    true => Err("the linker failed".to_owned()),
                }
            }
        });
        outcome?
    }
}

fn find_named(module: &Module, name: &str) -> Option<LLVMNamedMDNodeRef> {
    let (start, length) = (name.as_ptr().cast(), name.len());
    // SAFETY: the pointer and length describe `name`.
    let named = unsafe { LLVMGetNamedMetadata(module.as_mut_ptr(), start, length) };
    (!named.is_null()).then_some(named)
}

/// The list `name`, which must have a node at `index`.
fn named_with(module: &Module, name: &str, index: usize) -> LLVMNamedMDNodeRef {
    // SAFETY: the list exists.
    let has_node = |&named: &_| index < unsafe { ffi::OclNamedMDSize(named) } as usize;
    find_named(module, name).filter(has_node).expect("the list has that node")
}

/// Runs `work`, and fails with the errors that LLVM reported meanwhile.
///
/// Left to itself LLVM prints such an error and exits, or carries on as if all were well.
pub(super) fn catch_errors<T>(context: ContextRef, work: impl FnOnce() -> T) -> Result<T, String> {
    extern "C" fn record(info: LLVMDiagnosticInfoRef, errors: *mut c_void) {
        // SAFETY: `errors` is the vector below, and the description is a fresh message.
        unsafe {
            if LLVMGetDiagInfoSeverity(info) == LLVMDiagnosticSeverity::LLVMDSError {
                let description = take_message(LLVMGetDiagInfoDescription(info));
                (*errors.cast::<Vec<String>>()).extend(description);
            }
        }
    }
    let mut errors = Vec::<String>::new();
    let context = context.raw();
    // SAFETY: the previous handler is back in place before `errors` goes away.
    let result = unsafe {
        let previous = LLVMContextGetDiagnosticHandler(context);
        let previous_data = LLVMContextGetDiagnosticContext(context);
        LLVMContextSetDiagnosticHandler(context, Some(record), (&raw mut errors).cast());
        let result = work();
        LLVMContextSetDiagnosticHandler(context, previous, previous_data);
        result
    };
    match errors.is_empty() {
        true => Ok(result),
        false => Err(errors.join("\n")),
    }
}
