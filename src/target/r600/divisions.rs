//! `r600-protect-divisions`: keeps the back end from its short cuts for narrow operands.
//!
//! If both operands are extensions of narrow numbers, it divides in floats, or in 32 bits where 64
//! were asked for. That takes a negative operand of `udiv` for a small one, and gives the smallest
//! number divided by -1 the wrong sign.
//!
//! ```llvm
//! %q = udiv i32 %a, %b     =>     %q = udiv i32 %a, (%b ^ %zero)
//! ```

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{SDiv, SRem, UDiv, URem, Xor};

use super::hidden_zero;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt};
use crate::session::Session;
use crate::transform::emit::Emit;

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    session.for_each_kernel(module, |kernel| {
        // Without it, the back end divides by a constant with a product.
        kernel.function.remove_flag(AttributeLoc::Function, "minsize");
        let mut divisions = kernel.function.instructions();
        divisions.retain(|division| matches!(division.get_opcode(), SDiv | SRem | UDiv | URem));
        for division in divisions {
            let (emit, divisor) = (Emit::before(division), division.operand(1));
            if let Some(bits @ 32..) = divisor.ty().int_width().filter(|_| !divisor.is_constant()) {
                let zero = emit.resize(hidden_zero(module, &emit), bits);
                division.replace_operand(1, emit.op(Xor, divisor, zero));
            }
        }
        Ok(())
    });
    Ok(())
}
