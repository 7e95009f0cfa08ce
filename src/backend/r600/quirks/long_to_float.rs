//! Converts a `long` to `float` by converting its magnitude and then restoring the sign.
//!
//! The back end's own expansion normalises the negative number instead of its magnitude.

use inkwell::values::InstructionOpcode::{AShr, BitCast, Or, Shl, Sub, UIToFP, Xor};
use inkwell::values::InstructionValue;

use crate::ir;
use crate::llvm::InstructionExt;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-long-to-float",
    program: "LLVM 22's R600 back end",
    fault: "converts a negative long to the wrong float",
    report: None,
};

pub fn convert_magnitude(conversion: InstructionValue) {
    let (number, ty) = (conversion.operand(0), conversion.value().ty());
    ir::replace(conversion, |cursor| {
        let sign = cursor.op_by(AShr, number, 63);
        let magnitude = cursor.op(Sub, cursor.op(Xor, number, sign), sign);
        let bits = cursor.bits(cursor.cast(UIToFP, magnitude, ty));
        let width = ty.scalar_bits().expect("the result is a float");
        let sign = cursor.op_by(Shl, cursor.resize(sign, width), u64::from(width) - 1);
        cursor.cast(BitCast, cursor.op(Or, bits, sign), ty)
    });
}
