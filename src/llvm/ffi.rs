//! Declarations of the C++ shim in `shim/`.

use std::ffi::{c_char, c_int, c_uint, c_void};

use llvm_sys::error::LLVMErrorRef;
use llvm_sys::prelude::*;
use llvm_sys::target_machine::{LLVMCodeGenFileType, LLVMTargetMachineRef};

pub type ValueSink = extern "C" fn(*mut c_void, LLVMValueRef);
pub type TypeHook = extern "C" fn(*const c_void, LLVMTypeRef) -> LLVMTypeRef;
pub type PassHook = extern "C" fn(*mut c_void, *const c_char, usize) -> bool;

/// Mirrors `OclPassHooks`.
#[repr(C)]
pub struct PassHooks {
    pub data: *mut c_void,
    pub claims: PassHook,
    pub run: PassHook,
}

/// Mirrors `OclPluginHooks`.
#[cfg(feature = "plugin")]
#[repr(C)]
pub struct PluginHooks {
    pub data: *mut c_void,
    pub claims: extern "C" fn(*const c_char, usize) -> bool,
    pub run: extern "C" fn(*mut c_void, LLVMModuleRef, *const c_char, usize) -> bool,
    pub start: Option<extern "C" fn(*mut c_void, LLVMModuleRef, c_uint) -> bool>,
    pub drop: extern "C" fn(*mut c_void),
}

// edit.cpp
unsafe extern "C" {
    pub fn OclMoveBody(old: LLVMValueRef, ty: LLVMTypeRef, sources: *const c_int) -> LLVMValueRef;
    pub fn OclMoveToEnd(function: LLVMValueRef);
    pub fn OclDeleteBody(function: LLVMValueRef);
    pub fn OclRemoveDeadConstantUsers(global: LLVMValueRef);
    pub fn OclRemoveFromUsedLists(global: LLVMValueRef);
    pub fn OclInlineCall(call: LLVMValueRef, sink: ValueSink, data: *mut c_void) -> *const c_char;
    pub fn OclReplaceAndSimplify(old: LLVMValueRef, new: LLVMValueRef);
    pub fn OclMoveBefore(instruction: LLVMValueRef, other: LLVMValueRef);
    pub fn OclSplitIfThenElse(
        condition: LLVMValueRef,
        before: LLVMValueRef,
        then_end: *mut LLVMValueRef,
        else_end: *mut LLVMValueRef,
    );
    pub fn OclSplitEdges(from: LLVMBasicBlockRef, to: LLVMBasicBlockRef);
    pub fn OclIsLibraryName(name: *const c_char, length: usize) -> bool;
    pub fn OclRemoveUnreachableBlocks(function: LLVMValueRef);
    pub fn OclUnderlyingObjects(pointer: LLVMValueRef, sink: ValueSink, data: *mut c_void);
    pub fn OclEmitOnlyLineDirectives(module: LLVMModuleRef);
    pub fn OclLinkNeeded(destination: LLVMModuleRef, library: LLVMModuleRef) -> bool;
    pub fn OclMaterialize(module: LLVMModuleRef) -> LLVMErrorRef;
    pub fn OclMDNodeSize(node: LLVMMetadataRef) -> c_int;
    pub fn OclMDNodeOperand(node: LLVMMetadataRef, index: c_uint) -> LLVMMetadataRef;
    pub fn OclMDString(string: LLVMMetadataRef, length: *mut usize) -> *const c_char;
    pub fn OclMDValue(wrapper: LLVMMetadataRef) -> LLVMValueRef;
    pub fn OclGetAttachment(global: LLVMValueRef, kind: c_uint) -> LLVMMetadataRef;
    pub fn OclNamedMDSize(named: LLVMNamedMDNodeRef) -> c_uint;
    pub fn OclNamedMDOperand(named: LLVMNamedMDNodeRef, index: c_uint) -> LLVMMetadataRef;
    pub fn OclSetNamedMD(named: LLVMNamedMDNodeRef, nodes: *const LLVMMetadataRef, count: usize);
    pub fn OclSetNamedMDOperand(named: LLVMNamedMDNodeRef, index: c_uint, node: LLVMMetadataRef);
    pub fn OclEraseNamedMD(named: LLVMNamedMDNodeRef);
}

// excerpt.cpp
unsafe extern "C" {
    pub fn OclReadExcerpt(
        user: LLVMModuleRef,
        bitcode: *const u8,
        length: usize,
        has_any: *mut bool,
    ) -> LLVMModuleRef;
}

// memory.cpp
unsafe extern "C" {
    pub fn OclEmitGEPOffset(gep: LLVMValueRef) -> LLVMValueRef;
    pub fn OclAllocationSize(slot: LLVMValueRef, bytes: *mut u64) -> bool;
    pub fn OclSignificantBits(integer: LLVMValueRef, place: LLVMValueRef, is_signed: bool) -> u32;
    pub fn OclKnownTrailingZeros(integer: LLVMValueRef, place: LLVMValueRef) -> u32;
    pub fn OclMayWriteToMemory(instruction: LLVMValueRef) -> bool;
    pub fn OclExpandToLoop(call: LLVMValueRef);
    pub fn OclFoldLoad(variable: LLVMValueRef, ty: LLVMTypeRef, offset: u64) -> LLVMValueRef;
    pub fn OclReplaceInitializer(variable: LLVMValueRef, contents: LLVMValueRef);
    pub fn OclFoldConstant(constant: LLVMValueRef, place: LLVMValueRef) -> LLVMValueRef;
    pub fn OclExpressionAsInstruction(
        expression: LLVMValueRef,
        before: LLVMValueRef,
        user: LLVMValueRef,
    ) -> LLVMValueRef;
}

// passes.cpp
unsafe extern "C" {
    pub fn OclRunPipeline(
        module: LLVMModuleRef,
        machine: LLVMTargetMachineRef,
        text: *const c_char,
        length: usize,
        hooks: *const PassHooks,
        vectorize: bool,
        verify_each: bool,
    ) -> LLVMErrorRef;
    pub fn OclRunFunctionPasses(
        f: LLVMValueRef,
        machine: LLVMTargetMachineRef,
        text: *const c_char,
        length: usize,
    ) -> LLVMErrorRef;
    pub fn OclInferAddressSpaces(function: LLVMValueRef, generic: c_uint);
    pub fn OclListPasses() -> *mut c_char;
}

// plugin.cpp
#[cfg(feature = "plugin")]
unsafe extern "C" {
    pub fn OclExtendBuilder(builder: *mut c_void, hooks: *const PluginHooks, start: *const c_char);
    pub fn OclAddFlag(
        name: *const c_char,
        value: *const c_char,
        help: *const c_char,
    ) -> *const c_void;
    pub fn OclFlagValue(flag: *const c_void, index: usize) -> *const c_char;
    pub fn OclHasFlag(name: *const c_char) -> bool;
    pub fn OclReport(
        module: LLVMModuleRef,
        severity: llvm_sys::LLVMDiagnosticSeverity,
        message: *const c_char,
    );
    pub fn OclReportAt(
        module: LLVMModuleRef,
        function: *const c_char,
        file: *const c_char,
        line: c_uint,
        column: c_uint,
        message: *const c_char,
    );
    pub fn OclWrite(stream: *mut c_void, bytes: *const c_char, length: usize);
}

// support.cpp
unsafe extern "C" {
    pub fn OclInitializeTargets();
    pub fn OclKnowsCPU(machine: LLVMTargetMachineRef, cpu: *const c_char) -> bool;
    pub fn OclVerify(module: LLVMModuleRef, broken_debug_info: *mut bool) -> *mut c_char;
    pub fn OclSwapFlag(name: *const c_char, value: bool) -> bool;
    pub fn OclDemangle(symbol: *const c_char, length: usize) -> *mut c_char;
    pub fn OclIntrinsicBaseName(id: c_uint, length: *mut usize) -> *const c_char;
    pub fn OclOnFatalErrorInThread(hook: extern "C" fn(*const c_char, *const c_char) -> !);
    pub fn OclOnCrash(hook: extern "C" fn(*const c_char, *const c_char));
    pub fn OclEmit(
        machine: LLVMTargetMachineRef,
        module: LLVMModuleRef,
        file_type: LLVMCodeGenFileType,
        error: *mut *mut c_char,
        code: *mut LLVMMemoryBufferRef,
    );
}

// value_map.cpp
unsafe extern "C" {
    pub fn OclCreateMapper(hook: TypeHook, data: *const c_void) -> *mut c_void;
    pub fn OclDisposeMapper(mapper: *mut c_void);
    pub fn OclAddMapping(mapper: *mut c_void, old: LLVMValueRef, new: LLVMValueRef);
    pub fn OclMapConstant(mapper: *mut c_void, old: LLVMValueRef) -> LLVMValueRef;
    pub fn OclRemapFunction(mapper: *mut c_void, function: LLVMValueRef);
    pub fn OclRetypeVariable(
        old: LLVMValueRef,
        contents: LLVMTypeRef,
        space: c_uint,
    ) -> LLVMValueRef;
    pub fn OclRetypeFunction(old: LLVMValueRef, ty: LLVMTypeRef) -> LLVMValueRef;
    pub fn OclDropAllReferences(user: LLVMValueRef);
    pub fn OclRemangleIntrinsic(function: LLVMValueRef) -> LLVMValueRef;
}
