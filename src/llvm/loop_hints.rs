//! The hints on the branch that closes a loop, such as `llvm.loop.unroll.disable`.

use std::collections::HashMap;

use inkwell::values::{AsValueRef, InstructionValue};
use llvm_sys::core::{LLVMMetadataAsValue, LLVMSetMetadata, LLVMValueAsMetadata};
use llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};

use super::{Metadata, Value};

/// The names of a latch's hints.
pub fn loop_hints(latch: InstructionValue) -> Vec<String> {
    let hints = identity(latch).into_iter().flat_map(Metadata::operands);
    hints.filter_map(|hint| Some(hint.operands().first()?.as_str()?.into_owned())).collect()
}

/// Gives one more hint to each latch that has any. The latches of one loop still share their node.
pub fn add_loop_hint<'ctx>(latches: impl IntoIterator<Item = InstructionValue<'ctx>>, name: &str) {
    let mut renewed = HashMap::new();
    for (latch, old) in latches.into_iter().filter_map(|latch| Some((latch, identity(latch)?))) {
        let context = Value::of(latch).ty().context();
        // SAFETY: replacing the temporary node also frees it. The new node then refers to itself,
        // which makes it distinct, so it stays where it is.
        let new = *renewed.entry(old).or_insert_with(|| unsafe {
            let itself = LLVMTemporaryMDNode(context.raw(), std::ptr::null_mut(), 0);
            let hint = Metadata::node(context, [Metadata::string(context, name)]);
            let hints = old.operands().into_iter().skip(1).chain([hint]);
            let new = Metadata::node(context, Metadata::from_raw(itself).into_iter().chain(hints));
            LLVMMetadataReplaceAllUsesWith(itself, new.node_raw());
            LLVMMetadataAsValue(context.raw(), new.node_raw())
        });
        // SAFETY: `new` is a node of the latch's context.
        unsafe { LLVMSetMetadata(latch.as_value_ref(), kind(latch), new) };
    }
}

fn kind(latch: InstructionValue) -> u32 {
    Value::of(latch).ty().context().get_kind_id("llvm.loop")
}

/// The node that lists a loop's hints, after itself.
fn identity(latch: InstructionValue) -> Option<Metadata> {
    let node = latch.get_metadata(kind(latch))?;
    // SAFETY: an instruction's attachment is a node of its context.
    unsafe { Metadata::from_raw(LLVMValueAsMetadata(node.as_value_ref())) }
}
