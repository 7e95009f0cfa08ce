//! SPIR-V's handle types.

use std::ffi::CStr;
use std::ptr::null_mut;

use inkwell::context::ContextRef;
use llvm_sys::core::*;

use super::Type;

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
