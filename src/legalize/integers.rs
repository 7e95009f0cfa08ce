//! Widens integers of odd widths, which a target lacks, to 32 or 64 bits.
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
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, Type, Value};

/// Runs [`widen_odd`], and then [`fold_resizing_extensions`].
pub fn widen(function: FunctionValue, is_odd: fn(Type) -> bool) {
    widen_odd(function, is_odd);
    fold_resizing_extensions(function);
}

/// Widens the integers for which `is_odd` holds. Operations that it does not know are left for the
/// target to refuse.
pub fn widen_odd(function: FunctionValue, is_odd: fn(Type) -> bool) {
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
        odd().into_iter().for_each(wrap);
    }
    if fold_extensions(function, |[_, narrow, _]| is_odd(narrow)) || !found.is_empty() {
        function.simplify("dce");
    }
}

/// Replaces a truncation and an extension by shifts, if the result's type differs from the
/// source's.
pub fn fold_resizing_extensions(function: FunctionValue) {
    if fold_extensions(function, |[source, _, result]| source != result) {
        function.simplify("dce");
    }
}

/// Folds the pairs of truncation and extension that `is_chosen` accepts, and returns whether there
/// were any. `is_chosen` gets the source type, the truncated type and the result type.
fn fold_extensions(function: FunctionValue, is_chosen: impl Fn([Type; 3]) -> bool) -> bool {
    let mut has_changed = false;
    for extension in function.instructions() {
        has_changed |= fold_extension(extension, &is_chosen);
    }
    has_changed
}

fn width(ty: Type) -> u32 {
    ty.lanes().0.int_width().expect("the operand is an integer")
}

fn wide(ty: Type) -> u32 {
    width(ty).next_multiple_of(32)
}

fn wrap<'ctx>(old: InstructionValue<'ctx>) {
    let (cursor, opcode, ty) = (Cursor::before(old), old.get_opcode(), old.value().ty());
    let widened = |index, is_signed| {
        let operand = old.operand(index);
        cursor.resize_as(operand, wide(operand.ty()), is_signed)
    };
    let new = match opcode {
        Add | Sub | Mul | And | Or | Xor | Shl | LShr | AShr | UDiv | URem | SDiv | SRem => {
            let left = widened(0, matches!(opcode, AShr | SDiv | SRem));
            cursor.op(opcode, left, widened(1, matches!(opcode, SDiv | SRem)))
        }
        ICmp => {
            let predicate = old.get_icmp_predicate().expect("an icmp has a predicate");
            let is_signed = matches!(predicate, SGE | SGT | SLE | SLT);
            cursor.icmp(predicate, widened(0, is_signed), widened(1, is_signed))
        }
        Select => cursor.select(old.operand(0), widened(1, false), widened(2, false)),
        // SPIR-V has no poison, so there is nothing to freeze.
        Freeze | Trunc => widened(0, false),
        ZExt | SExt => cursor.resize_as(old.operand(0), wide(ty), opcode == SExt),
        UIToFP | SIToFP => return old.replace_operand(0, widened(0, opcode == SIToFP)),
        FPToUI | FPToSI => cursor.cast(opcode, old.operand(0), cursor.int_type(wide(ty))),
        Phi => {
            let extend = |cursor: &Cursor<'ctx>, input| cursor.resize(input, wide(ty));
            let phi = ir::convert_phi(old, cursor.int_type(wide(ty)), extend);
            return old.replace_with(Cursor::after_phis(old).resize(phi, width(ty)));
        }
        Load => {
            bytes(&cursor, old, ty).fold(cursor.int_type(wide(ty)).null(), |value, (at, low)| {
                let byte = ir::keep_volatile(old, cursor.load(cursor.int_type(8), at, 1));
                cursor.op(Or, value, cursor.op_by(Shl, cursor.resize(byte, wide(ty)), low))
            })
        }
        Store => {
            let value = widened(0, false);
            for (at, low) in bytes(&cursor, old, old.operand(0).ty()) {
                ir::keep_volatile(
                    old,
                    cursor.store(cursor.resize(cursor.op_by(LShr, value, low), 8), at, 1),
                );
            }
            return old.erase_from_basic_block();
        }
        _ => return,
    };
    old.replace_with(cursor.resize(new, width(ty)));
}

/// The address of each byte that a load or a store of `ty` touches, and that byte's bit offset in
/// the value.
fn bytes<'ctx>(
    cursor: &Cursor<'ctx>,
    access: InstructionValue<'ctx>,
    ty: Type<'ctx>,
) -> impl Iterator<Item = (Value<'ctx>, u64)> {
    let start = access.accessed_pointer().expect("the instruction accesses memory");
    (0..width(ty).div_ceil(8))
        .map(move |index| (cursor.offset(start, cursor.word(index)), 8 * u64::from(index)))
}

/// Folds one extension of a truncation into shifts, and returns whether it did so.
fn fold_extension(extension: InstructionValue, is_chosen: impl Fn([Type; 3]) -> bool) -> bool {
    let truncation = matches!(extension.get_opcode(), ZExt | SExt).then(|| extension.operand(0));
    let Some(truncation) =
        truncation.and_then(Value::as_instruction).filter(|t| t.get_opcode() == Trunc)
    else {
        return false;
    };
    // Start from the original value, since extending an inner truncation would make another such
    // pair.
    let mut source = truncation.operand(0);
    while let Some(inner) = source.made_by(Trunc) {
        source = inner.operand(0);
    }
    let (narrow, ty) = (truncation.value().ty(), extension.value().ty());
    if !is_chosen([source.ty(), narrow, ty]) {
        return false;
    }
    ir::replace(extension, |cursor| {
        let resized = match width(source.ty()).cmp(&width(ty)) {
            Ordering::Less => cursor.cast(ZExt, source, ty),
            Ordering::Equal => source,
            Ordering::Greater => cursor.cast(Trunc, source, ty),
        };
        let (lane, count) = ty.lanes();
        let spare = cursor.int(lane, (width(ty) - width(narrow)).into());
        let spare = cursor.join(ty, &vec![spare; count as usize]);
        let back = if extension.get_opcode() == SExt { AShr } else { LShr };
        cursor.op(back, cursor.op(Shl, resized, spare), spare)
    });
    true
}
