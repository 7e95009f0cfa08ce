//! Bases the address of each read of a program-scope `constant` table directly on the table's
//! symbol.
//!
//! Tables are stored with the code, in buffer 2, and `constant` arguments are in buffer 1. The back
//! end picks buffer 2 only if the address is directly based on a table. After a select, or once its
//! loop optimisation has turned an index into a pointer, it silently reads buffer 1.
//!
//! So we anchor the read: its address becomes the table plus an offset, and the offset passes
//! through an annotation, which emits no code and which loop optimisations cannot see through. The
//! table is added and subtracted, so its address is never materialised here. A pointer that may be
//! either a table or an argument is refused.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Load, PtrToInt, Sub};
use inkwell::values::InstructionValue;

use super::hiding::opaque;
use crate::analysis::kernel::{Kernel, Kind};
use crate::backend::r600::isa::is_constant_pointer;
use crate::diagnostic::{Error, Result};
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "r600-table-buffer",
    program: "LLVM 22's R600 back end",
    fault: "reads a constant table from the wrong buffer after a select or in a loop",
    report: None,
};

/// Each read of a table, with a table to anchor it to.
pub fn reads<'ctx>(
    kernel: &Kernel<'ctx>,
    any_table: Value<'ctx>,
) -> Result<Vec<(InstructionValue<'ctx>, Value<'ctx>)>> {
    let reads = kernel
        .function
        .instructions()
        .into_iter()
        .filter(|&read| read.get_opcode() == Load && is_constant_pointer(read.operand(0)));
    let reads = reads.map(|read| Ok(table_of(kernel, read, any_table)?.map(|table| (read, table))));
    Ok(Error::gather(reads)?.into_iter().flatten().collect())
}

/// A table to anchor the read to, or none if it reads an argument.
fn table_of<'ctx>(
    kernel: &Kernel<'ctx>,
    read: InstructionValue<'ctx>,
    any_table: Value<'ctx>,
) -> Result<Option<Value<'ctx>>> {
    let mut objects = read.operand(0).underlying_objects();
    objects.retain(|object| !object.is_undefined());
    let table = objects.iter().copied().find(|object| object.as_global_variable().is_some());
    let has_buffers = (kernel.arguments.iter())
        .any(|argument| argument.kind == Kind::Plain && is_constant_pointer(argument.value));
    if objects.iter().all(|object| object.parameter_of().is_some()) {
        Ok(None)
    } else if !has_buffers || objects.iter().all(|object| object.as_global_variable().is_some()) {
        Ok(Some(table.unwrap_or(any_table)))
    } else {
        let message = "R600 cannot read through a pointer that may be a constant argument or a program-scope table";
        Err(kernel
            .error_at(read, message)
            .help("read from each in its own branch, or pass the table as an argument too")
            .into())
    }
}

pub fn anchor<'ctx>(module: &Module<'ctx>, read: InstructionValue<'ctx>, table: Value<'ctx>) {
    let cursor = Cursor::before(read);
    let [address, start] =
        [read.operand(0), table].map(|at| cursor.cast(PtrToInt, at, cursor.int_type(32)));
    // The inner annotation keeps the subtraction in the block of the read.
    let offset = opaque(module, &cursor, cursor.op(Sub, opaque(module, &cursor, address), start));
    read.replace_operand(0, cursor.offset(table, offset));
}
