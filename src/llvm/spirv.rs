//! SPIR-V's handle types, and metadata whose mere presence has a meaning.

use std::ffi::CStr;
use std::ptr::null_mut;

use inkwell::builder::Builder;
use inkwell::context::ContextRef;
use inkwell::module::Module;
use llvm_sys::core::*;

use super::{BuilderExt, Type, Value};

impl<'ctx> Type<'ctx> {
    /// A handle type without parameters, such as `target("spirv.Sampler")`.
    pub fn spirv_opaque(context: ContextRef<'ctx>, name: &CStr) -> Self {
        let (types, numbers) = (null_mut(), null_mut());
        // SAFETY: the name is a C string, and both lists are empty.
        unsafe {
            Self::new(LLVMTargetExtTypeInContext(
                context.raw(),
                name.as_ptr(),
                types,
                0,
                numbers,
                0,
            ))
        }
    }

    /// An image type such as `target("spirv.Image", ...)`, with the operands of `OpTypeImage`.
    pub fn spirv_image(name: &CStr, texel: Self, operands: &[u32]) -> Self {
        let (context, mut texel, mut numbers) = (texel.context(), texel.raw(), operands.to_vec());
        let (start, count) = (numbers.as_mut_ptr(), numbers.len() as u32);
        // SAFETY: the name is a C string, and each list has the length given.
        unsafe {
            let name = name.as_ptr();
            Self::new(LLVMTargetExtTypeInContext(context.raw(), name, &mut texel, 1, start, count))
        }
    }

    /// The type of an image's channels.
    pub fn spirv_texel(self) -> Option<Self> {
        self.target_extension()?;
        // SAFETY: the kind was checked above, and the index is in range.
        unsafe {
            let has_type = LLVMGetTargetExtTypeNumTypeParams(self.raw()) > 0;
            has_type.then(|| Self::new(LLVMGetTargetExtTypeTypeParam(self.raw(), 0)))
        }
    }
}

/// Stores a value of any type in a new stack slot, and returns the slot.
pub fn spill<'ctx>(builder: &Builder<'ctx>, value: Value<'ctx>) -> Value<'ctx> {
    let function = builder.get_insert_block().and_then(|block| block.get_parent());
    let first = function.and_then(|f| f.get_first_basic_block()?.get_first_instruction());
    let entry = Builder::before(first.expect("the builder is in a function"));
    // SAFETY: both builders are positioned.
    unsafe {
        let slot = LLVMBuildAlloca(entry.as_mut_ptr(), value.ty().raw(), c"".as_ptr());
        LLVMBuildStore(builder.as_mut_ptr(), value.raw(), slot);
        Value::new(slot)
    }
}

/// Whether the module has the named list, empty or not.
pub fn has_list(module: &Module, name: &str) -> bool {
    // SAFETY: the pointer and length describe `name`.
    !unsafe { LLVMGetNamedMetadata(module.as_mut_ptr(), name.as_ptr().cast(), name.len()) }
        .is_null()
}

/// Gives the module the named list, empty, unless it has it.
pub fn add_list(module: &Module, name: &str) {
    // SAFETY: the pointer and length describe `name`.
    unsafe { LLVMGetOrInsertNamedMetadata(module.as_mut_ptr(), name.as_ptr().cast(), name.len()) };
}
