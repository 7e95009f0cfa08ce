//! Sends each load, store and atomic to the object that its pointer names at run time.

use std::collections::HashMap;

use inkwell::IntPredicate::ULT;
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;
use inkwell::{AtomicOrdering, AtomicRMWBinOp};

use super::objects::{Kind, Object};
use super::pointers::{Address, Pointers};
use super::views::Views;
use crate::analysis::kernel::Kernel;
use crate::backend::vulkan::dialect::{DeviceArray, is_wide_atomic, space};
use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::legalize::fields::is_numeric;
use crate::legalize::words::Words;
use crate::llvm::{InstructionExt, MemoryExt, Value};

/// Makes a load or store of a pointer, or an atomic one or an exchange of a float, move an integer.
pub fn move_as_integer(access: InstructionValue, data: &TargetData) {
    let Some(pointer) = access.accessed_pointer() else { return };
    let (ty, ordering) = (access.moved_type(), access.ordering());
    let is_float = ty.float_width().is_some();
    if ty.address_space().is_none() && !(is_float && ordering != AtomicOrdering::NotAtomic) {
        return;
    }
    let cursor = Cursor::before(access);
    let int = cursor.int_type(8 * ty.size(data).expect("the access moves a scalar"));
    let [there, back] = if is_float { [BitCast; 2] } else { [PtrToInt, IntToPtr] };
    let moved = match access.get_opcode() {
        Store => return access.replace_operand(0, cursor.cast(there, access.operand(0), int)),
        Load => {
            let load = cursor.load(int, pointer, access.get_alignment().unwrap_or(1));
            ir::keep_volatile(access, ir::with_ordering(load, ordering))
        }
        _ if access.get_atomic_rmw_bin_op() == Some(AtomicRMWBinOp::Xchg) => {
            let new = cursor.cast(there, access.operand(1), int);
            cursor.atomic(AtomicRMWBinOp::Xchg, pointer, new, ordering)
        }
        _ => return,
    };
    access.replace_with(cursor.cast(back, moved, ty));
}

pub fn check<'ctx>(
    kernel: &Kernel,
    pointers: &Pointers<'_, 'ctx>,
    access: InstructionValue<'ctx>,
) -> Result<()> {
    let Some(pointer) = access.accessed_pointer() else {
        return Ok(());
    };
    let ty = access.moved_type();
    let is_unpacked =
        |source: Value| source.as_instruction().is_some_and(|i| i.get_opcode() == IntToPtr);
    let (message, help) = if !is_numeric(ty) {
        (format!("a {ty} is kept in memory"), "keep it in a variable of its own")
    } else if access.ordering() != AtomicOrdering::NotAtomic
        && !matches!(ty.scalar_bits(), Some(32 | 64))
    {
        (format!("an atomic operation works on {ty}"), "Vulkan's atomics are 32 or 64 bits wide")
    } else if pointers.objects_of(pointer).is_empty()
        && pointer.underlying_objects().into_iter().any(is_unpacked)
    {
        let help = "a shader has no addresses; pass what it points to as an argument";
        ("a pointer that was not made by the kernel is used".to_owned(), help)
    } else if publishes_table(pointers, access) {
        let help = "put the tables in a buffer, and keep them small enough for it";
        ("the address of a table that has none is stored in a buffer".to_owned(), help)
    } else if loses_tag(pointers, access) {
        let help = "declare that array in the kernel, or store indices in it";
        ("a local argument holds pointers into a buffer and into other memory".to_owned(), help)
    } else {
        return Ok(());
    };
    Err(kernel.error_at(access, message).help(help).into())
}

/// Whether a later launch may follow a number that holds only in this one.
fn publishes_table<'ctx>(pointers: &Pointers<'_, 'ctx>, store: InstructionValue<'ctx>) -> bool {
    let is_table = |(_, it): (u32, Object)| it.words.ty().address_space() == Some(space::PRIVATE);
    store.get_opcode() == Store
        && pointers.objects_of(store.operand(1)).iter().any(|(_, object)| object.is_device())
        && store.operand(0).as_instruction().is_some_and(|source| source.get_opcode() == PtrToInt)
        && pointers.objects_of(store.operand(0)).into_iter().any(is_table)
}

/// Whether a pointer is loaded from a `local` argument that would need an array of
/// [tags](super::tags). The host would not know to leave room for it.
fn loses_tag<'ctx>(pointers: &Pointers<'_, 'ctx>, load: InstructionValue<'ctx>) -> bool {
    let needs_tags = |&object: &usize| {
        let (content, holder) = (pointers.targets.content_of(object), pointers.objects[object]);
        content.len() > 1
            && content.iter().any(|target| pointers.arguments.contains_key(target))
            && holder.words.ty().address_space() == Some(space::WORKGROUP)
            && holder.array().array_length() == Some(0)
    };
    load.get_opcode() == Load
        && pointers.targets.of(load.operand(0)).iter().any(needs_tags)
        && load.value().users().into_iter().any(|user| pointers.unpacked.contains(&user))
        && pointers.width() == 32
}

/// What the accesses of one function share.
pub struct Accesses<'a, 'ctx> {
    pub views: &'a Views<'a, 'ctx>,
    pub data: &'a TargetData,
    /// Whether work-items may see each other's writes to the device's memory.
    pub is_coherent: bool,
    /// The size of an element of each [narrow array](super::narrow_locals).
    pub narrow_locals: HashMap<Value<'ctx>, u64>,
}

impl<'ctx> Accesses<'_, 'ctx> {
    pub fn lower(&self, access: InstructionValue<'ctx>, pointers: &Pointers<'_, 'ctx>) {
        let Some(pointer) = access.accessed_pointer() else { return };
        // Storing to a constant, or an atomic on private memory, is undefined.
        let mut objects = pointers.objects_of(pointer);
        objects.retain(|(_, object)| match access.get_opcode() {
            Load => true,
            Store => object.kind != Kind::ReadOnly,
            _ => object.kind == Kind::Shared,
        });
        // `vload4` and its relatives promise only the alignment of one lane.
        let address = pointers.address_of(pointer);
        let known = access.known_alignment(address.offset);
        if matches!(access.get_opcode(), Load | Store)
            && access.get_alignment().is_ok_and(|it| it < known)
        {
            access.set_alignment(known).expect("an alignment is a power of two");
        }
        match self.dispatch(access, access, &objects, address) {
            Some(result) => access.replace_with(result),
            None => access.erase_from_basic_block(),
        }
    }

    /// Emits, before `place`, a search of the tags that ends in one access for each object.
    fn dispatch(
        &self,
        access: InstructionValue<'ctx>,
        place: InstructionValue<'ctx>,
        objects: &[(u32, Object<'ctx>)],
        address: Address<'ctx>,
    ) -> Option<Value<'ctx>> {
        let (cursor, ty) = (Cursor::before(place), access.value().ty());
        let (low, high) = match *objects {
            [] => return (!ty.is_void()).then(|| ty.null()),
            [(_, object)] if object.is_device() => {
                return self.on_device(
                    cursor,
                    access,
                    address.number.expect("a physical address is a number"),
                );
            }
            [(_, object)] => return self.on_object(cursor, access, object, address.offset),
            _ => objects.split_at(objects.len() / 2),
        };
        let ends = place.branch_before(cursor.icmp_by(ULT, address.tag, high[0].0.into()));
        let low = self.dispatch(access, ends[0], low, address);
        let high = self.dispatch(access, ends[1], high, address);
        Some(ir::merge_parts([low?, high?], ends, place))
    }

    fn on_object(
        &self,
        cursor: Cursor<'ctx>,
        access: InstructionValue<'ctx>,
        object: Object<'ctx>,
        offset: Value<'ctx>,
    ) -> Option<Value<'ctx>> {
        let (words, is_shared) = (object.words, object.kind == Kind::Shared);
        if is_shared && is_wide_atomic(access) {
            return self.views.wide_atomic(&cursor, access, [words, offset]);
        }
        if let Some(&size) = self.narrow_locals.get(&words) {
            let total =
                access.moved_type().as_basic().map_or(0, |it| self.data.get_store_size(&it));
            let steps = Vec::from_iter((0..total).step_by(size as usize).map(|done| (done, size)));
            return self.views.access(&cursor, access, [words, offset], &steps);
        }
        // Kernels cast pointers to vector types that they are not aligned for, and that works on most
        // devices. So a vector of words is used only where the offset is known to suit it.
        let alignment =
            || access.get_alignment().unwrap_or(1).min(4).max(access.known_alignment(offset));
        if words.ty().address_space() == Some(space::STORAGE_BUFFER)
            && let Some(steps) = self.views.plan(access, alignment())
        {
            return self.views.access(&cursor, access, [words, offset], &steps);
        }
        Words { cursor, data: self.data, access, words, offset, is_shared }.access()
    }

    /// The array starts at the access itself, or else at the word that it starts in.
    fn on_device(
        &self,
        cursor: Cursor<'ctx>,
        access: InstructionValue<'ctx>,
        number: Value<'ctx>,
    ) -> Option<Value<'ctx>> {
        let words_at = |address| {
            let (element, is_coherent) = (cursor.int_type(32), self.is_coherent);
            DeviceArray { address, element, is_coherent, is_volatile: false }
                .pointer(self.views.module, &cursor)
        };
        let alignment = if access.ordering() == AtomicOrdering::NotAtomic {
            access.get_alignment().unwrap_or(1)
        } else {
            4
        };
        if is_wide_atomic(access) {
            return self.views.wide_atomic(&cursor, access, [words_at(number), cursor.word(0)]);
        }
        // At a physical address a vector needs only the alignment of one lane.
        if let Some(steps) = self.views.plan(access, if alignment < 4 { alignment } else { 16 }) {
            return self.views.access(&cursor, access, [words_at(number), cursor.word(0)], &steps);
        }
        let (words, offset) = match alignment {
            4.. => (words_at(number), cursor.word(0)),
            _ => (
                words_at(cursor.op_by(And, number, !3)),
                cursor.op_by(And, cursor.resize(number, 32), 3),
            ),
        };
        Words { cursor, data: self.data, access, words, offset, is_shared: true }.access()
    }
}
