//! `ocl-narrow-lane-stores`: makes an assignment to some lanes of a vector store only those lanes.
//!
//! For `p->y = x` clang loads the whole vector and stores it back, which undoes what other
//! work-items have stored in its other lanes meanwhile.
//!
//! ```llvm
//! %old = load <4 x i32>, ptr %p                          %y = getelementptr i32, ptr %p, i32 1
//! %new = insertelement <4 x i32> %old, i32 %x, 1    =>   store i32 %x, ptr %y
//! store <4 x i32> %new, ptr %p
//! ```
//!
//! It must run before the optimiser, which may move the load away from the store. Private memory is
//! left alone, because whole vectors there become registers.

use inkwell::AtomicOrdering::NotAtomic;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, MemoryExt, ModuleExt, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// Where one lane of a vector comes from.
#[derive(Clone, Copy)]
enum Source<'ctx> {
    Undefined,
    Scalar(Value<'ctx>),
    Lane(Value<'ctx>, u32),
}

pub static PASS: Pass = Pass {
    name: "ocl-narrow-lane-stores",
    summary: "make an assignment to some lanes store only those",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    let private = private_space(&module.triple());
    for function in module.definitions() {
        let mut stores = function.instructions();
        stores.retain(|&s| stores_edited_vector(s) && !is_private(s.operand(1), private));
        stores.into_iter().for_each(narrow);
    }
    Ok(())
}

/// NVPTX gives private and generic pointers the same address space.
fn private_space(triple: &str) -> Option<u32> {
    [("r600", 5), ("spir", 0)].into_iter().find(|(start, _)| triple.starts_with(start)).map(|x| x.1)
}

fn is_private(pointer: Value, private: Option<u32>) -> bool {
    let is_slot = |object: Value| object.as_instruction().is_some_and(|i| i.get_opcode() == Alloca);
    pointer.ty().address_space() == private || pointer.underlying_objects().into_iter().all(is_slot)
}

fn is_edit(instruction: &InstructionValue) -> bool {
    matches!(instruction.get_opcode(), InsertElement | ShuffleVector)
}

fn stores_edited_vector(store: InstructionValue) -> bool {
    store.get_opcode() == Store
        && store.ordering() == NotAtomic
        && store.operand(0).as_instruction().as_ref().is_some_and(is_edit)
        && matches!(store.moved_type().lanes().0.scalar_bits(), Some(8 | 16 | 32 | 64))
}

fn narrow(store: InstructionValue) {
    let (whole, pointer) = (store.operand(0), store.operand(1));
    let (lane_type, count) = whole.ty().lanes();
    let indexed = whole.as_instruction().filter(|edit| {
        edit.get_opcode() == InsertElement && edit.operand(2).as_constant_int().is_none()
    });
    let vector = indexed.map_or(whole, |edit| edit.operand(0));
    let (sources, current) = ((0..count).map(|lane| (lane, source(vector, lane))), contents(store));
    let (kept, mut changed): (Vec<_>, Vec<_>) = sources.partition(|&(lane, source)| {
        matches!(source, Source::Lane(from, at) if at == lane && current.contains(&from))
    });
    changed.retain(|(_, source)| !matches!(source, Source::Undefined));
    if kept.is_empty() || (changed.is_empty() && indexed.is_none()) {
        return;
    }

    let (cursor, alignment) = (Cursor::before(store), store.get_alignment().unwrap_or(1));
    let lane_bytes = lane_type.scalar_bits().expect("the type was checked before") / 8;
    let store_lane = |value, index, offset: u32| {
        let address = cursor.builder.element(lane_type, pointer, index);
        let alignment = 1 << (alignment | offset).trailing_zeros();
        ir::keep_volatile(store, cursor.store(value, address, alignment));
    };
    for (lane, source) in changed {
        let value = match source {
            Source::Scalar(value) => value,
            Source::Lane(from, at) => cursor.part(from, at),
            Source::Undefined => continue,
        };
        store_lane(value, cursor.word(lane), lane * lane_bytes);
    }
    if let Some(edit) = indexed {
        // An index out of range may corrupt the vector, but must not reach its neighbours.
        let index = cursor.resize(edit.operand(2), 32);
        let index = match count.is_power_of_two() {
            true => cursor.op_by(And, index, (count - 1).into()),
            false => cursor.op_by(URem, index, count.into()),
        };
        store_lane(edit.operand(1), index, lane_bytes);
    }
    store.erase_from_basic_block();
    erase_unused(whole, &current);
}

/// The loads that give what memory holds just before `store`.
fn contents(store: InstructionValue) -> Vec<Value> {
    std::iter::successors(store.get_previous_instruction(), |next| next.get_previous_instruction())
        // LLVM counts a volatile load as a write.
        .take_while(|earlier| is_plain_load(*earlier) || !earlier.may_write_memory())
        .filter(|&load| is_plain_load(load) && load.operand(0) == store.operand(1))
        .map(InstructionExt::value)
        .collect()
}

fn is_plain_load(load: InstructionValue) -> bool {
    load.get_opcode() == Load && load.ordering() == NotAtomic
}

fn source(mut vector: Value, mut lane: u32) -> Source {
    // Unreachable code may use its own result.
    let mut seen = std::collections::HashSet::new();
    while let Some(edit) = vector.as_instruction().filter(|i| is_edit(i) && seen.insert(*i)) {
        if edit.get_opcode() == ShuffleVector {
            let Some(chosen) = edit.shuffle_mask()[lane as usize] else { return Source::Undefined };
            let count = edit.operand(0).ty().lanes().1;
            (vector, lane) = (edit.operand((chosen / count) as usize), chosen % count);
            continue;
        }
        match edit.operand(2).as_constant_int() {
            Some(index) if index == u64::from(lane) => return Source::Scalar(edit.operand(1)),
            Some(_) => vector = edit.operand(0),
            None => break,
        }
    }
    if vector.is_undefined() { Source::Undefined } else { Source::Lane(vector, lane) }
}

/// Erases the vector's edits and loads once they are unused. No other pass would erase a volatile
/// load, and the source did not ask for one.
fn erase_unused<'ctx>(vector: Value<'ctx>, loads: &[Value<'ctx>]) {
    let mut next = vector.as_instruction();
    while let Some(unused) =
        next.filter(|i| !i.value().is_used() && (is_edit(i) || loads.contains(&i.value())))
    {
        next = unused.operand(0).as_instruction();
        unused.erase_from_basic_block();
    }
}
