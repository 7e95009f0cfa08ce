//! `nvptx-fence-atomics`: puts fences around a read-modify-write, because the back end ignores its
//! memory order.
//!
//! ```llvm
//!                                               fence acq_rel
//! atomicrmw add ptr %p, i32 1 acq_rel    =>     atomicrmw add ptr %p, i32 1 monotonic
//!                                               fence acq_rel
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::AtomicRMW;

use crate::backend::nvptx::lower::orders::order_with_fences;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, ModuleExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Quirk, Run};

pub static QUIRK: Quirk = Quirk {
    name: "nvptx-atomic-order",
    program: "LLVM 22's NVPTX back end",
    fault: "drops the memory order of an atomic read-modify-write",
    report: Some("https://github.com/llvm/llvm-project/pull/179553"),
};

pub static PASS: Pass = Pass {
    name: "nvptx-fence-atomics",
    summary: "give read-modify-writes their order with fences",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    if !QUIRK.is_on(session.options) {
        return Ok(());
    }
    let instructions = module.definitions().into_iter().flat_map(FunctionExt::instructions);
    instructions.filter(|it| it.get_opcode() == AtomicRMW).for_each(order_with_fences);
    Ok(())
}
