//! Converts a large unsigned word to a float in two halves.
//!
//! SwiftShader converts the lower 31 bits and then adds 2^31, which rounds twice. Here only the sum rounds.
//!
//! ```llvm
//! uitofp i32 %x to float     =>     uitofp(%x >> 16) * 65536.0 + uitofp(%x & 65535)
//! ```

use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::{And, FAdd, FMul, LShr, UIToFP};

use crate::ir;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "vulkan-unsigned-floats",
    program: "SwiftShader",
    fault: "rounds twice as it converts an unsigned integer from 2^31 on to a float",
    report: None,
};

pub fn apply(function: FunctionValue) {
    for old in function.instructions().into_iter().filter(|it| it.get_opcode() == UIToFP) {
        let (word, ty) = (old.operand(0), old.value().ty());
        let widths = (word.ty().int_width(), ty.float_width());
        if widths != (Some(32), Some(32)) || old.unsigned_bits(word) < 32 {
            continue;
        }
        ir::replace(old, |cursor| {
            let halves = [cursor.op_by(LShr, word, 16), cursor.op_by(And, word, 0xffff)];
            let [high, low] = halves.map(|half| cursor.cast(UIToFP, half, ty));
            cursor.op(FAdd, cursor.op(FMul, high, cursor.float(ty, 65536.0)), low)
        });
    }
}
