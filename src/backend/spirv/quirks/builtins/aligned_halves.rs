//! Computes the address for `vloada_half3`, which steps by four halves.
//!
//! The back end treats it as `vload_half3`, which steps by three. The two agree at index 0, so the
//! call gets the computed address and an index of 0.

use inkwell::values::InstructionOpcode::Mul;

use super::call::Call;
use crate::llvm::Value;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-aligned-halves",
    program: "LLVM 22's SPIR-V back end",
    fault: "translates vloada_half3 as vload_half3, which reads other elements",
    report: Some("https://github.com/llvm/llvm-project/pull/212218"),
};

pub fn rewrite<'ctx>(call: &Call<'_, 'ctx>) -> Option<Value<'ctx>> {
    if call.name != "vloada_half3" {
        return None;
    }
    let &[index, base] = call.arguments.as_slice().try_into().ok()?;
    index.as_int().and(base.ty().address_space())?;
    let address = call.cursor.offset(base, call.cursor.op_by(Mul, index, 8));
    call.forward("vload_half3", call.parameters, &[index.ty().null(), address])
}
