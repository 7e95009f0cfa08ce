//! Global variables of struct type, and the addresses of their members.

use inkwell::context::ContextRef;
use inkwell::module::Module;
use inkwell::values::{AsValueRef, GlobalValue};
use llvm_sys::core::*;
use llvm_sys::{LLVMOpcode, LLVMTypeKind};

use super::{Metadata, Type, Value, ffi};

pub trait VariableExt<'ctx>: Copy {
    /// A new variable that is external, writable and zero.
    fn zeroed(module: &Module<'ctx>, ty: Type<'ctx>, address_space: u32) -> Self;
    fn value_type(self) -> Type<'ctx>;
    fn attachment(self, name: &str) -> Option<Metadata<'ctx>>;
    fn set_attachment(self, name: &str, node: Metadata<'ctx>);
    /// Gives the variable's uses to `new`, which must be in its address space, and erases it.
    fn replace_with(self, new: Self);
    /// Returns whether it was erased.
    fn erase_if_unused(self) -> bool;
}

impl<'ctx> VariableExt<'ctx> for GlobalValue<'ctx> {
    fn zeroed(module: &Module<'ctx>, ty: Type<'ctx>, address_space: u32) -> Self {
        // SAFETY: the initializer has the variable's type.
        unsafe {
            let module = module.as_mut_ptr();
            let new = LLVMAddGlobalInAddressSpace(module, ty.raw(), c"".as_ptr(), address_space);
            LLVMSetInitializer(new, LLVMConstNull(ty.raw()));
            Self::new(new)
        }
    }

    fn value_type(self) -> Type<'ctx> {
        // SAFETY: this is a global value.
        unsafe { Type::new(LLVMGlobalGetValueType(self.as_value_ref())) }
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

impl<'ctx> Type<'ctx> {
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
    fn extends(self, old: Self) -> bool {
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
