//! Declares each kernel as an entry point, with the capabilities that its features need.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ocl_reflection::Kernel;
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionModel, FunctionControl, MemoryModel,
    Op, StorageClass, Word,
};

use super::body::Uses;
use super::output::Output;
use crate::backend::vulkan::interface::spec;
use crate::backend::vulkan::{dialect, features};
use crate::diagnostic::Result;
use crate::options::Feature;

/// Declares the work-group size, which is one specialization constant for all entry points. Its
/// default is the required size, if all the kernels have the same one.
pub fn declare_local_size(out: &mut Output, kernels: &[Kernel]) {
    let sizes = || kernels.iter().map(|kernel| kernel.work_group.required_size);
    let size = sizes().next().flatten().filter(|&size| sizes().all(|other| other == Some(size)));
    let size = out.spec_vector(spec::LOCAL_SIZE, size.unwrap_or([1; 3]));
    out.builder.decorate(size, Decoration::BuiltIn, [BuiltIn::WorkgroupSize.into()]);
}

/// Declares the entry points. Each of `kernels` is paired with the id of its function.
pub fn declare(
    out: &mut Output,
    kernels: &[(&Kernel, Word)],
    uses: &HashMap<Word, Uses>,
) -> Result<()> {
    let dialect::Binary { minor_version, stands_in_for_clspv, .. } = out.binary;
    for &(kernel, function) in kernels {
        let mut interface = reached(function, uses);
        interface.retain(|_, &mut class| minor_version >= 4 || class == StorageClass::Input);
        let interface = Vec::from_iter(interface.into_keys());
        out.builder.entry_point(ExecutionModel::GLCompute, function, &kernel.name, interface);
        for feature in kernel.features.iter().filter_map(|name| Feature::named(name)) {
            for capability in features::capabilities(feature, stands_in_for_clspv) {
                out.require(capability);
            }
            if let Some(extension) = features::extension(feature, minor_version) {
                out.extension(extension);
            }
            if let Some((mode, bits)) = features::execution_mode(feature) {
                out.builder.execution_mode(function, mode, [bits]);
            }
        }
    }
    if out.has(Capability::PhysicalStorageBufferAddresses) {
        out.builder.memory_model(AddressingModel::PhysicalStorageBuffer64, MemoryModel::GLSL450);
    }
    if kernels.is_empty() {
        declare_empty(out).expect("no other function is being built");
    }
    check_number_types(out)
}

/// Declares an empty entry point, because a module must have one. No reflection record names it, so
/// runtimes do not list it as a kernel.
fn declare_empty(out: &mut Output) -> Result<(), rspirv::dr::Error> {
    let void = out.ty(Op::TypeVoid, []);
    let signature = out.ty(Op::TypeFunction, [IdRef(void)]);
    let function = out.builder.begin_function(void, None, FunctionControl::NONE, signature)?;
    out.builder.begin_block(None)?;
    out.builder.ret()?;
    out.builder.entry_point(ExecutionModel::GLCompute, function, "no kernel", []);
    out.builder.end_function()
}

/// The variables that an entry point reaches.
pub fn reached(entry: Word, uses: &HashMap<Word, Uses>) -> BTreeMap<Word, StorageClass> {
    let (mut pending, mut seen, mut variables) = (vec![entry], BTreeSet::new(), BTreeMap::new());
    while let Some(function) = pending.pop() {
        let used = &uses[&function];
        variables.extend(&used.variables);
        pending.extend(used.callees.iter().filter(|&&callee| seen.insert(callee)));
    }
    variables
}

/// Refuses number types that no declared capability allows. An optimiser that ran after our
/// pipeline may have introduced them.
fn check_number_types(out: &Output) -> Result<()> {
    use Capability::*;
    for ty in &out.builder.module_ref().types_global_values {
        let (op, Some(&LiteralBit32(bits))) = (ty.class.opcode, ty.operands.first()) else {
            continue;
        };
        let allowed_by: &[_] = match (op, bits) {
            (Op::TypeInt, 8) => &[Int8, StorageBuffer8BitAccess],
            (Op::TypeInt, 16) => &[Int16, StorageBuffer16BitAccess],
            (Op::TypeInt, 64) => &[Int64],
            (Op::TypeFloat, 16) => &[Float16, StorageBuffer16BitAccess],
            (Op::TypeFloat, 64) => &[Float64],
            _ => continue,
        };
        if !allowed_by.iter().any(|&capability| out.has(capability)) {
            return Err(dialect::foreign(format!("a number of {bits} bits")).into());
        }
    }
    Ok(())
}
