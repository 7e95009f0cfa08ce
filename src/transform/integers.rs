//! Computes integers of the widths that a target lacks in 32 or 64 bits.
//!
//! ```llvm
//! %t = trunc i32 %x to i3           %s = add i32 %x, 1
//! %s = add i3 %t, 1           =>    %high = shl i32 %s, 29
//! %r = sext i3 %s to i32            %r = ashr i32 %high, 29
//! ```
//!
//! First each operation is wrapped in extensions and a truncation. Then every odd value is a
//! truncation that only extensions use, and each such pair becomes two shifts.

use std::cmp::Ordering;

use inkwell::IntPredicate::{SGE, SGT, SLE, SLT};
use inkwell::builder::Builder;
use inkwell::types::IntType;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{BasicValue, FunctionValue, InstructionValue, IntValue};

use super::emit;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, Type, Value};

/// Widens the integers for which `is_odd` holds. What it does not know it leaves, for the target
/// to refuse.
pub fn widen(function: FunctionValue, is_odd: fn(Type) -> bool) -> Result<()> {
    let odd = || {
        let mut all = function.instructions();
        all.retain(|instruction| {
            instruction.types().any(is_odd)
                && instruction.types().all(|ty| ty.int_width() <= Some(64))
        });
        all
    };
    let found = odd();
    if found.iter().any(|instruction| instruction.get_opcode() == Switch) {
        function.simplify("lower-switch");
    }
    if !found.is_empty() {
        odd().into_iter().try_for_each(wrap)?;
    }
    let mut has_changed = !found.is_empty();
    for extension in function.instructions() {
        has_changed |= fold_extension(extension, is_odd);
    }
    if has_changed {
        function.simplify("dce");
    }
    Ok(())
}

fn wide(ty: IntType) -> IntType {
    let context = ty.get_context();
    if ty.get_bit_width() <= 32 { context.i32_type() } else { context.i64_type() }
}

fn wrap<'ctx>(instruction: InstructionValue<'ctx>) -> Result<()> {
    let (builder, opcode) = (Builder::before(instruction), instruction.get_opcode());
    let operand = |index| instruction.operand(index).as_int().expect("it is an integer");
    let extend = |builder: &Builder<'ctx>, value: IntValue<'ctx>, is_signed| {
        builder.build_int_cast_sign_flag(value, wide(value.get_type()), is_signed, "")
    };
    let widened = |index, is_signed| extend(&builder, operand(index), is_signed);
    let result = instruction.value().as_int().map(IntValue::get_type);
    let new = match (opcode, result) {
        (Add | Sub | Mul | And | Or | Xor | Shl | LShr | AShr | UDiv | URem | SDiv | SRem, _) => {
            let left = widened(0, matches!(opcode, AShr | SDiv | SRem))?;
            let right = widened(1, matches!(opcode, SDiv | SRem))?;
            builder.build_binop(opcode, left, right, "")?.into_int_value()
        }
        (ICmp, _) => {
            let predicate = instruction.get_icmp_predicate().expect("it compares integers");
            let is_signed = matches!(predicate, SGE | SGT | SLE | SLT);
            let (left, right) = (widened(0, is_signed)?, widened(1, is_signed)?);
            builder.build_int_compare(predicate, left, right, "")?
        }
        (Select, _) => {
            let (then, otherwise) = (widened(1, false)?, widened(2, false)?);
            builder.build_select(operand(0), then, otherwise, "")?.into_int_value()
        }
        // SPIR-V has no poison, so there is nothing to freeze.
        (Freeze, _) => widened(0, false)?,
        (Trunc | ZExt | SExt, Some(result)) => {
            let larger = if opcode == Trunc { operand(0).get_type() } else { result };
            builder.build_int_cast_sign_flag(operand(0), wide(larger), opcode == SExt, "")?
        }
        (UIToFP | SIToFP, _) => {
            instruction.replace_operand(0, Value::of(widened(0, opcode == SIToFP)?));
            return Ok(());
        }
        (FPToUI | FPToSI, Some(result)) => {
            let float = instruction.operand(0).as_basic().expect("it is a number");
            builder.build_cast(opcode, float, wide(result), "")?.into_int_value()
        }
        (Phi, Some(result)) => {
            let phi = builder.build_phi(wide(result), "")?;
            let mut inputs = std::collections::HashMap::new();
            for (value, block) in instruction.incoming() {
                let end = Builder::before(block.get_terminator().expect("the module is valid"));
                let input = extend(&end, value.as_int().expect("it has the phi's type"), false)?;
                // A block that comes twice must bring the same value.
                phi.add_incoming(&[(inputs.entry(block).or_insert(input), block)]);
            }
            let mut rest = std::iter::successors(Some(instruction), |i| i.get_next_instruction());
            builder.position_before(&rest.find(|i| i.get_opcode() != Phi).expect("a block ends"));
            phi.as_basic_value().into_int_value()
        }
        (Load, Some(result)) => load_bytes(&builder, instruction, result)?,
        (Store, _) => return store_bytes(&builder, instruction, operand(0)),
        _ => return Ok(()),
    };
    let result = result.expect("these give integers");
    instruction.replace_with(Value::of(builder.build_int_cast_sign_flag(new, result, false, "")?));
    Ok(())
}

fn load_bytes<'ctx>(
    builder: &Builder<'ctx>,
    load: InstructionValue<'ctx>,
    ty: IntType<'ctx>,
) -> Result<IntValue<'ctx>> {
    let base = load.operand(0).as_basic().expect("it is a pointer").into_pointer_value();
    let (byte, wide) = (ty.get_context().i8_type(), wide(ty));
    let mut value = wide.const_zero();
    for index in 0..u64::from(ty.get_bit_width().div_ceil(8)) {
        let address = builder.byte_offset(base, wide.const_int(index, false))?;
        let part = builder.build_load(byte, address, "")?;
        copy_volatile(load, part.as_instruction_value().expect("it is a load"));
        let part = builder.build_int_z_extend(part.into_int_value(), wide, "")?;
        let part = builder.build_left_shift(part, wide.const_int(8 * index, false), "")?;
        value = builder.build_or(value, part, "")?;
    }
    Ok(value)
}

fn store_bytes<'ctx>(
    builder: &Builder<'ctx>,
    store: InstructionValue<'ctx>,
    value: IntValue<'ctx>,
) -> Result<()> {
    let base = store.operand(1).as_basic().expect("it is a pointer").into_pointer_value();
    let ty = value.get_type();
    let (byte, wide) = (ty.get_context().i8_type(), wide(ty));
    let value = builder.build_int_z_extend(value, wide, "")?;
    for index in 0..u64::from(ty.get_bit_width().div_ceil(8)) {
        let address = builder.byte_offset(base, wide.const_int(index, false))?;
        let part = builder.build_right_shift(value, wide.const_int(8 * index, false), false, "")?;
        let part = builder.build_int_truncate(part, byte, "")?;
        copy_volatile(store, builder.build_store(address, part)?);
    }
    store.erase_from_basic_block();
    Ok(())
}

fn copy_volatile(from: InstructionValue, to: InstructionValue) {
    to.set_volatile(from.get_volatile().is_ok_and(|is| is)).expect("it accesses memory");
}

/// Returns whether it did.
fn fold_extension(extension: InstructionValue, is_odd: fn(Type) -> bool) -> bool {
    let truncation = matches!(extension.get_opcode(), ZExt | SExt).then(|| extension.operand(0));
    let Some(truncation) =
        truncation.and_then(Value::as_instruction).filter(|t| t.get_opcode() == Trunc)
    else {
        return false;
    };
    // Extending an inner truncation would only make another such pair.
    let mut source = truncation.operand(0);
    while let Some(inner) = source.as_instruction().filter(|inner| inner.get_opcode() == Trunc) {
        source = inner.operand(0);
    }
    let (narrow, ty) = (truncation.value().ty(), extension.value().ty());
    // LLVM's SPIR-V back end folds such a pair itself, and forgets if the width changes.
    if !is_odd(narrow) && source.ty() == ty {
        return false;
    }
    let width = |ty: Type| ty.lanes().0.int_width().expect("it is an integer");
    emit::replace(extension, |emit| {
        let resized = match width(source.ty()).cmp(&width(ty)) {
            Ordering::Less => emit.cast(ZExt, source, ty),
            Ordering::Equal => source,
            Ordering::Greater => emit.cast(Trunc, source, ty),
        };
        let (lane, count) = ty.lanes();
        let spare = emit.int(lane, (width(ty) - width(narrow)).into());
        let spare = emit.join(ty, &vec![spare; count as usize]);
        let back = if extension.get_opcode() == SExt { AShr } else { LShr };
        emit.op(back, emit.op(Shl, resized, spare), spare)
    });
    true
}
