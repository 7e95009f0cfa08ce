//! `vulkan-verify`: refuses what is not in the [`dialect`], and adds to the reflection what each
//! kernel needs of the device.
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
use crate::backend::vulkan::dialect::{self, Primitive, is_plain, is_wide_atomic, space};
use crate::backend::vulkan::features;
use crate::backend::vulkan::lower::builtins::NATIVE;
use crate::backend::vulkan::lower::double_ranges;
use crate::backend::vulkan::lower::native_halves::is_half;
use crate::device::Feature;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value, VariableExt};
use crate::options::Options;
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
    let mut reflection = dialect::reflection(module)?;
    if module.has_named_metadata(dialect::NUMBERED_VARIABLES) {
        return Ok(());
    }
    let (options, data) = (session.options, module.target_data());
    let needs =
        session.for_each_function(module, |kernel, function| check(kernel, function, options));
    reflection.kernels.retain(|kernel| needs.contains_key(&kernel.name));
    for kernel in &mut reflection.kernels {
        let all = || needs[&kernel.name].iter();
        let widths = all().flat_map(|needs| needs.float_widths.iter().copied()).collect();
        let features = all().flat_map(|needs| needs.features.iter().copied());
        let features = features.chain(features::float_controls(&widths, options));
        // For a described device the lowering has dealt with them.
        let must_keep = options.vulkan_device.is_none()
            && all().any(|needs| needs.meets_subnormal_doubles)
            && !module.get_function(&kernel.name).is_some_and(double_ranges::allows_flushing);
        let features = features.chain(must_keep.then_some(Feature::DenormPreserve64));
        let names = BTreeSet::from_iter(features.map(Feature::name));
        kernel.features = names.into_iter().map(str::to_owned).collect();

        let variables = HashSet::<_>::from_iter(all().flat_map(|needs| &needs.local_variables));
        let sizes = variables
            .into_iter()
            .filter_map(|it| it.as_global_variable()?.value_type().size(&data));
        kernel.local_bytes = Some(sizes.fold(0, u32::saturating_add)).filter(|&bytes| bytes > 0);
    }
    dialect::set_reflection(module, session, reflection);
    Ok(())
}

fn check<'ctx>(
    kernel: &Kernel,
    function: FunctionValue<'ctx>,
    options: &Options,
) -> Result<Needs<'ctx>> {
    let mut needs = Needs::default();
    for instruction in function.instructions() {
        if let Some(what) = fault(instruction) {
            let error = kernel.error_at(instruction, format!("a Vulkan shader cannot have {what}"));
            return Err(error.help("write it another way; docs/vulkan.md lists the limits").into());
        }
        let lanes = Vec::from_iter(computed_types(instruction).map(|ty| ty.lanes().0));
        needs.float_widths.extend(lanes.iter().filter_map(|lane| lane.float_width()));
        for feature in features_of(instruction, &lanes, options) {
            if options.vulkan_device.as_ref().is_some_and(|device| !device.has(feature)) {
                let message = format!("this needs {feature}, which the device lacks");
                return Err(kernel.error_at(instruction, message).help(advice(feature)).into());
            }
            if feature == Feature::SubGroupBasic
                && options.spirv_minor_version.is_some_and(|minor| minor < 3)
            {
                let error = kernel.error_at(instruction, "sub-groups need SPIR-V 1.3");
                return Err(error.help("compile for Vulkan 1.1 or later").into());
            }
            needs.features.insert(feature);
        }
        let array = dialect::element_of(instruction).map(|(array, _)| array);
        needs
            .local_variables
            .extend(array.filter(|it| it.ty().address_space() == Some(space::WORKGROUP)));
    }
    needs.meets_subnormal_doubles =
        needs.float_widths.contains(&64) && !double_ranges::may_flush(function).is_empty();
    for lane in function.parameters().into_iter().map(|parameter| parameter.ty().lanes().0) {
        needs.features.extend(feature_of_type(lane));
    }
    Ok(needs)
}

fn computed_types(instruction: InstructionValue) -> impl Iterator<Item = Type> {
    // A lane index needs no feature, whatever its type, so leave it out.
    let has_lane = matches!(instruction.get_opcode(), ExtractElement | InsertElement);
    instruction.types().take(if has_lane { 1 } else { usize::MAX })
}

fn features_of(instruction: InstructionValue, lanes: &[Type], options: &Options) -> Vec<Feature> {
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
        Some(Primitive::Shuffle) => vec![Feature::SubGroupBasic, Feature::SubGroupShuffle],
        Some(Primitive::Ballot) => vec![Feature::SubGroupBasic, Feature::SubGroupBallot],
        Some(Primitive::Combine) => vec![Feature::SubGroupBasic, Feature::SubGroupArithmetic],
        Some(Primitive::Load | Primitive::Store) => {
            let array = instruction.operand(0).as_global_variable().map(VariableExt::value_type);
            let bits = array.and_then(dialect::element_bits).filter(|&bits| bits < 32);
            bits.map_or(Vec::new(), |bits| features::narrow_storage(bits, options))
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
        Feature::Int64 => "avoid long and double",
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
        Some(_) => !(is_plain(*ty) || (is_half(*ty) && ty.lanes().1 <= 2)),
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
