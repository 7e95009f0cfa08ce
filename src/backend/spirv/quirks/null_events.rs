//! Removes the third operand that the back end can write in the `OpConstantNull` of an event.

use ocl_reflection::words::Binary;
use rspirv::spirv::Op;

use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-null-events",
    program: "LLVM 22's SPIR-V back end",
    fault: "writes a stray operand after a null event, which is invalid",
    report: None,
};

pub fn drop_stray_operands(binary: &mut Binary) {
    let nulls = binary.instructions.iter_mut().filter(|found| found.opcode() == Op::ConstantNull);
    nulls.for_each(|null| null.operands.truncate(2));
}
