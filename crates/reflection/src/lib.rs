//! What a host must bind to launch a kernel compiled by `ocl-opt`. This crate does not link LLVM.
//!
//! A [`Kernel`] lists the [`Argument`]s of its source. Each argument has [`Binding`]s, and each
//! binding says [what](Content) the host derives from the argument and [where](Location) it puts
//! that. Literal samplers and launch sizes have bindings too. So a launch is one loop, the same
//! for every target: for each binding, make its content and store it at its location.
//!
//! ```
//! use ocl_reflection::{Content, Location, Reflection};
//!
//! let reflection = Reflection::from_json(r#"{
//!     "version": 1, "target": "r600", "triple": "r600-unknown-unknown",
//!     "kernels": [{ "name": "fill", "arguments": [{
//!         "name": "dst", "type": "image2d_t",
//!         "kind": "image", "image_type": "image2d_t", "access": "write_only",
//!         "bindings": [{ "what": "surface", "where": "rat_slot", "slot": 1 }]
//!     }]}]
//! }"#)?;
//! let binding = &reflection.kernels[0].arguments[0].bindings[0];
//! assert_eq!(binding.content, Content::Surface);
//! assert_eq!(binding.location, Location::RatSlot { slot: 1 });
//! # Ok::<(), ocl_reflection::Error>(())
//! ```

mod binding;
mod image;
mod kernel;
mod stamp;
/// Shared by the compiler and the runner. It may change in any release.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod words;

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use binding::{Binding, Content, Location, PrintfFormat, SamplerSource};
pub use image::{Access, Addressing, Filter, ImageType, Sampler, TexelType};
pub use kernel::{
    AddressSpace, Argument, ArgumentKind, Formats, Kernel, LiteralSampler, Member, WorkGroup,
};

/// The format version that this crate writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// Everything a host needs to launch the kernels of one module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Reflection {
    /// The format version.
    pub version: u32,
    /// The target that the module was lowered for.
    pub target: Target,
    /// LLVM's target triple.
    pub triple: String,
    /// The processor that the code is for, on targets that have several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu: Option<String>,
    /// The SHA-256 of the file of code that this describes, in lower-case hexadecimal. A host should
    /// refuse other code. It is absent if the code was not written in the same run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code_sha256: Option<String>,
    /// The kernels, in the module's order.
    pub kernels: Vec<Kernel>,
}

/// A back end, together with the host API that launches its kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// AMD Evergreen and Northern Islands.
    R600,
    /// PTX for NVIDIA's OpenCL driver.
    Nvcl,
    /// PTX for the CUDA driver API.
    Cuda,
    /// SPIR-V for OpenCL runtimes.
    Spirv,
    /// SPIR-V for Vulkan.
    Vulkan,
}

/// Why reflection could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not reflection.
    #[error("this is not ocl-opt's reflection: {0}")]
    Json(#[from] serde_json::Error),
    /// A newer release wrote it.
    #[error("the reflection has format version {0}, but this program reads up to {VERSION}")]
    Version(u32),
}

impl Reflection {
    /// Reflection in the current format, without kernels.
    pub fn new(target: Target, triple: impl Into<String>) -> Self {
        let triple = triple.into();
        Self { version: VERSION, target, triple, cpu: None, code_sha256: None, kernels: Vec::new() }
    }

    /// Reads what `ocl-opt --reflect` wrote.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        match serde_json::from_str::<Header>(json)?.version {
            1..=VERSION => Ok(serde_json::from_str(json)?),
            unknown => Err(Error::Version(unknown)),
        }
    }

    /// Records that this describes `code`, and no other.
    pub fn tie_to(&mut self, code: &[u8]) {
        self.code_sha256 = Some(sha256(code));
    }

    /// False if this is [tied](Self::tie_to) to other code, or if it is tied to none and the code
    /// has the [stamps](Kernel::stamp) of another reflection.
    pub fn fits(&self, code: &[u8]) -> bool {
        match &self.code_sha256 {
            Some(tie) => *tie == sha256(code),
            None => !stamp::contradicts(code, &self.kernels),
        }
    }

    /// The text of a reflection file.
    pub fn to_json(&self) -> String {
        pretty(self)
    }

    /// The JSON Schema of a reflection file.
    pub fn schema() -> String {
        pretty(&schemars::schema_for!(Self))
    }
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("all keys are strings") + "\n"
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] = &[Self::R600, Self::Nvcl, Self::Cuda, Self::Spirv, Self::Vulkan];

    /// The name that `--target` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::R600 => "r600",
            Self::Nvcl => "nvcl",
            Self::Cuda => "cuda",
            Self::Spirv => "spirv",
            Self::Vulkan => "vulkan",
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
