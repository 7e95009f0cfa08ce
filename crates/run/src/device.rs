//! Picks the back end for a target.

use std::time::Duration;

use ocl_reflection::{Kernel, Target};

use crate::{Error, Launch, cuda, opencl};

/// A device that takes one target's code.
#[derive(Debug)]
pub enum Device {
    /// For `spirv` or `nvcl`.
    OpenCl(opencl::Device, Target),
    /// For `cuda`.
    Cuda(cuda::Device),
}

/// Code that is loaded on a [`Device`].
#[derive(Debug)]
pub enum Program<'a> {
    /// For `spirv` or `nvcl`.
    OpenCl(opencl::Program),
    /// For `cuda`.
    Cuda(cuda::Program<'a>),
}

impl Device {
    /// Opens the first device for `target` whose name contains `name_filter`.
    pub fn open(target: Target, name_filter: Option<&str>) -> Result<Self, Error> {
        match target {
            Target::Cuda => cuda::Device::open(name_filter).map(Self::Cuda),
            Target::Spirv | Target::Nvcl => {
                Ok(Self::OpenCl(opencl::Device::open_for(Some(target), name_filter)?, target))
            }
            _ => Err(Error::NoDevice(format!("ocl-run runs spirv, nvcl and cuda, not {target}"))),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        match self {
            Self::OpenCl(device, _) => device.name(),
            Self::Cuda(device) => device.name(),
        }
    }

    /// Has the driver compile `code`.
    pub fn load(&self, code: &[u8]) -> Result<Program<'_>, Error> {
        match self {
            Self::OpenCl(device, target) => device.load(*target, code).map(Program::OpenCl),
            Self::Cuda(device) => device.load(code).map(Program::Cuda),
        }
    }
}

impl Program<'_> {
    /// Runs a kernel as its reflection says, and then times `repeats` more runs.
    pub fn run(
        &self,
        kernel: &Kernel,
        launch: &mut Launch,
        repeats: u32,
    ) -> Result<Vec<Duration>, Error> {
        match self {
            Self::OpenCl(program) => program.run(kernel, launch, repeats),
            Self::Cuda(program) => program.run(kernel, launch, repeats),
        }
    }
}
