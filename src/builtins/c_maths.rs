//! Rewrites the intrinsics behind some of clang's `__builtin_` functions. A CPU's back end would call
//! the C library for them.
//!
//! ```llvm
//! call i64 @llvm.lround(float %x)     =>     fptosi float @llvm.round(%x) to i64
//! ```

use inkwell::FloatPredicate::OEQ;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{FPToSI, FSub};

use super::maths;
use crate::ir;
use crate::llvm::InstructionExt;

pub fn rewrite(module: &Module) {
    for (call, name) in maths::calls(module, &["lround", "llround", "lrint", "llrint", "modf"]) {
        let (x, ty) = (call.operand(0), call.value().ty());
        ir::replace(call, |cursor| match name.trim_start_matches('l') {
            "modf" => {
                // An infinity has no fraction either.
                let whole = cursor.intrinsic(module, "trunc", &[x]);
                let is_whole = cursor.fcmp(OEQ, x, whole);
                let rest = cursor.select(is_whole, x.ty().null(), cursor.op(FSub, x, whole));
                cursor.join(ty, &[cursor.intrinsic(module, "copysign", &[rest, x]), whole])
            }
            rounding => cursor.cast(FPToSI, cursor.intrinsic(module, rounding, &[x]), ty),
        });
    }
}
