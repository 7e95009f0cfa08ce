//! Our own layout.
//!
//! | What | Where |
//! |---|---|
//! | Literal samplers | Set 0, shared by the module's kernels |
//! | Buffers, images and samplers | The next set, in the order of the arguments |
//! | The addresses of the module's own buffers | The first push constants |
//! | Values, and the addresses of buffers | The next push constants, or else one more buffer |
//! | Formats and sampler bits | The last push constants |
//! | The launch, `local` sizes, and null or equal buffers | Specialization constants |

use ocl_reflection::{ArgumentKind, Binding, Content, Location};

use super::draft::{ADDRESS_BYTES, Draft, Wants};
use super::samplers::Rules;
use super::{LITERAL_SET, spec};
use crate::backend::vulkan::profile::Profile;

pub fn lay_out(drafts: &mut [Draft], wants: &Wants, profile: &Profile) {
    let rules = Rules(profile.host);
    let mut literals = Vec::from_iter(drafts.iter().flat_map(|draft| draft.literals(rules)));
    literals.sort_by_key(|literal| literal.bits());
    literals.dedup();
    let set = if literals.is_empty() { 0 } else { LITERAL_SET + 1 };

    let constants = [
        (Content::LocalSize, spec::LOCAL_SIZE),
        (Content::GlobalOffset, spec::GLOBAL_OFFSET),
        (Content::WorkDim, spec::WORK_DIM),
    ];
    let mut launch =
        Vec::from(constants.map(|(what, id)| Binding::new(what, Location::SpecConstant { id })));
    let mut start = 0;
    for what in wants.addressed(profile.addresses) {
        launch.push(Binding::new(
            what,
            Location::PushConstant { offset: start, size: ADDRESS_BYTES },
        ));
        start += ADDRESS_BYTES;
    }
    for draft in drafts {
        let end = place_arguments(draft, set, start, profile);
        draft.bind_facts(draft.slots.all().to_vec(), end);
        draft.bind_literals(&literals, rules);
        draft.kernel.push_constant_bytes = Some(end + draft.fact_bytes());
        draft.kernel.launch = launch.clone();
    }
}

/// Returns where the push constants end. Memory is read in words, so no value needs a larger alignment.
fn place_arguments(draft: &mut Draft, set: u32, start: u32, profile: &Profile) -> u32 {
    let sizes = Vec::from_iter((0..draft.parameters.len()).map(|it| draft.bytes_of(it)));
    let value_bytes =
        sizes.iter().flatten().fold(0u32, |all, it| all.saturating_add(it.next_multiple_of(4)));
    let spills =
        value_bytes > profile.push_constant_bytes.saturating_sub(start + draft.fact_bytes());
    let has_descriptor = |index: usize| match draft.kernel.arguments[index].kind {
        ArgumentKind::Local { .. } => false,
        ArgumentKind::Sampler => Rules(profile.host).binds_argument(index, &draft.operations),
        _ => sizes[index].is_none(),
    };
    let bound = Vec::from_iter((0..sizes.len()).filter(|&index| has_descriptor(index)));

    let mut offset = if spills { 0 } else { start };
    for (index, &size) in sizes.iter().enumerate() {
        let kind = draft.kernel.arguments[index].kind;
        let location = match (size, bound.binary_search(&index), kind) {
            (Some(size), ..) if spills => {
                Location::ValueBuffer { set, binding: bound.len() as u32, offset, size }
            }
            (Some(size), ..) => Location::PushConstant { offset, size },
            (_, Ok(binding), _) => Location::Descriptor { set, binding: binding as u32 },
            (.., ArgumentKind::Local { .. }) => {
                Location::SpecConstant { id: spec::local_bytes(index) }
            }
            _ => continue,
        };
        offset = offset.saturating_add(size.unwrap_or(0).next_multiple_of(4));
        draft.bind(index, location);
        if size.is_none() && matches!(kind, ArgumentKind::Buffer { .. }) && draft.tests_for_null {
            draft.bind_as(
                index,
                Content::IsNull,
                Location::SpecConstant { id: spec::is_null(index) },
            );
        }
    }
    if spills { start } else { offset }
}
