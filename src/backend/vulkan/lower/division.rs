//! Makes divisions as accurate as OpenCL requires.
//!
//! Vulkan promises a quotient of floats only for a divisor from 2^-126 to 2^126, because devices
//! multiply by its reciprocal. Of a quotient of doubles it promises no more than of that.
//!
//! ```llvm
//! fdiv float %a, %b      =>     (%a * %s) / (%b * %s)      ; %s is 2^24, 1 or 1/4
//! fdiv double %a, %b     =>     @__ocl_divide(%a, %b)
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::FMul;
use inkwell::values::InstructionValue;

use crate::backend::vulkan::profile::{Profile, Subnormals};
use crate::builtins::maths;
use crate::ir;
use crate::legalize::division::{may_be_rough, scale};
use crate::llvm::InstructionExt;

/// The functions of `double_division.h`, which round correctly and never flush.
pub const EXACT_QUOTIENT: &str = "__ocl_divide";
pub const EXACT_ROOT: &str = "__ocl_sqrt";

pub fn lower<'ctx>(module: &Module<'ctx>, division: InstructionValue<'ctx>, profile: &Profile) {
    match division.value().ty().float_width() {
        Some(32) => scale(module, division, profile.float.subnormals != Subnormals::Flushed),
        Some(64) if !may_be_rough(division) => divide_doubles(module, division),
        _ => {}
    }
}

pub fn divide_doubles<'ctx>(module: &Module<'ctx>, division: InstructionValue<'ctx>) {
    let (dividend, divisor) = (division.operand(0), division.operand(1));
    let has_no_fraction = |bits: &u64| bits << 12 == 0;
    let power_of_two = divisor.constant_bits().filter(has_no_fraction).map(f64::from_bits);
    ir::replace(division, |cursor| match power_of_two.map(f64::recip) {
        Some(inverse) if inverse.is_normal() => {
            cursor.op(FMul, dividend, cursor.float(divisor.ty(), inverse))
        }
        _ => maths::call_builtin(module, cursor, EXACT_QUOTIENT, &[dividend, divisor]),
    });
}
