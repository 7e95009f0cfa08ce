//! `offer`: prints the flags with which `ocl-run` compiles source for the first Vulkan device.
//!
//! It is a program of its own because a driver's LLVM and ours cannot share a process.

use ocl_opt::Target;
use ocl_run::{Choice, Device, Error};

fn main() -> Result<(), Error> {
    let offer = Device::best(&[Target::Vulkan], Choice::default())?;
    println!("{}", offer.flags.join("\n"));
    Ok(())
}
