//! Fuses a product and a sum that both allow it, as under `-cl-mad-enable`.
//!
//! A driver cannot be left to do so, since Vulkan allows fusing only together with reordering.
//!
//! ```llvm
//! %p = fmul contract float %a, %b
//! %s = fsub contract float %p, %c     =>     %s = contract @llvm.fmuladd(%a, %b, -%c)
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{FMul, FSub};
use inkwell::values::{FastMathFlags, InstructionValue};

use super::accuracy::Accuracy;
use crate::ir::{self, basic};
use crate::llvm::{InstructionExt, Value};

/// `sum` is an `fadd` or an `fsub`.
pub fn fuse<'ctx>(module: &Module<'ctx>, sum: InstructionValue<'ctx>) {
    let product = |side| {
        let source = sum.operand(side).made_by(FMul)?;
        let has_one_use = || source.get_first_use().is_some_and(|it| it.get_next_use().is_none());
        (only_contracts(source) && has_one_use()).then_some((side, source))
    };
    let found = only_contracts(sum).then(|| (0..2).find_map(product));
    let Some((side, product)) = found.flatten() else { return };
    let flags = sum.get_fast_math_flags().expect("a sum of floats has flags");
    ir::replace(sum, |cursor| {
        let mut operands = [product.operand(0), product.operand(1), sum.operand(1 - side)];
        if sum.get_opcode() == FSub {
            let subtracted = &mut operands[if side == 0 { 2 } else { 0 }];
            let negated = cursor.builder.build_float_neg(basic(*subtracted).into_float_value(), "");
            *subtracted = Value::of(negated.expect("the builder is positioned"));
        }
        let fused = cursor.intrinsic(module, "fmuladd", &operands);
        fused.as_instruction().expect("a call is never folded").add_fast_math_flags(flags);
        fused
    });
}

/// Halves are left alone if they are computed in software.
fn only_contracts(operation: InstructionValue) -> bool {
    (operation.value().ty().float_width() > Some(16)
        || Accuracy::of(operation) == Accuracy::OfDevice)
        && operation.has_fast_math_flags(FastMathFlags::AllowContract)
        && !operation.has_fast_math_flags(FastMathFlags::AllowReassoc)
}
