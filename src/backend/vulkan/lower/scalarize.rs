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

use super::blends;
use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::legalize::fields::{expand_bitcast, is_numeric};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass =
    Pass { name: "vulkan-scalarize", summary: "compute one lane at a time", run: Run::Plain(run) };

fn run(module: &Module, _: &mut Session) -> Result<()> {
    let data = module.target_data();
    for function in module.definitions() {
        for instruction in function.instructions() {
            let name = instruction.intrinsic().unwrap_or_default();
            if let Some(operation) = name.strip_prefix("vector.reduce.") {
                reduce(module, instruction, operation);
            } else if instruction.get_opcode() == BitCast && regroups_bits(instruction) {
                expand_bitcast(instruction, &data);
            } else if matches!(instruction.get_opcode(), And | Or) {
                blends::recover(instruction);
            } else {
                split_struct(instruction);
            }
        }
        if function.instructions().into_iter().any(computes_on_lanes) {
            function.simplify("scalarizer");
        }
    }
    Ok(())
}

/// Gives each member of a struct its own phi or select. The optimiser makes these of the results of
/// `cmpxchg`.
fn split_struct(old: InstructionValue) {
    let ty = old.value().ty();
    if !matches!(old.get_opcode(), Phi | Select)
        || !ty.as_basic().is_some_and(|it| it.is_struct_type())
    {
        return;
    }
    let is_phi = old.get_opcode() == Phi;
    let members = Vec::from_iter((0..).zip(ir::part_types(ty)).map(|(index, member)| {
        if is_phi {
            return ir::convert_phi(old, member, |cursor, whole| cursor.part(whole, index));
        }
        let cursor = Cursor::before(old);
        let [a, b] = [1, 2].map(|side| cursor.part(old.operand(side), index));
        cursor.select(old.operand(0), a, b)
    }));
    let cursor = if is_phi { Cursor::after_phis(old) } else { Cursor::before(old) };
    old.replace_with(cursor.join(ty, &members));
    members.into_iter().filter_map(Value::as_instruction).for_each(split_struct);
}

/// Whether an instruction does more with a vector than carry it, or reach a known lane of it.
fn computes_on_lanes(instruction: InstructionValue) -> bool {
    let is_vector = |ty: Type| ty.lanes().0 != ty;
    match instruction.get_opcode() {
        ExtractElement => !instruction.operand(1).is_constant(),
        InsertElement => !instruction.operand(2).is_constant(),
        Load | Store | Return => false,
        Call if instruction.intrinsic().is_none() => false,
        _ => instruction.types().any(is_vector),
    }
}

/// Whether a cast is other than lane by lane.
fn regroups_bits(cast: InstructionValue) -> bool {
    let shape = |ty: Type| (ty.lanes().1, ty.scalar_bits().is_some());
    is_numeric(cast.value().ty()) && shape(cast.operand(0).ty()) != shape(cast.value().ty())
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
    ir::replace(call, |cursor| {
        let combine = |a, b| match opcode {
            Some(opcode) => cursor.op(opcode, a, b),
            None => cursor.intrinsic(module, intrinsic, &[a, b]),
        };
        // A floating-point sum or product has its first term as an operand of its own.
        let terms = Vec::from_iter(call.arguments().into_iter().flat_map(|all| cursor.parts(all)));
        terms.into_iter().reduce(combine).expect("a vector has a lane")
    });
}
