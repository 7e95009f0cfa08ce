//! `nvptx-fence-atomics`: puts fences around a read-modify-write, because the back end ignores its
//! memory order.
//!
//! ```llvm
//!                                               fence acq_rel
//! atomicrmw add ptr %p, i32 1 acq_rel    =>     atomicrmw add ptr %p, i32 1 monotonic
//!                                               fence acq_rel
//! ```

use inkwell::AtomicOrdering::*;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::AtomicRMW;

use crate::diagnostic::Result;
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, MemoryExt, ModuleExt};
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
    for atomic in instructions.filter(|instruction| instruction.get_opcode() == AtomicRMW) {
        let order = atomic.ordering();
        if matches!(order, Release | AcquireRelease | SequentiallyConsistent) {
            Cursor::before(atomic).fence(order);
        }
        if matches!(order, Acquire | AcquireRelease | SequentiallyConsistent) {
            Cursor::after(atomic).fence(order);
        }
        atomic.set_atomic_ordering(Monotonic).expect("it is an atomic");
    }
    Ok(())
}
