//! Refuses an instruction that is too long for SPIR-V, which counts its words in 16 bits.

use rspirv::dr::{Instruction, Operand};

use crate::diagnostic::{Diagnostic, Result};

pub fn check<'a>(instructions: impl Iterator<Item = &'a Instruction>) -> Result<()> {
    for instruction in instructions {
        let results = [instruction.result_type, instruction.result_id].iter().flatten().count();
        let words = 1 + results + instruction.operands.iter().map(words).sum::<usize>();
        if words <= u16::MAX.into() {
            continue;
        }
        let text = instruction.operands.iter().find_map(|operand| match operand {
            Operand::LiteralString(text) => Some(text.as_bytes()),
            _ => None,
        });
        let name = instruction.class.opname;
        let other =
            || Diagnostic::new(format!("an Op{name} of {words} words is too long for SPIR-V"));
        return Err(text.map_or_else(other, Diagnostic::too_long_for_spirv).into());
    }
    Ok(())
}

fn words(operand: &Operand) -> usize {
    match operand {
        Operand::LiteralString(text) => text.len() / 4 + 1,
        Operand::LiteralBit64(_) => 2,
        _ => 1,
    }
}
