//! What only the host knows about the objects: how large a buffer is, and whether two arguments are
//! one buffer.

use std::collections::HashMap;

use inkwell::IntPredicate::EQ;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;
use ocl_reflection as reflection;
use ocl_reflection::{ArgumentKind, Location};
use rspirv::spirv::Decoration;

use super::objects::{Object, tag};
use super::targets::{Set, Targets, is_pointer};
use crate::backend::vulkan::dialect::{self, Primitive, space};
use crate::backend::vulkan::interface::spec;
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, ModuleExt, Value};

/// No device has more `local` memory.
const MOST_LOCAL_BYTES: u32 = 1 << 22;
/// The identities of arguments lie above all tags.
const FIRST_IDENTITY: u32 = 1 << 30;

/// The position among the kernel's arguments of each object that is a buffer argument.
pub fn arguments(objects: &[Object], kernel: Option<&reflection::Kernel>) -> HashMap<usize, usize> {
    let position = |object: &Object| {
        let variable = object.words.as_global_variable()?;
        let location = Location::Descriptor {
            set: dialect::decoration_operand(variable, Decoration::DescriptorSet)?,
            binding: dialect::decoration_operand(variable, Decoration::Binding)?,
        };
        kernel?.arguments.iter().position(|argument| {
            matches!(argument.kind, ArgumentKind::Buffer { .. })
                && argument.bindings.first().is_some_and(|it| it.location == location)
        })
    };
    let all = objects.iter().enumerate();
    all.filter_map(|(index, object)| Some((index, position(object)?))).collect()
}

/// The buffer arguments whose addresses may be compared with those of another, or subtracted.
pub fn compared<'ctx>(
    code: &[InstructionValue<'ctx>],
    targets: &Targets<'ctx>,
    arguments: &HashMap<usize, usize>,
) -> Set {
    let is_store = |user: Value| user.as_instruction().is_some_and(|it| it.get_opcode() == Store);
    let sees_numbers = code.iter().any(|source| {
        source.get_opcode() == PtrToInt && !source.value().users().into_iter().all(is_store)
    });
    let mut all = Set::new();
    for &user in code.iter().filter(|user| matches!(user.get_opcode(), ICmp | Sub | Xor)) {
        if !sees_numbers && !is_pointer(user.operand(0)) {
            continue;
        }
        let [left, right] = [0, 1].map(|side| {
            let objects = targets.of(user.operand(side)).iter().copied();
            Set::from_iter(objects.filter(|object| arguments.contains_key(object)))
        });
        if !left.is_empty() && !right.is_empty() && left.union(&right).count() > 1 {
            all.extend(left.union(&right));
        }
    }
    all
}

/// Asks the host what it was told to supply for the argument at `position`.
pub fn identity<'ctx>(module: &Module<'ctx>, entry: &Cursor<'ctx>, position: usize) -> Value<'ctx> {
    let id = entry.word(spec::same_as(position));
    let earlier = Primitive::SpecConstant.call(module, entry, id.ty(), &[id]);
    let own = entry.word(position as u32 + 1);
    let first = entry.select(entry.icmp_by(EQ, earlier, 0), own, earlier);
    entry.op_by(Add, first, FIRST_IDENTITY.into())
}

/// An upper bound of an object's size.
pub fn bytes<'ctx>(
    module: &Module<'ctx>,
    entry: &Cursor<'ctx>,
    object: Object<'ctx>,
) -> Value<'ctx> {
    if object.words.ty().address_space() == Some(space::STORAGE_BUFFER) {
        let words = Primitive::Length.call(module, entry, entry.int_type(32), &[object.words]);
        return entry.op_by(Or, entry.op_by(Shl, words, 2), 3);
    }
    let size = object.array().size(&module.target_data());
    entry.word(size.filter(|&bytes| bytes > 0).unwrap_or(MOST_LOCAL_BYTES))
}

/// What `fact` gives for the object that a tag names. Any other tag gets that of the first.
pub fn by_tag<'ctx>(
    cursor: &Cursor<'ctx>,
    actual: Value<'ctx>,
    objects: &Set,
    fact: impl Fn(usize) -> Value<'ctx>,
) -> Option<Value<'ctx>> {
    let mut found = fact(*objects.first()?);
    for &object in objects.iter().skip(1) {
        found = cursor.select(cursor.icmp_by(EQ, actual, tag(object).into()), fact(object), found);
    }
    Some(found)
}
