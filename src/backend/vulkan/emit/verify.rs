//! `vulkan-verify`: refuses what is not in the [`dialect`], and adds to the reflection what each
//! kernel needs of the device. It also refuses a layout that has two things in one place.
//!
//! ```llvm
//! %x = mul i64 %a, %b       =>     "features": ["shaderInt64"]
//! %y = mul i128 %c, %d      =>     error: a Vulkan shader cannot have a value of type i128
//! ```

use std::collections::{BTreeSet, HashSet};

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::analysis::kernel::Kernel;
use crate::backend::vulkan::dialect::{self, NATIVE, Primitive, is_plain, is_wide_atomic, space};
use crate::backend::vulkan::features::CONTROLS;
use crate::backend::vulkan::interface::{Interface, clashes};
use crate::backend::vulkan::lower::double_ranges;
use crate::backend::vulkan::profile::{Addresses, Profile, Subnormals};
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value, VariableExt};
use crate::options::Feature;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// The intrinsics that Vulkan computes exactly, or at least as accurately as OpenCL requires.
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

/// What one function needs.
#[derive(Clone, Default)]
struct Needs<'ctx> {
    features: BTreeSet<Feature>,
    float_widths: BTreeSet<u32>,
    meets_subnormal_doubles: bool,
    local_variables: HashSet<Value<'ctx>>,
}

pub static PASS: Pass = Pass {
    name: "vulkan-verify",
    summary: "refuse what a shader cannot do; list the features needed",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    if module.has_named_metadata(dialect::NUMBERED_VARIABLES) {
        return Ok(());
    }
    let profile = &*Profile::of(session);
    Interface::with(session, |interface, session| {
        let needs =
            session.for_each_function(module, |kernel, function| check(kernel, function, profile));
        interface.record_needs(|name| {
            let (kernel, all) = (module.get_function(name)?, needs.get(name)?);
            Some((all_features(kernel, all, profile), local_bytes(module, all)))
        });
        interface.kernels().iter().try_for_each(clashes::check)
    })
}

/// `all` are the needs of the functions that the kernel reaches.
fn all_features(kernel: FunctionValue, all: &[Needs], profile: &Profile) -> BTreeSet<Feature> {
    let mut features = BTreeSet::from_iter(all.iter().flat_map(|it| it.features.iter().copied()));
    features
        .extend((profile.addresses == Addresses::Physical).then_some(Feature::BufferDeviceAddress));
    for controls in &CONTROLS {
        if all.iter().any(|needs| needs.float_widths.contains(&controls.bits)) {
            features.extend(&profile.float_controls);
            if profile.mode(controls.bits).keeps_special_values {
                features.insert(controls.special_values);
            }
        }
    }
    if profile.double.subnormals == Subnormals::Required
        && all.iter().any(|needs| needs.meets_subnormal_doubles)
        && !double_ranges::allows_flushing(kernel)
    {
        features.insert(Feature::DenormPreserve64);
    }
    features
}

fn local_bytes(module: &Module, all: &[Needs]) -> u32 {
    let variables = HashSet::<_>::from_iter(all.iter().flat_map(|needs| &needs.local_variables));
    let size = |it: &Value| it.as_global_variable()?.value_type().size(&module.target_data());
    variables.into_iter().filter_map(size).fold(0, u32::saturating_add)
}

fn check<'ctx>(
    kernel: &Kernel,
    function: FunctionValue<'ctx>,
    profile: &Profile,
) -> Result<Needs<'ctx>> {
    let mut needs = Needs::default();
    for instruction in function.instructions() {
        if let Some(what) = fault(instruction) {
            let error = kernel.error_at(instruction, format!("a Vulkan shader cannot have {what}"));
            return Err(error.help("write it another way; docs/vulkan.md lists the limits").into());
        }
        let lanes = Vec::from_iter(computed_types(instruction, profile).map(|ty| ty.lanes().0));
        needs.float_widths.extend(lanes.iter().filter_map(|lane| lane.float_width()));
        for feature in features_of(instruction, &lanes, profile) {
            if !profile.allows(feature) {
                let message = format!("this needs {feature}, which the device lacks");
                return Err(kernel.error_at(instruction, message).help(advice(feature)).into());
            }
            if feature == Feature::SubGroupBasic && profile.binary.minor_version < 3 {
                let error = kernel.error_at(instruction, "sub-groups need SPIR-V 1.3");
                return Err(error.help("compile for Vulkan 1.1 or later").into());
            }
            needs.features.insert(feature);
        }
        let array = match Primitive::of(instruction) {
            Some(Primitive::Load | Primitive::Store) => Some(instruction.operand(0)),
            _ => dialect::element_of(instruction).map(|(array, _)| array),
        };
        needs
            .local_variables
            .extend(array.filter(|it| it.ty().address_space() == Some(space::WORKGROUP)));
    }
    needs.meets_subnormal_doubles =
        needs.float_widths.contains(&64) && !double_ranges::may_flush(function).is_empty();
    for lane in function.parameters().into_iter().map(|parameter| parameter.ty().lanes().0) {
        needs.features.extend(
            feature_of_type(lane)
                .filter(|&it| it != Feature::Int64 || !profile.binary.splits_longs),
        );
    }
    Ok(needs)
}

fn computed_types<'ctx>(
    instruction: InstructionValue<'ctx>,
    profile: &Profile,
) -> impl Iterator<Item = Type<'ctx>> {
    // A constant index needs no feature, whatever its type.
    let count = match instruction.get_opcode() {
        ExtractElement | InsertElement => 1,
        GetElementPtr | Alloca => 0,
        _ => usize::MAX,
    };
    let carries = matches!(instruction.get_opcode(), Call | Return | BitCast | Phi);
    let has_pairs = profile.binary.splits_longs && carries;
    instruction.types().take(count).filter(move |ty| !has_pairs || ty.int_width() != Some(64))
}

fn features_of(instruction: InstructionValue, lanes: &[Type], profile: &Profile) -> Vec<Feature> {
    let mut found = match Primitive::of(instruction) {
        Some(Primitive::Write) => vec![Feature::ImageWriteWithoutFormat],
        Some(Primitive::Read) if is_storage_image(instruction.operand(0)) => {
            vec![Feature::ImageReadWithoutFormat]
        }
        Some(
            Primitive::SubGroupLane
            | Primitive::SubGroupId
            | Primitive::SubGroupCount
            | Primitive::SubGroupSize
            | Primitive::SubGroupBarrier,
        ) => vec![Feature::SubGroupBasic],
        Some(Primitive::HalfOfBits | Primitive::BitsOfHalf) => vec![Feature::Int16],
        Some(Primitive::Dot) => vec![Feature::DotProduct],
        Some(Primitive::ExactFma) if instruction.value().ty().float_width() == Some(64) => {
            vec![Feature::Fma64]
        }
        Some(Primitive::ExactFma) => vec![Feature::Fma32],
        Some(Primitive::Address) => vec![Feature::BufferDeviceAddress],
        Some(Primitive::Shuffle) => vec![Feature::SubGroupBasic, Feature::SubGroupShuffle],
        Some(Primitive::Ballot) => vec![Feature::SubGroupBasic, Feature::SubGroupBallot],
        Some(Primitive::Combine) => vec![Feature::SubGroupBasic, Feature::SubGroupArithmetic],
        Some(Primitive::Load | Primitive::Store) => {
            let bits = dialect::element_bits(instruction.operand(0)).filter(|&bits| bits < 32);
            match (bits, instruction.operand(0).ty().address_space()) {
                (None, _) => Vec::new(),
                (Some(8), Some(space::WORKGROUP)) => vec![Feature::Int8],
                (_, Some(space::WORKGROUP)) => vec![Feature::Int16],
                (Some(bits), _) => profile.host.narrow_storage(bits),
            }
        }
        _ => Vec::new(),
    };
    if is_wide_atomic(instruction) {
        let space = instruction.accessed_pointer().and_then(|it| it.ty().address_space());
        let is_local = space == Some(space::WORKGROUP);
        found.push(if is_local {
            Feature::SharedInt64Atomics
        } else {
            Feature::BufferInt64Atomics
        });
    }
    found.extend(lanes.iter().copied().filter_map(feature_of_type));
    found
}

fn feature_of_type(lane: Type) -> Option<Feature> {
    match (lane.float_width(), lane.int_width()) {
        (Some(16), _) => Some(Feature::Float16),
        (Some(64), _) => Some(Feature::Float64),
        (_, Some(64)) => Some(Feature::Int64),
        _ => None,
    }
}

fn advice(missing: Feature) -> &'static str {
    match missing {
        Feature::Float64 => "compute with float, and write constants as 0.5f",
        Feature::Int64 => "avoid 64-bit atomics",
        Feature::BufferDeviceAddress => "do without physical addressing",
        Feature::ImageReadWithoutFormat | Feature::ImageWriteWithoutFormat => {
            "use a buffer in place of the image"
        }
        Feature::BufferInt64Atomics | Feature::SharedInt64Atomics => "use 32-bit atomics",
        _ => "exchange the values through local memory",
    }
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
        // The only struct that is allowed is the result of a `cmpxchg`.
        Some(ty) if ty.is_struct_type() => !matches!(opcode, AtomicCmpXchg | ExtractValue),
        Some(_) => !(is_plain(*ty) || (ty.has_halves() && ty.lanes().1 <= 2)),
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
        _ if is_access && dialect::element_of(instruction).is_none() => Some("a pointer".into()),
        AtomicRMW if dialect::atomic_opcode(instruction).is_none() => {
            Some("this atomic operation".into())
        }
        FRem | SRem | Unreachable | IndirectBr | VAArg => Some("this instruction".into()),
        _ => None,
    }
}
