//! `r600-protect-atomics`: rewrites the atomics and fences that the back end gets wrong.
//!
//! ```llvm
//! atomicrmw uinc_wrap ptr %p, i32 -1     =>     atomicrmw add ptr %p, i32 1
//! fence acq_rel                          =>     (nothing; shared memory becomes volatile)
//! atomicrmw add ptr addrspace(1) %p      =>     atomicrmw add ptr addrspace(1) (%p / 4)
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{AtomicRMW, Load};

use crate::backend::r600::isa::space;
use crate::backend::r600::quirks::{
    atomic_addresses, atomic_increments, fences, volatile_local_loads,
};
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "r600-protect-atomics",
    summary: "give global atomics word addresses; rewrite increments and fences",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let options = session.options;
    session.for_each_kernel(module, |kernel| {
        if fences::QUIRK.is_on(options) {
            fences::replace(kernel.function)?;
        }
        for access in kernel.function.instructions() {
            if atomic_increments::QUIRK.is_on(options) {
                atomic_increments::rewrite(access);
            }
            let space = access.accessed_pointer().and_then(|pointer| pointer.ty().address_space());
            match (access.get_opcode(), space) {
                (AtomicRMW, Some(space::GLOBAL)) if atomic_addresses::QUIRK.is_on(options) => {
                    atomic_addresses::address_in_words(access)
                }
                (Load, Some(space::LOCAL)) if volatile_local_loads::QUIRK.is_on(options) => {
                    volatile_local_loads::add_use(module, access)
                }
                _ => {}
            }
        }
        Ok(())
    });
    Ok(())
}
