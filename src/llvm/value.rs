//! Values and types of any kind.

use std::marker::PhantomData;
use std::{fmt, iter};

use inkwell::targets::TargetData;
use inkwell::types::{BasicType, BasicTypeEnum};
use inkwell::values::{
    AsValueRef, BasicValueEnum, FunctionValue, GlobalValue, InstructionValue, IntValue,
};
use llvm_sys::LLVMTypeKind;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMTypeRef, LLVMValueRef};

use super::{collect_values, ffi, take_message, text};

/// Any LLVM value, images and samplers included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value<'ctx>(LLVMValueRef, PhantomData<&'ctx ()>);

/// Any LLVM type, target extension types included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type<'ctx>(LLVMTypeRef, PhantomData<&'ctx ()>);

impl<'ctx> Value<'ctx> {
    /// Forgets the kind of an inkwell value.
    pub fn of(value: impl inkwell::values::AnyValue<'ctx>) -> Self {
        Self(value.as_value_ref(), PhantomData)
    }

    /// # Safety
    /// `raw` is null or a live value of the context `'ctx`.
    pub(super) unsafe fn from_raw(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    /// # Safety
    /// `raw` is a live value of the context `'ctx`.
    pub(super) unsafe fn new(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMValueRef {
        self.0
    }

    fn is(self, test: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> bool {
        // SAFETY: the `LLVMIsA*` functions take any value.
        !unsafe { test(self.0) }.is_null()
    }

    pub fn ty(self) -> Type<'ctx> {
        // SAFETY: every value has a type.
        unsafe { Type::new(LLVMTypeOf(self.0)) }
    }

    pub fn name(self) -> String {
        let mut length = 0;
        // SAFETY: LLVM returns the name's bytes and their count. They are copied at once.
        unsafe { text(LLVMGetValueName2(self.0, &mut length), length) }.into_owned()
    }

    pub fn set_name(self, name: &str) {
        // SAFETY: the pointer and length describe `name`.
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub fn as_instruction(self) -> Option<InstructionValue<'ctx>> {
        // SAFETY: the kind is checked first.
        self.is(LLVMIsAInstruction).then(|| unsafe { InstructionValue::new(self.0) })
    }

    pub fn as_function(self) -> Option<FunctionValue<'ctx>> {
        // SAFETY: inkwell checks the kind.
        unsafe { FunctionValue::new(self.0) }
    }

    pub fn as_global_variable(self) -> Option<GlobalValue<'ctx>> {
        // SAFETY: the kind is checked first.
        self.is(LLVMIsAGlobalVariable).then(|| unsafe { GlobalValue::new(self.0) })
    }

    /// The value as inkwell sees it, if inkwell can represent its type.
    pub fn as_basic(self) -> Option<BasicValueEnum<'ctx>> {
        // SAFETY: the type is checked first.
        self.ty().as_basic().map(|_| unsafe { BasicValueEnum::new(self.0) })
    }

    pub fn as_int(self) -> Option<IntValue<'ctx>> {
        self.as_basic()?.try_into().ok()
    }

    /// The value of an integer constant of at most 64 bits, zero-extended.
    pub fn as_constant_int(self) -> Option<u64> {
        self.as_int()?.get_zero_extended_constant()
    }

    /// The function that this is a parameter of.
    pub fn parameter_of(self) -> Option<FunctionValue<'ctx>> {
        let is_parameter = self.is(LLVMIsAArgument);
        // SAFETY: the kind is checked first.
        is_parameter.then(|| unsafe { FunctionValue::new(LLVMGetParamParent(self.0)) })?
    }

    /// True for literals, constant expressions and the addresses of globals.
    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_inline_assembly(self) -> bool {
        self.is(LLVMIsAInlineAsm)
    }

    /// True for `undef` and `poison`.
    pub fn is_undefined(self) -> bool {
        self.is(LLVMIsAUndefValue)
    }

    /// The initializer of a global variable.
    pub fn initializer(self) -> Option<Self> {
        self.as_global_variable()?;
        // SAFETY: the kind was checked above.
        unsafe { Self::from_raw(LLVMGetInitializer(self.0)) }
    }

    /// The bytes of a constant array of `i8`, up to the first NUL.
    pub fn as_c_string(self) -> Option<Vec<u8>> {
        let array = self.as_basic().filter(|value| value.is_array_value())?.into_array_value();
        let bytes = match self.is(LLVMIsAConstantDataArray) {
            true => array.is_const_string().then(|| array.as_const_string())??,
            false => self.is(LLVMIsAConstantAggregateZero).then_some(&[][..])?,
        };
        bytes.split(|&byte| byte == 0).next().map(<[u8]>::to_vec)
    }

    /// The operands of an instruction or constant; none for other values.
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        let count = match self.is(LLVMIsAUser) {
            // SAFETY: every user has an operand count.
            true => unsafe { LLVMGetNumOperands(self.0) as u32 },
            false => 0,
        };
        // SAFETY: the index is in range.
        (0..count).map(move |index| unsafe { Self::new(LLVMGetOperand(self.0, index)) })
    }

    /// The value behind a cast that keeps all the bits that a handle has, or behind a `freeze`.
    pub fn cast_source(self) -> Option<Self> {
        use llvm_sys::LLVMOpcode::*;
        // SAFETY: each opcode getter is called on its own kind of value.
        let opcode = unsafe {
            match self.is(LLVMIsAConstantExpr) {
                true => LLVMGetConstOpcode(self.0),
                false => LLVMGetInstructionOpcode(self.as_instruction()?.as_value_ref()),
            }
        };
        let keeps_bits = match opcode {
            LLVMBitCast | LLVMAddrSpaceCast | LLVMIntToPtr | LLVMZExt | LLVMFreeze => true,
            LLVMPtrToInt | LLVMTrunc => self.ty().int_width() >= Some(32),
            _ => false,
        };
        self.operands().next().filter(|_| keeps_bits)
    }

    /// One entry for each use, so a user may appear twice.
    pub fn users(self) -> Vec<Self> {
        let present = |used: llvm_sys::prelude::LLVMUseRef| (!used.is_null()).then_some(used);
        // SAFETY: the use list is not changed while it is walked.
        unsafe {
            iter::successors(present(LLVMGetFirstUse(self.0)), |&used| {
                present(LLVMGetNextUse(used))
            })
            .map(|used| Self::new(LLVMGetUser(used)))
            .collect()
        }
    }

    pub fn is_used(self) -> bool {
        // SAFETY: any value may be asked.
        !unsafe { LLVMGetFirstUse(self.0) }.is_null()
    }

    pub fn replace_uses_with(self, new: Self) {
        assert_eq!(self.ty(), new.ty(), "a replacement must keep the type");
        // SAFETY: the types are equal.
        unsafe { LLVMReplaceAllUsesWith(self.0, new.0) }
    }

    /// The arguments, globals, stack slots and other values that a pointer may be based on.
    pub fn underlying_objects(self) -> Vec<Self> {
        // SAFETY: the sink and its data come as a pair.
        collect_values(|sink, data| unsafe { ffi::OclUnderlyingObjects(self.0, sink, data) })
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the result is a fresh message.
        let printed = unsafe { take_message(LLVMPrintValueToString(self.0)) };
        f.write_str(printed.unwrap_or_default().trim())
    }
}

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
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the result is a fresh message.
        let printed = unsafe { take_message(LLVMPrintTypeToString(self.0)) };
        f.write_str(&printed.unwrap_or_default())
    }
}
