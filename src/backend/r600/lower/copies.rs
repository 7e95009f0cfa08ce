//! `r600-lower-copies`: turns `memcpy`, `memmove` and `memset` into loads and stores.
//!
//! ```llvm
//! call @llvm.memcpy(ptr %to, ptr %from, i32 4)     =>     %word = load i32, ptr %from
//!                                                         store i32 %word, ptr %to
//! ```
//!
//! The back end would do the same, but too late for the passes that rewrite accesses of private
//! memory and of tables.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Alloca, Mul};
use inkwell::values::InstructionValue;

use crate::backend::r600::isa::pieces;
use crate::diagnostic::Result;
use crate::ir::{Cursor, with_volatile};
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// A longer copy becomes a loop over bytes. The limit is enough for the largest private array.
const MAX_PIECES: u64 = 128;

pub static PASS: Pass = Pass {
    name: "r600-lower-copies",
    summary: "turn memcpy, memmove and memset into loads and stores",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    session.for_each_kernel(module, |kernel| {
        for call in kernel.function.instructions() {
            match call.intrinsic().as_deref().map(|name| name.trim_end_matches(".inline")) {
                Some("memcpy" | "memset") if unroll(call) => call.erase_from_basic_block(),
                Some("memcpy" | "memset" | "memmove") => call.expand_to_loop(),
                _ => {}
            }
        }
        Ok(())
    });
    Ok(())
}

/// Unrolls a copy. Returns false and does nothing if the copy is long or its length is unknown.
fn unroll(call: InstructionValue) -> bool {
    let [to, from, length, is_volatile] = [0, 1, 2, 3].map(|index| call.operand(index));
    let is_volatile = is_volatile.as_constant_int() == Some(1);
    let is_fill = from.ty().address_space().is_none();
    let unit = alignment(call, 0).min(if is_fill { 4 } else { alignment(call, 1) });
    let Some(length) = length.as_constant_int().filter(|&n| n <= MAX_PIECES * u64::from(unit))
    else {
        return false;
    };
    let cursor = Cursor::before(call);
    for (offset, bytes) in pieces(length as u32, unit) {
        let (at, piece) =
            (|start| cursor.offset(start, cursor.word(offset)), cursor.int_type(8 * bytes));
        let value = match is_fill {
            true => cursor.op_by(Mul, cursor.resize(from, 8 * bytes), 0x0101_0101),
            false => with_volatile(cursor.load(piece, at(from), bytes), is_volatile),
        };
        with_volatile(cursor.store(value, at(to), bytes), is_volatile);
    }
    true
}

/// The alignment of a pointer operand, up to a word. `r600-protect-private` aligns every variable to
/// a word.
fn alignment(call: InstructionValue, operand: u32) -> u32 {
    if call.operand(operand as usize).as_instruction().is_some_and(|i| i.get_opcode() == Alloca) {
        return 4;
    }
    call.argument_alignment(operand).min(4) as u32
}
