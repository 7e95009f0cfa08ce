//! Decides where a kernel's arguments go. The result is its reflection, and the code is made from
//! that.
//!
//! | What | Where |
//! |---|---|
//! | Literal samplers | Set 0, shared by the module's kernels |
//! | Buffers, images and samplers | The next set, in the order of the arguments |
//! | Values | Push constants, or else one more buffer |
//! | Tables, variables and `printf`'s records | The set after that |
//! | Formats and sampler bits | Push constants, after the values |
//! | The launch, `local` sizes, and null or equal buffers | Specialization constants |
//!
//! For clvk the push constants start with the [regions](super::launch), and the formats come
//! before the values. It keeps all three in one array, even when the values go to a buffer, so the
//! offsets in that buffer start after them too.

use inkwell::targets::TargetData;
use ocl_reflection as reflection;
use ocl_reflection::{ArgumentKind, Binding, Content, LiteralSampler, Location};

use super::images::Rules;
use crate::analysis::access::Operation;
use crate::analysis::describe::whole;
use crate::analysis::kernel::Kernel;
use crate::device::Device;
use crate::diagnostic::{Diagnostic, Result};
use crate::legalize::slots::{Fact, SLOT_SIZE, Slot, Slots};
use crate::opencl::{Builtin, Sampler};
use crate::options::Options;

pub const LITERAL_SET: u32 = 0;

/// The ids of specialization constants. The first two entries stand for three ids each, one for
/// each axis.
pub mod spec {
    pub const LOCAL_SIZE: u32 = 0;
    pub const GLOBAL_OFFSET: u32 = 3;
    pub const WORK_DIM: u32 = 6;

    pub const fn local_bytes(argument: usize) -> u32 {
        7 + 2 * argument as u32
    }

    pub const fn is_null(argument: usize) -> u32 {
        local_bytes(argument) + 1
    }

    /// Ids hold for a whole module, so these lie beyond those of any other kernel's arguments.
    pub const fn same_as(argument: usize) -> u32 {
        (1 << 15) + argument as u32
    }
}

/// What a kernel does that its layout depends on.
pub struct Needs<'a, 'ctx> {
    pub operations: &'a [Operation<'ctx>],
    /// The literal samplers of the whole module. Each one's binding is its position.
    pub literals: &'a [Sampler],
    /// For clvk, the module's push constants about regions, and the bytes that they take.
    pub regions: Option<&'a (Vec<Binding>, u32)>,
    pub tests_for_null: bool,
}

pub fn describe(
    kernel: &Kernel,
    data: &TargetData,
    needs: &Needs,
    options: &Options,
) -> Result<reflection::Kernel> {
    let mut described = kernel.describe(data, |_, _| Vec::new())?;
    let rules = Rules::new(options);
    let (regions, region_bytes) = needs.regions.cloned().unwrap_or_default();
    let limit =
        options.vulkan_device.as_ref().unwrap_or(&Device::default()).max_push_constant_bytes;
    let slots = Slots::new(needs.operations.iter().flat_map(|operation| rules.facts(operation)));
    let slot_bytes = slots.all().len() as u32 * SLOT_SIZE as u32;
    kernel.check_amount(
        region_bytes + slot_bytes,
        "bytes of push constants for image formats and samplers",
        ("Vulkan", limit),
        "split the kernel",
    )?;

    // Memory is read in words, so no value needs a larger alignment.
    let padded = |argument: &reflection::Argument| match argument.kind {
        ArgumentKind::Value { size } => size.next_multiple_of(4),
        _ => 0,
    };
    let value_bytes = described.arguments.iter().map(padded).fold(0, u32::saturating_add);
    let spills = value_bytes > limit - region_bytes - slot_bytes;
    let pushed_bytes = if spills { 0 } else { value_bytes };
    let (first_value, first_slot) = match options.clvk {
        true => (region_bytes + slot_bytes, region_bytes),
        false => (0, pushed_bytes),
    };
    let has_descriptor = |argument: &&reflection::Argument| {
        !matches!(argument.kind, ArgumentKind::Value { .. } | ArgumentKind::Local { .. })
    };
    let value_binding = described.arguments.iter().filter(has_descriptor).count() as u32;
    let set = if needs.literals.is_empty() { 0 } else { LITERAL_SET + 1 };

    let (mut binding, mut offset) = (0, first_value);
    for (index, argument) in described.arguments.iter_mut().enumerate() {
        let location = match argument.kind {
            ArgumentKind::Value { size } if spills => {
                Location::ValueBuffer { set, binding: value_binding, offset, size }
            }
            ArgumentKind::Value { size } => Location::PushConstant { offset, size },
            ArgumentKind::Local { .. } => Location::SpecConstant { id: spec::local_bytes(index) },
            _ => Location::Descriptor { set, binding },
        };
        binding += u32::from(has_descriptor(&&*argument));
        offset = offset.saturating_add(padded(argument));
        argument.only_queried = is_only_queried(index, needs.operations);
        let has_mask = slots.number(Slot { fact: Fact::SamplerMask, argument: index }).is_some();
        let content = if has_mask { Content::NormalizedSampler } else { whole(argument.kind) };
        argument.bindings.push(Binding::new(content, location));
        if needs.tests_for_null && matches!(argument.kind, ArgumentKind::Buffer { .. }) {
            let location = Location::SpecConstant { id: spec::is_null(index) };
            argument.bindings.push(Binding::new(Content::IsNull, location));
        }
    }

    let mut offset = first_slot;
    for slot in slots.all() {
        let location = Location::PushConstant { offset, size: SLOT_SIZE as u32 };
        described.arguments[slot.argument]
            .bindings
            .push(Binding::new(content(slot.fact), location));
        offset += SLOT_SIZE as u32;
    }
    described.push_constant_bytes = Some(region_bytes + slot_bytes + pushed_bytes);

    let used: Vec<_> =
        needs.operations.iter().filter_map(|read| rules.bound_literal(read)).collect();
    for (binding, &literal) in
        (0..).zip(needs.literals).filter(|(_, literal)| used.contains(literal))
    {
        let bound =
            Binding::new(Content::Sampler, Location::Descriptor { set: LITERAL_SET, binding });
        described.literal_samplers.push(LiteralSampler::new(literal, vec![bound]));
    }
    let launch = [
        (Content::LocalSize, spec::LOCAL_SIZE),
        (Content::GlobalOffset, spec::GLOBAL_OFFSET),
        (Content::WorkDim, spec::WORK_DIM),
    ];
    described.launch =
        launch.map(|(what, id)| Binding::new(what, Location::SpecConstant { id })).into();
    described.launch.retain(|binding| !options.clvk || binding.content != Content::GlobalOffset);
    described.launch.extend(regions);
    Ok(described)
}

fn is_only_queried(argument: usize, operations: &[Operation]) -> bool {
    let mut uses = operations.iter().filter(|operation| operation.image() == argument).peekable();
    uses.peek().is_some()
        && uses.all(|operation| matches!(operation.builtin, Builtin::Query { .. }))
}

pub fn content(fact: Fact) -> Content {
    match fact {
        Fact::ChannelOrder => Content::ChannelOrder,
        Fact::ChannelDataType => Content::ChannelDataType,
        Fact::SamplerMask => Content::SamplerBits,
    }
}

/// The descriptor set for `what`, a buffer of the whole module. It is an error if there is none.
pub fn last_set(reflection: &reflection::Reflection, options: &Options, what: &str) -> Result<u32> {
    next_set(reflection).or((!options.clvk).then_some(LITERAL_SET + 2)).ok_or_else(|| {
        let message =
            format!("clvk cannot bind {what} if only some kernels take a buffer or an image");
        Diagnostic::new(message).help("give the others one too").into()
    })
}

/// The set after those of the samplers and the arguments. clvk numbers each kernel's sets without
/// gaps, and has one number for the module's own buffer, so there is none unless the kernels agree.
pub fn next_set(reflection: &reflection::Reflection) -> Option<u32> {
    let literals = reflection.kernels.iter().any(|kernel| !kernel.literal_samplers.is_empty());
    let has_descriptors = |kernel: &reflection::Kernel| {
        let mut bindings = kernel.arguments.iter().flat_map(|argument| &argument.bindings);
        bindings.any(|binding| {
            matches!(binding.location, Location::Descriptor { .. } | Location::ValueBuffer { .. })
        })
    };
    let first = has_descriptors(reflection.kernels.first()?);
    let is_agreed = reflection.kernels.iter().all(|kernel| has_descriptors(kernel) == first);
    is_agreed.then_some(u32::from(literals) + u32::from(first))
}
