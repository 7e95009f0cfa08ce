//! `record FOLDER SOURCE FLAGS`: runs a suite's cases from source, and makes the results their
//! expected values.
//!
//! It is a program of its own because PoCL's LLVM and ours cannot share a process.

use std::error::Error;
use std::path::Path;

use ocl_run::opencl::Device;
use ocl_run::suite;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, source, flags] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: record FOLDER SOURCE FLAGS".into());
    };
    let device = Device::open(None)?;
    let program = device.build_source(&std::fs::read_to_string(source)?, flags)?;
    let mut cases = suite::read(Path::new(folder))?;
    for case in &mut cases {
        let mut launch = case.launch.clone();
        program.run_source(&mut launch).map_err(|error| format!("{}: {error}", case.name))?;
        for (index, expected) in &mut case.expected {
            *expected = launch.arguments[*index].clone();
        }
    }
    Ok(suite::write(Path::new(folder), &cases)?)
}
