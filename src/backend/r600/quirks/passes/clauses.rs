//! `r600-protect-clauses`: keeps fetches ahead of branches, and the return out of the last clause.
//!
//! ```llvm
//! %texel = call @llvm.r600.tex(...)            %texel = call @llvm.r600.tex(...)
//!                                        =>    call @llvm.fake.use(%texel)
//! br i1 %c, label %a, label %b                 br i1 %c, label %a, label %b
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::Return;

use crate::analysis::flow::terminator;
use crate::backend::r600::quirks::{late_fetches, merged_samples, program_end, several_latches};
use crate::diagnostic::Result;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "r600-protect-clauses",
    summary: "keep fetches ahead of branches, and the return out of the last clause",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let options = session.options;
    session.for_each_kernel(module, |kernel| {
        if several_latches::QUIRK.is_on(options) {
            several_latches::join(module, kernel.function);
        }
        if merged_samples::QUIRK.is_on(options) {
            merged_samples::distinguish(kernel.function);
        }
        for block in kernel.function.get_basic_blocks() {
            if program_end::QUIRK.is_on(options) && terminator(block).get_opcode() == Return {
                program_end::close_clause(module, block);
            }
            if late_fetches::QUIRK.is_on(options) {
                late_fetches::keep_ahead(module, kernel.function, block);
            }
        }
        Ok(())
    });
    Ok(())
}
