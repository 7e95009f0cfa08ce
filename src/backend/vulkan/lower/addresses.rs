//! Reaches the module's own buffers by their physical addresses.
//!
//! Only a kernel can name its push constants, so it copies each address to a private variable, which
//! any function may read.
//!
//! ```llvm
//! atomicrmw add ptr @printf_buffer, 3     =>     atomicrmw add ptr (load @address.printf), 3
//! ```

use inkwell::module::Module;
use inkwell::values::GlobalValue;
use inkwell::values::InstructionOpcode::{And, Store};
use ocl_reflection::Content;

use super::resources::Resources;
use crate::analysis::flow::terminator;
use crate::backend::vulkan::dialect::{self, address, space};
use crate::backend::vulkan::interface::Interface;
use crate::ir::Cursor;
use crate::llvm::{
    InstructionExt, ModuleExt, Type, Value, VariableExt, expand_constant_expressions,
};
use crate::opencl::space::GLOBAL;

fn holder<'ctx>(module: &Module<'ctx>, content: &Content) -> Option<Value<'ctx>> {
    let name = match content {
        Content::Printf { .. } => "address.printf",
        Content::Variables { .. } => "address.data",
        _ => return None,
    };
    let declare = || dialect::words(module, 2, space::PRIVATE, name);
    Some(address(module.get_global(name).unwrap_or_else(declare)))
}

/// Copies the addresses at the start of a kernel.
pub fn receive<'ctx>(resources: &Resources<'_, 'ctx>, entry: &Cursor<'ctx>) {
    for binding in &resources.kernel.launch {
        if let Some(holder) = holder(resources.module, &binding.content) {
            let number =
                entry.load(entry.int_type(64), resources.bytes(entry, binding.location), 4);
            entry.store(number, holder, 4);
        }
    }
}

/// The address of a buffer, as a number.
pub fn load<'ctx>(module: &Module<'ctx>, cursor: &Cursor<'ctx>, content: &Content) -> Value<'ctx> {
    let holder = holder(module, content).expect("the content is a buffer of the module");
    // The mask tells later passes that its words are aligned.
    cursor.op_by(And, cursor.load(cursor.int_type(64), holder, 4), !3)
}

/// Replaces `buffer` by the address that the host gives for `content`.
pub fn redirect<'ctx>(module: &Module<'ctx>, buffer: GlobalValue<'ctx>, content: &Content) {
    module.definitions().into_iter().for_each(expand_constant_expressions);
    let (old, global) =
        (address(buffer), Type::of(module.get_context().ptr_type((GLOBAL as u16).into())));
    for user in old.users().into_iter().filter_map(Value::as_instruction) {
        for (index, operand) in Vec::from_iter(user.value().operands()).into_iter().enumerate() {
            if operand == old {
                let edge = user.incoming().get(index).map(|&(_, block)| terminator(block));
                let cursor = Cursor::before(edge.unwrap_or(user));
                let pointer = cursor.cast_pointer(load(module, &cursor, content), global);
                user.replace_operand(index, cursor.cast_pointer(pointer, old.ty()));
            }
        }
    }
    buffer.erase_if_unused();
}

/// Takes back the request for each buffer that has turned out to be empty.
pub fn release(module: &Module, interface: &mut Interface) {
    let launch = interface.kernels().iter().flat_map(|kernel| &kernel.launch).map(|it| &it.content);
    let is_empty = |it: &&Content| {
        matches!(it, Content::Printf { bytes: 0, .. } | Content::Variables { bytes: 0, .. })
    };
    let mut empty = Vec::from_iter(launch.filter(is_empty).take(2).cloned());
    empty.dedup();
    for content in empty {
        let users = holder(module, &content).into_iter().flat_map(Value::users);
        let stores = users.filter_map(Value::as_instruction).filter(|it| it.get_opcode() == Store);
        Vec::from_iter(stores).into_iter().for_each(|store| store.erase_from_basic_block());
        interface.fill(&content, |_| false);
    }
}
