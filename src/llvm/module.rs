//! Modules: their declarations, their named metadata, verifying and linking.

use inkwell::intrinsics::Intrinsic;
use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::values::FunctionValue;
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMDebugMetadataVersion, LLVMGetModuleDebugMetadataVersion};
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::LLVMNamedMDNodeRef;

use super::errors::catch_errors;
use super::read::{read_excerpt, read_lazily};
use super::{FunctionExt, Metadata, Type, Value, ffi, take_message};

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
    /// Whether there is such a list, empty or not.
    fn has_named_metadata(&self, name: &str) -> bool;
    /// Makes an empty list, unless there is one of that name.
    fn add_named_metadata(&self, name: &str);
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
    /// The function of that name, declared to take these arguments if it is new.
    fn declare_for(
        &self,
        name: &str,
        result: Type<'ctx>,
        arguments: &[Value<'ctx>],
    ) -> FunctionValue<'ctx> {
        self.declare(name, result, &Vec::from_iter(arguments.iter().map(|argument| argument.ty())))
    }
    /// The declaration of an intrinsic. Panics if LLVM has none of that name.
    fn intrinsic(&self, name: &str, overloads: &[Type<'ctx>]) -> FunctionValue<'ctx>;
    /// Moves every global and every pointer of one address space to another. Functions that take
    /// or give such pointers are replaced.
    fn move_address_space(&self, from: u32, to: u32);
    /// Cuts debug information down to `.file` and `.loc` directives.
    fn emit_only_line_directives(&self);
    /// Links in, as internal functions, what the module needs of a library in bitcode. If it
    /// `reads_excerpt`, LLVM never sees the rest. A function that `is_withheld` serves only the library's own calls.
    fn link_needed(
        &self,
        library: &[u8],
        reads_excerpt: bool,
        is_withheld: &dyn Fn(&str) -> bool,
    ) -> Result<(), String>;
    /// Links in all of another module, which takes this one's triple.
    fn link_whole(&self, other: Module<'ctx>) -> Result<(), String>;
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
        !has_aliases && assembly == 0 && !self.has_named_metadata("llvm.dbg.cu")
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
        if broken_debug_info || (outdated && self.has_named_metadata("llvm.dbg.cu")) {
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

    fn has_named_metadata(&self, name: &str) -> bool {
        find_named(self, name).is_some()
    }

    fn add_named_metadata(&self, name: &str) {
        // SAFETY: the pointer and length describe `name`.
        unsafe {
            LLVMGetOrInsertNamedMetadata(self.as_mut_ptr(), name.as_ptr().cast(), name.len())
        };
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

    fn intrinsic(&self, name: &str, overloads: &[Type<'ctx>]) -> FunctionValue<'ctx> {
        let overloads = Vec::from_iter(overloads.iter().filter_map(|ty| ty.as_basic()));
        Intrinsic::find(name)
            .and_then(|intrinsic| intrinsic.get_declaration(self, &overloads))
            .unwrap_or_else(|| panic!("LLVM has no intrinsic {name}"))
    }

    fn move_address_space(&self, from: u32, to: u32) {
        super::address_spaces::renumber(self, from, to);
    }

    fn emit_only_line_directives(&self) {
        // SAFETY: it takes any module.
        unsafe { ffi::OclEmitOnlyLineDirectives(self.as_mut_ptr()) }
    }

    fn link_needed(
        &self,
        library: &[u8],
        reads_excerpt: bool,
        is_withheld: &dyn Fn(&str) -> bool,
    ) -> Result<(), String> {
        let context = self.get_context();
        let outcome = catch_errors(context, || {
            // SAFETY: the linker consumes the lazy module while its bitcode is still there.
            unsafe {
                let library = if reads_excerpt {
                    read_excerpt(self, library)?
                } else {
                    Some(read_lazily(context.raw(), library)?)
                };
                let Some(library) = library else { return Ok(()) };
                LLVMSetTarget(library, LLVMGetTarget(self.as_mut_ptr()));
                LLVMSetDataLayout(library, LLVMGetDataLayoutStr(self.as_mut_ptr()));
                let mut next = LLVMGetFirstFunction(library);
                while let Some(function) = Value::from_raw(next) {
                    if LLVMIsDeclaration(next) == 0 && is_withheld(&function.name()) {
                        LLVMSetLinkage(next, llvm_sys::LLVMLinkage::LLVMInternalLinkage);
                    }
                    next = LLVMGetNextFunction(next);
                }
                match ffi::OclLinkNeeded(self.as_mut_ptr(), library) {
                    false => Ok(()),
                    true => Err("the linker failed".to_owned()),
                }
            }
        });
        outcome?
    }

    fn link_whole(&self, other: Module<'ctx>) -> Result<(), String> {
        other.set_triple(&self.get_triple());
        other.set_data_layout(&self.get_data_layout());
        let other = std::mem::ManuallyDrop::new(other);
        // SAFETY: the linker consumes the other module, which is therefore not dropped.
        let link = || unsafe { LLVMLinkModules2(self.as_mut_ptr(), other.as_mut_ptr()) };
        match catch_errors(self.get_context(), link)? {
            0 => Ok(()),
            _ => Err("the linker failed".to_owned()),
        }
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
