//! Turns `get_image_channel_order` into `OpImageQueryOrder` in the binary.
//!
//! No IR makes the back end write that instruction.

use ocl_reflection::words::{Binary, Instruction};
use rspirv::spirv::Op;

use crate::backend::spirv::emit::imports::replace_import;
use crate::opencl::format::CL_R;
use crate::opencl::{Builtin, Query};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-channel-order",
    program: "LLVM 22's SPIR-V back end",
    fault: "leaves get_image_channel_order as an import",
    report: None,
};

pub fn is_query(symbol: &str) -> bool {
    matches!(Builtin::from_symbol(symbol), Some(Builtin::Query { query: Query::ChannelOrder, .. }))
}

/// Replaces the calls of the imported function whose id is `function`.
pub fn replace(binary: &mut Binary, function: u32) {
    let first = binary.new_id();
    let int = replace_import(binary, function, |binary, [int, result], arguments| {
        let number = binary.new_id();
        binary.instructions.extend([
            Instruction::new(Op::ImageQueryOrder, [&[int, number], arguments].concat()),
            Instruction::new(Op::IAdd, [int, result, number, first]),
        ]);
    });
    let constant = Instruction::new(Op::Constant, [int, first, CL_R as u32]);
    binary.insert(constant, |opcode| opcode == Op::Function);
}
