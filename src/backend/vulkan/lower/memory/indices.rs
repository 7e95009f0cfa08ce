//! Computes the index of an element from the source's own indices, and not from its offset in bytes.
//!
//! A driver multiplies the index again, and cannot cancel that against a shift which may drop bits.
//!
//! ```llvm
//! %offset = add (mul %i, 16), 4
//! %index = lshr %offset, 2        =>     %index = add (mul %i, 4), 1
//! ```

use std::collections::{HashMap, HashSet};

use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, Value};

const MAX_DEPTH: u32 = 24;

/// `steps` are the instructions that add up offsets. Their true sum lies inside an object.
pub fn divide<'ctx>(function: FunctionValue<'ctx>, steps: &HashSet<InstructionValue<'ctx>>) {
    let mut divider = Divider { steps, known: HashMap::new() };
    for shift in function.instructions().into_iter().filter(|it| it.get_opcode() == LShr) {
        let is_offset = shift.operand(0).as_instruction().is_some_and(|it| steps.contains(&it));
        let by = shift.operand(1).as_constant_int().filter(|by| is_offset && (1..=4).contains(by));
        if let Some(index) = by.and_then(|by| divider.quotient(shift.operand(0), by as u32, 0)) {
            shift.value().replace_uses_with(index);
        }
    }
}

struct Divider<'a, 'ctx> {
    steps: &'a HashSet<InstructionValue<'ctx>>,
    known: HashMap<(Value<'ctx>, u32), Option<Value<'ctx>>>,
}

impl<'ctx> Divider<'_, 'ctx> {
    /// `x` over 2 to the power of `bits`, if each of its terms has that factor.
    fn quotient(&mut self, x: Value<'ctx>, bits: u32, depth: u32) -> Option<Value<'ctx>> {
        if bits == 0 {
            return Some(x);
        }
        if let Some(number) = x.as_constant_int().map(|it| it as i32) {
            // A larger one may as well be positive.
            let is_multiple = number.trailing_zeros() >= bits && number.unsigned_abs() < 1 << 30;
            return is_multiple.then(|| Value::word(x.ty().context(), (number >> bits) as u32));
        }
        if let Some(&known) = self.known.get(&(x, bits)) {
            return known;
        }
        let is_exact = |it: &InstructionValue<'ctx>| {
            self.steps.contains(it) || it.get_no_signed_wrap_flag() == Ok(true)
        };
        let source = x
            .as_instruction()
            .filter(is_exact)
            .filter(|_| depth < MAX_DEPTH && x.ty().int_width() == Some(32))?;
        let found = self.of_operation(source, bits, depth + 1);
        self.known.insert((x, bits), found);
        found
    }

    fn of_operation(
        &mut self,
        source: InstructionValue<'ctx>,
        bits: u32,
        depth: u32,
    ) -> Option<Value<'ctx>> {
        let (opcode, cursor) = (source.get_opcode(), Cursor::before(source));
        let factor = match opcode {
            Add | Sub => {
                let [a, b] = [0, 1].map(|side| self.quotient(source.operand(side), bits, depth));
                return Some(cursor.op(opcode, a?, b?));
            }
            Trunc => return of_wide_product(source, bits),
            Mul => source.operand(1).as_constant_int()? as i32,
            Shl => 1 << source.operand(1).as_constant_int().filter(|&by| by < 31)?,
            _ => return None,
        };
        let own = factor.trailing_zeros().min(bits);
        let rest = self.quotient(source.operand(0), bits - own, depth)?;
        Some(cursor.op(Mul, rest, cursor.word((factor >> own) as u32)))
    }
}

/// libclc's `vload` and `vstore` widen their index to 64 bits, and scale it there.
fn of_wide_product(narrowing: InstructionValue, bits: u32) -> Option<Value> {
    let shift = narrowing.operand(0).made_by(Shl)?;
    let widening = shift.operand(0).made_by(ZExt)?;
    let by = shift.operand(1).as_constant_int().filter(|by| (bits.into()..32).contains(by))?;
    let index = Some(widening.operand(0)).filter(|it| it.ty().int_width() == Some(32))?;
    Some(Cursor::before(narrowing).op_by(Shl, index, by - u64::from(bits)))
}
