//! Binds a launch as a runtime would: from the reflection, and nothing else.
//!
//! The other side, where the kernel finds each parameter, follows the back end's ABI and not the
//! reflection. So a wrong offset gives a wrong result.

use std::cell::UnsafeCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::RwLock;

use ocl_opt::reflection::{
    ArgumentKind, Binding, Content, Kernel, Location, Sampler, SamplerSource, Target,
};
use ocl_run::{Data, Image, Launch};

use super::texture::{BGRA, RGBA, SBGRA, SRGBA};
use crate::jit::Parameter;

#[repr(align(128))]
struct Line(#[allow(dead_code)] UnsafeCell<[u8; 128]>);

/// Aligned bytes that kernels may write.
pub struct Memory(Vec<Line>);

// SAFETY: only kernels touch it during a launch, and they synchronise themselves.
unsafe impl Sync for Memory {}

impl Memory {
    pub fn new(bytes: usize) -> Self {
        Self((0..=bytes / 128).map(|_| Line(UnsafeCell::new([0xa5; 128]))).collect())
    }

    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the lines are plain bytes without padding.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.0.len() * 128) }
    }
}

/// What a handle or a slot refers to. An image is the index of its argument.
#[derive(Clone, Copy, Debug)]
pub enum Object {
    Texture(usize),
    Surface(usize),
    Sampler(Sampler),
    Pair(usize, Sampler),
}

pub struct Bound {
    pub target: Target,
    pub offset: [u32; 3],
    pub groups: [u32; 3],
    pub local_size: [u32; 3],
    /// The kernel's own and its arguments'.
    pub local_bytes: u32,
    pub images: HashMap<usize, RwLock<Image>>,
    /// A handle is an index into this.
    pub objects: Vec<Object>,
    pub slots: Vec<(Location, Object)>,
    pub block: Vec<u8>,
    /// The address of the bytes that follow the parameters.
    pub implicit: usize,
    /// The address of each parameter's value.
    pub parameters: Vec<usize>,
    /// All buffers, and where each argument's lies.
    global: (Memory, HashMap<usize, Range<usize>>),
    _values: Vec<Memory>,
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// CUDA's arrays have red first, so its host exchanges red and blue when it copies.
fn reordered(mut image: Image, order: u32) -> Image {
    if std::mem::replace(&mut image.format.order, order) != order {
        image.bytes.chunks_mut(4).for_each(|texel| texel.swap(0, 2));
    }
    image
}

impl Bound {
    pub fn new(
        target: Target,
        kernel: &Kernel,
        parameters: &[Parameter],
        launch: &Launch,
        offset: [u32; 3],
        shared: usize,
    ) -> Self {
        let padded = |sizes: &[u32]| std::array::from_fn(|axis| *sizes.get(axis).unwrap_or(&1));
        let global_size: [u32; 3] = padded(&launch.global);
        let local_size = padded(launch.local.as_deref().unwrap_or(&[]));
        let groups = std::array::from_fn(|axis| global_size[axis] / local_size[axis]);

        // On R600 a buffer at the very start would be the null pointer.
        let (mut images, mut extents, mut end) = (HashMap::new(), HashMap::new(), 128);
        for (index, data) in launch.arguments.iter().enumerate() {
            match data {
                Data::Image(image) => {
                    let order = match image.format.order {
                        BGRA if target == Target::Cuda => RGBA,
                        SBGRA if target == Target::Cuda => SRGBA,
                        order => order,
                    };
                    images.insert(index, RwLock::new(reordered(image.clone(), order)));
                }
                Data::Buffer(bytes) => {
                    extents.insert(index, end..end + bytes.len());
                    end += bytes.len().next_multiple_of(128);
                }
                _ => {}
            }
        }
        let mut global = Memory::new(end);
        // R600's addresses are 32-bit offsets into one pool; NVIDIA's are whole.
        let is_r600 = target == Target::R600;
        let (global_base, shared_base) = match target {
            Target::R600 => (0, 0),
            Target::Nvcl => (global.address(), shared),
            _ => (global.address(), 0),
        };

        let header = if is_r600 { 36 } else { 0 };
        let mut explicit = 0usize;
        let offsets: Vec<_> = (parameters.iter())
            .map(|parameter| {
                let start = explicit.next_multiple_of(parameter.alignment);
                explicit = start + parameter.size;
                header + start
            })
            .collect();
        let mut block = vec![0xa5; kernel.parameter_bytes.map_or(explicit, |bytes| bytes as usize)];
        let (mut objects, mut slots) = (Vec::new(), Vec::new());
        let mut local_end = kernel.local_bytes.unwrap_or(0);

        let sampler = |source| match source {
            SamplerSource::Literal(index) => kernel.literal_samplers[index as usize].sampler,
            SamplerSource::Argument(index) => match launch.arguments[index as usize] {
                Data::Sampler(sampler) => sampler,
                _ => panic!("argument {index} is not a sampler"),
            },
        };
        let mut bind = |Binding { content, location, .. }: &Binding, index: usize, data: &Data| {
            let mut object = |object| {
                objects.push(object);
                slots.push((*location, object));
                (objects.len() as u64 - 1).to_le_bytes().to_vec()
            };
            let bytes = match (content, data) {
                (Content::Value, Data::Value(bytes)) => bytes.clone(),
                (Content::Buffer, Data::Buffer(bytes)) => {
                    global.bytes()[extents[&index].clone()].copy_from_slice(bytes);
                    (global_base + extents[&index].start).to_le_bytes().into()
                }
                (Content::LocalOffset | Content::LocalBytes, Data::Local(size)) => {
                    let ArgumentKind::Local { alignment } = kernel.arguments[index].kind else {
                        panic!()
                    };
                    let start = local_end.next_multiple_of(alignment);
                    local_end = start + size;
                    (shared_base + start as usize).to_le_bytes().into()
                }
                (Content::Texture, _) => object(Object::Texture(index)),
                (Content::Surface, _) => object(Object::Surface(index)),
                (Content::TextureObject { sampler: source }, _) => {
                    object(Object::Pair(index, sampler(*source)))
                }
                (Content::Sampler, Data::Sampler(sampler)) => object(Object::Sampler(*sampler)),
                (Content::SamplerBits, Data::Sampler(sampler)) => words(&[sampler.bits()]),
                (Content::ImageSize | Content::ImageWidth, Data::Image(image)) => {
                    words(&image.size)
                }
                (Content::ImageHeight, Data::Image(image)) => words(&image.size[1..]),
                (Content::ImageDepth | Content::ImageArraySize, Data::Image(image)) => {
                    words(&image.size[2..])
                }
                (Content::ImageFormat | Content::ChannelDataType, Data::Image(image)) => {
                    words(&[image.format.ty, image.format.order])
                }
                (Content::ChannelOrder, Data::Image(image)) => words(&[image.format.order]),
                (Content::WorkDim, _) => words(&[launch.global.len() as u32]),
                (Content::GlobalOffset, _) => words(&offset),
                (Content::GlobalSize, _) => words(&global_size),
                (Content::LocalSize, _) => words(&local_size),
                (Content::NumGroups, _) => words(&groups),
                (Content::Unused, _) => return,
                _ => panic!("cannot make {content:?} of argument {index}"),
            };
            let (offset, size) = match *location {
                Location::Parameter { offset, size, .. } | Location::Implicit { offset, size } => {
                    (offset as usize, size as usize)
                }
                Location::KernelArg { index } => {
                    (offsets[index as usize], parameters[index as usize].size)
                }
                _ => return,
            };
            block[offset..][..size].copy_from_slice(&bytes[..size]);
        };
        for (index, (argument, data)) in kernel.arguments.iter().zip(&launch.arguments).enumerate()
        {
            argument.bindings.iter().for_each(|binding| bind(binding, index, data));
        }
        for literal in &kernel.literal_samplers {
            literal
                .bindings
                .iter()
                .for_each(|binding| bind(binding, 0, &Data::Sampler(literal.sampler)));
        }
        kernel.launch.iter().for_each(|binding| bind(binding, 0, &Data::Local(0)));

        let value = |(parameter, &offset): (&Parameter, &usize)| {
            let mut bytes = block[offset..][..parameter.size].to_vec();
            if let Some(space) = parameter.space.filter(|_| is_r600) {
                let base = if space == 3 { shared } else { global.address() };
                bytes = (base + u32::from_le_bytes(bytes.try_into().unwrap()) as usize)
                    .to_le_bytes()
                    .into();
            }
            let mut value = Memory::new(bytes.len());
            value.bytes()[..bytes.len()].copy_from_slice(&bytes);
            value
        };
        let values: Vec<_> = parameters.iter().zip(&offsets).map(value).collect();
        Self {
            target,
            offset,
            groups,
            local_size,
            local_bytes: local_end,
            images,
            objects,
            slots,
            implicit: block.as_ptr() as usize + header + explicit.next_multiple_of(4),
            block,
            parameters: values.iter().map(Memory::address).collect(),
            global: (global, extents),
            _values: values,
        }
    }

    /// The start and the whole words of the buffer that holds an R600 address, or no words.
    pub fn buffer_at(&mut self, address: usize) -> (usize, &mut [u8]) {
        let (memory, extents) = &mut self.global;
        let mut words = extents.values().map(|bytes| bytes.start..bytes.end.next_multiple_of(4));
        let extent = words.find(|extent| extent.contains(&address)).unwrap_or(0..0);
        (extent.start, &mut memory.bytes()[extent])
    }

    pub fn read_back(mut self, launch: &mut Launch) {
        let (memory, extents) = &mut self.global;
        for (index, data) in launch.arguments.iter_mut().enumerate() {
            match data {
                Data::Image(image) => {
                    let result = self.images.remove(&index).unwrap().into_inner().unwrap();
                    *image = reordered(result, image.format.order);
                }
                Data::Buffer(bytes) => *bytes = memory.bytes()[extents[&index].clone()].to_vec(),
                _ => {}
            }
        }
    }
}
