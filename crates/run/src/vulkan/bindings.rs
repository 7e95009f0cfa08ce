//! The loop over a kernel's bindings. It calls no driver.

use std::collections::BTreeMap;

use ash::vk::DescriptorType;
use ocl_reflection::{Addressing, Binding, Content, ImageType, Kernel, Location};

use crate::launch::three;
use crate::{Data, Error, Format, Image, Launch, Sampler, bind};

/// More than any kernel's values take. It keeps a damaged reflection from exhausting memory.
const MOST_VALUE_BYTES: usize = 1 << 24;
/// The largest storage buffer that every device takes.
const MOST_VARIABLE_BYTES: u32 = 1 << 27;

/// What a descriptor refers to.
pub(super) enum Resource {
    /// The buffer or the image of the argument with this index.
    Argument(usize),
    /// The values that do not fit the push constants, or the module's tables.
    Values(Vec<u8>),
    /// The program-scope variables, as their initialisers set them.
    Variables(Vec<u8>),
    /// The zeros that `printf` appends to.
    Printf(Vec<u8>),
    /// A float image in place of one that is only queried, since the shader declares it as float.
    StandIn(Image),
    Sampler(Sampler),
}

impl Resource {
    /// What a buffer starts with, unless it is an argument.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Values(bytes) | Self::Variables(bytes) | Self::Printf(bytes) => bytes,
            _ => &[],
        }
    }
}

/// Everything that one launch gives its kernel.
#[derive(Default)]
pub(super) struct Bindings {
    /// By set and binding number.
    pub descriptors: BTreeMap<(u32, u32), (DescriptorType, Resource)>,
    /// The buffers that are passed by their addresses, each with the places for that.
    pub addressed: Vec<(Resource, Vec<Location>)>,
    pub push: Vec<u8>,
    /// Specialisation constants, by id.
    pub constants: BTreeMap<u32, u32>,
}

impl Bindings {
    pub fn new(
        kernel: &Kernel,
        launch: &Launch,
        offset: [u32; 3],
        local: [u32; 3],
    ) -> Result<Self, Error> {
        let push = vec![0; kernel.push_constant_bytes.unwrap_or(0).next_multiple_of(4) as usize];
        let mut bindings = Self { push, ..Self::default() };
        let has_addresses = has_addresses(kernel);
        for (index, binding) in bind::bindings(kernel) {
            // Only `same_as` tells a buffer that is given again from its first use.
            let holder = |index| match binding.content {
                Content::SameAs => index,
                _ => launch.holder(index),
            };
            let owner = index.map(holder).map(|index| (index, &launch.arguments[index]));
            let bytes =
                || numbers(&binding.content, owner.map(|owner| owner.1), launch, offset, local);
            let placed = match binding.location {
                _ if binding.content == Content::Unused => Some(()),
                Location::Descriptor { set, binding: number } => descriptor(kernel, binding, owner)
                    .and_then(|new| {
                        bindings.descriptors.insert((set, number), new).is_none().then_some(())
                    }),
                location if location.span().is_some() => match descriptor(kernel, binding, owner) {
                    Some((DescriptorType::STORAGE_BUFFER, buffer)) if has_addresses => {
                        bindings.await_address(buffer, location, launch)
                    }
                    _ => bytes().and_then(|bytes| bindings.put(location, &bytes)),
                },
                Location::SpecConstant { id } => {
                    bytes().and_then(|bytes| bindings.specialise(id, &bytes))
                }
                _ => None,
            };
            placed.ok_or_else(|| bind::unknown(binding))?;
        }
        if bindings.samplers().any(|sampler| {
            !sampler.normalized
                && matches!(sampler.addressing, Addressing::Repeat | Addressing::MirroredRepeat)
        }) {
            return Err(Error::Invalid("a sampler that repeats must be normalized".into()));
        }
        Ok(bindings)
    }

    pub fn samplers(&self) -> impl Iterator<Item = Sampler> {
        self.descriptors.values().filter_map(|(_, resource)| match resource {
            Resource::Sampler(sampler) => Some(*sampler),
            _ => None,
        })
    }

    pub fn has_variables(&self) -> bool {
        let bound = self.descriptors.values().map(|(_, resource)| resource);
        let mut all = bound.chain(self.addressed.iter().map(|(resource, _)| resource));
        all.any(|resource| matches!(resource, Resource::Variables(_)))
    }

    pub fn set_address(&mut self, index: usize, address: u64) {
        for location in self.addressed[index].1.clone() {
            self.put(location, &address.to_le_bytes()).expect("the place has held an address");
        }
    }

    /// Until then, and for a null buffer, the address is 0.
    fn await_address(
        &mut self,
        buffer: Resource,
        location: Location,
        launch: &Launch,
    ) -> Option<()> {
        self.put(location, &0u64.to_le_bytes())?;
        let Resource::Argument(index) = buffer else {
            self.addressed.push((buffer, vec![location]));
            return Some(());
        };
        match self
            .addressed
            .iter_mut()
            .find(|it| matches!(it.0, Resource::Argument(it) if it == index))
        {
            Some((_, places)) => places.push(location),
            None if launch.arguments[index] == Data::Buffer(Vec::new()) => {}
            None => self.addressed.push((buffer, vec![location])),
        }
        Some(())
    }

    fn put(&mut self, location: Location, bytes: &[u8]) -> Option<()> {
        let (offset, size) = location.span()?;
        // The place of a vector of three may lack the padding.
        let bytes =
            if 3 * bytes.len() == 4 * size as usize { &bytes[..size as usize] } else { bytes };
        let end = offset as usize + size as usize;
        let block = match location {
            Location::PushConstant { .. } => &mut self.push[..],
            Location::ValueUniform { .. } => {
                self.values(location.descriptor()?, DescriptorType::UNIFORM_BUFFER, end)?
            }
            _ => self.values(location.descriptor()?, DescriptorType::STORAGE_BUFFER, end)?,
        };
        bind::put(block, offset, size, bytes)
    }

    /// The value buffer at `place`, grown to at least `size` bytes.
    fn values(&mut self, place: (u32, u32), ty: DescriptorType, size: usize) -> Option<&mut [u8]> {
        let empty = (ty, Resource::Values(Vec::new()));
        match &mut self.descriptors.entry(place).or_insert(empty).1 {
            Resource::Values(block) if size <= MOST_VALUE_BYTES => {
                block.resize(size.max(block.len()), 0);
                Some(block)
            }
            _ => None,
        }
    }

    fn specialise(&mut self, first: u32, bytes: &[u8]) -> Option<()> {
        for (index, word) in (0..).zip(bytes.chunks(4)) {
            self.constants
                .insert(first.checked_add(index)?, u32::from_le_bytes(word.try_into().ok()?));
        }
        Some(())
    }
}

/// Whether the kernel takes its buffers as physical addresses.
pub(super) fn has_addresses(kernel: &Kernel) -> bool {
    kernel.features.iter().any(|feature| feature == "bufferDeviceAddress")
}

fn descriptor(
    kernel: &Kernel,
    binding: &Binding,
    owner: Option<(usize, &Data)>,
) -> Option<(DescriptorType, Resource)> {
    let (ty, index) = match (&binding.content, owner) {
        (Content::Buffer, Some((index, Data::Buffer(_)))) => {
            (DescriptorType::STORAGE_BUFFER, index)
        }
        (Content::UniformBuffer, Some((index, Data::Buffer(_)))) => {
            (DescriptorType::UNIFORM_BUFFER, index)
        }
        (&Content::Printf { bytes, .. }, None) if bytes as usize <= MOST_VALUE_BYTES => {
            return Some((
                DescriptorType::STORAGE_BUFFER,
                Resource::Printf(vec![0; bytes as usize]),
            ));
        }
        (Content::Tables { hex }, None) => {
            return Some((
                DescriptorType::STORAGE_BUFFER,
                Resource::Values(hex::decode(hex).ok()?),
            ));
        }
        (&Content::Variables { bytes, ref hex }, None)
            if (1..=MOST_VARIABLE_BYTES).contains(&bytes) =>
        {
            let mut content = hex::decode(hex).ok()?;
            content.resize(bytes as usize, 0);
            return Some((DescriptorType::STORAGE_BUFFER, Resource::Variables(content)));
        }
        (content @ (Content::Texture | Content::Surface), Some((index, Data::Image(image)))) => {
            match (content, image.image_type) {
                (Content::Texture, ImageType::Image1dBuffer) => {
                    (DescriptorType::UNIFORM_TEXEL_BUFFER, index)
                }
                (_, ImageType::Image1dBuffer) => (DescriptorType::STORAGE_TEXEL_BUFFER, index),
                (Content::Texture, _) => (DescriptorType::SAMPLED_IMAGE, index),
                _ => (DescriptorType::STORAGE_IMAGE, index),
            }
        }
        (content @ (Content::Sampler | Content::NormalizedSampler), _) => {
            let mut sampler = match owner {
                Some((_, Data::Sampler(sampler))) => *sampler,
                Some(_) => return None,
                None => {
                    kernel
                        .literal_samplers
                        .iter()
                        .find(|literal| literal.bindings.contains(binding))?
                        .sampler
                }
            };
            sampler.normalized |= *content == Content::NormalizedSampler;
            return Some((DescriptorType::SAMPLER, Resource::Sampler(sampler)));
        }
        _ => return None,
    };
    Some(match owner {
        Some((_, Data::Image(image))) if kernel.arguments[index].only_queried => {
            let format = Format::from_names("RGBA", "UNORM_INT8")?;
            let bytes = vec![0; Image::byte_count(format, image.size)?];
            (ty, Resource::StandIn(Image { format, bytes, ..*image }))
        }
        _ => (ty, Resource::Argument(index)),
    })
}

/// The bytes of a content that is no object.
fn numbers(
    content: &Content,
    data: Option<&Data>,
    launch: &Launch,
    offset: [u32; 3],
    local: [u32; 3],
) -> Option<Vec<u8>> {
    let numbers: &[u32] = match (content, data) {
        (Content::IsNull, Some(Data::Buffer(bytes))) => &[bytes.is_empty().into()],
        (Content::SameAs, Some(Data::Buffer(_))) => &[0],
        (Content::SameAs, Some(&Data::SameAs(earlier))) => &[earlier as u32 + 1],
        (Content::LocalBytes, Some(Data::Local(bytes))) => &[*bytes],
        (&Content::LocalElements { element_size: size @ 1.. }, Some(Data::Local(bytes))) => {
            &[bytes.div_ceil(size)]
        }
        // A launch is one dispatch here, and its groups all have one size.
        (Content::LocalSize | Content::EnqueuedLocalSize, _) => &local,
        (Content::RegionOffset, _) => &offset,
        (Content::RegionGroupOffset, _) => &[0; 3],
        (Content::NumGroups, _) => &[0, 1, 2].map(|axis| three(&launch.global)[axis] / local[axis]),
        _ => return bind::plain(content, data, launch, offset),
    };
    Some(numbers.iter().flat_map(|number| number.to_le_bytes()).collect())
}
