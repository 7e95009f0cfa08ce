//! Metadata attached to instructions.

use inkwell::values::{AsValueRef, InstructionValue};
use llvm_sys::core::{LLVMGetMetadata, LLVMMetadataAsValue, LLVMSetMetadata};

use super::{InstructionExt, Metadata};

pub trait TagExt<'ctx>: Copy {
    fn has_tag(self, name: &str) -> bool;
    /// Replaces an attachment, or removes it.
    fn set_tag(self, name: &str, node: Option<Metadata<'ctx>>);
}

impl<'ctx> TagExt<'ctx> for InstructionValue<'ctx> {
    fn has_tag(self, name: &str) -> bool {
        let kind = self.function().get_type().get_context().get_kind_id(name);
        // SAFETY: this is an instruction.
        !unsafe { LLVMGetMetadata(self.as_value_ref(), kind) }.is_null()
    }

    fn set_tag(self, name: &str, node: Option<Metadata<'ctx>>) {
        let context = self.function().get_type().get_context();
        // SAFETY: `node_raw` yields only nodes. As a value, a node of one constant collapses into
        // the constant, which `LLVMSetMetadata` wraps again.
        unsafe {
            let node = node.map_or(std::ptr::null_mut(), |node| {
                LLVMMetadataAsValue(context.raw(), node.node_raw())
            });
            LLVMSetMetadata(self.as_value_ref(), context.get_kind_id(name), node);
        }
    }
}
