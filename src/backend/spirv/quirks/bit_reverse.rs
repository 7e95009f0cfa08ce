//! Expands `llvm.bitreverse`. Only shaders have `OpBitReverse` without an extension.

use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::{And, LShr, Or, Shl};

use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-bit-reverse",
    program: "LLVM 22's SPIR-V back end",
    fault: "writes OpBitReverse in a kernel, where it needs an extension",
    report: Some("https://github.com/llvm/llvm-project/pull/186412"),
};

pub fn expand(function: FunctionValue) {
    for call in function.instructions() {
        if call.intrinsic().as_deref() == Some("bitreverse")
            && let Some(width @ ..=64) = call.value().ty().lanes().0.int_width()
        {
            ir::replace(call, |cursor| {
                let lanes = cursor.parts(call.operand(0)).into_iter();
                let lanes = Vec::from_iter(lanes.map(|lane| reversed(cursor, lane, width)));
                cursor.join(call.value().ty(), &lanes)
            });
        }
    }
}

/// Swaps neighbouring bits, then pairs, and so on, in 32 or 64 bits.
fn reversed<'ctx>(cursor: &Cursor<'ctx>, value: Value<'ctx>, width: u32) -> Value<'ctx> {
    let wide = width.next_multiple_of(32);
    let all = (0..wide.ilog2()).fold(cursor.resize(value, wide), |value, step| {
        let distance = 1 << step;
        // The masks are 0x5555…, 0x3333…, 0x0f0f… and so on.
        let low = u64::MAX / ((1 << distance) + 1);
        let down = cursor.op_by(And, cursor.op_by(LShr, value, distance), low);
        cursor.op(Or, down, cursor.op_by(Shl, cursor.op_by(And, value, low), distance))
    });
    cursor.resize(cursor.op_by(LShr, all, (wide - width).into()), width)
}
