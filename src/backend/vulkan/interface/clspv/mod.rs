//! clspv's layout, which hosts that were written for it rely on.
//!
//! | What | Where |
//! |---|---|
//! | Literal samplers | Set 0, numbered from the module's last read to its first |
//! | Buffers, images and samplers | The next set. Arguments at one position have one number in all kernels |
//! | Facts about the launch, and the addresses of the module's buffers | The first push constants |
//! | [Values](values) | The next push constants, or else a buffer that counts as the last argument |
//! | Formats and sampler bits | After the values of all kernels. Those that only our code needs come last |
//! | `local` sizes, and then the rest of the launch | Specialization constants from 3 on |

mod values;

use std::collections::HashMap;

use inkwell::targets::TargetData;
use ocl_reflection::{AddressSpace, ArgumentKind, Binding, Content, Location};

use self::values::{Block, Chooser, Header, Member, Memory};
use super::draft::{ADDRESS_BYTES, Draft, Wants};
use super::samplers::Rules;
use super::{LITERAL_SET, spec};
use crate::backend::vulkan::profile::Profile;
use crate::legalize::slots::{Slot, Slots};
use crate::llvm::Type;
use crate::options::clspv::{Carrier, ClspvLayout};

/// The facts about a divided launch, in their order.
const FIELDS: [Content; 6] = [
    Content::GlobalOffset,
    Content::EnqueuedLocalSize,
    Content::GlobalSize,
    Content::RegionOffset,
    Content::NumGroups,
    Content::RegionGroupOffset,
];
/// Each is three words, in the room of four.
const FIELD_BYTES: u32 = 12;
const FIELD_STRIDE: u32 = 16;
const FIRST_FREE_ID: u32 = spec::LOCAL_SIZE + 3;
/// The size of a `cl_mem`. clvk runs on the same machine as the compiler.
const HANDLE_BYTES: u32 = size_of::<usize>() as u32;

struct Planner<'a, 'ctx> {
    chooser: Chooser<'a>,
    wants: &'a Wants,
    set: u32,
    /// The binding number of each position among the arguments.
    bindings: HashMap<usize, u32>,
    /// The type of the elements that each specialization constant counts.
    counted: Vec<Type<'ctx>>,
}

pub fn lay_out(
    drafts: &mut [Draft],
    wants: &Wants,
    profile: &Profile,
    layout: ClspvLayout,
    data: &TargetData,
) {
    let (rules, mut literals) = (Rules(profile.host), Vec::new());
    for literal in drafts.iter().flat_map(|draft| draft.literals(rules)).rev() {
        literals.extend(Some(literal).filter(|it| !literals.contains(it)));
    }
    let (mut launch, header) = header(wants, profile, layout);
    let chooser = Chooser { profile, layout, data, header };
    let asks = |draft: &Draft| !Slots::assign(&draft.operations).all().is_empty();
    let blocks = Vec::from_iter(drafts.iter().map(|draft| chooser.block(draft, asks(draft))));
    let shared = blocks.iter().filter(|it| it.memory == Memory::SharedPushConstants);
    let shared_end = shared.map(|it| it.end).fold(header.bytes, u32::max);

    let set = if literals.is_empty() { 0 } else { LITERAL_SET + 1 };
    let mut planner =
        Planner { chooser, wants, set, bindings: HashMap::new(), counted: Vec::new() };
    let header_end =
        launch.iter().filter_map(|it| it.location.span()).map(|(at, size)| at + size).max();
    for (draft, block) in drafts.iter_mut().zip(blocks) {
        let end = planner.place(draft, block, shared_end);
        draft.kernel.push_constant_bytes = Some(end.max(header_end.unwrap_or(0)));
        draft.bind_literals(&literals, rules);
    }
    launch.extend(planner.constants(drafts));
    drafts.iter_mut().for_each(|draft| draft.kernel.launch = launch.clone());
}

fn header(wants: &Wants, profile: &Profile, layout: ClspvLayout) -> (Vec<Binding>, Header) {
    let is_pushed = |field: &Content| match field {
        Content::GlobalOffset => layout.global_offset == Some(Carrier::PushConstants),
        _ => layout.divides_launches,
    };
    let fields =
        FIELDS.into_iter().filter(|field| is_pushed(field) && wants.launch.contains(field));
    let addresses = wants.addressed(profile.addresses).into_iter();
    let all = fields
        .map(|it| (it, FIELD_BYTES, FIELD_STRIDE))
        .chain(addresses.map(|it| (it, ADDRESS_BYTES, ADDRESS_BYTES)));
    let (mut bindings, mut header) = (Vec::new(), Header::default());
    for (what, size, stride) in all {
        bindings.push(Binding::new(what, Location::PushConstant { offset: header.bytes, size }));
        header = Header { bytes: header.bytes + stride, alignment: header.alignment.max(stride) };
    }
    (bindings, header)
}

impl<'ctx> Planner<'_, 'ctx> {
    /// Returns where the kernel's own push constants end, or 0 if it has none.
    fn place(&mut self, draft: &mut Draft<'ctx>, mut block: Block, shared_end: u32) -> u32 {
        let Chooser { profile, layout, header, .. } = self.chooser;
        let is_kept =
            |index: usize| layout.keeps_unused_arguments || draft.parameters[index].is_used;
        let is_shared = block.memory == Memory::SharedPushConstants;
        let is_needed = is_shared || block.members.iter().any(|it| is_kept(it.argument));
        let values_end = if block.is_pushed() && is_needed { block.used_bytes() } else { 0 };

        let (slots, asked) = ordered_slots(draft);
        let fits = shared_end.saturating_add(draft.fact_bytes()) <= profile.push_constant_bytes;
        let facts_start = values_end.max(if asked > 0 && fits { shared_end } else { header.bytes });
        let facts_end =
            if slots.is_empty() { 0 } else { facts_start.saturating_add(draft.fact_bytes()) };
        if profile.host.mixes_values_and_facts && !block.is_pushed() {
            block = self.chooser.place(draft, block.memory, facts_end);
        }

        let is_value = |index: &usize| block.members.iter().any(|it| it.argument == *index);
        let all = (0..draft.parameters.len()).filter(|it| !layout.clusters_values || !is_value(it));
        let positions = Vec::from_iter(all.enumerate());
        let kept = Vec::from_iter(positions.iter().copied().filter(|&(_, index)| is_kept(index)));
        let mut ids = Vec::new();
        for (position, index) in kept {
            match (
                block.members.iter().find(|it| it.argument == index),
                draft.kernel.arguments[index].kind,
            ) {
                (Some(&member), _) => {
                    draft.bind(index, self.location(block.memory, position, member))
                }
                (_, ArgumentKind::Local { .. }) => self.place_local(draft, index, &mut ids),
                (_, kind) => {
                    let location =
                        Location::Descriptor { set: self.set, binding: self.binding(position) };
                    let is_constant =
                        kind == ArgumentKind::Buffer { address_space: AddressSpace::Constant };
                    if is_constant && layout.binds_constants_as_uniforms {
                        draft.bind_as(index, Content::UniformBuffer, location);
                    } else {
                        draft.bind(index, location);
                    }
                }
            }
        }
        for &member in block.members.iter().filter(|_| layout.clusters_values && is_needed) {
            draft.bind(member.argument, self.location(block.memory, positions.len(), member));
        }
        draft.bind_facts(slots, facts_start);
        let end = values_end.max(facts_end);
        if profile.host.refuses_null_buffers {
            self.disguise_unused_buffers(draft, &block, positions.len(), end.max(header.bytes));
        }
        end
    }

    fn binding(&mut self, position: usize) -> u32 {
        let next = self.bindings.len() as u32;
        *self.bindings.entry(position).or_insert(next)
    }

    fn location(
        &mut self,
        memory: Memory,
        position: usize,
        Member { offset, size, .. }: Member,
    ) -> Location {
        if memory == Memory::SharedPushConstants {
            return Location::PushConstant { offset, size };
        }
        let (set, binding) = (self.set, self.binding(position));
        match memory {
            Memory::Uniform => Location::ValueUniform { set, binding, offset, size },
            Memory::Storage => Location::ValueBuffer { set, binding, offset, size },
            _ => Location::PushConstant { offset, size },
        }
    }

    /// Kernels share a constant if their elements have one type. This kernel has `taken` some already.
    fn place_local(&mut self, draft: &mut Draft<'ctx>, index: usize, taken: &mut Vec<usize>) {
        let element = draft.parameters[index].ty;
        let known =
            (0..self.counted.len()).find(|it| self.counted[*it] == element && !taken.contains(it));
        let number = known.unwrap_or(self.counted.len());
        self.counted.extend(known.is_none().then_some(element));
        taken.push(number);
        let location = Location::SpecConstant { id: FIRST_FREE_ID + number as u32 };
        // clvk would drop the bytes after the last whole element.
        if self.chooser.profile.host.passes_sizes_on {
            return draft.bind(index, location);
        }
        let element_size = element.size(self.chooser.data).unwrap_or(1).max(1);
        draft.bind_as(index, Content::LocalElements { element_size }, location);
    }

    /// Records each buffer that the kernel never uses as a value, for which the host takes null too.
    /// With no record at all it would forget the argument's name and type.
    fn disguise_unused_buffers(
        &mut self,
        draft: &mut Draft,
        block: &Block,
        position: usize,
        end: u32,
    ) {
        let (memory, offset) = match block.is_pushed() || block.members.is_empty() {
            true => (Memory::SharedPushConstants, end),
            false => (block.memory, block.used_bytes()),
        };
        let limit = self.chooser.profile.push_constant_bytes;
        if memory == Memory::SharedPushConstants && offset + HANDLE_BYTES > limit {
            return;
        }
        let arguments = &mut draft.kernel.arguments;
        let bound = (0..arguments.len()).filter(|&index| {
            arguments[index].bindings.first().is_some_and(|it| it.location.descriptor().is_some())
        });
        let (unused, others): (Vec<_>, Vec<_>) = bound.partition(|&index| {
            let binding = &arguments[index].bindings[0];
            let is_descriptor = matches!(binding.location, Location::Descriptor { .. });
            !draft.parameters[index].is_used && binding.content == Content::Buffer && is_descriptor
        });
        // The module's buffer is in the set after the arguments', which must therefore exist.
        let keeps_one = others.is_empty() && (self.wants.prints || self.wants.has_variables);
        for argument in unused.into_iter().skip(keeps_one.into()) {
            let location =
                self.location(memory, position, Member { argument, offset, size: HANDLE_BYTES });
            arguments[argument].bindings = vec![Binding::new(Content::Unused, location)];
        }
    }

    /// The specialization constants that describe the launch.
    fn constants(&self, drafts: &[Draft]) -> Vec<Binding> {
        let layout = self.chooser.layout;
        let sizes = || drafts.iter().map(|draft| draft.kernel.work_group.required_size);
        let has_one_size = sizes().all(|size| size.is_some() && Some(size) == sizes().next());
        let mut all = Vec::new();
        if layout.divides_launches || !has_one_size {
            all.push(Binding::new(
                Content::LocalSize,
                Location::SpecConstant { id: spec::LOCAL_SIZE },
            ));
        }
        let mut id = FIRST_FREE_ID + self.counted.len() as u32;
        for (what, is_offered, count) in [
            (Content::GlobalOffset, layout.global_offset == Some(Carrier::SpecConstants), 3),
            (Content::WorkDim, layout.has_work_dim, 1),
        ] {
            if is_offered && self.wants.launch.contains(&what) {
                all.push(Binding::new(what, Location::SpecConstant { id }));
                id += count;
            }
        }
        all
    }
}

/// A kernel's slots, and how many at their start clspv has too.
fn ordered_slots(draft: &Draft) -> (Vec<Slot>, usize) {
    let asked = Slots::assign(&draft.operations);
    let (mut slots, ours): (Vec<_>, Vec<_>) =
        draft.slots.all().iter().partition(|&&it| asked.number(it).is_some());
    let count = slots.len();
    slots.extend(ours);
    (slots, count)
}
