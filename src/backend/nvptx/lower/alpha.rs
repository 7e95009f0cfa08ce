//! Supplies the alpha channel for image formats that have none.
//!
//! OpenCL reads such an alpha as 1, but a CUDA texture object of one or two channels gives 0. So a
//! kernel that uses the alpha of a read takes the image's channel order as a parameter, and
//! supplies the 1 itself.

use std::collections::HashSet;

use inkwell::IntPredicate::EQ;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use crate::ir::Cursor;
use crate::llvm::{InstructionExt, Value};
use crate::opencl::Texel;
use crate::opencl::format::{CL_R, CL_RG};

const ALPHA: u32 = 3;

/// Whether the alpha that `read` returns can affect the kernel. The answer is true when in doubt.
pub fn is_used(read: InstructionValue) -> bool {
    if read.value().ty().lanes().1 <= ALPHA {
        return false;
    }
    let (mut pending, mut seen) = (vec![(read.value(), ALPHA)], HashSet::new());
    while let Some((vector, lane)) = pending.pop() {
        if !seen.insert((vector, lane)) {
            continue;
        }
        for user in vector.users() {
            let Some(lanes) = user.as_instruction().and_then(|user| reached(user, vector, lane))
            else {
                return true;
            };
            pending.extend(lanes.into_iter().map(|lane| (user, lane)));
        }
    }
    false
}

/// The lanes of `user` that depend on one lane of `vector`, or `None` if that cannot be traced.
fn reached<'ctx>(user: InstructionValue<'ctx>, vector: Value<'ctx>, lane: u32) -> Option<Vec<u32>> {
    let count = vector.ty().lanes().1;
    let is_lane_wise = match user.get_opcode() {
        ExtractElement => {
            return (user.operand(1).as_constant_int()? != u64::from(lane)).then(Vec::new);
        }
        InsertElement if user.operand(2).as_constant_int() == Some(u64::from(lane)) => {
            return Some(Vec::new());
        }
        ShuffleVector => {
            let is_taken = |index: u32| {
                index % count == lane && user.operand((index / count) as usize) == vector
            };
            let mask = (0..).zip(user.shuffle_mask());
            return Some(
                mask.filter(|pair| pair.1.is_some_and(is_taken)).map(|pair| pair.0).collect(),
            );
        }
        InsertElement | Phi | Select | Freeze | FNeg | FAdd | FSub | FMul | FDiv | Add | Sub
        | Mul | And | Or | Xor | Shl | LShr | AShr | BitCast | FPExt | FPTrunc => true,
        _ => user.intrinsic().is_some_and(|name| name == "fmuladd"),
    };
    (is_lane_wise && user.value().ty().lanes().1 == count).then(|| vec![lane])
}

/// The four words of a texel, with an alpha of 1 if `order` has no alpha.
pub fn supply<'ctx>(
    cursor: &Cursor<'ctx>,
    words: Value<'ctx>,
    texel: Texel,
    order: Value<'ctx>,
) -> Value<'ctx> {
    let one = if matches!(texel, Texel::Int | Texel::Uint) { 1 } else { 1f32.to_bits() };
    let is_opaque =
        cursor.op(Or, cursor.icmp_by(EQ, order, CL_R), cursor.icmp_by(EQ, order, CL_RG));
    let alpha = cursor.select(is_opaque, cursor.word(one), cursor.part(words, ALPHA));
    cursor.with_part(words, ALPHA, alpha.named("alpha"))
}
