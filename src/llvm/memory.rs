//! Addresses, and the instructions that compute and use them.

use std::collections::VecDeque;

use inkwell::AtomicOrdering;
use inkwell::attributes::AttributeLoc;
use inkwell::values::{
    AsValueRef, CallSiteValue, FunctionValue, GlobalValue, InstructionOpcode, InstructionValue,
};
use llvm_sys::LLVMOpcode;
use llvm_sys::core::*;

use super::{FunctionExt, InstructionExt, Type, Value, VariableExt, attribute_kind, ffi};

pub trait MemoryExt<'ctx>: Copy {
    /// Computes, just before a `getelementptr`, the bytes that it adds to its base.
    fn emit_offset(self) -> Value<'ctx>;
    /// Whether a `getelementptr` is known to add no negative number of bytes.
    fn only_advances(self) -> bool;
    /// The bytes that an `alloca` reserves, if that is a constant.
    fn allocated_bytes(self) -> Option<u64>;
    /// The type of one element of an `alloca`.
    fn allocated_type(self) -> Type<'ctx>;
    /// The type of what a load, a store or an atomic moves.
    fn moved_type(self) -> Type<'ctx>;
    /// The ordering of a load, a store, an `atomicrmw`, or a `cmpxchg` that succeeds.
    fn ordering(self) -> AtomicOrdering;
    /// Whether it may write, or order other accesses as a volatile or atomic load does.
    fn may_write_memory(self) -> bool;
    /// The largest power of two, up to 16, that certainly divides an integer used here.
    fn known_alignment(self, offset: Value<'ctx>) -> u32;
    /// The most bits that an integer used here needs, with its sign.
    fn signed_bits(self, integer: Value<'ctx>) -> u32;
    /// The same if it has no sign.
    fn unsigned_bits(self, integer: Value<'ctx>) -> u32;
    /// The alignment that a call states for a pointer argument, or else 1.
    fn argument_alignment(self, index: u32) -> u64;
    /// Replaces a `memcpy`, a `memmove` or a `memset` by a loop over bytes. Panics on anything
    /// else. Different address spaces must not overlap.
    fn expand_to_loop(self);
}

impl<'ctx> MemoryExt<'ctx> for InstructionValue<'ctx> {
    fn emit_offset(self) -> Value<'ctx> {
        assert_eq!(self.get_opcode(), InstructionOpcode::GetElementPtr);
        // SAFETY: the opcode is checked first.
        unsafe { Value::new(ffi::OclEmitGEPOffset(self.as_value_ref())) }
    }

    fn only_advances(self) -> bool {
        assert_eq!(self.get_opcode(), InstructionOpcode::GetElementPtr);
        // SAFETY: the opcode is checked first.
        let flags = unsafe { LLVMGEPGetNoWrapFlags(self.as_value_ref()) };
        let is_natural = |index: Value| {
            index.as_int().and_then(|it| it.get_sign_extended_constant()).is_some_and(|it| it >= 0)
        };
        flags & llvm_sys::LLVMGEPFlagNUW != 0 || self.value().operands().skip(1).all(is_natural)
    }

    fn allocated_bytes(self) -> Option<u64> {
        assert_eq!(self.get_opcode(), InstructionOpcode::Alloca);
        let mut bytes = 0;
        // SAFETY: the opcode is checked first.
        unsafe { ffi::OclAllocationSize(self.as_value_ref(), &mut bytes) }.then_some(bytes)
    }

    fn allocated_type(self) -> Type<'ctx> {
        assert_eq!(self.get_opcode(), InstructionOpcode::Alloca);
        // SAFETY: the opcode is checked first.
        unsafe { Type::new(LLVMGetAllocatedType(self.as_value_ref())) }
    }

    fn moved_type(self) -> Type<'ctx> {
        match self.get_opcode() {
            InstructionOpcode::Load => self.value().ty(),
            InstructionOpcode::Store => self.operand(0).ty(),
            _ => self.operand(1).ty(),
        }
    }

    fn ordering(self) -> AtomicOrdering {
        if self.get_opcode() == InstructionOpcode::AtomicCmpXchg {
            // SAFETY: the opcode is checked first.
            return unsafe { LLVMGetCmpXchgSuccessOrdering(self.as_value_ref()) }.into();
        }
        self.get_atomic_ordering().expect("the instruction accesses memory")
    }

    fn may_write_memory(self) -> bool {
        // SAFETY: it takes any instruction.
        unsafe { ffi::OclMayWriteToMemory(self.as_value_ref()) }
    }

    fn known_alignment(self, offset: Value<'ctx>) -> u32 {
        assert!(offset.ty().int_width().is_some());
        // SAFETY: the value is an integer.
        1 << unsafe { ffi::OclKnownTrailingZeros(offset.raw(), self.as_value_ref()) }.min(4)
    }

    fn signed_bits(self, integer: Value<'ctx>) -> u32 {
        assert!(integer.ty().lanes().0.int_width().is_some());
        // SAFETY: the value is an integer.
        unsafe { ffi::OclSignificantBits(integer.raw(), self.as_value_ref(), true) }
    }

    fn unsigned_bits(self, integer: Value<'ctx>) -> u32 {
        assert!(integer.ty().lanes().0.int_width().is_some());
        // SAFETY: the value is an integer.
        unsafe { ffi::OclSignificantBits(integer.raw(), self.as_value_ref(), false) }
    }

    fn argument_alignment(self, index: u32) -> u64 {
        let site = CallSiteValue::try_from(self).expect("the value is a call");
        let stated = site.get_enum_attribute(AttributeLoc::Param(index), attribute_kind("align"));
        stated.map_or(1, |align| align.get_enum_value())
    }

    fn expand_to_loop(self) {
        // SAFETY: any value may be asked, and the shim is given what it expects.
        unsafe {
            assert!(!LLVMIsAMemIntrinsic(self.as_value_ref()).is_null());
            ffi::OclExpandToLoop(self.as_value_ref());
        }
    }
}

/// Turns each constant expression that the function uses into an instruction.
pub fn expand_constant_expressions(function: FunctionValue) {
    let mut pending = VecDeque::from(function.instructions());
    while let Some(user) = pending.pop_front() {
        for (index, old) in user.value().operands().enumerate() {
            // SAFETY: any value may be asked.
            if unsafe { LLVMIsAConstantExpr(old.raw()) }.is_null() {
                continue;
            }
            let inputs = user.incoming();
            let from = inputs.get(index).map(|&(_, block)| block);
            let place =
                from.and_then(|block| block.get_terminator()).unwrap_or(user).as_value_ref();
            // SAFETY: the operand is an expression, and the others are instructions.
            let new = unsafe {
                InstructionValue::new(ffi::OclExpressionAsInstruction(
                    old.raw(),
                    place,
                    user.as_value_ref(),
                ))
            };
            user.replace_operand(index, new.value());
            // A phi must have the same input each time that it names a block.
            for (other, _) in inputs.iter().enumerate().filter(|(_, it)| Some(it.1) == from) {
                user.replace_operand(other, new.value());
            }
            pending.push_back(new);
        }
    }
}

impl<'ctx> Value<'ctx> {
    /// The type that a `getelementptr` indexes, be it an instruction or a constant.
    pub fn indexed_type(self) -> Option<Type<'ctx>> {
        let raw = self.raw();
        // SAFETY: each getter is called on its own kind of value.
        unsafe {
            let is_gep = !LLVMIsAGetElementPtrInst(raw).is_null()
                || (!LLVMIsAConstantExpr(raw).is_null()
                    && LLVMGetConstOpcode(raw) == LLVMOpcode::LLVMGetElementPtr);
            is_gep.then(|| Type::new(LLVMGetGEPSourceElementType(raw)))
        }
    }

    /// Replaces a `getelementptr` by one that starts from `variable` and indexes its type.
    ///
    /// The old one must start with index 0, and index a type that has grown into the one `depth`
    /// first members down in the variable's. Panics otherwise.
    pub fn reindex(self, variable: GlobalValue<'ctx>, depth: usize) {
        let inner = variable.value_type().first_members().nth(depth);
        assert!(inner.zip(self.indexed_type()).is_some_and(|(new, old)| new.extends(old)));
        assert_eq!(self.operands().nth(1).and_then(Value::as_constant_int), Some(0));

        let context = variable.as_pointer_value().get_type().get_context();
        let mut indices = vec![context.i32_type().const_zero().as_value_ref(); depth + 1];
        indices.extend(self.operands().skip(2).map(Value::raw));
        let (ty, base) = (variable.value_type().raw(), variable.as_value_ref());
        let (start, count) = (indices.as_mut_ptr(), indices.len() as u32);
        // SAFETY: the indices suit the type, by the checks above, and a constant's are constants.
        // A base that is an instruction prevents folding, and has no use left when it is erased.
        unsafe {
            let flags = LLVMGEPGetNoWrapFlags(self.raw());
            let Some(instruction) = self.as_instruction() else {
                let new = LLVMConstGEPWithNoWrapFlags(ty, base, start, count, flags);
                return self.replace_uses_with(Value::new(new));
            };
            let builder = context.create_builder();
            builder.position_before(&instruction);
            let (builder, name) = (builder.as_mut_ptr(), c"".as_ptr());
            let opaque = LLVMBuildFreeze(builder, base, name);
            let new = LLVMBuildGEPWithNoWrapFlags(builder, ty, opaque, start, count, name, flags);
            LLVMSetOperand(new, 0, base);
            LLVMInstructionEraseFromParent(opaque);
            let name = self.name();
            self.replace_uses_with(Value::new(new));
            instruction.erase_from_basic_block();
            Value::new(new).set_name(&name);
        }
    }
}
