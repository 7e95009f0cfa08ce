//! Divides signed integers in the cheapest way that is right.
//!
//! Vulkan's `%` is undefined if either side is negative, and drivers divide by a power of two with a
//! multiplication.
//!
//! ```llvm
//! sdiv %a, %b      =>     udiv %a, %b                      ; if neither can be negative
//! sdiv %a, 4       =>     (%a + (%a < 0 ? 3 : 0)) >> 2
//! srem %a, %b      =>     %a - %a / %b * %b
//! srem %a, 4 == 0  =>     %a & 3 == 0
//! ```

use inkwell::IntPredicate::{EQ, NE};
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use crate::ir;
use crate::llvm::{InstructionExt, MemoryExt, Value};

/// `old` is an `sdiv` or an `srem`.
pub fn lower(old: InstructionValue) {
    let (a, b, is_remainder) = (old.operand(0), old.operand(1), old.get_opcode() == SRem);
    let width = a.ty().int_width().expect("vectors have been split");
    let is_natural = |x| old.unsigned_bits(x) < width;
    let power = b.as_constant_int().filter(|it| it.is_power_of_two() && *it > 1 && is_natural(b));
    ir::replace(old, |cursor| {
        let quotient = match power {
            _ if is_natural(a) && is_natural(b) => {
                return cursor.op(if is_remainder { URem } else { UDiv }, a, b);
            }
            Some(power) if is_remainder && is_only_tested(old) => {
                return cursor.op_by(And, a, power - 1);
            }
            Some(power) => {
                let bias = cursor.op_by(And, cursor.op_by(AShr, a, (width - 1).into()), power - 1);
                cursor.op_by(AShr, cursor.op(Add, a, bias), power.ilog2().into())
            }
            None => cursor.op(SDiv, a, b),
        };
        if is_remainder { cursor.op(Sub, a, cursor.op(Mul, quotient, b)) } else { quotient }
    });
}

/// Whether all that matters of a number is whether it is zero.
fn is_only_tested(number: InstructionValue) -> bool {
    let mut users = number.value().users().into_iter().filter_map(Value::as_instruction);
    users.all(|user| {
        matches!(user.get_icmp_predicate(), Some(EQ | NE))
            && user.operand(1).as_constant_int() == Some(0)
    })
}
