//! Global variables, also of the types that inkwell lacks.

use inkwell::module::Module;
use inkwell::values::{AsValueRef, GlobalValue};
use llvm_sys::core::*;
use llvm_sys::target::*;

use super::{Metadata, Type, Value, ffi};

pub trait VariableExt<'ctx>: Copy {
    /// A new variable without an initializer.
    fn declare(module: &Module<'ctx>, ty: Type<'ctx>, address_space: u32, name: &str) -> Self;
    /// A new variable that is external, writable and zero.
    fn zeroed(module: &Module<'ctx>, ty: Type<'ctx>, address_space: u32) -> Self;
    fn value_type(self) -> Type<'ctx>;
    /// The 32 bits at a byte offset in the initializer; none if they are part of an address. A null
    /// pointer is zeros, in any address space.
    fn initial_word(self, offset: u64) -> Option<u32>;
    fn attachment(self, name: &str) -> Option<Metadata<'ctx>>;
    fn set_attachment(self, name: &str, node: Metadata<'ctx>);
    /// Gives the variable's uses to `new`, which must be in its address space, and erases it.
    fn replace_with(self, new: Self);
    /// Gives it an initializer, which may have another type than the old one.
    fn replace_contents(self, contents: Value<'ctx>);
    /// Returns whether it was erased.
    fn erase_if_unused(self) -> bool;
}

impl<'ctx> VariableExt<'ctx> for GlobalValue<'ctx> {
    fn declare(module: &Module<'ctx>, ty: Type<'ctx>, address_space: u32, name: &str) -> Self {
        // SAFETY: the type is live, and the result is a variable.
        unsafe {
            let module = module.as_mut_ptr();
            let new = LLVMAddGlobalInAddressSpace(module, ty.raw(), c"".as_ptr(), address_space);
            Value::new(new).set_name(name);
            Self::new(new)
        }
    }

    fn zeroed(module: &Module<'ctx>, ty: Type<'ctx>, address_space: u32) -> Self {
        let new = Self::declare(module, ty, address_space, "");
        // SAFETY: the initializer has the variable's type.
        unsafe { LLVMSetInitializer(new.as_value_ref(), ty.null().raw()) };
        new
    }

    fn value_type(self) -> Type<'ctx> {
        // SAFETY: this is a global value.
        unsafe { Type::new(LLVMGlobalGetValueType(self.as_value_ref())) }
    }

    fn initial_word(self, offset: u64) -> Option<u32> {
        let variable = Value::of(self);
        variable.initializer()?;
        let context = variable.ty().context();
        let read = |ty, offset| {
            let ty = Type::of(ty).raw();
            // SAFETY: the variable has an initializer.
            let bits = unsafe { Value::from_raw(ffi::OclFoldLoad(variable.raw(), ty, offset)) }?;
            if bits.is_undefined() { Some(0) } else { bits.as_constant_int() }
        };
        // LLVM reads a null pointer only as a whole, and not through a cast.
        let byte = |at: u64| {
            if is_in_null(self, offset + at) {
                Some(0)
            } else {
                read(context.i8_type(), offset + at)
            }
        };
        let of_bytes = || (0..4).try_fold(0, |word, at| Some(word | byte(at)? << (8 * at)));
        read(context.i32_type(), offset).or_else(of_bytes).map(|word| word as u32)
    }

    fn attachment(self, name: &str) -> Option<Metadata<'ctx>> {
        let kind = self.as_pointer_value().get_type().get_context().get_kind_id(name);
        // SAFETY: a variable is a global object.
        unsafe { Metadata::from_raw(ffi::OclGetAttachment(self.as_value_ref(), kind)) }
    }

    fn set_attachment(self, name: &str, node: Metadata<'ctx>) {
        let kind = self.as_pointer_value().get_type().get_context().get_kind_id(name);
        // SAFETY: a variable is a global object, and `node_raw` yields only nodes.
        unsafe { LLVMGlobalSetMetadata(self.as_value_ref(), kind, node.node_raw()) }
    }

    fn replace_with(self, new: Self) {
        Value::of(self.as_pointer_value()).replace_uses_with(Value::of(new.as_pointer_value()));
        // SAFETY: nothing refers to the variable any more.
        unsafe { self.delete() }
    }

    fn replace_contents(self, contents: Value<'ctx>) {
        assert!(contents.is_constant());
        // SAFETY: these are a variable and a constant.
        unsafe { ffi::OclReplaceInitializer(self.as_value_ref(), contents.raw()) }
    }

    fn erase_if_unused(self) -> bool {
        // SAFETY: a variable is a constant, and it is deleted only if nothing refers to it.
        unsafe {
            ffi::OclRemoveDeadConstantUsers(self.as_value_ref());
            let is_unused = !Value::of(self.as_pointer_value()).is_used();
            if is_unused {
                self.delete();
            }
            is_unused
        }
    }
}

/// Whether a byte of a variable's initializer is part of a null pointer.
fn is_in_null(variable: GlobalValue, mut offset: u64) -> bool {
    let mut part = Value::of(variable).initializer();
    // SAFETY: a variable has a module, and each type is asked only about what its kind has.
    unsafe {
        let data = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable.as_value_ref()));
        while let Some(whole) = part.filter(|it| !it.ty().contained().is_empty()) {
            let ty = whole.ty().raw();
            let index;
            if let Some(element) = whole.ty().array_element() {
                let stride = LLVMABISizeOfType(data, element.raw()).max(1);
                (index, offset) = ((offset / stride) as u32, offset % stride);
            } else {
                index = LLVMElementAtOffset(data, ty, offset);
                offset -= LLVMOffsetOfElement(data, ty, index);
            }
            part = Value::from_raw(LLVMGetAggregateElement(whole.raw(), index));
        }
    }
    let source = std::iter::successors(part, |it| it.cast_source()).last();
    source.is_some_and(|it| it.ty().address_space().is_some() && it == it.ty().null())
}
