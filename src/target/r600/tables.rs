//! `r600-anchor-tables`: makes each read of a program-scope `constant` table name the table.
//!
//! Tables lie in the code, which is buffer 2, and `constant` arguments in buffer 1. The back end
//! picks buffer 2 only if it sees the table right behind the address. After a select, or once its
//! own loop optimisation has turned an index into a pointer, it silently reads buffer 1.
//!
//! ```llvm
//! %v = load i32, ptr %p     =>     %offset = call i32 @llvm.annotation(i32 (%p - @table))
//!                                  %v = load i32, ptr (getelementptr i8, ptr @table, i32 %offset)
//! ```
//!
//! The annotation costs no instruction, and no loop optimisation looks through it.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Load, PtrToInt, Sub};
use inkwell::values::InstructionValue;

use super::{opaque, space};
use crate::analysis::kernel::{Kernel, Kind};
use crate::diagnostic::{Error, Result};
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::session::Session;
use crate::transform::emit::Emit;

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    session.for_each_kernel(module, |kernel| {
        let instructions = kernel.function.instructions();
        let operands = instructions.iter().flat_map(|instruction| instruction.value().operands());
        let mut objects = operands
            .filter(|&operand| is_constant_pointer(operand))
            .flat_map(Value::underlying_objects);
        let Some(any_table) = objects.find(|object| object.as_global_variable().is_some()) else {
            return Ok(());
        };
        let reads = instructions.iter().filter_map(|&read| Some((read, source_operand(read)?)));
        let anchored = reads.map(|(read, operand)| {
            let table = table_of(kernel, read, operand, any_table)?;
            Ok(table.map(|table| anchor(module, read, operand, table)))
        });
        Error::gather(anchored).map(drop)
    });
    Ok(())
}

fn is_constant_pointer(value: Value) -> bool {
    value.ty().address_space() == Some(space::CONSTANT)
}

/// The operand through which a load or a copy reads constant memory at a variable address.
fn source_operand(read: InstructionValue) -> Option<usize> {
    let operand = match (read.get_opcode(), read.intrinsic().as_deref()) {
        (Load, _) => 0,
        (_, Some("memcpy" | "memcpy.inline" | "memmove")) => 1,
        _ => return None,
    };
    is_constant_pointer(read.operand(operand)).then_some(operand)
}

/// A table to anchor the read to, or none if it reads an argument.
fn table_of<'ctx>(
    kernel: &Kernel<'ctx>,
    read: InstructionValue<'ctx>,
    operand: usize,
    any_table: Value<'ctx>,
) -> Result<Option<Value<'ctx>>> {
    let mut objects = read.operand(operand).underlying_objects();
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

fn anchor<'ctx>(
    module: &Module<'ctx>,
    read: InstructionValue<'ctx>,
    operand: usize,
    table: Value<'ctx>,
) {
    if read.operand(operand).as_instruction().is_none() {
        return;
    }
    let emit = Emit::before(read);
    let int = emit.int_type(32);
    let [address, start] =
        [read.operand(operand), table].map(|pointer| emit.cast(PtrToInt, pointer, int));
    let offset = opaque(module, &emit, emit.op(Sub, address, start));
    read.replace_operand(operand, emit.offset(table, offset));
}
