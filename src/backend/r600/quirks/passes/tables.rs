//! `r600-anchor-tables`: bases the address of each read of a program-scope `constant` table
//! directly on the table's symbol.
//!
//! ```llvm
//! %v = load i32, ptr %p     =>     %offset = call i32 @llvm.annotation(i32 (%p - @table))
//!                                  %v = load i32, ptr (getelementptr i8, ptr @table, i32 %offset)
//! ```

use inkwell::module::Module;

use crate::analysis::kernel::Kernel;
use crate::backend::r600::isa::is_table;
use crate::backend::r600::isa::space;
use crate::backend::r600::quirks::{generated_tables, table_address, table_buffer};
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, Value, expand_constant_expressions};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "r600-anchor-tables",
    summary: "tie each read of a constant table to the table",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let options = session.options;
    let has_moved =
        generated_tables::QUIRK.is_on(options) && generated_tables::move_to_constant(module);
    session.for_each_kernel(module, |kernel| {
        if has_moved {
            kernel.function.infer_address_spaces(space::GLOBAL);
        }
        expand_constant_expressions(kernel.function);
        let Some(any_table) = first_table(kernel) else { return Ok(()) };
        let reads = match table_buffer::QUIRK.is_on(options) {
            true => table_buffer::reads(kernel, any_table)?,
            false => Vec::new(),
        };
        if table_address::QUIRK.is_on(options) {
            table_address::take_once(module, kernel.function);
        }
        reads.into_iter().for_each(|(read, table)| table_buffer::anchor(module, read, table));
        Ok(())
    });
    Ok(())
}

fn first_table<'ctx>(kernel: &Kernel<'ctx>) -> Option<Value<'ctx>> {
    let instructions = kernel.function.instructions().into_iter();
    instructions.flat_map(|user| user.value().operands()).find(|&operand| is_table(operand))
}
