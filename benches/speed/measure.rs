//! What it costs to run a program.

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// With the program's children.
    pub cpu_seconds: f64,
    /// The peak of the program or of one of its children, whichever is more.
    pub megabytes: f64,
}

impl Cost {
    /// The cost of one program after another.
    pub fn then(self, next: Self) -> Self {
        Self {
            seconds: self.seconds + next.seconds,
            cpu_seconds: self.cpu_seconds + next.cpu_seconds,
            megabytes: self.megabytes.max(next.megabytes),
        }
    }
}

/// The median cost of each command. They take turns, so that a change of load falls on all alike.
pub fn side_by_side<const N: usize>(rounds: usize, mut commands: [Command; N]) -> [Cost; N] {
    let rounds: Vec<_> = (0..rounds).map(|_| commands.each_mut().map(run)).collect();
    std::array::from_fn(|command| {
        let median = |figure: fn(Cost) -> f64| {
            let mut figures: Vec<_> = rounds.iter().map(|round| figure(round[command])).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        Cost {
            seconds: median(|cost| cost.seconds),
            cpu_seconds: median(|cost| cost.cpu_seconds),
            megabytes: median(|cost| cost.megabytes),
        }
    })
}

/// Panics unless the program succeeds.
#[allow(clippy::zombie_processes, reason = "wait4 waits")]
pub fn run(command: &mut Command) -> Cost {
    let start = Instant::now();
    let child = command.stdin(Stdio::null()).spawn();
    let ended = child.unwrap_or_else(|cause| panic!("{command:?}: {cause}")).wait4().unwrap();
    assert!(ended.status.success(), "{command:?} failed");
    Cost {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        megabytes: ended.rusage.maxrss as f64 / 1e6,
    }
}
