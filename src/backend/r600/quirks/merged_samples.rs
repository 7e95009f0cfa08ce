//! Makes texture reads in different blocks differ from each other.
//!
//! The back end would merge equal reads into one, at the very end of a third block. To prevent
//! that, each block after the first puts a different number in the unused fourth coordinate.

use std::collections::HashMap;

use inkwell::values::FunctionValue;

use crate::ir::Cursor;
use crate::llvm::InstructionExt;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-merged-samples",
    program: "LLVM 22's R600 back end",
    fault: "merges equal samples of two blocks into one, after a branch has set its mask",
    report: None,
};

pub fn distinguish(kernel: FunctionValue) {
    let mut first_blocks = HashMap::new();
    for (number, block) in (2..).zip(kernel.get_basic_blocks()) {
        let mut samples = Vec::from_iter(block.get_instructions());
        samples.retain(|call| call.intrinsic().as_deref() == Some("r600.tex"));
        for sample in samples {
            if *first_blocks.entry(sample.operand(4)).or_insert(block) != block {
                let cursor = Cursor::before(sample);
                let number = cursor.float(cursor.float_type(), number.into());
                sample.replace_operand(0, cursor.with_part(sample.operand(0), 3, number));
            }
        }
    }
}
