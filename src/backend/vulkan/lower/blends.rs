//! Turns the masks with which clang computes a conditional on vectors back into a choice.
//!
//! ```llvm
//! %m = sext <4 x i1> %c to <4 x i32>
//! %r = bitcast (or (and bits(%b), not %m), (and bits(%a), %m))     =>     %r = select %c, %a, %b
//! ```

use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use crate::ir::{self, Cursor};
use crate::llvm::{InstructionExt, Value};

/// A value that is zero in the lanes where `condition` is other than `kept_if`.
struct Masked<'ctx> {
    value: Value<'ctx>,
    condition: Value<'ctx>,
    kept_if: bool,
}

/// Replaces `blend` if it is the last step of such a conditional.
pub fn recover(blend: InstructionValue) {
    let Some((condition, sides)) = choice(blend) else { return };
    let ty = blend.value().ty();
    // Floats are chosen as floats, so that the passes that follow them can do so.
    let casts = sides.into_iter().filter_map(|side| side.made_by(BitCast));
    let mut sources = casts.map(|cast| cast.operand(0).ty().lanes());
    let floats =
        sources.find(|(lane, count)| lane.float_width().is_some() && *count == ty.lanes().1);
    let chosen = floats.map_or(ty, |(lane, count)| lane.with_lanes(count));
    ir::replace(blend, |cursor: &Cursor| {
        let [a, b] = sides.map(|side| cursor.cast(BitCast, side, chosen));
        cursor.cast(BitCast, cursor.select(condition, a, b), ty)
    });
}

/// The condition, and the values where it is true and false.
fn choice(blend: InstructionValue) -> Option<(Value, [Value; 2])> {
    let ty = blend.value().ty();
    let (one, other) = match blend.get_opcode() {
        _ if ty.lanes().1 < 2 => return None,
        Or => {
            let (one, other) = (masked(blend.operand(0))?, masked(blend.operand(1))?);
            let is_rest = one.condition == other.condition && one.kept_if != other.kept_if;
            (one, is_rest.then_some(other.value)?)
        }
        // The other side was zero.
        And if blend.value().users().into_iter().all(|user| user.made_by(Or).is_none()) => {
            (masked(blend.value())?, ty.null())
        }
        _ => return None,
    };
    Some((one.condition, if one.kept_if { [one.value, other] } else { [other, one.value] }))
}

fn masked(product: Value) -> Option<Masked> {
    let product = product.made_by(And)?;
    [(0, 1), (1, 0)].into_iter().find_map(|(value, mask)| {
        let (value, mask) = (product.operand(value), product.operand(mask));
        let inverse = mask.made_by(Xor).filter(|it| is_all_ones(it.operand(1)));
        let condition = inverse.map_or(mask, |it| it.operand(0)).made_by(SExt)?.operand(0);
        let is_truth = condition.ty().lanes().0.int_width() == Some(1);
        is_truth.then_some(Masked { value, condition, kept_if: inverse.is_none() })
    })
}

fn is_all_ones(vector: Value) -> bool {
    let lane = |index| vector.element(index)?.as_int()?.get_sign_extended_constant();
    (0..vector.ty().lanes().1).all(|index| lane(index) == Some(-1))
}
