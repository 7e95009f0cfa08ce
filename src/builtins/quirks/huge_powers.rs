//! Limits the exponent of `pow` and `powr` of doubles to one that gives the same result.
//!
//! Beyond 2^64 every exponent is even, and every power of a number other than 1 is zero or infinite.
//!
//! ```llvm
//! @pow(%x, %y)     =>     @pow(%x, 2^64 < |%y| < inf ? copysign(2^64, %y) : %y)
//! ```

use inkwell::FloatPredicate::{OGT, OLT};
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::And;

use crate::builtins::maths::builtin_calls;
use crate::ir::Cursor;
use crate::llvm::InstructionExt;
use crate::options::Options;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "libclc-huge-powers",
    program: "libclc 22",
    fault: "gives arbitrary numbers for pow and powr of doubles with a huge exponent",
    report: None,
};

pub fn run(module: &Module, options: &Options) {
    let calls = builtin_calls(module, 64).into_iter().filter(|_| QUIRK.is_on(options));
    for (call, _) in calls.filter(|(_, name)| name == "pow" || name == "powr") {
        let Some(&y) = call.arguments().get(1).filter(|it| it.ty() == call.value().ty()) else {
            continue;
        };
        let (cursor, (lane, count)) = (Cursor::before(call), y.ty().lanes());
        let [limit, infinity] =
            [2f64.powi(64), f64::INFINITY].map(|it| cursor.splat(cursor.float(lane, it), count));
        let size = cursor.intrinsic(module, "fabs", &[y]);
        let is_huge =
            cursor.op(And, cursor.fcmp(OGT, size, limit), cursor.fcmp(OLT, size, infinity));
        call.replace_operand(
            1,
            cursor.select(is_huge, cursor.intrinsic(module, "copysign", &[limit, y]), y),
        );
    }
}
