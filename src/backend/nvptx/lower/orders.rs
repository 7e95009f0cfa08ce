//! `nvptx-lower-orders`: orders atomic loads and stores with fences, on the processors before sm_70.
//! Their instructions have no memory order.
//!
//! ```llvm
//!                                               fence release
//! store atomic i32 1, ptr %p release     =>     store atomic i32 1, ptr %p monotonic
//! ```

use inkwell::AtomicOrdering::*;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Load, Store};
use inkwell::values::InstructionValue;

use crate::backend::nvptx::isa::generation;
use crate::diagnostic::Result;
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, MemoryExt, ModuleExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

const FIRST_WITH_ORDERS: u32 = 70;

pub static PASS: Pass = Pass {
    name: "nvptx-lower-orders",
    summary: "order atomic loads and stores with fences, before sm_70",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    if generation(&session.cpu).is_some_and(|number| number < FIRST_WITH_ORDERS) {
        let code = module.definitions().into_iter().flat_map(FunctionExt::instructions);
        code.filter(|it| matches!(it.get_opcode(), Load | Store)).for_each(order_with_fences);
    }
    Ok(())
}

pub fn order_with_fences(access: InstructionValue) {
    let order = access.ordering();
    if matches!(order, NotAtomic | Unordered | Monotonic) {
        return;
    }
    if order != Acquire {
        Cursor::before(access).fence(order);
    }
    if order != Release {
        Cursor::after(access).fence(order);
    }
    access.set_atomic_ordering(Monotonic).expect("the access is atomic");
}
