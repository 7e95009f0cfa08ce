//! Types of any kind.

use std::fmt;
use std::marker::PhantomData;

use inkwell::context::ContextRef;
use inkwell::targets::TargetData;
use inkwell::types::{BasicType, BasicTypeEnum};
use llvm_sys::LLVMTypeKind;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMTypeRef;

use super::{Value, take_message};

/// Any LLVM type, target extension types included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type<'ctx>(LLVMTypeRef, PhantomData<&'ctx ()>);

impl<'ctx> Type<'ctx> {
    /// Forgets the kind of an inkwell type.
    pub fn of(ty: impl inkwell::types::AnyType<'ctx>) -> Self {
        Self(ty.as_type_ref(), PhantomData)
    }

    /// # Safety
    /// `raw` is a type of the context `'ctx`.
    pub(super) unsafe fn new(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMTypeRef {
        self.0
    }

    fn kind(self) -> LLVMTypeKind {
        // SAFETY: every type has a kind.
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn context(self) -> ContextRef<'ctx> {
        // SAFETY: a type's context outlives it.
        unsafe { ContextRef::new(LLVMGetTypeContext(self.raw())) }
    }

    /// The type as inkwell sees it, if inkwell can represent it.
    pub fn as_basic(self) -> Option<BasicTypeEnum<'ctx>> {
        use LLVMTypeKind::*;
        let known = matches!(
            self.kind(),
            LLVMHalfTypeKind
                | LLVMFloatTypeKind
                | LLVMDoubleTypeKind
                | LLVMIntegerTypeKind
                | LLVMPointerTypeKind
                | LLVMStructTypeKind
                | LLVMArrayTypeKind
                | LLVMVectorTypeKind
        );
        // SAFETY: the kind is checked first.
        known.then(|| unsafe { BasicTypeEnum::new(self.0) })
    }

    pub fn int_width(self) -> Option<u32> {
        match self.as_basic()? {
            BasicTypeEnum::IntType(int) => Some(int.get_bit_width()),
            _ => None,
        }
    }

    /// The width of an integer or floating-point type.
    pub fn scalar_bits(self) -> Option<u32> {
        match self.kind() {
            LLVMTypeKind::LLVMHalfTypeKind => Some(16),
            LLVMTypeKind::LLVMFloatTypeKind => Some(32),
            LLVMTypeKind::LLVMDoubleTypeKind => Some(64),
            _ => self.int_width(),
        }
    }

    /// Whether it is a floating-point type that OpenCL lacks, or a vector of one.
    pub fn is_foreign_float(self) -> bool {
        use LLVMTypeKind::*;
        matches!(
            self.lanes().0.kind(),
            LLVMBFloatTypeKind | LLVMFP128TypeKind | LLVMX86_FP80TypeKind | LLVMPPC_FP128TypeKind
        )
    }

    /// Whether it is `half`, or a vector of that.
    pub fn has_halves(self) -> bool {
        self.lanes().0.float_width() == Some(16)
    }

    pub fn is_void(self) -> bool {
        self.kind() == LLVMTypeKind::LLVMVoidTypeKind
    }

    pub fn float_width(self) -> Option<u32> {
        self.scalar_bits().filter(|_| self.int_width().is_none())
    }

    /// The address space of a pointer type.
    pub fn address_space(self) -> Option<u32> {
        let is_pointer = self.kind() == LLVMTypeKind::LLVMPointerTypeKind;
        // SAFETY: the kind is checked first.
        is_pointer.then(|| unsafe { LLVMGetPointerAddressSpace(self.0) })
    }

    /// The element type and lane count of a vector; any other type itself, and 1.
    pub fn lanes(self) -> (Self, u32) {
        match self.as_basic() {
            // SAFETY: a vector has an element type.
            Some(BasicTypeEnum::VectorType(vector)) => unsafe {
                (Self::new(LLVMGetElementType(self.0)), vector.get_size())
            },
            _ => (self, 1),
        }
    }

    /// The element type of an array.
    pub fn array_element(self) -> Option<Self> {
        let is_array = self.kind() == LLVMTypeKind::LLVMArrayTypeKind;
        // SAFETY: the kind is checked first.
        is_array.then(|| unsafe { Self::new(LLVMGetElementType(self.0)) })
    }

    /// The vector with `count` lanes of a number type; for 1 the type itself.
    pub fn with_lanes(self, count: u32) -> Self {
        assert!(count > 0 && self.scalar_bits().is_some());
        // SAFETY: any number can be a lane.
        if count == 1 { self } else { unsafe { Self::new(LLVMVectorType(self.0, count)) } }
    }

    /// The name and integer parameters of a target extension type.
    pub fn target_extension(self) -> Option<(String, Vec<u32>)> {
        // SAFETY: the kind is checked first, and the indices are in range.
        (self.kind() == LLVMTypeKind::LLVMTargetExtTypeKind).then(|| unsafe {
            let name = std::ffi::CStr::from_ptr(LLVMGetTargetExtTypeName(self.0));
            let parameters = (0..LLVMGetTargetExtTypeNumIntParams(self.0))
                .map(|index| LLVMGetTargetExtTypeIntParam(self.0, index));
            (name.to_string_lossy().into_owned(), parameters.collect())
        })
    }

    /// The `sizeof` of a type that has one and that inkwell can represent.
    pub fn size(self, layout: &TargetData) -> Option<u32> {
        let ty = self.as_basic().filter(BasicType::is_sized)?;
        layout.get_abi_size(&ty).try_into().ok()
    }

    /// The zero of a type that has one, events included.
    pub fn null(self) -> Value<'ctx> {
        // SAFETY: the type is live.
        unsafe { Value::new(LLVMConstNull(self.0)) }
    }

    pub fn poison(self) -> Value<'ctx> {
        // SAFETY: any type has a poison value.
        unsafe { Value::new(LLVMGetPoison(self.0)) }
    }

    /// The members of a struct that has a size and is not packed.
    pub fn plain_members(self) -> Option<Vec<Self>> {
        let raw = self.raw();
        // SAFETY: the kind is checked first, and the indices are in range.
        unsafe {
            let is_plain = LLVMGetTypeKind(raw) == LLVMTypeKind::LLVMStructTypeKind
                && LLVMTypeIsSized(raw) != 0
                && LLVMIsPackedStruct(raw) == 0;
            is_plain.then(|| {
                (0..LLVMCountStructElementTypes(raw))
                    .map(|index| Self::new(LLVMStructGetTypeAtIndex(raw, index)))
                    .collect()
            })
        }
    }

    /// The type, its first member, that one's first member, and so on.
    pub fn first_members(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |ty| ty.plain_members()?.first().copied())
    }

    /// Whether all indices that suit `old` suit this type too.
    pub(super) fn extends(self, old: Self) -> bool {
        self == old
            || self.plain_members().zip(old.plain_members()).is_some_and(|(new, old)| {
                new.len() >= old.len() && new.iter().zip(old).all(|(new, old)| new.extends(old))
            })
    }

    /// A struct without a name that is distinct from every other. It prints as `%0`.
    pub fn distinct_struct(context: ContextRef<'ctx>, members: &[Self]) -> Self {
        let mut raw: Vec<_> = members.iter().map(|member| member.raw()).collect();
        // SAFETY: the struct is new, and the pointer and length describe `raw`.
        unsafe {
            let ty = LLVMStructCreateNamed(context.raw(), c"".as_ptr());
            LLVMStructSetBody(ty, raw.as_mut_ptr(), raw.len() as u32, 0);
            Self::new(ty)
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the result is a fresh message.
        let printed = unsafe { take_message(LLVMPrintTypeToString(self.0)) };
        f.write_str(&printed.unwrap_or_default())
    }
}
