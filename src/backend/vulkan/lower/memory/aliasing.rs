//! Tells the driver which of a kernel's buffers are only read, and which are reached through
//! several variables.
//!
//! Mesa moves a load from a `NonWritable` buffer past any store or barrier, although two arguments
//! may be the same buffer. So a buffer that is not `restrict` is only marked if nothing is written
//! after a store that might be to it, and if the work-items never wait for one another. The order of its
//! loads then cannot matter, so it becomes `Restrict` too, which lets a GPU load it once for a sub-group.

use std::collections::{HashMap, HashSet};

use inkwell::AtomicOrdering;
use inkwell::values::InstructionOpcode::Load;
use inkwell::values::{FunctionValue, InstructionValue};
use rspirv::spirv::Decoration::{Aliased, NonWritable, Restrict};

use crate::analysis::calls::with_callees;
use crate::analysis::flow::terminator;
use crate::backend::vulkan::dialect::{self, Primitive, space};
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, Value};

#[derive(Default)]
struct Buffer<'ctx> {
    /// The variables through which the function reaches it.
    names: HashSet<Value<'ctx>>,
    writes: Vec<InstructionValue<'ctx>>,
}

/// `origin` gives the array of words that a variable is, or is a view of.
pub fn decorate<'ctx>(function: FunctionValue<'ctx>, origin: impl Fn(Value<'ctx>) -> Value<'ctx>) {
    let mut buffers = HashMap::<_, Buffer>::new();
    for instruction in function.instructions() {
        let Some((name, is_write)) = buffer_access(instruction) else { continue };
        let buffer = buffers.entry(origin(name)).or_default();
        buffer.names.insert(name);
        buffer.writes.extend(is_write.then_some(instruction));
    }
    // The module's own buffers are left out: other functions may write them, and no argument
    // aliases them.
    buffers.retain(|words, _| words.name() != dialect::PROGRAM_VARIABLES);
    let has = |words: Value, decoration| {
        words.as_global_variable().is_some_and(|it| dialect::has_decoration(it, decoration))
    };
    let shared = buffers.iter().filter(|&(&words, _)| has(words, Aliased));
    let shared_writes = HashSet::from_iter(shared.flat_map(|(_, buffer)| buffer.writes.clone()));
    let loads_may_move = !is_followed_by_write(function, &shared_writes) && !synchronizes(function);

    for (&words, buffer) in &buffers {
        let is_alone = has(words, Restrict);
        let is_read_only =
            buffer.writes.is_empty() && (is_alone || (has(words, Aliased) && loads_may_move));
        for variable in buffer.names.iter().filter_map(|name| name.as_global_variable()) {
            if is_read_only {
                dialect::decorate(variable, NonWritable, None);
                if !is_alone {
                    dialect::remove_decoration(variable, Aliased);
                    dialect::decorate(variable, Restrict, None);
                }
            } else if is_alone && buffer.names.len() > 1 {
                dialect::remove_decoration(variable, Restrict);
                dialect::decorate(variable, Aliased, None);
            }
        }
    }
}

/// The buffer that an instruction accesses, and whether that is more than a plain load.
fn buffer_access(instruction: InstructionValue) -> Option<(Value, bool)> {
    let (array, is_write) = match Primitive::of(instruction) {
        Some(Primitive::Load) => (instruction.operand(0), false),
        Some(Primitive::Store) => (instruction.operand(0), true),
        _ => {
            let (array, _) = dialect::element_of(instruction)?;
            let is_load = instruction.get_opcode() == Load;
            (array, !is_load || instruction.ordering() != AtomicOrdering::NotAtomic)
        }
    };
    (array.ty().address_space() == Some(space::STORAGE_BUFFER)).then_some((array, is_write))
}

/// Whether another work-item may learn that this one has read a buffer, and then write to it.
fn synchronizes(function: FunctionValue) -> bool {
    let mut code = with_callees(function).into_iter().flat_map(FunctionExt::instructions);
    code.any(|instruction| match Primitive::of(instruction) {
        Some(primitive) => {
            matches!(primitive, Primitive::Barrier | Primitive::SubGroupBarrier | Primitive::Fence)
        }
        None => dialect::orders_memory(instruction),
    })
}

/// Whether the host might see what an instruction does.
fn is_write(instruction: InstructionValue) -> bool {
    buffer_access(instruction).is_some_and(|(_, is_write)| is_write)
        || Primitive::of(instruction) == Some(Primitive::Write)
        || instruction.callee().is_some_and(|it| it.is_defined() && instruction.may_write_memory())
}

fn is_followed_by_write<'ctx>(
    function: FunctionValue<'ctx>,
    stores: &HashSet<InstructionValue<'ctx>>,
) -> bool {
    let mut pending = Vec::new();
    for block in function.get_basic_block_iter() {
        let mut rest = block.get_instructions().skip_while(|it| !stores.contains(it));
        if rest.next().is_some() {
            if rest.any(is_write) {
                return true;
            }
            pending.extend(terminator(block).successors());
        }
    }
    let mut seen = HashSet::new();
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            if block.get_instructions().any(is_write) {
                return true;
            }
            pending.extend(terminator(block).successors());
        }
    }
    false
}
