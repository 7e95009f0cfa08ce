//! A kernel whose arguments are still to be placed, and the steps that every layout takes.

use ocl_reflection as reflection;
use ocl_reflection::{ArgumentKind, Binding, Content, LiteralSampler, Location};

use super::LITERAL_SET;
use super::samplers::Rules;
use crate::analysis::access::Operation;
use crate::analysis::describe::whole;
use crate::backend::vulkan::profile::Addresses;
use crate::legalize::slots::{Fact, SLOT_SIZE, Slot, Slots};
use crate::llvm::Type;
use crate::opencl::{Builtin, Sampler};

pub const ADDRESS_BYTES: u32 = 8;

pub struct Draft<'ctx> {
    pub kernel: reflection::Kernel,
    /// One for each argument.
    pub parameters: Vec<Parameter<'ctx>>,
    pub operations: Vec<Operation<'ctx>>,
    /// What it must be told of its images and samplers.
    pub slots: Slots,
    pub tests_for_null: bool,
    /// Whether it takes its buffers as physical addresses.
    pub takes_addresses: bool,
}

#[derive(Clone, Copy)]
pub struct Parameter<'ctx> {
    pub is_used: bool,
    /// The type of a value, or of the elements of `local` memory.
    pub ty: Type<'ctx>,
}

/// What the module as a whole wants of its host.
pub struct Wants {
    /// Facts about the launch.
    pub launch: Vec<Content>,
    pub prints: bool,
    pub has_variables: bool,
    /// Whether there will be a buffer of variables or of tables.
    pub has_data: bool,
}

impl Wants {
    /// The module's own buffers, while their contents are still to come. With physical addresses each
    /// takes push constants.
    pub fn addressed(&self, addresses: Addresses) -> Vec<Content> {
        let data = self.has_data.then(|| Content::Variables { bytes: 0, hex: String::new() });
        let printf = self.prints.then(|| Content::Printf { bytes: 0, formats: Vec::new() });
        data.into_iter().chain(printf).filter(|_| addresses == Addresses::Physical).collect()
    }
}

impl Draft<'_> {
    /// The size of an argument that the host passes as bytes.
    pub fn bytes_of(&self, index: usize) -> Option<u32> {
        match self.kernel.arguments[index].kind {
            ArgumentKind::Value { size } => Some(size),
            ArgumentKind::Buffer { .. } if self.takes_addresses => Some(ADDRESS_BYTES),
            _ => None,
        }
    }

    pub fn fact_bytes(&self) -> u32 {
        self.slots.all().len() as u32 * SLOT_SIZE as u32
    }

    /// Places an argument itself.
    pub fn bind(&mut self, index: usize, location: Location) {
        let argument = &mut self.kernel.arguments[index];
        let mut uses = self.operations.iter().filter(|it| it.image() == index).peekable();
        argument.only_queried =
            uses.peek().is_some() && uses.all(|it| matches!(it.builtin, Builtin::Query { .. }));
        let has_mask =
            self.slots.number(Slot { fact: Fact::SamplerMask, argument: index }).is_some();
        let content = if has_mask { Content::NormalizedSampler } else { whole(argument.kind) };
        self.bind_as(index, content, location);
    }

    pub fn bind_as(&mut self, index: usize, content: Content, location: Location) {
        self.kernel.arguments[index].bindings.push(Binding::new(content, location));
    }

    /// Places `slots` in the push constants, from `start` on.
    pub fn bind_facts(&mut self, slots: Vec<Slot>, start: u32) {
        for (slot, offset) in slots.into_iter().zip((start..).step_by(SLOT_SIZE as usize)) {
            let location = Location::PushConstant { offset, size: SLOT_SIZE as u32 };
            self.bind_as(slot.argument, content(slot.fact), location);
        }
    }

    /// The literal samplers of its reads, in their order.
    pub fn literals(&self, rules: Rules) -> impl DoubleEndedIterator<Item = Sampler> {
        self.operations.iter().filter_map(move |read| rules.bound_literal(read))
    }

    /// `all` are those of the module. Each one's binding is its position.
    pub fn bind_literals(&mut self, all: &[Sampler], rules: Rules) {
        let used = Vec::from_iter(self.literals(rules));
        let numbered = (0..).zip(all).filter(|(_, literal)| used.contains(literal));
        self.kernel.literal_samplers = Vec::from_iter(numbered.map(|(binding, &literal)| {
            let location = Location::Descriptor { set: LITERAL_SET, binding };
            LiteralSampler::new(literal, vec![Binding::new(Content::Sampler, location)])
        }));
    }
}

pub fn content(fact: Fact) -> Content {
    match fact {
        Fact::ChannelOrder => Content::ChannelOrder,
        Fact::ChannelDataType => Content::ChannelDataType,
        Fact::SamplerMask => Content::SamplerBits,
    }
}
