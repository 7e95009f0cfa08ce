//! Taking a part out of a module, and putting parts together again.
//!
//! A context belongs to one thread, so parts travel as bitcode.

use std::collections::HashSet;
use std::iter::successors;

use inkwell::context::Context;
use inkwell::module::Module;
use llvm_sys::core::*;
use llvm_sys::linker::LLVMLinkModules2;

use super::errors::{catch_errors, check};
use super::read::read_lazily;
use super::{FunctionExt, Metadata, ModuleExt, Value, VariableExt, ffi, text};

/// Some of the definitions of a valid module.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub bitcode: &'a [u8],
    /// The functions and variables to keep; by default all.
    pub names: Option<&'a HashSet<String>>,
}

impl Part<'_> {
    /// The bodies of the other functions are never read.
    pub fn load<'ctx>(self, context: &'ctx Context) -> Result<Module<'ctx>, String> {
        // SAFETY: all of the bitcode that is ever read is read before this function returns.
        let module = unsafe { Module::new(read_lazily(context.raw(), self.bitcode)?) };
        let is_other =
            |value: Value| self.names.is_some_and(|names| !names.contains(&value.name()));
        for function in module.definitions().into_iter().filter(|&f| is_other(Value::of(f))) {
            function.delete_body();
        }
        // SAFETY: the module is alive, and the error is consumed once.
        unsafe { check(ffi::OclMaterialize(module.as_mut_ptr())) }?;
        if self.names.is_some() {
            erase_unused(&module, is_other);
        }
        Ok(module)
    }
}

/// Replaces all that `module` defines by what the parts define.
pub fn replace_with_parts(module: &Module, parts: &[Vec<u8>]) -> Result<(), String> {
    module.definitions().into_iter().for_each(FunctionExt::delete_body);
    erase_unused(module, |_| true);
    let context = module.get_context();
    for part in parts {
        // SAFETY: the linker consumes the lazy module while its bitcode is still there.
        let failed = catch_errors(context, || unsafe {
            read_lazily(context.raw(), part).map(|part| LLVMLinkModules2(module.as_mut_ptr(), part))
        })??;
        if failed != 0 {
            return Err("the linker failed".to_owned());
        }
    }
    // The linker appends each part's copy of a list such as `!llvm.ident`.
    for name in list_names(module) {
        let (mut nodes, mut seen) = (module.named_metadata(&name), HashSet::new());
        nodes.retain(|&node| seen.insert(node));
        module.set_named_metadata(&name, &nodes);
    }
    Ok(())
}

/// Erases the chosen functions and variables that no code uses, and their annotations.
fn erase_unused(module: &Module, chosen: impl Fn(Value) -> bool) {
    for function in Vec::from_iter(module.get_functions()) {
        if chosen(Value::of(function)) && !function.is_referenced() {
            function.erase();
        }
    }
    let mut variables: Vec<_> = module.get_globals().filter(|&v| chosen(Value::of(v))).collect();
    // One variable may hold the address of another.
    loop {
        let before = variables.len();
        variables.retain(|variable| !variable.erase_if_unused());
        if variables.len() == before {
            break;
        }
    }
    let is_orphan = |node: &Metadata| node.operands().first().is_some_and(|first| first.is_null());
    for name in list_names(module) {
        let mut nodes = module.named_metadata(&name);
        if nodes.iter().any(is_orphan) {
            nodes.retain(|node| !is_orphan(node));
            module.set_named_metadata(&name, &nodes);
        }
    }
}

fn list_names(module: &Module) -> Vec<String> {
    let present = |list: llvm_sys::prelude::LLVMNamedMDNodeRef| (!list.is_null()).then_some(list);
    // SAFETY: the lists are not changed while they are walked, and each name is copied.
    unsafe {
        let first = present(LLVMGetFirstNamedMetadata(module.as_mut_ptr()));
        successors(first, |&list| present(LLVMGetNextNamedMetadata(list)))
            .map(|list| {
                let mut length = 0;
                text(LLVMGetNamedMetadataName(list, &mut length), length).into_owned()
            })
            .collect()
    }
}
