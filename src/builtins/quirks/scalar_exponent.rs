//! `ocl-splat-exponents`: gives `llvm.ldexp` on a vector one exponent for each lane.
//!
//! ```llvm
//! @llvm.ldexp(<2 x float> %x, i32 %n)     =>     @llvm.ldexp(<2 x float> %x, <2 x i32> <%n, %n>)
//! ```

use inkwell::module::Module;

use crate::builtins::maths::calls;
use crate::diagnostic::Result;
use crate::ir;
use crate::llvm::{InstructionExt, ModuleExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Quirk, Run};

pub static QUIRK: Quirk = Quirk {
    name: "llvm-scalar-exponent",
    program: "LLVM 22's scalarizer",
    fault: "crashes on llvm.ldexp of a vector with one exponent, which the verifier accepts",
    report: Some("https://github.com/llvm/llvm-project/issues/225291"),
};

pub static PASS: Pass = Pass {
    name: "ocl-splat-exponents",
    summary: "give llvm.ldexp one exponent for each lane",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    if !QUIRK.is_on(session.options) {
        return Ok(());
    }
    for (call, _) in calls(module, &["ldexp"]) {
        let (number, exponent) = (call.operand(0), call.operand(1));
        let count = number.ty().lanes().1;
        if count > 1 && exponent.as_int().is_some() {
            ir::replace(call, |cursor| {
                let exponents = cursor.splat(exponent, count);
                let ldexp = module.intrinsic("llvm.ldexp", &[number.ty(), exponents.ty()]);
                cursor.call(ldexp, &[number, exponents])
            });
        }
    }
    Ok(())
}
