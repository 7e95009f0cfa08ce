//! Chooses the memory for a kernel's values as clspv does, and gives each its offset.

use inkwell::targets::TargetData;
use inkwell::types::BasicTypeEnum;

use crate::backend::vulkan::interface::draft::{ADDRESS_BYTES, Draft};
use crate::backend::vulkan::profile::Profile;
use crate::llvm::Type;
use crate::options::clspv::{ClspvLayout, NarrowTypes, Values};

/// What the first rule for uniform buffers aligns each struct and each element of an array to.
const ROW_BYTES: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// Push constants that only this kernel has. They use up a binding number.
    OwnPushConstants,
    /// The push constants that all kernels have.
    SharedPushConstants,
    Uniform,
    Storage,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub argument: usize,
    pub offset: u32,
    pub size: u32,
}

/// The values of one kernel.
pub struct Block {
    pub memory: Memory,
    pub members: Vec<Member>,
    /// Where the block ends, with the padding that a struct would have.
    pub end: u32,
}

/// The push constants that come before any kernel's values.
#[derive(Clone, Copy, Default)]
pub struct Header {
    pub bytes: u32,
    pub alignment: u32,
}

pub struct Chooser<'a> {
    pub profile: &'a Profile,
    pub layout: ClspvLayout,
    pub data: &'a TargetData,
    pub header: Header,
}

impl Chooser<'_> {
    /// `asks_for_facts` says whether clspv's code too would need a format or sampler bits.
    pub fn block(&self, draft: &Draft, asks_for_facts: bool) -> Block {
        let ClspvLayout { values, clusters_values, in_push_constants, .. } = self.layout;
        let Header { bytes: header_bytes, alignment } = self.header;
        let types = Vec::from_iter(self.sized(draft).map(|(index, _)| draft.parameters[index].ty));
        let limit = self.profile.push_constant_bytes;
        let plain_bytes = self.place(draft, Memory::Storage, 0).end;
        let pushed = self.place(draft, Memory::SharedPushConstants, header_bytes);
        let fits = clusters_values
            && plain_bytes.saturating_add(header_bytes.next_multiple_of(alignment.max(1))) <= limit
            && pushed.used_bytes().saturating_add(draft.fact_bytes()) <= limit;
        let may_be_own = header_bytes == 0
            && !asks_for_facts
            && types.iter().all(|&ty| !has_part(ty, &is_array) && allows(in_push_constants, ty));
        // No record describes an address in a storage buffer.
        let suits_uniforms = types.iter().any(|ty| ty.address_space().is_some())
            || (plain_bytes <= self.layout.uniform_bytes
                && types.iter().all(|&ty| self.suits_uniforms(ty)));
        match values {
            Values::PushConstants => Block { memory: Memory::OwnPushConstants, ..pushed },
            Values::WhereTheyFit if fits && may_be_own => {
                Block { memory: Memory::OwnPushConstants, ..pushed }
            }
            Values::WhereTheyFit if fits => pushed,
            Values::WhereTheyFit if !suits_uniforms => self.place(draft, Memory::Storage, 0),
            _ => self.place(draft, Memory::Uniform, 0),
        }
    }

    /// Lays the values out as the members of a struct that starts at or after `start`.
    pub fn place(&self, draft: &Draft, memory: Memory, start: u32) -> Block {
        let alignment_of = |index: usize| match draft.parameters[index].ty.as_basic() {
            Some(BasicTypeEnum::PointerType(_)) | None => ADDRESS_BYTES,
            Some(ty) => self.data.get_abi_alignment(&ty),
        };
        let widest = self.sized(draft).map(|(index, _)| alignment_of(index)).max().unwrap_or(1);
        let has_rows = memory == Memory::Uniform && !self.layout.has_dense_uniforms;
        let (mut members, mut end) = (Vec::new(), start.next_multiple_of(widest));
        for (argument, bytes) in self.sized(draft) {
            let ty = draft.parameters[argument].ty;
            let least = if has_rows && is_aggregate(ty) { ROW_BYTES } else { 1 };
            let next = end.checked_next_multiple_of(alignment_of(argument).max(least));
            let offset = if self.layout.clusters_values { next.unwrap_or(u32::MAX) } else { 0 };
            // A vector of three has no padding in the record. clvk knows one by its name alone.
            let is_named = draft.kernel.arguments[argument].type_name.ends_with('3');
            let is_short = ty.lanes().1 == 3 && (is_named || !self.profile.host.passes_sizes_on);
            members.push(Member {
                argument,
                offset,
                size: if is_short { bytes / 4 * 3 } else { bytes },
            });
            end = offset.saturating_add(bytes);
        }
        Block {
            memory,
            members,
            end: end.checked_next_multiple_of(widest.max(4)).unwrap_or(u32::MAX),
        }
    }

    fn sized(&self, draft: &Draft) -> impl Iterator<Item = (usize, u32)> {
        let all = 0..draft.parameters.len();
        all.filter_map(|index| Some((index, draft.bytes_of(index)?)))
    }

    /// Like clspv, this looks only at where the members of a struct start. Our code reads words anyway.
    fn suits_uniforms(&self, ty: Type) -> bool {
        let is_allowed = allows(self.layout.in_uniforms, ty);
        let Some(BasicTypeEnum::StructType(record)) = ty.as_basic() else { return is_allowed };
        let mut follows_aggregate = false;
        let is_aligned = |(index, member): (u32, BasicTypeEnum)| {
            let offset = self.data.offset_of_element(&record, index).unwrap_or(0) as u32;
            let is_whole = is_aggregate(Type::of(member));
            let starts_row = std::mem::replace(&mut follows_aggregate, is_whole) || is_whole;
            let least = if starts_row && !self.layout.has_dense_uniforms { ROW_BYTES } else { 1 };
            offset.is_multiple_of(self.data.get_abi_alignment(&member).max(least))
        };
        is_allowed && (0..).zip(record.get_field_types_iter()).all(is_aligned)
    }
}

impl Block {
    pub fn is_pushed(&self) -> bool {
        matches!(self.memory, Memory::OwnPushConstants | Memory::SharedPushConstants)
    }

    /// Where the word ends that holds the last value.
    pub fn used_bytes(&self) -> u32 {
        let ends = self.members.iter().map(|it| it.offset.saturating_add(it.size));
        ends.max().unwrap_or(0).checked_next_multiple_of(4).unwrap_or(u32::MAX)
    }
}

fn is_array(ty: Type) -> bool {
    ty.array_element().is_some()
}

fn is_aggregate(ty: Type) -> bool {
    is_array(ty) || ty.as_basic().is_some_and(|it| it.is_struct_type())
}

fn has_part(ty: Type, is_wanted: &dyn Fn(Type) -> bool) -> bool {
    is_wanted(ty)
        || (is_aggregate(ty) && ty.contained().into_iter().any(|it| has_part(it, is_wanted)))
}

fn allows(narrow: NarrowTypes, ty: Type) -> bool {
    !has_part(ty, &|part| match part.lanes().0.scalar_bits() {
        Some(8) => !narrow.bytes,
        Some(16) => !narrow.shorts,
        _ => false,
    })
}
