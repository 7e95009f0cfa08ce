//! What the host supplies, and where.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One thing that the host must put in one place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Binding {
    /// What to supply.
    #[serde(flatten)]
    pub content: Content,
    /// Where to put it.
    #[serde(flatten)]
    pub location: Location,
}

impl Binding {
    /// `content` goes to `location`.
    pub fn new(content: Content, location: Location) -> Self {
        Self { content, location }
    }
}

/// What the host derives from an argument, a literal sampler or the launch.
/// Numbers are little-endian and 32 bits wide unless the location's size says otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "what", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Content {
    /// The bytes of a value.
    Value,
    /// A buffer: its device address, or the host API's object for it.
    Buffer,
    /// A `constant` buffer, as a Vulkan uniform buffer.
    UniformBuffer,
    /// 1 if the user gave a null buffer, for which the host then binds any buffer; else 0.
    IsNull,
    /// For a buffer that the user also gave for an earlier argument, 1 plus the index of the first
    /// such argument; else 0.
    SameAs,
    /// The byte offset that the host chose for a `local` argument: aligned, and at or after the
    /// kernel's `local_bytes` if it has that field.
    LocalOffset,
    /// The amount of memory for a `local` argument; the driver places it.
    LocalBytes,
    /// The same amount, as a number of elements.
    LocalElements {
        /// The bytes of one element.
        element_size: u32,
    },
    /// Anything: the kernel does not read it.
    Unused,
    /// The image, for reading through samplers.
    Texture,
    /// The image, for writing, or for reading and writing.
    Surface,
    /// The image and a sampler as one object.
    TextureObject {
        /// The sampler.
        sampler: SamplerSource,
    },
    /// Three numbers: the width, the height, and the depth or the number of layers.
    /// Those that the image lacks are 1.
    ImageSize,
    /// Two numbers: the image's `cl_channel_type` and its `cl_channel_order`.
    ImageFormat,
    /// The image's width.
    ImageWidth,
    /// The image's height.
    ImageHeight,
    /// The image's depth.
    ImageDepth,
    /// The image's number of layers.
    ImageArraySize,
    /// The image's `cl_channel_order`.
    ChannelOrder,
    /// The image's `cl_channel_type`.
    ChannelDataType,
    /// The sampler, as the device's state or the host API's object.
    Sampler,
    /// The sampler, but with normalized coordinates whatever the user asked for.
    NormalizedSampler,
    /// The sampler's `CLK_*` constants, ORed together as in OpenCL C.
    SamplerBits,
    /// The number of dimensions of the launch.
    WorkDim,
    /// Three numbers: the global offset, 0 in unused dimensions.
    GlobalOffset,
    /// Three numbers: the global size, 1 in unused dimensions.
    GlobalSize,
    /// Three numbers: the local size, 1 in unused dimensions.
    LocalSize,
    /// Three numbers: the count of work-groups, 1 in unused dimensions.
    NumGroups,
    /// Three numbers: the global id of this dispatch's first work-item. A host may run a launch as
    /// several dispatches; if it does not, this is the global offset.
    RegionOffset,
    /// Three numbers: the id of this dispatch's first work-group in the whole launch.
    RegionGroupOffset,
    /// Three numbers: the local size that the user asked for. The last groups may be smaller.
    EnqueuedLocalSize,
    /// A buffer that holds the module's `constant` tables.
    Tables {
        /// Its bytes, as two hexadecimal digits each.
        hex: String,
    },
    /// A buffer that holds the module's program-scope `global` variables. The host makes it once,
    /// and binds the same one in every launch of every kernel.
    Variables {
        /// Its size.
        bytes: u32,
        /// What it starts with, as two hexadecimal digits for each byte. The rest are zeros.
        hex: String,
    },
    /// A buffer that starts as zeros, for the host to print after the launch. Its first word counts
    /// the words after it. Those are records: an index into `formats`, and then the arguments.
    Printf {
        /// Its size.
        bytes: u32,
        /// The module's formats and strings.
        formats: Vec<PrintfFormat>,
    },
}

/// A format for C's `printf`, or a string that `%s` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PrintfFormat {
    /// Its text.
    pub text: String,
    /// The bytes of each argument: 4 or 8. That of `%s` is the index of the string.
    pub sizes: Vec<u32>,
}

impl PrintfFormat {
    /// A format, and the sizes of its arguments.
    pub fn new(text: String, sizes: Vec<u32>) -> Self {
        Self { text, sizes }
    }
}

/// Names one of a kernel's samplers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SamplerSource {
    /// An index into the kernel's `arguments`.
    Argument(u32),
    /// An index into the kernel's `literal_samplers`.
    Literal(u32),
}

/// Where the kernel looks for something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "where", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Location {
    /// A parameter of the lowered kernel, and its bytes in the parameter block.
    Parameter {
        /// Its position among the lowered parameters.
        index: u32,
        /// Its byte offset.
        offset: u32,
        /// Its size in bytes.
        size: u32,
    },
    /// Bytes of the parameter block that belong to no parameter.
    Implicit {
        /// Their offset.
        offset: u32,
        /// Their count.
        size: u32,
    },
    /// An argument to set with `clSetKernelArg`.
    KernelArg {
        /// Its index.
        index: u32,
    },
    /// An R600 texture resource.
    TextureSlot {
        /// The resource id in the fetch instruction.
        slot: u32,
    },
    /// An R600 random access target.
    RatSlot {
        /// The RAT id in the store instruction.
        slot: u32,
    },
    /// An R600 sampler.
    SamplerSlot {
        /// The sampler id in the fetch instruction.
        slot: u32,
    },
    /// A Vulkan descriptor.
    Descriptor {
        /// Its set.
        set: u32,
        /// Its binding number.
        binding: u32,
    },
    /// Bytes of Vulkan's push constants.
    PushConstant {
        /// Their offset.
        offset: u32,
        /// Their count.
        size: u32,
    },
    /// Bytes of a Vulkan storage buffer that the host makes for the kernel's values.
    ValueBuffer {
        /// The buffer's descriptor set.
        set: u32,
        /// The buffer's binding number.
        binding: u32,
        /// Their offset.
        offset: u32,
        /// Their count.
        size: u32,
    },
    /// The same in a uniform buffer.
    ValueUniform {
        /// The buffer's descriptor set.
        set: u32,
        /// The buffer's binding number.
        binding: u32,
        /// Their offset.
        offset: u32,
        /// Their count.
        size: u32,
    },
    /// Vulkan's specialization constants, one for each number.
    SpecConstant {
        /// The `constantID` of the first number. Any others follow it.
        id: u32,
    },
}

impl Location {
    /// The set and the binding number of the Vulkan descriptor that it is, or is a part of.
    pub fn descriptor(self) -> Option<(u32, u32)> {
        match self {
            Self::Descriptor { set, binding }
            | Self::ValueBuffer { set, binding, .. }
            | Self::ValueUniform { set, binding, .. } => Some((set, binding)),
            _ => None,
        }
    }

    /// The offset and the size of its bytes, in Vulkan's push constants or in a buffer of values.
    pub fn span(self) -> Option<(u32, u32)> {
        match self {
            Self::PushConstant { offset, size }
            | Self::ValueBuffer { offset, size, .. }
            | Self::ValueUniform { offset, size, .. } => Some((offset, size)),
            _ => None,
        }
    }
}
