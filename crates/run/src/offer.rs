//! What a device takes, as the flags with which `ocl-opt` compiles for it.

use ocl_reflection::Target;

/// One way to run kernels on one device.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// The device's name, as its back end lists it.
    pub name: String,
    /// The target whose code it takes.
    pub target: Target,
    /// What kind of hardware it is.
    pub class: Class,
    /// The flags that describe it to `ocl-opt`.
    pub flags: Vec<String>,
}

/// The kinds of hardware, with the one that is usually fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// A GPU with memory of its own.
    Discrete,
    /// A GPU that shares the host's memory.
    Integrated,
    /// A virtual machine's GPU.
    Virtual,
    /// A CPU, or anything else.
    Other,
    /// A driver that is known to give wrong results.
    Faulty,
}

/// Names the newest NVIDIA processor that `ocl-opt` knows and whose PTX runs on a device of this
/// compute capability.
pub(crate) fn nvidia_flag(major: u32, minor: u32) -> String {
    const KNOWN: [u32; 16] = [30, 35, 50, 52, 53, 60, 61, 70, 75, 80, 86, 87, 89, 90, 100, 120];
    let fitting = KNOWN.into_iter().rfind(|known| (known / 10, known % 10) <= (major, minor));
    format!("-mcpu=sm_{}", fitting.unwrap_or(KNOWN[0]))
}
