//! Writes out `llvm.*.with.overflow` on scalars.

use inkwell::IntPredicate::{EQ, SLT, UGT, ULT};
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::*;

use super::emit::{self, Emit};
use crate::llvm::{FunctionExt, InstructionExt, Value};

pub fn expand(function: FunctionValue) {
    let mut has_changed = false;
    for call in function.instructions() {
        let Some(name) = call.intrinsic() else { continue };
        if let Some(operation) = name.strip_suffix(".with.overflow")
            && call.operand(0).as_int().is_some()
        {
            emit::replace(call, |emit| {
                let pair = checked(emit, operation, call.operand(0), call.operand(1));
                emit.join(call.value().ty(), &pair)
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
    emit: &Emit<'ctx>,
    operation: &str,
    a: Value<'ctx>,
    b: Value<'ctx>,
) -> [Value<'ctx>; 2] {
    let opcode = match &operation[1..] {
        "add" => Add,
        "sub" => Sub,
        _ => Mul,
    };
    let (result, all) = (emit.op(opcode, a, b), emit.int(a.ty(), u64::MAX));
    let is_negative = |x| emit.icmp_by(SLT, x, 0);
    let differ = |x, y| emit.op(Xor, x, y);
    let exceeds = |a, b, most| {
        let divisor = emit.select(emit.icmp_by(EQ, a, 0), emit.int(a.ty(), 1), a);
        emit.icmp(UGT, b, emit.op(UDiv, most, divisor))
    };
    let overflows = match operation {
        "uadd" => emit.icmp(ULT, result, a),
        "usub" => emit.icmp(ULT, a, b),
        "umul" => emit.op(And, emit.icmp_by(UGT, a, 0), exceeds(a, b, all)),
        "sadd" => is_negative(emit.op(And, differ(result, a), differ(result, b))),
        "ssub" => is_negative(emit.op(And, differ(a, b), differ(result, a))),
        _ => {
            let size = |x| emit.select(is_negative(x), emit.op(Sub, a.ty().null(), x), x);
            // A negative product may be one further from zero.
            let width = a.ty().int_width().expect("it is an integer");
            let extra = emit.resize(is_negative(differ(a, b)), width);
            let most = emit.op(Add, emit.op_by(LShr, all, 1), extra);
            emit.op(And, emit.icmp_by(UGT, a, 0), exceeds(size(a), size(b), most))
        }
    };
    [result, overflows]
}
