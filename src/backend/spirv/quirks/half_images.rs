//! Reads and writes the texels of `read_imageh` and `write_imageh` as floats.
//!
//! The back end lacks `read_imageh`. Runtimes without `cl_khr_fp16` lack both.

use inkwell::values::InstructionOpcode::FPExt;

use crate::ir::Cursor;
use crate::llvm::{Type, Value};
use crate::opencl::{Builtin, Texel};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-half-images",
    program: "LLVM 22's SPIR-V back end",
    fault: "lacks read_imageh",
    report: Some("https://github.com/llvm/llvm-project/pull/222549"),
};

/// Changes an access of halves and its `arguments` to one of floats, and returns its new name and
/// result type. The caller truncates what is read.
pub fn use_floats<'ctx>(
    cursor: &Cursor<'ctx>,
    builtin: &mut Builtin,
    arguments: &mut [Value<'ctx>],
    result: Type<'ctx>,
) -> Option<(&'static str, Type<'ctx>)> {
    let floats = cursor.float_type().with_lanes(4);
    match builtin {
        Builtin::Read { texel: texel @ Texel::Half, .. } => {
            *texel = Texel::Float;
            Some(("read_imagef", floats))
        }
        Builtin::Write { texel: texel @ Texel::Half, .. } => {
            *texel = Texel::Float;
            arguments[2] = cursor.cast(FPExt, arguments[2], floats);
            Some(("write_imagef", result))
        }
        _ => None,
    }
}
