//! `vulkan-expand-operations`: writes out the scalar operations that Vulkan lacks, or leaves
//! undefined where OpenCL does not.
//!
//! ```llvm
//! srem i32 %a, %b      =>   %a - %a / %b * %b          ; undefined in Vulkan if either is negative
//! @llvm.usub.sat(a, b) =>   a < b ? 0 : a - b
//! ```

use inkwell::FloatPredicate::{ORD, UNO};
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use super::intrinsics::Expander;
use super::{contraction, conversions, division, quotients, special_values, subnormals};
use crate::backend::vulkan::dialect::Primitive;
use crate::backend::vulkan::profile::Profile;
use crate::backend::vulkan::quirks::double_rounding;
use crate::diagnostic::Result;
use crate::ir;
use crate::legalize::{atomics, overflow};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-expand-operations",
    summary: "write out what Vulkan lacks or computes too loosely",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = Profile::of(session);
    module.definitions().into_iter().for_each(|function| expand(module, function, &profile));
    Ok(())
}

pub fn expand<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>, profile: &Profile) {
    overflow::expand(function);
    for old in function.instructions() {
        let expander = || Expander::before(module, old);
        match old.get_opcode() {
            _ if old.value().ty().scalar_bits().is_none() => {}
            SDiv | SRem => quotients::lower(old),
            AtomicRMW => atomics::replace_wrapping_step(old),
            // A `freeze` of a word stays to the very end, as it keeps an undefined lane from
            // spoiling its neighbours.
            Freeze if old.value().ty().int_width() != Some(32) => old.replace_with(old.operand(0)),
            FCmp if matches!(old.get_fcmp_predicate(), Some(ORD | UNO)) => {
                let expander = expander();
                let either = expander.is_either_nan(old.operand(0), old.operand(1));
                let flip = old.get_fcmp_predicate() == Some(ORD);
                old.replace_with(expander.cursor.op_by(Xor, either, flip.into()));
            }
            Add | Sub | Mul | ICmp if old.operand(0).ty().int_width() == Some(1) => {
                widen_booleans(old)
            }
            FAdd | FSub => contraction::fuse(module, old),
            FDiv => division::lower(module, old, profile),
            Call => match Primitive::of(old) {
                Some(Primitive::UpperProduct) if profile.avoids.extended_products => {
                    old.replace_with(expander().upper_product(old.operand(0), old.operand(1)));
                }
                Some(Primitive::Dot) if !profile.has_dot_products => expand_dot(old),
                _ => {
                    let new = old
                        .intrinsic()
                        .and_then(|name| expander().intrinsic(&name, &old.arguments(), old));
                    new.into_iter().for_each(|new| old.replace_with(new));
                }
            },
            _ => {}
        }
    }
    if profile.avoids.double_rounding {
        double_rounding::apply(module, function);
    }
    conversions::protect(module, function, profile);
    special_values::protect(module, function, profile);
    subnormals::protect(module, function, profile);
}

/// SPIR-V's booleans are not numbers.
fn widen_booleans(old: InstructionValue) {
    ir::replace(old, |cursor| {
        let [a, b] = [0, 1].map(|index| cursor.cast(SExt, old.operand(index), cursor.int_type(32)));
        match old.get_icmp_predicate() {
            Some(predicate) => cursor.icmp(predicate, a, b),
            None => cursor.resize(cursor.op(old.get_opcode(), a, b), 1),
        }
    });
}

fn expand_dot(dot: InstructionValue) {
    let signed_sides = dot.operand(2).as_constant_int().unwrap_or(0) as usize;
    ir::replace(dot, |cursor| {
        let byte = |side: usize, lane: u64| {
            let top = cursor.op_by(Shl, dot.operand(side), 24 - 8 * lane);
            cursor.op_by(if side < signed_sides { AShr } else { LShr }, top, 24)
        };
        let products = (0..4).map(|lane| cursor.op(Mul, byte(0, lane), byte(1, lane)));
        products.reduce(|a, b| cursor.op(Add, a, b)).expect("there are four")
    });
}
