//! Building instructions that take or give handles.

use inkwell::builder::{Builder, BuilderError};
use inkwell::types::BasicTypeEnum;
use inkwell::values::{AsValueRef, FunctionValue, InstructionValue, IntValue, PointerValue};
use llvm_sys::core::*;

use super::{FunctionExt, InstructionExt, Type, Value};

pub trait BuilderExt<'ctx> {
    /// A builder that inserts before `instruction`, with its source position.
    fn before(instruction: InstructionValue<'ctx>) -> Self;
    /// Calls `function` with its own calling convention. Panics if the types do not match.
    fn call(&self, function: FunctionValue<'ctx>, arguments: &[Value<'ctx>]) -> Value<'ctx>;
    /// Converts between pointers and integers. Other types can only stay as they are.
    fn cast_handle(&self, value: Value<'ctx>, ty: Type<'ctx>) -> Option<Value<'ctx>>;
    /// The address `offset` bytes after `base`.
    fn byte_offset(
        &self,
        base: PointerValue<'ctx>,
        offset: IntValue<'ctx>,
    ) -> Result<PointerValue<'ctx>, BuilderError>;
    /// The address of one `i32` of an array.
    fn word_at(&self, words: PointerValue<'ctx>, index: IntValue<'ctx>) -> PointerValue<'ctx>;
    /// A select whose operands are all still to be set. LLVM's builder would fold it away.
    fn empty_select(&self, ty: BasicTypeEnum<'ctx>, name: &str) -> InstructionValue<'ctx>;
    /// A copy of `instruction`.
    fn copy(&self, instruction: InstructionValue<'ctx>) -> InstructionValue<'ctx>;
}

impl<'ctx> BuilderExt<'ctx> for Builder<'ctx> {
    fn before(instruction: InstructionValue<'ctx>) -> Self {
        let context = instruction.function().get_type().get_context();
        let builder = context.create_builder();
        builder.position_before(&instruction);
        builder
    }

    fn call(&self, function: FunctionValue<'ctx>, arguments: &[Value<'ctx>]) -> Value<'ctx> {
        let expected = function.parameters().into_iter().map(Value::ty);
        assert!(expected.eq(arguments.iter().map(|argument| argument.ty())));
        assert!(self.get_insert_block().is_some());
        let mut raw: Vec<_> = arguments.iter().map(|argument| argument.raw()).collect();
        // SAFETY: the builder is positioned and the arguments match the function's type.
        unsafe {
            let call = LLVMBuildCall2(
                self.as_mut_ptr(),
                Type::of(function.get_type()).raw(),
                function.as_value_ref(),
                raw.as_mut_ptr(),
                raw.len() as u32,
                c"".as_ptr(),
            );
            LLVMSetInstructionCallConv(call, function.get_call_conventions());
            Value::new(call)
        }
    }

    fn cast_handle(&self, value: Value<'ctx>, ty: Type<'ctx>) -> Option<Value<'ctx>> {
        if value.ty() == ty {
            return Some(value);
        }
        let is_castable = |ty: Type| ty.address_space().or(ty.int_width()).is_some();
        // SAFETY: there is a cast between any two pointers or integers.
        (is_castable(value.ty()) && is_castable(ty)).then(|| unsafe {
            let opcode = LLVMGetCastOpcode(value.raw(), 0, ty.raw(), 0);
            Value::new(LLVMBuildCast(
                self.as_mut_ptr(),
                opcode,
                value.raw(),
                ty.raw(),
                c"".as_ptr(),
            ))
        })
    }

    fn byte_offset(
        &self,
        base: PointerValue<'ctx>,
        offset: IntValue<'ctx>,
    ) -> Result<PointerValue<'ctx>, BuilderError> {
        let byte = offset.get_type().get_context().i8_type();
        // SAFETY: any one index suits an array of bytes.
        unsafe { self.build_gep(byte, base, &[offset], "") }
    }

    fn word_at(&self, words: PointerValue<'ctx>, index: IntValue<'ctx>) -> PointerValue<'ctx> {
        let word = index.get_type().get_context().i32_type();
        // SAFETY: any one index suits an array of words.
        unsafe { self.build_gep(word, words, &[index], "") }.expect("the builder is positioned")
    }

    fn empty_select(&self, ty: BasicTypeEnum<'ctx>, name: &str) -> InstructionValue<'ctx> {
        let block = self.get_insert_block().expect("the builder is positioned");
        let unset = Type::of(block.get_context().bool_type()).poison().raw();
        let side = Type::of(ty).poison().raw();
        // SAFETY: the builder is positioned. A condition that is an instruction prevents folding,
        // and has no use left when it is erased.
        let select = unsafe {
            let condition = LLVMBuildFreeze(self.as_mut_ptr(), unset, c"".as_ptr());
            let select = LLVMBuildSelect(self.as_mut_ptr(), condition, side, side, c"".as_ptr());
            LLVMSetOperand(select, 0, unset);
            LLVMInstructionEraseFromParent(condition);
            InstructionValue::new(select)
        };
        select.value().set_name(name);
        select
    }

    fn copy(&self, instruction: InstructionValue<'ctx>) -> InstructionValue<'ctx> {
        let copy = instruction.explicit_clone();
        self.insert_instruction(&copy, None);
        copy
    }
}
