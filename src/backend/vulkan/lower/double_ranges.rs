//! Finds the operations on doubles that may meet a subnormal number.
//!
//! Many kernels have doubles only because of a constant such as `0.5`. Those come from floats and
//! integers, and a few operations cannot take them anywhere near the end of a double's range.

use std::collections::HashMap;

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use super::accuracy::Accuracy;
use super::division::{EXACT_QUOTIENT, EXACT_ROOT};
use crate::analysis::flow::reverse_post_order;
use crate::analysis::kernel;
use crate::backend::DENORMS_ARE_ZERO;
use crate::backend::vulkan::dialect::Primitive;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Value};
use crate::opencl::function_name;

const DIGITS: i32 = f64::MANTISSA_DIGITS as i32;

/// A finite number in this range is a multiple of 2^`least`, and no larger than 2^`most`.
#[derive(Clone, Copy)]
struct Range {
    least: i32,
    most: i32,
}

impl Range {
    /// All floats, halves and integers.
    const NARROWER: Self = Self { least: -149, most: 128 };

    fn of_constant(bits: u64) -> Self {
        let exponent = match f64::from_bits(bits) {
            x if x == 0.0 || !x.is_finite() => 0,
            _ => (bits >> 52 & 0x7ff) as i32 - 1023,
        };
        Self { least: exponent + 1 - DIGITS, most: exponent + 1 }
    }

    /// It also holds either operand.
    fn sum(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) + 1 }
    }

    fn product(self, other: Self) -> Self {
        Self { least: self.least + other.least, most: self.most + other.most }
    }

    fn quotient(self, other: Self) -> Self {
        Self { least: self.least - other.most - DIGITS, most: self.most - other.least }
    }

    fn root(self) -> Self {
        Self { least: self.least.min(0) / 2 - 1 - DIGITS, most: self.most.max(0) }
    }

    fn is_normal(self) -> bool {
        self.least >= f64::MIN_EXP && self.most <= f64::MAX_EXP
    }
}

/// Whether the source of a function lets the device flush subnormal doubles.
pub fn allows_flushing(function: FunctionValue) -> bool {
    function.get_string_attribute(AttributeLoc::Function, DENORMS_ARE_ZERO).is_some()
}

/// Lets the library's functions flush too, if every kernel may.
pub fn share_flushing(module: &Module) {
    let kernels = kernel::functions(module);
    if !kernels.is_empty() && kernels.into_iter().all(allows_flushing) {
        let attribute = module.get_context().create_string_attribute(DENORMS_ARE_ZERO, "");
        for function in module.definitions() {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

/// The operations whose result may depend on whether the device flushes subnormal doubles.
pub fn may_flush(function: FunctionValue) -> Vec<InstructionValue> {
    let (mut ranges, mut found) = (HashMap::new(), Vec::new());
    let blocks = reverse_post_order(function).into_iter();
    for instruction in blocks.flat_map(|block| block.get_instructions()) {
        let value = instruction.value();
        if !is_double(value) && !value.operands().any(is_double) {
            continue;
        }
        let range = |x: Value<'_>| match x.constant_bits() {
            Some(bits) => Some(Range::of_constant(bits)),
            None => ranges.get(&x).copied(),
        };
        let operands = value.operands().filter(|&x| is_double(x)).map(range).collect();
        let result = Option::<Vec<_>>::and_then(operands, |all| result(instruction, &all));
        match result.filter(|range| range.is_normal()) {
            Some(range) => drop(ranges.insert(value, range)),
            None if computes(instruction) && Accuracy::of(instruction) == Accuracy::Full => {
                found.push(instruction)
            }
            None => {}
        }
    }
    found
}

fn is_double(x: Value) -> bool {
    x.ty().float_width() == Some(64)
}

/// Conversions, and rounding to the nearest whole number, make zero of a subnormal one anyway.
fn computes(instruction: InstructionValue) -> bool {
    matches!(instruction.get_opcode(), FAdd | FSub | FMul | FDiv | FNeg | FCmp)
        || instruction.intrinsic().is_some_and(|name| name != "trunc" && name != "roundeven")
}

fn result(instruction: InstructionValue, operands: &[Range]) -> Option<Range> {
    let callee = instruction.callee().map(FunctionExt::name);
    let name = instruction.intrinsic();
    let name = name.as_deref().or(callee.as_deref().map(function_name));
    let any = || operands.iter().copied().reduce(Range::sum);
    match (instruction.get_opcode(), name, operands) {
        (FPExt | SIToFP | UIToFP, ..) => Some(Range::NARROWER),
        (FMul, _, &[a, b]) => Some(a.product(b)),
        (FDiv, _, &[a, b]) | (_, Some(EXACT_QUOTIENT), &[a, b]) => Some(a.quotient(b)),
        (_, Some("sqrt" | EXACT_ROOT), &[x]) => Some(x.root()),
        (_, Some("fmuladd"), &[a, b, c]) => Some(a.product(b).sum(c)),
        (_, Some("floor" | "ceil" | "trunc" | "roundeven"), &[x]) => Some(x.sum(Range::NARROWER)),
        (FAdd | FSub | FNeg | FCmp | Select | Phi, ..) => any(),
        (_, Some("fabs" | "minnum" | "maxnum"), _) => any(),
        _ => any().filter(|_| Primitive::of(instruction) == Some(Primitive::Pin)),
    }
}
