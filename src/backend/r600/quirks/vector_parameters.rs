//! Hides where the lanes of a short vector parameter come from.
//!
//! A parameter cannot be split as a load can. So each lane is XORed with a hidden zero, and the
//! combiner no longer sees a vector to widen.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{BitCast, Xor};

use super::hiding::hidden_zero;
use crate::analysis::kernel::Kernel;
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-vector-parameters",
    program: "LLVM 22's R600 back end",
    fault: "cannot select the widening of a parameter of two or three lanes to four",
    report: None,
};

pub fn hide_lanes<'ctx>(module: &Module<'ctx>, kernel: &Kernel<'ctx>) {
    for vector in kernel.arguments.iter().map(|argument| argument.value) {
        let (lane, count) = vector.ty().lanes();
        if lane == vector.ty() || count > 3 || lane.scalar_bits() != Some(32) || !vector.is_used() {
            continue;
        }
        let (users, cursor) = (vector.users(), Cursor::at_entry(kernel.function));
        let zero = hidden_zero(module, &cursor);
        let hide = |x| cursor.cast(BitCast, cursor.op(Xor, cursor.bits(x), zero), lane);
        let hidden =
            cursor.join(vector.ty(), &Vec::from_iter(cursor.parts(vector).into_iter().map(hide)));
        // `users` has one entry for each use, so each iteration replaces one operand.
        for user in users.into_iter().filter_map(Value::as_instruction) {
            let index = user.value().operands().position(|operand| operand == vector);
            user.replace_operand(index.expect("a user has the vector as an operand"), hidden);
        }
    }
}
