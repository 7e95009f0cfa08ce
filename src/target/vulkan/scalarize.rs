//! `vulkan-scalarize`: computes one lane at a time.
//!
//! Vulkan has no vectors of 8 or 16, and drivers split the shorter ones themselves. LLVM's
//! scalarizer does most of the work, and this adds the casts and reductions that it leaves:
//!
//! ```llvm
//! %w = bitcast <2 x i16> %v to i32     =>     %w = zext(%v.0) | zext(%v.1) << 16
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use super::BACKEND;
use super::fields::{Fields, is_numeric};
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt};
use crate::session::Session;
use crate::transform::emit;

pub fn run(module: &Module, _: &mut Session) -> Result<()> {
    BACKEND.check_architecture(module)?;
    let data = module.target_data();
    for function in module.definitions() {
        for instruction in function.instructions() {
            let ty = instruction.value().ty();
            if let Some(name) = instruction.intrinsic() {
                name.strip_prefix("vector.reduce.").map(|name| reduce(module, instruction, name));
            } else if instruction.get_opcode() == BitCast && is_numeric(ty) {
                let source = instruction.operand(0);
                if source.ty().lanes().1 != ty.lanes().1
                    || source.ty().scalar_bits().is_some() != ty.scalar_bits().is_some()
                {
                    emit::replace(instruction, |emit| {
                        let fields = Fields { emit, data: &data };
                        fields.assemble(&fields.split(source, 0), ty, 0)
                    });
                }
            }
        }
        function.simplify("scalarizer");
    }
    Ok(())
}

fn reduce<'ctx>(module: &Module<'ctx>, call: InstructionValue<'ctx>, name: &str) {
    let opcode = match name {
        "and" => Some(And),
        "or" => Some(Or),
        "xor" => Some(Xor),
        "add" => Some(Add),
        "mul" => Some(Mul),
        "fadd" => Some(FAdd),
        "fmul" => Some(FMul),
        _ => None,
    };
    let intrinsic = match name {
        "fmin" => "minnum",
        "fmax" => "maxnum",
        "fminimum" | "fmaximum" => &name[1..],
        _ => name,
    };
    emit::replace(call, |emit| {
        let overloads = Vec::from_iter(call.value().ty().as_basic());
        let combine = |a, b| match opcode {
            Some(opcode) => emit.op(opcode, a, b),
            None => emit.call(module.intrinsic(&format!("llvm.{intrinsic}"), &overloads), &[a, b]),
        };
        // A floating-point sum or product has its first term as an operand of its own.
        let terms = Vec::from_iter(call.arguments().into_iter().flat_map(|all| emit.parts(all)));
        terms.into_iter().reduce(combine).expect("a vector has a lane")
    });
}
