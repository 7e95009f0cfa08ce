//! Puts `printf`'s strings in global memory.
//!
//! `vprintf` takes generic addresses, and ptxas cannot make one for the constant bank in a program
//! whose kernels have `constant` arguments.

use inkwell::IntPredicate::ULT;
use inkwell::module::{Linkage, Module};
use inkwell::values::InstructionOpcode::{PtrToInt, Sub};

use crate::analysis::kernel;
use crate::ir::Cursor;
use crate::llvm::{Type, Value};
use crate::opencl::space;

pub fn define<'ctx>(module: &Module<'ctx>, text: &[u8]) -> Value<'ctx> {
    let text = module.get_context().const_string(text, true);
    let global =
        module.add_global(text.get_type(), Some((space::GLOBAL as u16).into()), "printf.format");
    global.set_linkage(Linkage::Private);
    global.set_constant(true);
    global.set_initializer(&text);
    Value::of(global)
}

/// The same place in a copy of the `constant` string that `pointer` is into. None if it may be into
/// a kernel's argument.
pub fn global_copy<'ctx>(
    module: &Module<'ctx>,
    cursor: &Cursor<'ctx>,
    pointer: Value<'ctx>,
) -> Option<Value<'ctx>> {
    let (mut objects, kernels) = (pointer.underlying_objects(), kernel::functions(module));
    if objects.iter().any(|it| it.parameter_of().is_some_and(|of| kernels.contains(&of))) {
        return None;
    }
    if objects.iter().any(|object| object.as_global_variable().is_none()) {
        objects =
            module.get_globals().map(Value::of).filter(|it| it.ty() == pointer.ty()).collect();
    }
    let number = |address| cursor.cast(PtrToInt, address, cursor.int_type(64));
    let mut found = Type::of(cursor.context.ptr_type((space::GLOBAL as u16).into())).null();
    for string in objects {
        let Some(bytes) = string.initializer().and_then(characters) else { continue };
        let copy = define(module, &bytes);
        if string == pointer {
            return Some(copy);
        }
        let offset = cursor.op(Sub, number(pointer), number(string));
        let is_within = cursor.icmp_by(ULT, offset, bytes.len() as u64);
        found = cursor.select(is_within, cursor.offset(copy, offset), found);
    }
    Some(found)
}

/// All the bytes of an array of characters, or of an array of such arrays.
fn characters(array: Value) -> Option<Vec<u8>> {
    let (element, length) = (array.ty().array_element()?, array.ty().array_length()?);
    let part = |index| {
        let part = array.element(index as u32)?;
        match element.int_width() {
            Some(8) => Some(vec![part.as_constant_int().unwrap_or(0) as u8]),
            _ => characters(part),
        }
    };
    Some((0..length).map(part).collect::<Option<Vec<_>>>()?.concat())
}
