//! Makes divisions as accurate as OpenCL requires.
//!
//! Vulkan promises a quotient of floats only for a divisor from 2^-126 to 2^126, because devices
//! multiply by its reciprocal. Of a quotient of doubles it promises no more than of that.
//!
//! ```llvm
//! fdiv float %a, %b      =>     (%a * %s) / (%b * %s)      ; %s is 2^24, 1 or 1/4
//! fdiv double %a, %b     =>     @__ocl_divide(%a, %b)
//! ```

use inkwell::FloatPredicate::{OGT, OLT};
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FastMathFlags, InstructionValue};

use crate::backend::vulkan::features::FLOAT;
use crate::builtins::maths;
use crate::ir::{self, Cursor};
use crate::llvm::InstructionExt;
use crate::options::Options;

/// The functions of `double_division.h`, which round correctly and never flush.
pub const EXACT_QUOTIENT: &str = "__ocl_divide";
pub const EXACT_ROOT: &str = "__ocl_sqrt";

const LEAST_DIVISOR: f64 = f32::MIN_POSITIVE as f64;
const GREATEST_DIVISOR: f64 = 1.0 / LEAST_DIVISOR;

pub fn lower<'ctx>(module: &Module<'ctx>, division: InstructionValue<'ctx>, options: &Options) {
    if division.may_approximate() || division.has_fast_math_flags(FastMathFlags::AllowReciprocal) {
        return;
    }
    match division.value().ty().float_width() {
        Some(32) if !has_safe_divisor(division) => scale(module, division, options),
        Some(64) => divide_doubles(module, division),
        _ => {}
    }
}

fn has_safe_divisor(division: InstructionValue) -> bool {
    let divisor = division.operand(1);
    match divisor.as_instruction() {
        Some(source) => {
            matches!(source.get_opcode(), SIToFP | UIToFP | FPExt)
                || source.intrinsic().is_some_and(|name| name == "sqrt")
        }
        None => divisor.constant_bits().is_some_and(|bits| {
            let size = f32::from_bits(bits as u32).abs().into();
            (LEAST_DIVISOR..=GREATEST_DIVISOR).contains(&size)
        }),
    }
}

fn scale<'ctx>(module: &Module<'ctx>, division: InstructionValue<'ctx>, options: &Options) {
    let (cursor, divisor) = (Cursor::before(division), division.operand(1));
    let float = |number| cursor.float(divisor.ty(), number);
    let size = cursor.intrinsic(module, "fabs", &[divisor]);
    let is_huge = cursor.fcmp(OGT, size, float(GREATEST_DIVISOR));
    let mut scale = cursor.select(is_huge, float(0.25), float(1.0));
    if !FLOAT.flushes_subnormals(options) {
        let is_tiny = cursor.fcmp(OLT, size, float(LEAST_DIVISOR));
        scale = cursor.select(is_tiny, float(2f64.powi(24)), scale);
    }
    for index in 0..2 {
        division.replace_operand(index, cursor.op(FMul, division.operand(index), scale));
    }
    division.add_fast_math_flags(FastMathFlags::ApproxFunc);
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
