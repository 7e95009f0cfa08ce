//! Decides which samplers an image operation takes, and what it must be told about them and about its
//! image.

use crate::analysis::access::{Operation, SamplerRef};
use crate::backend::vulkan::profile::Host;
use crate::legalize::slots::{self, Fact, Slot};
use crate::opencl::{Addressing, Builtin, ImageType, Sampler, Texel};

#[derive(Clone, Copy)]
pub struct Rules(pub Host);

impl Rules {
    /// What an operation needs to be told by the host.
    pub fn facts(self, operation: &Operation) -> impl Iterator<Item = Slot> + use<> {
        let fact = match operation.builtin {
            Builtin::Write { texel: Texel::Int | Texel::Uint, .. } => Some(Fact::ChannelDataType),
            _ => (self.may_fetch_border(operation) || self.may_swap(operation))
                .then_some(Fact::ChannelOrder),
        };
        let format = fact.map(|fact| Slot { fact, argument: operation.image() });
        let takes_any_sampler = match operation.builtin {
            Builtin::Read { image, .. } => self.0.binds_every_sampler && is_plain(image),
            _ => false,
        };
        slots::subject(operation).filter(|_| !takes_any_sampler).into_iter().chain(format)
    }

    /// The sampler that the host makes for a read with a literal: that one, or its normalized copy.
    pub fn bound_literal(self, operation: &Operation) -> Option<Sampler> {
        let (Builtin::Read { image, has_sampler: true, .. }, Some(SamplerRef::Literal(sampler))) =
            (operation.builtin, operation.sampler)
        else {
            return None;
        };
        if self.fetches(operation) {
            return None;
        }
        let needs_normalized = !is_plain(image)
            || matches!(sampler.addressing, Addressing::Repeat | Addressing::MirroredRepeat);
        Some(Sampler { normalized: sampler.normalized || needs_normalized, ..sampler })
    }

    /// Whether the host makes a sampler for this argument.
    pub fn binds_argument(self, index: usize, operations: &[Operation]) -> bool {
        let samples = |read: &Operation| {
            matches!(read.sampler, Some(SamplerRef::Argument(it)) if it == index)
                && !self.fetches(read)
        };
        self.0.binds_every_sampler || operations.iter().any(samples)
    }

    /// Whether a read does without its sampler. Integer images are never filtered.
    pub fn fetches(self, operation: &Operation) -> bool {
        let is_integer =
            matches!(operation.builtin, Builtin::Read { texel: Texel::Int | Texel::Uint, .. });
        is_integer && !self.0.binds_every_sampler
    }

    pub fn may_fetch_border(self, operation: &Operation) -> bool {
        self.fetches(operation)
            && match operation.sampler {
                Some(SamplerRef::Literal(sampler)) => sampler.addressing == Addressing::Clamp,
                _ => true,
            }
    }

    pub fn may_swap(self, operation: &Operation) -> bool {
        self.0.swaps_bgra_texel_buffers
            && matches!(operation.builtin, Builtin::Read { image: ImageType::Image1dBuffer, .. })
    }
}

/// Whether Vulkan can sample it at unnormalized coordinates.
fn is_plain(image: ImageType) -> bool {
    !image.is_array() && image.dimensions() < 3
}
