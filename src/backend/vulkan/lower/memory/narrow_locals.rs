//! Chooses the `local` arrays that hold bytes or shorts, and not words.
//!
//! A store to part of a shared word takes two atomics. Two `local` arrays cannot share their memory,
//! so every access of such an array goes through its one [view](super::views).

use std::collections::HashMap;

use inkwell::AtomicOrdering::NotAtomic;
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::Store;
use inkwell::values::InstructionValue;

use super::pointers::Pointers;
use crate::backend::vulkan::dialect::space;
use crate::llvm::{InstructionExt, MemoryExt, Value};

/// The size of an element of each such array of words. `sizes` are those that the device has.
pub fn choose<'ctx>(
    accesses: &[InstructionValue<'ctx>],
    pointers: &Pointers<'_, 'ctx>,
    data: &TargetData,
    sizes: &[u64],
) -> HashMap<Value<'ctx>, u64> {
    #[derive(Clone, Copy)]
    struct Uses {
        finest: u64,
        has_narrow_store: bool,
        has_atomic: bool,
    }
    let mut all = HashMap::new();
    for &access in accesses.iter().filter(|_| !sizes.is_empty()) {
        let size = access.moved_type().as_basic().map_or(1, |it| data.get_store_size(&it));
        let grain =
            u64::from(access.get_alignment().unwrap_or(1)).min(1 << size.trailing_zeros().min(2));
        let objects = access.accessed_pointer().into_iter().flat_map(|it| pointers.objects_of(it));
        for (_, object) in
            objects.filter(|(_, it)| it.words.ty().address_space() == Some(space::WORKGROUP))
        {
            let uses = all.entry(object.words).or_insert(Uses {
                finest: 4,
                has_narrow_store: false,
                has_atomic: false,
            });
            uses.finest = uses.finest.min(grain);
            uses.has_narrow_store |= grain < 4 && access.get_opcode() == Store;
            uses.has_atomic |= access.ordering() != NotAtomic || access.get_volatile() == Ok(true);
        }
    }
    let narrow = all.into_iter().filter(|(_, uses)| uses.has_narrow_store && !uses.has_atomic);
    narrow
        .filter_map(|(words, uses)| Some((words, *sizes.iter().find(|&&it| it <= uses.finest)?)))
        .collect()
}
