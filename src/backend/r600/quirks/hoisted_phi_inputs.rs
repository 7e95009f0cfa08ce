//! `r600-protect-phis`: keeps the back end's structurizer from giving a phi the wrong input.
//!
//! That happens to inputs that the structurizer [hoists](may_be_hoisted), and llc's own passes sink
//! casts into exactly the blocks that it hoists from. So each such input goes through two
//! annotations, which emit no code. They are not sunk, and the outer one cannot be hoisted.
//!
//! ```llvm
//! %low = trunc i64 %x to i32                  %low = trunc i64 %x to i32
//!                                       =>    %kept = @llvm.annotation(@llvm.annotation(%low))
//! %r = phi i32 [ %low, %else ], ...           %r = phi i32 [ %kept, %else ], ...
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{BitCast, Phi};
use inkwell::values::InstructionValue;

use super::hiding::opaque;
use crate::analysis::flow::may_be_hoisted;
use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Quirk, Run};

pub static QUIRK: Quirk = Quirk {
    name: "r600-hoisted-phi-inputs",
    program: "LLVM 22's StructurizeCFG",
    fault: "gives a phi the other side's value, if a cast in an else with two ways in feeds it",
    report: Some("https://github.com/llvm/llvm-project/pull/183792"),
};

pub static PASS: Pass = Pass {
    name: "r600-protect-phis",
    summary: "keep the structurizer from giving a phi the wrong input",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    if !QUIRK.is_on(session.options) {
        return Ok(());
    }
    session.for_each_kernel(module, |kernel| {
        // A float phi becomes an integer phi and a cast. The cast may feed another phi, so repeat.
        loop {
            let mut phis = kernel.function.instructions();
            phis.retain(|&phi| is_at_risk(phi));
            if phis.is_empty() {
                return Ok(());
            }
            phis.into_iter().for_each(|phi| protect(module, phi));
        }
    });
    Ok(())
}

fn is_at_risk(phi: InstructionValue) -> bool {
    // Vectors and structs have been scalarised by now.
    let ty = phi.value().ty();
    phi.get_opcode() == Phi
        && (ty.scalar_bits().is_some() || ty.address_space().is_some())
        && phi.value().operands().any(may_be_hoisted)
}

fn protect<'ctx>(module: &Module<'ctx>, old: InstructionValue<'ctx>) {
    let (cursor, ty) = (Cursor::after_phis(old), old.value().ty());
    // There is no annotation for floats.
    let carrier = ty.scalar_bits().map_or(ty, |bits| cursor.int_type(bits));
    let new =
        ir::convert_phi(old, carrier, |cursor, input| match cursor.cast(BitCast, input, carrier) {
            input if may_be_hoisted(input) => opaque(module, cursor, opaque(module, cursor, input)),
            input => input,
        });
    old.replace_with(cursor.cast(BitCast, new, ty));
}
