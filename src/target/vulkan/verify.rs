//! `vulkan-verify`: refuses what is not in the [dialect](super::dialect), and adds to the
//! reflection the optional features that each kernel needs.

use std::collections::BTreeSet;

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use super::builtins::NATIVE;
use super::dialect::{self, Primitive, is_plain};
use super::placeholders;
use crate::analysis::kernel::Kernel;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, Type, Value, VariableExt};
use crate::session::Session;

pub const INT64: &str = "shaderInt64";
pub const FLOAT64: &str = "shaderFloat64";
pub const READ_WITHOUT_FORMAT: &str = "shaderStorageImageReadWithoutFormat";
pub const WRITE_WITHOUT_FORMAT: &str = "shaderStorageImageWriteWithoutFormat";
/// Without these a driver may assume that there is no infinity and no NaN.
pub const PRESERVE: [(u32, &str); 2] =
    [(32, "shaderSignedZeroInfNanPreserveFloat32"), (64, "shaderSignedZeroInfNanPreserveFloat64")];

/// The intrinsics that are exact in Vulkan, or no rougher than OpenCL allows.
const EXACT: [&str; 10] = [
    "fabs",
    "floor",
    "ceil",
    "trunc",
    "roundeven",
    "minnum",
    "maxnum",
    "fmuladd",
    "ctpop",
    "bitreverse",
];

type Features = BTreeSet<&'static str>;

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    let mut reflection = dialect::reflection(module)?;
    if placeholders::are_inserted(module) {
        return Ok(());
    }
    let features = session.for_each_function(module, check);
    reflection.kernels.retain(|kernel| features.contains_key(&kernel.name));
    for kernel in &mut reflection.kernels {
        let all = Features::from_iter(features[&kernel.name].iter().flatten().copied());
        kernel.features = all.into_iter().map(str::to_owned).collect();
    }
    dialect::set_reflection(module, session, reflection);
    Ok(())
}

fn check(kernel: &Kernel, function: FunctionValue) -> Result<Features> {
    let mut features = Features::new();
    let mut types = Vec::from_iter(function.parameters().into_iter().map(Value::ty));
    for instruction in function.instructions() {
        if let Some(what) = fault(instruction) {
            let error = kernel.error_at(instruction, format!("a Vulkan shader cannot have {what}"));
            return Err(error.help("write it another way; docs/vulkan.md lists the limits").into());
        }
        // The number of a lane is not computed with.
        let has_lane = matches!(instruction.get_opcode(), ExtractElement | InsertElement);
        types.extend(instruction.types().take(if has_lane { 1 } else { usize::MAX }));
        features.extend(match Primitive::of(instruction) {
            Some(Primitive::Write) => Some(WRITE_WITHOUT_FORMAT),
            Some(Primitive::Read) if is_storage_image(instruction.operand(0)) => {
                Some(READ_WITHOUT_FORMAT)
            }
            _ => None,
        });
    }
    types.dedup();
    for lane in types.into_iter().map(|ty| ty.lanes().0) {
        features.extend((lane.int_width() == Some(64)).then_some(INT64));
        features.extend((lane.float_width() == Some(64)).then_some(FLOAT64));
        features.extend(
            PRESERVE
                .iter()
                .find(|(bits, _)| lane.float_width() == Some(*bits))
                .map(|(_, name)| name),
        );
    }
    Ok(features)
}

fn is_storage_image(variable: Value) -> bool {
    let ty = variable.as_global_variable().and_then(|image| image.value_type().target_extension());
    ty.is_some_and(|(_, operands)| operands.get(4) == Some(&2))
}

fn fault(instruction: InstructionValue) -> Option<String> {
    let opcode = instruction.get_opcode();
    let is_access = instruction.accessed_pointer().is_some();
    let takes_pointers = is_access || matches!(opcode, Alloca | GetElementPtr | Call);
    let is_foreign = |ty: &Type| match ty.as_basic() {
        None => ty.target_extension().is_some(),
        Some(_) if ty.address_space().is_some() => !takes_pointers,
        // The result of a `cmpxchg`.
        Some(ty) if ty.is_struct_type() => !matches!(opcode, AtomicCmpXchg | ExtractValue),
        Some(_) => !is_plain(*ty),
    };
    if let Some(name) = instruction.intrinsic() {
        let is_known = EXACT.contains(&&*name) || NATIVE.contains(&&*name);
        if !is_known {
            return Some(format!("the intrinsic llvm.{name}"));
        }
    }
    if let Some(ty) = instruction.types().find(is_foreign) {
        return Some(format!("a value of type {ty}"));
    }
    match opcode {
        Call if instruction.callee().is_none() => Some("inline assembly".into()),
        Call if instruction.callee().is_some_and(|callee| !callee.is_defined())
            && instruction.intrinsic().is_none()
            && Primitive::of(instruction).is_none() =>
        {
            Some(format!("a call of {}", instruction.callee()?.name()))
        }
        _ if is_access && placeholders::word_of(instruction).is_none() => Some("a pointer".into()),
        AtomicRMW if placeholders::atomic_opcode(instruction).is_none() => {
            Some("this atomic operation".into())
        }
        FRem | SRem | Switch | Unreachable | IndirectBr | VAArg => Some("this instruction".into()),
        _ => None,
    }
}
