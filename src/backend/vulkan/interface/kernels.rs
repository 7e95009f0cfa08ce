//! Decides where each kernel's arguments go.

use inkwell::targets::TargetData;
use ocl_reflection as reflection;
use ocl_reflection::{ArgumentKind, Binding, Content, LiteralSampler, Location};

use super::samplers::Rules;
use super::{LITERAL_SET, spec};
use crate::analysis::access::Operation;
use crate::analysis::describe::whole;
use crate::analysis::kernel::Kernel;
use crate::backend::vulkan::profile::Profile;
use crate::diagnostic::Result;
use crate::legalize::slots::{Fact, SLOT_SIZE, Slot, Slots};
use crate::opencl::{Builtin, Sampler};

/// A fact about the launch is three words.
const FIELD_BYTES: u32 = 12;

/// What the kernels of a module have in common.
pub struct Planner<'a> {
    profile: &'a Profile,
    /// Each one's binding is its position.
    literals: Vec<Sampler>,
    /// The facts about the launch with which the push constants start.
    fields: Vec<Content>,
}

/// What a kernel does that its layout depends on.
pub struct Needs<'a, 'ctx> {
    pub operations: &'a [Operation<'ctx>],
    pub tests_for_null: bool,
}

impl<'a> Planner<'a> {
    /// `operations` are those of all kernels.
    pub fn new<'b, 'ctx: 'b>(
        profile: &'a Profile,
        operations: impl Iterator<Item = &'b Operation<'ctx>>,
        fields: Vec<Content>,
    ) -> Self {
        let mut literals =
            Vec::from_iter(operations.filter_map(|read| Rules(profile.host).bound_literal(read)));
        literals.sort_by_key(|literal| literal.bits());
        literals.dedup();
        Self { profile, literals, fields }
    }

    pub fn lay_out(
        &self,
        kernel: &Kernel,
        data: &TargetData,
        needs: &Needs,
    ) -> Result<reflection::Kernel> {
        let mut described = kernel.describe(data, |_, _| Vec::new())?;
        let (host, limit) = (self.profile.host, self.profile.push_constant_bytes);
        let slots = Slots::new(needs.operations.iter().flat_map(|it| Rules(host).facts(it)));
        let field_bytes = self.fields.len() as u32 * FIELD_BYTES;
        let fixed_bytes = field_bytes + slots.all().len() as u32 * SLOT_SIZE as u32;
        kernel.check_amount(
            fixed_bytes,
            "bytes of push constants for image formats and samplers",
            ("Vulkan", limit),
            "split the kernel",
        )?;

        let value_bytes = described.arguments.iter().map(padded_size).fold(0, u32::saturating_add);
        let spills = value_bytes > limit - fixed_bytes;
        let pushed_bytes = if spills { 0 } else { value_bytes };
        let (first_value, first_slot) = if host.puts_values_last {
            (fixed_bytes, field_bytes)
        } else {
            (field_bytes, field_bytes + pushed_bytes)
        };
        self.place_arguments(&mut described.arguments, needs, &slots, first_value, spills);
        for (slot, offset) in slots.all().iter().zip((first_slot..).step_by(SLOT_SIZE as usize)) {
            let location = Location::PushConstant { offset, size: SLOT_SIZE as u32 };
            described.arguments[slot.argument]
                .bindings
                .push(Binding::new(content(slot.fact), location));
        }
        described.push_constant_bytes = Some(fixed_bytes + pushed_bytes);
        described.literal_samplers = self.literals_of(needs.operations);
        described.launch = self.launch();
        Ok(described)
    }

    /// The values start at `offset`: in a buffer if the kernel `spills`, or else in push constants.
    fn place_arguments(
        &self,
        arguments: &mut [reflection::Argument],
        needs: &Needs,
        slots: &Slots,
        mut offset: u32,
        spills: bool,
    ) {
        let host = self.profile.host;
        let has_descriptor = |index: usize, kind| match kind {
            ArgumentKind::Value { .. } | ArgumentKind::Local { .. } => false,
            ArgumentKind::Sampler => Rules(host).binds_argument(index, needs.operations),
            _ => true,
        };
        let bound = arguments.iter().enumerate().filter(|(at, it)| has_descriptor(*at, it.kind));
        let value_binding = bound.count() as u32;
        let set = if self.literals.is_empty() { 0 } else { LITERAL_SET + 1 };
        let mut binding = 0;
        for (index, argument) in arguments.iter_mut().enumerate() {
            let location = match argument.kind {
                ArgumentKind::Value { size } if spills => {
                    Location::ValueBuffer { set, binding: value_binding, offset, size }
                }
                ArgumentKind::Value { size } => Location::PushConstant { offset, size },
                ArgumentKind::Local { .. } => {
                    Location::SpecConstant { id: spec::local_bytes(index) }
                }
                kind if has_descriptor(index, kind) => Location::Descriptor { set, binding },
                _ => continue,
            };
            binding += u32::from(matches!(location, Location::Descriptor { .. }));
            offset = offset.saturating_add(padded_size(argument));
            argument.only_queried = is_only_queried(index, needs.operations);
            let has_mask =
                slots.number(Slot { fact: Fact::SamplerMask, argument: index }).is_some();
            let content = if has_mask { Content::NormalizedSampler } else { whole(argument.kind) };
            argument.bindings.push(Binding::new(content, location));
            let may_be_null =
                host.binds_null_buffers && matches!(argument.kind, ArgumentKind::Buffer { .. });
            if may_be_null && needs.tests_for_null {
                let location = Location::SpecConstant { id: spec::is_null(index) };
                argument.bindings.push(Binding::new(Content::IsNull, location));
            }
        }
    }

    fn literals_of(&self, operations: &[Operation]) -> Vec<LiteralSampler> {
        let rules = Rules(self.profile.host);
        let used = Vec::from_iter(operations.iter().filter_map(|read| rules.bound_literal(read)));
        let numbered = (0..).zip(&self.literals).filter(|(_, literal)| used.contains(literal));
        Vec::from_iter(numbered.map(|(binding, &literal)| {
            let location = Location::Descriptor { set: LITERAL_SET, binding };
            LiteralSampler::new(literal, vec![Binding::new(Content::Sampler, location)])
        }))
    }

    fn launch(&self) -> Vec<Binding> {
        let mut constants = vec![(Content::LocalSize, spec::LOCAL_SIZE)];
        if !self.profile.host.divides_launches {
            constants.push((Content::GlobalOffset, spec::GLOBAL_OFFSET));
        }
        constants.push((Content::WorkDim, spec::WORK_DIM));
        let constants =
            constants.into_iter().map(|(what, id)| (what, Location::SpecConstant { id }));
        let offsets = (0..).step_by(FIELD_BYTES as usize);
        let places = offsets.map(|offset| Location::PushConstant { offset, size: FIELD_BYTES });
        let all = constants.chain(self.fields.iter().cloned().zip(places));
        all.map(|(what, location)| Binding::new(what, location)).collect()
    }
}

/// Memory is read in words, so no value needs a larger alignment.
fn padded_size(argument: &reflection::Argument) -> u32 {
    match argument.kind {
        ArgumentKind::Value { size } => size.next_multiple_of(4),
        _ => 0,
    }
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
