//! Metadata, kept apart from values.

use std::borrow::Cow;
use std::marker::PhantomData;

use inkwell::context::ContextRef;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMMetadataRef;

use super::{Value, ffi, text};

/// A metadata node, string or value, or the `null` operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Metadata<'ctx>(LLVMMetadataRef, PhantomData<&'ctx ()>);

impl<'ctx> Metadata<'ctx> {
    /// # Safety
    /// `raw` is null or metadata of the context `'ctx`.
    pub(super) unsafe fn from_raw(raw: LLVMMetadataRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    /// The raw pointer, for calls that take only nodes.
    pub(super) fn node_raw(self) -> LLVMMetadataRef {
        assert!(self.size().is_some(), "this must be a metadata node");
        self.0
    }

    pub fn node(context: ContextRef<'ctx>, operands: impl IntoIterator<Item = Self>) -> Self {
        let mut raw: Vec<_> = operands.into_iter().map(|operand| operand.0).collect();
        // SAFETY: the pointer and length describe `raw`.
        let node = unsafe { LLVMMDNodeInContext2(context.raw(), raw.as_mut_ptr(), raw.len()) };
        Self(node, PhantomData)
    }

    pub fn string(context: ContextRef<'ctx>, string: &str) -> Self {
        let (start, length) = (string.as_ptr().cast(), string.len());
        // SAFETY: the pointer and length describe `string`.
        Self(unsafe { LLVMMDStringInContext2(context.raw(), start, length) }, PhantomData)
    }

    pub fn constant(value: Value<'ctx>) -> Self {
        assert!(value.is_constant());
        // SAFETY: any constant can be wrapped.
        Self(unsafe { LLVMValueAsMetadata(value.raw()) }, PhantomData)
    }

    /// An `i32`.
    pub fn int(context: ContextRef<'ctx>, number: u32) -> Self {
        Self::constant(Value::word(context, number))
    }

    /// A node of `i32`s.
    pub fn numbers(context: ContextRef<'ctx>, numbers: impl IntoIterator<Item = u32>) -> Self {
        Self::node(context, numbers.into_iter().map(|number| Self::int(context, number)))
    }

    /// An operand is null once the value that it named has been erased.
    pub(super) fn is_null(self) -> bool {
        self.0.is_null()
    }

    fn size(self) -> Option<u32> {
        // SAFETY: the pointer is checked first.
        (!self.0.is_null()).then(|| unsafe { ffi::OclMDNodeSize(self.0) }.try_into().ok())?
    }

    /// The operands of a node; none for anything else.
    pub fn operands(self) -> Vec<Self> {
        // SAFETY: this is a node, and the indices are in range.
        (0..self.size().unwrap_or(0))
            .map(|index| Self(unsafe { ffi::OclMDNodeOperand(self.0, index) }, PhantomData))
            .collect()
    }

    pub fn as_str(self) -> Option<Cow<'ctx, str>> {
        let mut length = 0;
        // SAFETY: the pointer is checked first.
        let start =
            (!self.0.is_null()).then(|| unsafe { ffi::OclMDString(self.0, &mut length) })?;
        // SAFETY: a metadata string lives as long as its context.
        (!start.is_null()).then(|| unsafe { text(start, length) })
    }

    pub fn as_value(self) -> Option<Value<'ctx>> {
        // SAFETY: the pointer is checked first.
        (!self.0.is_null()).then(|| unsafe { Value::from_raw(ffi::OclMDValue(self.0)) })?
    }

    pub fn as_u32(self) -> Option<u32> {
        self.as_value()?.as_constant_int()?.try_into().ok()
    }
}
