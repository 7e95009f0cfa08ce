//! Expands `llvm.*.with.overflow` on scalars.

use inkwell::IntPredicate::{EQ, SLT, UGT, ULT};
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::*;

use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, Value};

pub fn expand(function: FunctionValue) {
    let mut has_changed = false;
    for call in function.instructions() {
        let Some(name) = call.intrinsic() else { continue };
        if let Some(operation) = name.strip_suffix(".with.overflow")
            && call.operand(0).as_int().is_some()
        {
            ir::replace(call, |cursor| {
                let pair = checked(cursor, operation, call.operand(0), call.operand(1));
                cursor.join(call.value().ty(), &pair)
            });
            has_changed = true;
        }
    }
    if has_changed {
        function.simplify("instsimplify,dce");
    }
}

/// The wrapped result of `uadd`, `ssub` and so on, and whether it overflowed.
pub fn checked<'ctx>(
    cursor: &Cursor<'ctx>,
    operation: &str,
    a: Value<'ctx>,
    b: Value<'ctx>,
) -> [Value<'ctx>; 2] {
    let opcode = match &operation[1..] {
        "add" => Add,
        "sub" => Sub,
        _ => Mul,
    };
    let (result, all) = (cursor.op(opcode, a, b), cursor.int(a.ty(), u64::MAX));
    let is_negative = |x| cursor.icmp_by(SLT, x, 0);
    let differ = |x, y| cursor.op(Xor, x, y);
    let exceeds = |a, b, most| {
        let divisor = cursor.select(cursor.icmp_by(EQ, a, 0), cursor.int(a.ty(), 1), a);
        cursor.icmp(UGT, b, cursor.op(UDiv, most, divisor))
    };
    let overflows = match operation {
        "uadd" => cursor.icmp(ULT, result, a),
        "usub" => cursor.icmp(ULT, a, b),
        "umul" => cursor.op(And, cursor.icmp_by(UGT, a, 0), exceeds(a, b, all)),
        "sadd" => is_negative(cursor.op(And, differ(result, a), differ(result, b))),
        "ssub" => is_negative(cursor.op(And, differ(a, b), differ(result, a))),
        _ => {
            let size = |x| cursor.select(is_negative(x), cursor.op(Sub, a.ty().null(), x), x);
            // The magnitude of a negative product may be greater by one.
            let width = a.ty().int_width().expect("the operand is an integer");
            let extra = cursor.resize(is_negative(differ(a, b)), width);
            let most = cursor.op(Add, cursor.op_by(LShr, all, 1), extra);
            cursor.op(And, cursor.icmp_by(UGT, a, 0), exceeds(size(a), size(b), most))
        }
    };
    [result, overflows]
}
