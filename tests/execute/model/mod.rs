//! A GPU and its driver, on the CPU.

pub mod evergreen;
mod host;
mod ptx;
mod r600;
pub mod texture;
mod warp;
mod work_group;

use std::cell::OnceCell;

use ocl_opt::inkwell::context::Context;
use ocl_opt::reflection::{Reflection, Target};
use ocl_run::Launch;

use crate::jit::Program;
use host::{Bound, Memory};
use work_group::Wait;

pub struct Device<'ctx> {
    program: Program<'ctx>,
    reflection: Reflection,
    /// Local memory, apart from the kernels' own variables.
    shared: Memory,
}

/// Where one work-item is in the launch.
#[derive(Clone, Copy)]
struct Item {
    group: [u32; 3],
    local: [u32; 3],
}

/// An intrinsic's answer, or what the hardware would have done wrong.
type Answer = Result<[u64; 4], String>;

fn scalar(value: impl Into<u64>) -> Answer {
    Ok([value.into(), 0, 0, 0])
}

/// The axis that an intrinsic's name ends in.
fn axis(name: &str) -> usize {
    usize::from(name.as_bytes()[name.len() - 1] - b'x')
}

fn grid([x, y, z]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..x * y * z).map(move |index| [index % x, index / x % y, index / x / y])
}

impl<'ctx> Device<'ctx> {
    pub fn load(context: &'ctx Context, ir: &[u8], json: &str) -> Self {
        let shared = Memory::new(64 << 10);
        let program = Program::new(context, str::from_utf8(ir).unwrap(), shared.address());
        Self { program, reflection: Reflection::from_json(json).unwrap(), shared }
    }

    pub fn run(&self, launch: &mut Launch) -> Result<(), String> {
        self.run_at(launch, [0; 3])
    }

    pub fn run_at(&self, launch: &mut Launch, offset: [u32; 3]) -> Result<(), String> {
        let target = self.reflection.target;
        let kernel = self.reflection.kernels.iter().find(|kernel| kernel.name == launch.kernel);
        let parameters = &self.program.parameters[&launch.kernel];
        let bound =
            Bound::new(target, kernel.unwrap(), parameters, launch, offset, self.shared.address());
        let entry = self.program.entry(&launch.kernel);
        let fault = OnceCell::new();
        let run = |item: Item, wait: &dyn Fn(Wait) -> [u64; 4]| {
            let hardware = |name: &str, lanes: &[u64]| {
                if let Some(reason) = Wait::at(name, lanes) {
                    return wait(reason);
                }
                let answer = match target {
                    Target::R600 => r600::answer(&bound, item, name, lanes),
                    _ => ptx::answer(&bound, item, name, lanes),
                };
                answer.unwrap_or_else(|cause| {
                    fault.get_or_init(|| format!("{name}: {cause}"));
                    [0; 4]
                })
            };
            // SAFETY: `Bound` made the parameters, and the cases stay within their buffers.
            unsafe { entry.run(&bound.parameters, &hardware) };
        };
        let waits = self.program.intrinsics.iter().any(|name| Wait::at(name, &[0; 4]).is_some());
        for group in grid(bound.groups) {
            let items = grid(bound.local_size).map(|local| Item { group, local });
            if waits {
                work_group::run(items, &run)?;
            } else {
                items.for_each(|item| run(item, &|_| unreachable!("the program never waits")));
            }
        }
        bound.read_back(launch);
        fault.into_inner().map_or(Ok(()), Err)
    }
}
