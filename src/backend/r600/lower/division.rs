//! `r600-scale-divisions`: [scales](division) a divisor whose reciprocal the hardware would flush.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::FDiv;

use crate::diagnostic::Result;
use crate::legalize::division;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "r600-scale-divisions",
    summary: "keep a quotient right when its divisor is huge",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    for old in module.definitions().into_iter().flat_map(FunctionExt::instructions) {
        if old.get_opcode() == FDiv && old.value().ty().float_width() == Some(32) {
            division::scale(module, old, false);
        }
    }
    Ok(())
}
