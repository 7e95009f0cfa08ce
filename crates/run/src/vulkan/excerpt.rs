//! Cuts a shader down to the kernels that a device can run.
//!
//! Vulkan checks the capabilities and the types of the whole module, so one kernel's `double` would
//! otherwise keep all the others from a device that has none.

use std::collections::{HashMap, HashSet};

use ocl_reflection::Kernel;
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use spirv::{BuiltIn, Capability, Word};

/// Each optional capability, with the part of a name that the features which need it have.
const OPTIONAL: [(Capability, &str); 22] = [
    (Capability::DotProduct, "DotProduct"),
    (Capability::DotProductInput4x8BitPacked, "DotProduct"),
    (Capability::FMAKHR, "shaderFma"),
    (Capability::Int8, "shaderInt8"),
    (Capability::Int16, "shaderInt16"),
    (Capability::Int64, "shaderInt64"),
    (Capability::Float16, "shaderFloat16"),
    (Capability::Float64, "shaderFloat64"),
    (Capability::Int64Atomics, "Int64Atomics"),
    (Capability::StorageBuffer8BitAccess, "8BitAccess"),
    (Capability::StorageBuffer16BitAccess, "16BitAccess"),
    (Capability::StorageImageReadWithoutFormat, "ReadWithoutFormat"),
    (Capability::StorageImageWriteWithoutFormat, "WriteWithoutFormat"),
    (Capability::PhysicalStorageBufferAddresses, "DeviceAddress"),
    (Capability::GroupNonUniform, "BASIC_BIT"),
    (Capability::GroupNonUniformArithmetic, "ARITHMETIC_BIT"),
    (Capability::GroupNonUniformBallot, "BALLOT_BIT"),
    (Capability::GroupNonUniformShuffle, "SHUFFLE_BIT"),
    (Capability::SignedZeroInfNanPreserve, "InfNanPreserve"),
    (Capability::RoundingModeRTE, "RoundingModeRTE"),
    (Capability::DenormPreserve, "DenormPreserve"),
    (Capability::DenormFlushToZero, "DenormFlushToZero"),
];

/// `words` must have no non-semantic instructions. None if they are not SPIR-V.
pub(super) fn of(words: &[u32], kernels: &[&Kernel]) -> Option<Vec<u8>> {
    let mut module = rspirv::dr::load_words(words).ok()?;
    let is_kept =
        |name: &Operand| kernels.iter().any(|kernel| *name == kernel.name.as_str().into());
    module.entry_points.retain(|entry| entry.operands.get(2).is_some_and(is_kept));
    let live = live_ids(&module);
    let is_live = |id: Option<Word>| id.is_some_and(|id| live.contains(&id));
    module.functions.retain(|function| is_live(function.def_id()));
    module.types_global_values.retain(|it| is_live(it.result_id));
    for list in [&mut module.execution_modes, &mut module.debug_names, &mut module.annotations] {
        list.retain(|it| is_live(ids(it).next()));
    }
    let is_needed =
        |part: &str| kernels.iter().flat_map(|it| &it.features).any(|it| it.contains(part));
    for (capability, _) in OPTIONAL.into_iter().filter(|(_, part)| !is_needed(part)) {
        module.capabilities.retain(|it| it.operands != [capability.into()]);
    }
    Some(module.assemble().into_iter().flat_map(u32::to_le_bytes).collect())
}

fn ids(instruction: &Instruction) -> impl Iterator<Item = Word> {
    let operands = instruction.operands.iter().filter_map(Operand::id_ref_any);
    operands.chain(instruction.result_type).chain(instruction.result_id)
}

/// All that the entry points reach, and the size of a work-group.
fn live_ids(module: &Module) -> HashSet<Word> {
    let globals = module.types_global_values.iter().map(|it| (it.result_id, vec![it]));
    let functions = module.functions.iter().map(|it| (it.def_id(), it.all_inst_iter().collect()));
    let definitions: HashMap<_, Vec<_>> = globals.chain(functions).collect();
    let is_size = |it: &&Instruction| it.operands.contains(&BuiltIn::WorkgroupSize.into());
    let roots = module.entry_points.iter().chain(module.annotations.iter().filter(is_size));
    let (mut pending, mut live) = (Vec::from_iter(roots.flat_map(ids)), HashSet::new());
    while let Some(id) = pending.pop() {
        if live.insert(id) {
            pending.extend(definitions.get(&Some(id)).into_iter().flatten().copied().flat_map(ids));
        }
    }
    live
}
