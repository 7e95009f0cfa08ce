//! Does not trust the stated alignment of an access that byte arithmetic leads to.
//!
//! llama.cpp reads a `uint` from each of its 22-byte blocks, so every other read is misaligned.
//! OpenCL leaves that undefined, but the GPUs that the kernel was written for allow it. We would
//! silently read the word that the address is rounded down to.
//!
//! In an array of such structs the alignment is lowered to what their size allows. Any other
//! address is most likely aligned, and is [tested at run time](unaligned).
//!
//! ```llvm
//! %block = getelementptr { half, [20 x i8] }, ptr %blocks, i32 %i
//! %x = load i32, ptr %block, align 4     =>     %x = load i32, ptr %block, align 2
//! ```

use std::collections::HashMap;

use inkwell::AtomicOrdering;
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::legalize::unaligned;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "vulkan-odd-records",
    program: "ggml d99724f2",
    fault: "reads words at addresses that are not aligned for them",
    report: None,
};

pub fn apply(function: FunctionValue, data: &TargetData) {
    let starts = function.instructions().into_iter();
    let mut pending = Vec::from_iter(starts.filter_map(|it| Some((it, alignment(it, data)?))));
    let mut least = HashMap::new();
    while let Some((pointer, bytes)) = pending.pop() {
        if least.get(&pointer).is_some_and(|&known| known <= bytes) {
            continue;
        }
        least.insert(pointer, bytes);
        for user in pointer.value().users().into_iter().filter_map(|user| user.as_instruction()) {
            match user.get_opcode() {
                GetElementPtr | AddrSpaceCast | Freeze | Select | Phi => {
                    pending.push((user, bytes))
                }
                Load | Store
                    if user.accessed_pointer() == Some(pointer.value())
                        && user.ordering() == AtomicOrdering::NotAtomic
                        && user.get_alignment().is_ok_and(|stated| stated > bytes) =>
                {
                    user.set_alignment(bytes).expect("an alignment is a power of two");
                }
                _ => {}
            }
        }
    }
    unaligned::guard(function, data);
}

/// The alignment that a step through structs keeps, if it is less than a word's.
fn alignment(step: InstructionValue, data: &TargetData) -> Option<u32> {
    let indexed = step.value().indexed_type()?;
    let record = std::iter::successors(Some(indexed), |ty| ty.array_element()).last()?;
    let size =
        record.size(data).filter(|_| record.as_basic().is_some_and(|it| it.is_struct_type()))?;
    (size % 4 != 0).then(|| 1 << size.trailing_zeros())
}
