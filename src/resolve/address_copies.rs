//! `ocl-store-addresses`: initialises a private array of pointers with stores.
//!
//! Clang copies it from a constant table, but only a loader could fill in that table's addresses.
//!
//! ```llvm
//! @init = constant [2 x ptr] [ptr @red, ptr @blue]           store ptr @red, ptr %names
//! call @llvm.memcpy(ptr %names, ptr @init, i32 8)      =>    store ptr @blue, ptr (%names + 4)
//! ```

use inkwell::module::{Linkage, Module};
use inkwell::targets::TargetData;
use inkwell::types::BasicTypeEnum::StructType;
use inkwell::values::InstructionValue;

use crate::analysis::tables::table_of_addresses;
use crate::diagnostic::Result;
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, MemoryExt, ModuleExt, Value, VariableExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "ocl-store-addresses",
    summary: "initialise private arrays of pointers with stores",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    let data = module.target_data();
    for table in Vec::from_iter(module.get_globals().filter(|table| table.is_constant())) {
        let Some(contents) = table_of_addresses(Value::of(table)).and_then(Value::initializer)
        else {
            continue;
        };
        let size = contents.ty().size(&data).map(u64::from);
        let copies_all = |call: &InstructionValue| {
            call.intrinsic().as_deref() == Some("memcpy")
                && call.operand(0) != Value::of(table)
                && call.operand(2).as_constant_int().is_some_and(|length| Some(length) == size)
        };
        let users = Value::of(table).users().into_iter().filter_map(Value::as_instruction);
        for copy in Vec::from_iter(users.filter(copies_all)) {
            store(copy, contents, 0, &data);
            copy.erase_from_basic_block();
        }
        if matches!(table.get_linkage(), Linkage::Private | Linkage::Internal) {
            table.erase_if_unused();
        }
    }
    Ok(())
}

/// Stores the part of the table that starts at `offset`.
fn store<'ctx>(copy: InstructionValue<'ctx>, part: Value<'ctx>, offset: u64, data: &TargetData) {
    let (ty, inner) = (part.ty(), part.ty().contained());
    if inner.is_empty() {
        let cursor = Cursor::before(copy);
        let alignment = 1 << (copy.argument_alignment(0) | offset).trailing_zeros();
        cursor.store(part, cursor.offset(copy.operand(0), cursor.word(offset as u32)), alignment);
        return;
    }
    for (index, member) in (0..).zip(part.constant_parts()) {
        let within = match ty.as_basic() {
            Some(StructType(all)) => {
                data.offset_of_element(&all, index).expect("the index is within the struct")
            }
            _ => u64::from(index) * u64::from(inner[0].size(data).unwrap_or(0)),
        };
        store(copy, member, offset + within, data);
    }
}
