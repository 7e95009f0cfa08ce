//! Functions whose parameters may be handles.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::values::{AsValueRef, FunctionValue, InstructionValue};
use llvm_sys::core::*;

use super::errors::check;
use super::instruction::file_and_line;
use super::{InstructionExt, Machine, Metadata, Type, Value, ffi};

pub fn attribute_kind(name: &str) -> u32 {
    Attribute::get_named_enum_kind_id(name)
}

/// Whether LLVM knows a function of the C or C++ library by that name.
pub fn is_library_name(name: &str) -> bool {
    // SAFETY: the pointer and length describe `name`.
    unsafe { ffi::OclIsLibraryName(name.as_ptr().cast(), name.len()) }
}

pub trait FunctionExt<'ctx>: Copy {
    fn name(self) -> String;
    fn is_defined(self) -> bool;
    fn parameters(self) -> Vec<Value<'ctx>>;
    fn return_type(self) -> Type<'ctx>;
    /// Whether it takes exactly these arguments, and gives that result.
    fn fits(self, result: Type<'ctx>, arguments: &[Value<'ctx>]) -> bool;
    /// Panics on a declaration.
    fn first_instruction(self) -> InstructionValue<'ctx>;
    /// A snapshot of the body, in order.
    fn instructions(self) -> Vec<InstructionValue<'ctx>>;
    /// The direct calls of this function, in no particular order.
    fn call_sites(self) -> Vec<InstructionValue<'ctx>>;
    /// File and line, if there is debug information.
    fn position(self) -> Option<(String, u32)>;
    fn attachment(self, name: &str) -> Option<Metadata<'ctx>>;
    /// Replaces an attachment, or removes it.
    fn set_attachment(self, name: &str, node: Option<Metadata<'ctx>>);
    fn attribute(self, place: AttributeLoc, name: &str) -> Option<Attribute>;
    /// The value of a string attribute of the function itself.
    fn text_attribute(self, key: &str) -> Option<String>;
    /// Adds an attribute that has no value. For `memory` that means `none`.
    fn add_flag(self, place: AttributeLoc, name: &str);
    fn remove_flag(self, place: AttributeLoc, name: &str);
    /// The type of a struct that a `byval` or `byref` parameter stands for.
    fn passed_type(self, parameter: u32) -> Option<Type<'ctx>>;
    /// Moves the body, name, attributes, metadata and uses to a function with other parameters.
    ///
    /// Each new parameter is a type and, if it continues an old parameter, that one's index. The
    /// old function stays behind until [`erase`](Self::erase), so that the caller can replace the
    /// parameters that were dropped. Direct calls are not adjusted.
    fn move_body(self, parameters: &[(Type<'ctx>, Option<usize>)]) -> Self;
    /// Makes it the last function of its module.
    fn move_to_end(self);
    /// Turns a definition into an external declaration without attachments.
    fn delete_body(self);
    /// Takes the function out of `llvm.used` and `llvm.compiler.used`.
    fn remove_from_used_lists(self);
    /// Whether anything refers to the function, dead constants aside.
    fn is_referenced(self) -> bool;
    /// Panics if the function is still referenced.
    fn erase(self);
    fn remove_unreachable_blocks(self);
    /// Folds the constant expressions that take the data layout, also inside vectors.
    fn fold_constant_operands(self);
    /// Runs LLVM's function passes, even on an `optnone` function.
    fn simplify(self, passes: &'static str) {
        self.simplify_for(None, passes);
    }
    /// The same, for passes that ask the machine what an instruction costs.
    fn simplify_for(self, machine: Option<&Machine>, passes: &'static str);
    /// Replaces pointers in the `generic` address space by specific ones where that is known.
    fn infer_address_spaces(self, generic: u32);
}

impl<'ctx> FunctionExt<'ctx> for FunctionValue<'ctx> {
    fn name(self) -> String {
        Value::of(self).name()
    }

    fn is_defined(self) -> bool {
        !self.as_global_value().is_declaration()
    }

    fn parameters(self) -> Vec<Value<'ctx>> {
        // SAFETY: the indices are in range.
        (0..self.count_params())
            .map(|index| unsafe { Value::new(LLVMGetParam(self.as_value_ref(), index)) })
            .collect()
    }

    fn return_type(self) -> Type<'ctx> {
        // SAFETY: the argument is a function type.
        unsafe { Type::new(LLVMGetReturnType(Type::of(self.get_type()).raw())) }
    }

    fn fits(self, result: Type<'ctx>, arguments: &[Value<'ctx>]) -> bool {
        let given = arguments.iter().map(|argument| argument.ty());
        self.return_type() == result && self.parameters().into_iter().map(Value::ty).eq(given)
    }

    fn first_instruction(self) -> InstructionValue<'ctx> {
        let first = self.get_first_basic_block().and_then(|block| block.get_first_instruction());
        first.expect("the function has a body")
    }

    fn instructions(self) -> Vec<InstructionValue<'ctx>> {
        self.get_basic_block_iter().flat_map(|block| block.get_instructions()).collect()
    }

    fn call_sites(self) -> Vec<InstructionValue<'ctx>> {
        let users = Value::of(self).users().into_iter();
        users.filter_map(Value::as_instruction).filter(|user| user.callee() == Some(self)).collect()
    }

    fn position(self) -> Option<(String, u32)> {
        // SAFETY: this is a function.
        unsafe { file_and_line(Value::of(self)) }
    }

    fn attachment(self, name: &str) -> Option<Metadata<'ctx>> {
        let kind = self.get_type().get_context().get_kind_id(name);
        // SAFETY: a function is a global object.
        unsafe { Metadata::from_raw(ffi::OclGetAttachment(self.as_value_ref(), kind)) }
    }

    fn set_attachment(self, name: &str, node: Option<Metadata<'ctx>>) {
        let kind = self.get_type().get_context().get_kind_id(name);
        // SAFETY: a function is a global object, and `node_raw` yields only nodes.
        unsafe {
            match node {
                Some(node) => LLVMGlobalSetMetadata(self.as_value_ref(), kind, node.node_raw()),
                None => LLVMGlobalEraseMetadata(self.as_value_ref(), kind),
            }
        }
    }

    fn attribute(self, place: AttributeLoc, name: &str) -> Option<Attribute> {
        self.get_enum_attribute(place, attribute_kind(name))
    }

    fn text_attribute(self, key: &str) -> Option<String> {
        let attribute = self.get_string_attribute(AttributeLoc::Function, key)?;
        Some(attribute.get_string_value().to_string_lossy().into_owned())
    }

    fn add_flag(self, place: AttributeLoc, name: &str) {
        let context = self.get_type().get_context();
        self.add_attribute(place, context.create_enum_attribute(attribute_kind(name), 0));
    }

    fn remove_flag(self, place: AttributeLoc, name: &str) {
        self.remove_enum_attribute(place, attribute_kind(name));
    }

    fn passed_type(self, parameter: u32) -> Option<Type<'ctx>> {
        let find = |name| self.attribute(AttributeLoc::Param(parameter), name);
        let attribute = find("byval").or_else(|| find("byref"))?;
        // SAFETY: both are type attributes.
        Some(unsafe { Type::new(LLVMGetTypeAttributeValue(attribute.as_mut_ptr())) })
    }

    fn move_body(self, parameters: &[(Type<'ctx>, Option<usize>)]) -> Self {
        let old = self.parameters();
        let mut types = Vec::new();
        let mut sources = Vec::new();
        for &(ty, source) in parameters {
            assert!(source.is_none_or(|index| old[index].ty() == ty));
            types.push(ty.raw());
            sources.push(source.map_or(-1, |index| index as i32));
        }
        let (result, variadic) = (self.return_type(), self.get_type().is_var_arg());
        // SAFETY: there is one source for each type, in range and of that type.
        unsafe {
            let count = types.len() as u32;
            let ty = LLVMFunctionType(result.raw(), types.as_mut_ptr(), count, variadic.into());
            Self::new(ffi::OclMoveBody(self.as_value_ref(), ty, sources.as_ptr()))
        }
        .expect("the shim returns a function")
    }

    fn move_to_end(self) {
        // SAFETY: every function is in a module.
        unsafe { ffi::OclMoveToEnd(self.as_value_ref()) }
    }

    fn delete_body(self) {
        // SAFETY: nothing outside a body can use a value inside it.
        unsafe { ffi::OclDeleteBody(self.as_value_ref()) }
    }

    fn remove_from_used_lists(self) {
        // SAFETY: a function is a global value.
        unsafe { ffi::OclRemoveFromUsedLists(self.as_value_ref()) }
    }

    fn is_referenced(self) -> bool {
        // SAFETY: a function is a constant.
        unsafe { ffi::OclRemoveDeadConstantUsers(self.as_value_ref()) };
        Value::of(self).is_used()
    }

    fn erase(self) {
        assert!(!self.is_referenced());
        assert!(self.is_defined() || !self.parameters().into_iter().any(Value::is_used));
        // SAFETY: nothing refers to the function or, from another body, to its parameters.
        unsafe { self.delete() }
    }

    fn remove_unreachable_blocks(self) {
        assert!(self.is_defined());
        // SAFETY: the function has a body.
        unsafe { ffi::OclRemoveUnreachableBlocks(self.as_value_ref()) }
    }

    fn fold_constant_operands(self) {
        for user in self.instructions() {
            for (index, old) in user.value().operands().enumerate().filter(|it| it.1.is_constant())
            {
                // SAFETY: the operand is a constant, and its user is in a module.
                let new =
                    unsafe { Value::new(ffi::OclFoldConstant(old.raw(), user.as_value_ref())) };
                user.replace_operand(index, new);
            }
        }
    }

    fn simplify_for(self, machine: Option<&Machine>, passes: &'static str) {
        assert!(self.is_defined());
        let machine = machine.map_or(std::ptr::null_mut(), Machine::raw);
        let (text, length) = (passes.as_ptr().cast(), passes.len());
        // SAFETY: the function has a body, and the error is consumed once.
        unsafe { check(ffi::OclRunFunctionPasses(self.as_value_ref(), machine, text, length)) }
            .expect("LLVM knows these passes");
    }

    fn infer_address_spaces(self, generic: u32) {
        assert!(self.is_defined());
        // SAFETY: the function has a body.
        unsafe { ffi::OclInferAddressSpaces(self.as_value_ref(), generic) }
    }
}
