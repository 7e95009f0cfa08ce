//! A kernel as its source declares it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Binding, ImageType, Sampler, TexelType};

/// One kernel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Kernel {
    /// The name of the entry point.
    pub name: String,
    /// The arguments of the source, in order.
    pub arguments: Vec<Argument>,
    /// The samplers that the source spells out, and those that reads without a sampler need.
    #[serde(default)]
    pub literal_samplers: Vec<LiteralSampler>,
    /// What the kernel is told about the launch itself.
    #[serde(default)]
    pub launch: Vec<Binding>,
    /// The size of the block that holds all parameters, where the host builds one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameter_bytes: Option<u32>,
    /// The local memory that the kernel's own variables take, where the host must reserve it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub local_bytes: Option<u32>,
    /// The size of Vulkan's push constant range, which starts at 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub push_constant_bytes: Option<u32>,
    /// The largest buffer that the kernel can address, where that is less than the device's limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_buffer_bytes: Option<u32>,
    /// The optional features and properties that the device must have, by Vulkan's member names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// The kernel's work-group attributes.
    #[serde(default)]
    pub work_group: WorkGroup,
}

/// One argument of the source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Argument {
    /// Its name, or `arg` and its index if the input has none.
    pub name: String,
    /// Its type as the source spells it, without qualifiers.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its type without typedefs, if that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_type: Option<String>,
    /// Any of `const`, `restrict` and `volatile`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub qualifiers: Vec<String>,
    /// What the user supplies.
    #[serde(flatten)]
    pub kind: ArgumentKind,
    /// For a struct or a union that is passed by value or through a `constant` pointer, its members.
    /// They are absent if the module was not compiled from its source by `ocl-opt`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member>,
    /// For a buffer that has `members`, the `sizeof` of the struct.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element_size: Option<u32>,
    /// For an image, the only formats that the kernel handles. Absent if it takes any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formats: Option<Formats>,
    /// For an image, the kinds of number that the kernel reads or writes. A format of any other
    /// kind gives undefined texels. Absent if it touches no texel, or if that was not recorded.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub texel_types: BTreeSet<TexelType>,
    /// For a Vulkan image, that the kernel touches no texel. The shader then declares it as float,
    /// and any image of the same type and size will do for its descriptor.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_queried: bool,
    /// Where it went.
    pub bindings: Vec<Binding>,
}

/// A member of a struct or a union. Those of a member without a name are listed in its place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type without typedefs and dimensions: that of a number or a vector, such as `uint` or
    /// `float4`, or else `struct`, `union` or `pointer`. An enum has the type of its integer.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its offset in bytes from the start of the struct that lists it.
    pub offset: u32,
    /// Its `sizeof`; for an array, that of one element.
    pub size: u32,
    /// For an array, the length of each dimension, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dimensions: Vec<u32>,
    /// For a struct or a union, its own members.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member>,
}

/// A set of image formats: each of the orders with each of the types.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Formats {
    /// Names of `cl_channel_order` values, such as `CL_RGBA`.
    pub channel_orders: Vec<String>,
    /// Names of `cl_channel_type` values, such as `CL_FLOAT`.
    pub channel_types: Vec<String>,
}

/// What the user supplies for an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ArgumentKind {
    /// A scalar, vector or struct.
    Value {
        /// Its `sizeof`.
        size: u32,
    },
    /// A buffer.
    Buffer {
        /// The memory that the pointer is declared in.
        address_space: AddressSpace,
    },
    /// An amount of local memory.
    Local {
        /// The alignment that the kernel assumes, in bytes.
        alignment: u32,
    },
    /// An image.
    Image {
        /// Its shape.
        image_type: ImageType,
        /// Its access qualifier.
        access: Access,
    },
    /// A sampler.
    Sampler,
}

/// The memory that a buffer argument points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AddressSpace {
    /// `global`
    Global,
    /// `constant`
    Constant,
}

/// A sampler that is fixed when the kernel is compiled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LiteralSampler {
    /// Its settings.
    #[serde(flatten)]
    pub sampler: Sampler,
    /// Where it went.
    pub bindings: Vec<Binding>,
}

/// A kernel's work-group attributes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WorkGroup {
    /// `reqd_work_group_size`: the only local size that the kernel may be launched with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub required_size: Option<[u32; 3]>,
    /// `work_group_size_hint`
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size_hint: Option<[u32; 3]>,
    /// `vec_type_hint`, such as `float4`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vec_type_hint: Option<String>,
    /// `intel_reqd_sub_group_size`
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sub_group_size: Option<u32>,
}

impl Argument {
    /// An argument without qualifiers or bindings.
    pub fn new(name: String, type_name: String, kind: ArgumentKind) -> Self {
        let (base_type, qualifiers, formats, only_queried, bindings) = Default::default();
        let (members, element_size, texel_types) = Default::default();
        Self {
            name,
            type_name,
            base_type,
            qualifiers,
            kind,
            members,
            element_size,
            formats,
            texel_types,
            only_queried,
            bindings,
        }
    }
}

impl LiteralSampler {
    /// A literal sampler and where it went.
    pub fn new(sampler: Sampler, bindings: Vec<Binding>) -> Self {
        Self { sampler, bindings }
    }
}
