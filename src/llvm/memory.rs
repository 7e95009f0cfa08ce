//! Addresses as byte offsets, and constants as bits.

use inkwell::AtomicOrdering;
use inkwell::context::ContextRef;
use inkwell::module::Module;
use inkwell::values::{
    AsValueRef, FunctionValue, GlobalValue, InstructionOpcode, InstructionValue,
};
use llvm_sys::core::*;

use super::{FunctionExt, Type, Value, ffi};

pub trait MemoryExt<'ctx>: Copy {
    /// Computes, just before a `getelementptr`, the bytes that it adds to its base.
    fn emit_offset(self) -> Value<'ctx>;
    /// The bytes that an `alloca` reserves, if that is a constant.
    fn allocated_bytes(self) -> Option<u64>;
    /// The ordering of a load, a store, an `atomicrmw`, or a `cmpxchg` that succeeds.
    fn ordering(self) -> AtomicOrdering;
}

impl<'ctx> MemoryExt<'ctx> for InstructionValue<'ctx> {
    fn emit_offset(self) -> Value<'ctx> {
        assert_eq!(self.get_opcode(), InstructionOpcode::GetElementPtr);
        // SAFETY: the opcode is checked first.
        unsafe { Value::new(ffi::OclEmitGEPOffset(self.as_value_ref())) }
    }

    fn allocated_bytes(self) -> Option<u64> {
        assert_eq!(self.get_opcode(), InstructionOpcode::Alloca);
        let mut bytes = 0;
        // SAFETY: the opcode is checked first.
        unsafe { ffi::OclAllocationSize(self.as_value_ref(), &mut bytes) }.then_some(bytes)
    }

    fn ordering(self) -> AtomicOrdering {
        if self.get_opcode() == InstructionOpcode::AtomicCmpXchg {
            // SAFETY: the opcode is checked first.
            return unsafe { LLVMGetCmpXchgSuccessOrdering(self.as_value_ref()) }.into();
        }
        self.get_atomic_ordering().expect("it accesses memory")
    }
}

/// Turns each constant expression that the function uses into an instruction.
pub fn expand_constant_expressions(function: FunctionValue) {
    let has_expression = || {
        let operands = function.instructions().into_iter().flat_map(|i| Value::of(i).operands());
        // SAFETY: any value may be asked.
        operands.into_iter().any(|value| !unsafe { LLVMIsAConstantExpr(value.raw()) }.is_null())
    };
    // Each round uncovers the expressions inside the last.
    while has_expression() {
        // SAFETY: it takes any function.
        unsafe { ffi::OclExpandConstantExpressions(function.as_value_ref()) }
    }
}

/// The 32 bits at a byte offset in a variable's initializer; none if they are part of an address.
pub fn initial_word(variable: GlobalValue, offset: u64) -> Option<u32> {
    let variable = Value::of(variable.as_pointer_value());
    variable.initializer()?;
    let int = Type::of(variable.ty().context().i32_type());
    // SAFETY: the variable has an initializer.
    let word = unsafe { Value::from_raw(ffi::OclFoldLoad(variable.raw(), int.raw(), offset)) }?;
    if word.is_undefined() { Some(0) } else { word.as_constant_int().map(|word| word as u32) }
}

/// A variable of any type, without an initializer.
pub fn declare_variable<'ctx>(
    module: &Module<'ctx>,
    ty: Type<'ctx>,
    address_space: u32,
    name: &str,
) -> GlobalValue<'ctx> {
    // SAFETY: the type is live, and the result is a variable.
    unsafe {
        let new =
            LLVMAddGlobalInAddressSpace(module.as_mut_ptr(), ty.raw(), c"".as_ptr(), address_space);
        Value::new(new).set_name(name);
        GlobalValue::new(new)
    }
}

impl<'ctx> Type<'ctx> {
    pub fn context(self) -> ContextRef<'ctx> {
        // SAFETY: a type's context outlives it.
        unsafe { ContextRef::new(LLVMGetTypeContext(self.raw())) }
    }
}

impl Value<'_> {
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

    /// The elements of a literal array of `i32`.
    pub fn constant_words(self) -> Option<Vec<u32>> {
        let array = self.as_basic().filter(|value| value.is_array_value() && self.is_constant())?;
        let word = |index| {
            // SAFETY: this is a constant array, and the index is in range.
            let element = unsafe { Self::from_raw(LLVMGetAggregateElement(self.raw(), index)) }?;
            element.as_constant_int()?.try_into().ok()
        };
        (0..array.into_array_value().get_type().len()).map(word).collect()
    }
}
