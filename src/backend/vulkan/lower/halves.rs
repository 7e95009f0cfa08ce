//! `vulkan-lower-halves`: keeps halves as their bits, and computes with them as floats.
//!
//! Vulkan's own halves are optional, may be flushed to zero, and may round either way.
//! A described device may still [use its own](super::native_halves).
//!
//! ```llvm
//! %s = fadd half %a, %b     =>     %s = @__ocl_to_half(@__ocl_from_half(%a) + @__ocl_from_half(%b))
//! ```
//!
//! Each operation gets a `bitcast` on either side, and those then cancel in pairs.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use super::{conversions, half_bits, native_halves, special_values};
use crate::backend::vulkan::profile::Profile;
use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass =
    Pass { name: "vulkan-lower-halves", summary: "compute halves as floats", run: Run::Plain(run) };

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = &*Profile::of(session);
    for function in module.definitions() {
        let mut code = function.instructions();
        code.retain(|instruction| instruction.types().any(is_scalar_half));
        if code.is_empty() {
            continue;
        }
        code.retain(|&old| !(profile.computes_with_halves && native_halves::lower(old, profile)));
        code.into_iter().for_each(|old| lower(module, old));
        function.simplify("instsimplify,dce");
        if profile.computes_with_halves {
            conversions::protect_halves(module, function);
            half_bits::lower(module, function, profile.integer_bytes.contains(&2));
        }
        special_values::protect(module, function, profile);
    }
    Ok(())
}

fn is_scalar_half(ty: Type) -> bool {
    ty.float_width() == Some(16)
}

fn lower<'ctx>(module: &Module<'ctx>, old: InstructionValue<'ctx>) {
    let (cursor, ty) = (Cursor::before(old), old.value().ty());
    let (float, int) = (cursor.float_type(), cursor.int_type(32));
    let convert = |name, to, x: Value<'ctx>| cursor.call(module.declare_for(name, to, &[x]), &[x]);
    let wide = |index| {
        convert("__ocl_from_half", float, cursor.resize(cursor.bits(old.operand(index)), 32))
    };
    let bits = |index| cursor.bits(old.operand(index));
    let rounded = |x: Value<'ctx>| {
        let name = if x.ty() == float { "__ocl_to_half" } else { "__ocl_double_to_half" };
        cursor.resize(convert(name, int, x), 16)
    };
    let new = match (old.get_opcode(), old.intrinsic()) {
        (FCmp | FPToSI | FPToUI, _) => {
            (0..old.value().operands().len())
                .for_each(|index| old.replace_operand(index, wide(index)));
            return;
        }
        (FPExt, _) => {
            old.replace_with(cursor.resize_float(wide(0), ty));
            return;
        }
        (Phi, _) => {
            let phi = ir::convert_phi(old, cursor.int_type(16), Cursor::bits);
            return old.replace_with(Cursor::after_phis(old).cast(BitCast, phi, ty));
        }
        (FPTrunc, _) => rounded(old.operand(0)),
        (opcode @ (SIToFP | UIToFP), _) => rounded(cursor.cast(opcode, old.operand(0), float)),
        (opcode @ (FAdd | FSub | FMul | FDiv), _) => rounded(cursor.op(opcode, wide(0), wide(1))),
        (FNeg, _) => cursor.op_by(Xor, bits(0), 0x8000),
        (_, Some(name)) if name == "fabs" => cursor.op_by(And, bits(0), 0x7fff),
        (Freeze, _) => bits(0),
        (Select, _) => cursor.select(old.operand(0), bits(1), bits(2)),
        (_, Some(name)) if is_scalar_half(ty) && old.arguments().iter().all(|x| x.ty() == ty) => {
            rounded(cursor.intrinsic(
                module,
                &name,
                &Vec::from_iter((0..old.arguments().len()).map(wide)),
            ))
        }
        _ => return,
    };
    old.replace_with(cursor.cast(BitCast, new, ty));
}
