//! `vulkan-bind-tables`: moves `constant` tables to a storage buffer that the host fills.
//!
//! A table is otherwise a private array, which drivers are slow to compile and may copy for each
//! work-item. This changes the layout, so it is done only on request.
//!
//! ```llvm
//! @gains = addrspace(2) constant [2 x float] [...]      @tables = addrspace(11) constant [0 x i32]
//! load float, ptr @gains                          =>    load float, ptr (@tables + 64)
//! ```

use std::collections::HashSet;

use inkwell::module::Module;
use inkwell::values::{GlobalValue, InstructionValue};
use ocl_reflection::Content;
use rspirv::spirv::Decoration;

use crate::analysis::calls::with_callers;
use crate::backend::vulkan::dialect::{self, address, decorate, space};
use crate::backend::vulkan::interface::Interface;
use crate::backend::vulkan::profile::{Addresses, Profile};
use crate::diagnostic::Result;
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, ModuleExt, VariableExt, expand_constant_expressions};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-bind-tables",
    summary: "move constant tables to a buffer, if the options ask for that",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let Profile { host, addresses, .. } = *Profile::of(session);
    Interface::with(session, |interface, _| {
        // With physical addresses the tables have joined the variables.
        let is_asked = host.binds_tables && addresses == Addresses::Logical;
        if is_asked && interface.has_room() && module.get_globals().any(is_table) {
            bind(module, interface, host.most_data_bytes as usize)?;
        }
        Ok(())
    })
}

/// Tables that do not fit into `limit` bytes stay private.
fn bind(module: &Module, interface: &mut Interface, limit: usize) -> Result<()> {
    module.definitions().into_iter().for_each(expand_constant_expressions);
    let buffer = dialect::words(module, 0, space::STORAGE_BUFFER, "tables");
    let (mut bytes, mut readers) = (Vec::new(), Vec::new());
    for table in Vec::from_iter(module.get_globals().filter(|&global| is_table(global))) {
        let users =
            Vec::from_iter(address(table).users().iter().filter_map(|u| u.as_instruction()));
        let start = bytes.len().next_multiple_of(table.get_alignment().max(4) as usize);
        let room = limit.saturating_sub(start);
        let Some(content) = content(module, table, room).filter(|_| !users.is_empty()) else {
            continue;
        };
        bytes.resize(start, 0);
        bytes.extend(content);
        redirect(table, users[0], buffer, start as u32);
        readers.extend(users.into_iter().map(InstructionExt::function));
    }
    if buffer.erase_if_unused() {
        return Ok(());
    }
    buffer.set_constant(true);
    decorate(buffer, Decoration::NonWritable, None);
    let readers = with_callers(HashSet::<_>::from_iter(readers));
    let reads = |name: &str| module.get_function(name).is_some_and(|it| readers.contains(&it));
    interface.bind(buffer, Content::Tables { hex: hex::encode(bytes) }, reads)
}

pub fn is_table(variable: GlobalValue) -> bool {
    variable.is_constant() && !variable.is_declaration()
}

/// The table's bytes, padded to whole words. None if it holds an address, or takes more than
/// `room`.
pub fn content(module: &Module, table: GlobalValue, room: usize) -> Option<Vec<u8>> {
    let size = table.value_type().size(&module.target_data())?.max(1);
    let offsets = (size as usize <= room).then(|| (0..u64::from(size)).step_by(4))?;
    let words: Vec<_> = offsets.map(|offset| table.initial_word(offset)).collect::<Option<_>>()?;
    Some(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// The builder folds the new address to a constant, so any `place` will do for it.
fn redirect<'ctx>(
    table: GlobalValue<'ctx>,
    place: InstructionValue<'ctx>,
    buffer: GlobalValue<'ctx>,
    start: u32,
) {
    let cursor = Cursor::before(place);
    let moved = cursor.offset(address(buffer), cursor.word(start));
    address(table).replace_uses_with(cursor.cast_pointer(moved, address(table).ty()));
}
