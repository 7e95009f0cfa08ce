//! Adds `CL_SNORM_INT8` to the result of `get_image_channel_data_type`.
//!
//! `OpImageQueryFormat` numbers the channel types from 0, and OpenCL C from 0x10D0.

use inkwell::values::InstructionOpcode::Add;

use crate::ir::Cursor;
use crate::llvm::Value;
use crate::opencl::format::CL_SNORM_INT8;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-channel-type",
    program: "LLVM 22's SPIR-V back end",
    fault: "returns SPIR-V's number from get_image_channel_data_type, and not OpenCL's",
    report: None,
};

pub fn correct<'ctx>(cursor: &Cursor<'ctx>, number: Value<'ctx>) -> Value<'ctx> {
    cursor.op_by(Add, number, CL_SNORM_INT8)
}
