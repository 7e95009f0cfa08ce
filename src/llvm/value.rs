//! Values of any kind.

use std::marker::PhantomData;
use std::{fmt, iter};

use inkwell::context::ContextRef;
use inkwell::values::{
    AsValueRef, BasicValueEnum, FunctionValue, GlobalValue, InstructionOpcode, InstructionValue,
    IntValue,
};
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;

use super::{Type, collect_values, ffi, take_message, text};

/// Any LLVM value, images and samplers included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value<'ctx>(LLVMValueRef, PhantomData<&'ctx ()>);

impl<'ctx> Value<'ctx> {
    /// Forgets the kind of an inkwell value.
    pub fn of(value: impl inkwell::values::AnyValue<'ctx>) -> Self {
        Self(value.as_value_ref(), PhantomData)
    }

    /// A literal `i32`.
    pub fn word(context: ContextRef<'ctx>, number: u32) -> Self {
        Self::of(context.i32_type().const_int(number.into(), false))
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

    /// Names a new instruction. If it was folded to a literal, nothing happens.
    pub fn named(self, name: &str) -> Self {
        self.set_name(name);
        self
    }

    pub fn as_instruction(self) -> Option<InstructionValue<'ctx>> {
        // SAFETY: the kind is checked first.
        self.is(LLVMIsAInstruction).then(|| unsafe { InstructionValue::new(self.0) })
    }

    /// The instruction that this is, if it has that opcode.
    pub fn made_by(self, opcode: InstructionOpcode) -> Option<InstructionValue<'ctx>> {
        self.as_instruction().filter(|it| it.get_opcode() == opcode)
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

    /// The number of a floating-point literal of at most 64 bits.
    pub fn as_constant_float(self) -> Option<f64> {
        self.ty().float_width().and(self.constant_bits())?;
        Some(self.as_basic()?.into_float_value().get_constant()?.0)
    }

    /// The bits of an integer or floating-point literal of at most 64 bits.
    pub fn constant_bits(self) -> Option<u64> {
        // SAFETY: the kind is checked first, and the integer is as wide as the number.
        unsafe {
            if LLVMIsAConstantFP(self.raw()).is_null() {
                return self.as_constant_int();
            }
            let int = LLVMIntTypeInContext(self.ty().context().raw(), self.ty().scalar_bits()?);
            Value::new(LLVMConstBitCast(self.raw(), int)).as_constant_int()
        }
    }

    /// One element of a constant vector or array, if it has that many.
    pub fn element(self, index: u32) -> Option<Self> {
        let is_list = self.ty().lanes().0 != self.ty() || self.ty().array_element().is_some();
        if !is_list || !self.is_constant() {
            return None;
        }
        // SAFETY: this is a constant aggregate, and LLVM checks the index.
        unsafe { Self::from_raw(LLVMGetAggregateElement(self.0, index)) }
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
