//! Instructions whose operands or results may be handles.

use std::ffi::CStr;

use inkwell::AtomicRMWBinOp;
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{
    AsValueRef, CallSiteValue, FastMathFlags, FunctionValue, InstructionOpcode, InstructionValue,
};
use llvm_sys::core::*;

use super::{Type, Value, attribute_kind, collect_values, ffi, text};

pub trait InstructionExt<'ctx>: Copy {
    fn value(self) -> Value<'ctx>;
    /// Panics if there is no such operand.
    fn operand(self, index: usize) -> Value<'ctx>;
    fn replace_operand(self, index: usize, new: Value<'ctx>);
    /// The types of the operands and of the result.
    fn types(self) -> impl Iterator<Item = Type<'ctx>>;
    /// The name of the intrinsic that this calls, without `llvm.` and without its types.
    fn intrinsic(self) -> Option<String>;
    /// Whether it has the `afn` flag, as `native_*` and fast-math code do.
    fn may_approximate(self) -> bool;
    /// Whether it has all of these fast-math flags.
    fn has_fast_math_flags(self, flags: FastMathFlags) -> bool;
    /// Panics unless the instruction computes with floating-point numbers.
    fn add_fast_math_flags(self, flags: FastMathFlags);
    fn block(self) -> BasicBlock<'ctx>;
    /// The function that holds the instruction.
    fn function(self) -> FunctionValue<'ctx>;
    /// The function that a direct call calls.
    fn callee(self) -> Option<FunctionValue<'ctx>>;
    /// The arguments of a call; none for other instructions.
    fn arguments(self) -> Vec<Value<'ctx>>;
    /// The address of a load, a store or an atomic.
    fn accessed_pointer(self) -> Option<Value<'ctx>>;
    /// The inputs of a phi; none for other instructions.
    fn incoming(self) -> Vec<(Value<'ctx>, BasicBlock<'ctx>)>;
    /// The blocks that a terminator leads to. A branch has its true side first.
    fn successors(self) -> Vec<BasicBlock<'ctx>>;
    /// The value and the block of each case of a `switch`; none for other instructions.
    fn cases(self) -> Vec<(Value<'ctx>, BasicBlock<'ctx>)>;
    /// The lane of its two operands that a `shufflevector` picks for each of its own, if any.
    fn shuffle_mask(self) -> Vec<Option<u32>>;
    /// File, line and column, if there is debug information.
    fn position(self) -> Option<(String, u32, u32)>;
    /// Gives the instruction's uses to `new` and erases it.
    fn replace_with(self, new: Value<'ctx>);
    /// Like [`replace_with`](Self::replace_with), and then folds whatever that makes constant.
    fn replace_and_simplify(self, new: Value<'ctx>);
    fn move_before(self, other: Self);
    /// Keeps the optimiser from merging this call with another by selecting their operands.
    fn forbid_merging(self);
    /// Changes what an `atomicrmw` does.
    fn set_atomic_operation(self, operation: AtomicRMWBinOp);
    /// Inlines a call even past `noinline`, and returns the calls that came with the body.
    fn inline(self) -> Result<Vec<Self>, String>;
    /// Leads all of a terminator's edges to `successor` through one new block.
    fn split_edges(self, successor: BasicBlock<'ctx>);
    /// Puts an empty `if` and `else` before the instruction, and returns their terminators.
    fn branch_before(self, condition: Value<'ctx>) -> [Self; 2];
}

impl<'ctx> InstructionExt<'ctx> for InstructionValue<'ctx> {
    fn value(self) -> Value<'ctx> {
        Value::of(self)
    }

    fn operand(self, index: usize) -> Value<'ctx> {
        let operand = self.value().operands().nth(index);
        operand.expect("the instruction has that operand")
    }

    fn replace_operand(self, index: usize, new: Value<'ctx>) {
        assert!(index < self.get_num_operands() as usize);
        // SAFETY: the index is in range.
        unsafe { LLVMSetOperand(self.as_value_ref(), index as u32, new.raw()) }
    }

    fn types(self) -> impl Iterator<Item = Type<'ctx>> {
        self.value().operands().chain([self.value()]).map(Value::ty)
    }

    fn intrinsic(self) -> Option<String> {
        let id = Some(self.callee()?.get_intrinsic_id()).filter(|&id| id != 0)?;
        let mut length = 0;
        // SAFETY: the id is valid, and LLVM returns a static name with its length.
        let name = unsafe { text(ffi::OclIntrinsicBaseName(id, &mut length), length) };
        Some(name.strip_prefix("llvm.")?.to_owned())
    }

    fn may_approximate(self) -> bool {
        self.has_fast_math_flags(FastMathFlags::ApproxFunc)
    }

    fn has_fast_math_flags(self, flags: FastMathFlags) -> bool {
        self.get_fast_math_flags().is_ok_and(|present| present.contains(flags))
    }

    fn add_fast_math_flags(self, flags: FastMathFlags) {
        let added =
            self.get_fast_math_flags().and_then(|old| self.set_fast_math_flags(old | flags));
        added.expect("the instruction computes with floats");
    }

    fn block(self) -> BasicBlock<'ctx> {
        self.get_parent().expect("the instruction is in a block")
    }

    fn function(self) -> FunctionValue<'ctx> {
        self.block().get_parent().expect("the block is in a function")
    }

    fn callee(self) -> Option<FunctionValue<'ctx>> {
        // SAFETY: the opcode is checked first.
        let called = is_call(self).then(|| unsafe { LLVMGetCalledValue(self.as_value_ref()) })?;
        // SAFETY: inkwell checks the kind.
        unsafe { FunctionValue::new(called) }
    }

    fn arguments(self) -> Vec<Value<'ctx>> {
        let count = match is_call(self) {
            // SAFETY: this is a call.
            true => unsafe { LLVMGetNumArgOperands(self.as_value_ref()) },
            false => 0,
        };
        self.value().operands().take(count as usize).collect()
    }

    fn accessed_pointer(self) -> Option<Value<'ctx>> {
        use InstructionOpcode::*;
        match self.get_opcode() {
            Load | AtomicRMW | AtomicCmpXchg => Some(self.operand(0)),
            Store => Some(self.operand(1)),
            _ => None,
        }
    }

    fn incoming(self) -> Vec<(Value<'ctx>, BasicBlock<'ctx>)> {
        if self.get_opcode() != InstructionOpcode::Phi {
            return Vec::new();
        }
        // SAFETY: a phi has one block for each operand.
        let blocks = (0..self.get_num_operands()).filter_map(|index| unsafe {
            BasicBlock::new(LLVMGetIncomingBlock(self.as_value_ref(), index))
        });
        self.value().operands().zip(blocks).collect()
    }

    fn successors(self) -> Vec<BasicBlock<'ctx>> {
        assert!(self.is_terminator());
        let raw = self.as_value_ref();
        // SAFETY: this is a terminator, and the indices are in range.
        unsafe {
            (0..LLVMGetNumSuccessors(raw))
                .filter_map(|index| BasicBlock::new(LLVMGetSuccessor(raw, index)))
                .collect()
        }
    }

    fn cases(self) -> Vec<(Value<'ctx>, BasicBlock<'ctx>)> {
        if self.get_opcode() != InstructionOpcode::Switch {
            return Vec::new();
        }
        // SAFETY: every successor of a switch but the first has a value.
        let value =
            |index| unsafe { Value::new(LLVMGetSwitchCaseValue(self.as_value_ref(), index)) };
        (0..).zip(self.successors()).skip(1).map(|(index, block)| (value(index), block)).collect()
    }

    fn shuffle_mask(self) -> Vec<Option<u32>> {
        assert_eq!(self.get_opcode(), InstructionOpcode::ShuffleVector);
        let raw = self.as_value_ref();
        // SAFETY: the opcode is checked first, and the indices are in range.
        unsafe {
            let lanes = 0..LLVMGetNumMaskElements(raw);
            lanes.map(|lane| LLVMGetMaskValue(raw, lane).try_into().ok()).collect()
        }
    }

    fn position(self) -> Option<(String, u32, u32)> {
        // SAFETY: an instruction may be asked for all three.
        unsafe {
            let (file, line) = file_and_line(self.value())?;
            Some((file, line, LLVMGetDebugLocColumn(self.as_value_ref())))
        }
    }

    fn replace_with(self, new: Value<'ctx>) {
        self.value().replace_uses_with(new);
        self.erase_from_basic_block();
    }

    fn replace_and_simplify(self, new: Value<'ctx>) {
        assert_eq!(self.value().ty(), new.ty());
        // SAFETY: the types are equal.
        unsafe { ffi::OclReplaceAndSimplify(self.as_value_ref(), new.raw()) }
    }

    fn move_before(self, other: Self) {
        // SAFETY: both are instructions.
        unsafe { ffi::OclMoveBefore(self.as_value_ref(), other.as_value_ref()) }
    }

    fn forbid_merging(self) {
        let nomerge =
            self.value().ty().context().create_enum_attribute(attribute_kind("nomerge"), 0);
        let call = CallSiteValue::try_from(self).expect("the value is a call");
        call.add_attribute(AttributeLoc::Function, nomerge);
    }

    fn set_atomic_operation(self, operation: AtomicRMWBinOp) {
        assert_eq!(self.get_opcode(), InstructionOpcode::AtomicRMW);
        // SAFETY: the opcode is checked first.
        unsafe { LLVMSetAtomicRMWBinOp(self.as_value_ref(), operation.into()) }
    }

    fn inline(self) -> Result<Vec<Self>, String> {
        assert!(is_call(self));
        let mut failure = std::ptr::null();
        let calls = collect_values(|sink, data| {
            // SAFETY: this is a call, and the sink and its data come as a pair.
            failure = unsafe { ffi::OclInlineCall(self.as_value_ref(), sink, data) };
        });
        if !failure.is_null() {
            // SAFETY: the reason is a static C string.
            return Err(unsafe { CStr::from_ptr(failure) }.to_string_lossy().into());
        }
        Ok(calls.into_iter().filter_map(Value::as_instruction).collect())
    }

    fn split_edges(self, successor: BasicBlock<'ctx>) {
        assert!(self.successors().contains(&successor));
        // SAFETY: there is such an edge.
        unsafe { ffi::OclSplitEdges(self.block().as_mut_ptr(), successor.as_mut_ptr()) }
    }

    fn branch_before(self, condition: Value<'ctx>) -> [Self; 2] {
        let [mut then_end, mut else_end] = [std::ptr::null_mut(); 2];
        assert_eq!(condition.ty().int_width(), Some(1));
        let (condition, before) = (condition.raw(), self.as_value_ref());
        // SAFETY: the shim sets both results to new branch instructions.
        unsafe {
            ffi::OclSplitIfThenElse(condition, before, &mut then_end, &mut else_end);
            [then_end, else_end].map(|end| Self::new(end))
        }
    }
}

fn is_call(instruction: InstructionValue) -> bool {
    instruction.get_opcode() == InstructionOpcode::Call
}

/// # Safety
/// `value` is an instruction, a function or a global variable.
pub(super) unsafe fn file_and_line(value: Value) -> Option<(String, u32)> {
    let (mut folder_length, mut file_length) = (0, 0);
    // SAFETY: promised by the caller; LLVM returns each string with its length.
    let (folder, file, line) = unsafe {
        let folder = LLVMGetDebugLocDirectory(value.raw(), &mut folder_length);
        let file = LLVMGetDebugLocFilename(value.raw(), &mut file_length);
        let line = LLVMGetDebugLocLine(value.raw());
        (text(folder, folder_length as usize), text(file, file_length as usize), line)
    };
    let path = std::path::Path::new(&*folder).join(&*file);
    (line > 0 && !file.is_empty()).then(|| (path.display().to_string(), line))
}
