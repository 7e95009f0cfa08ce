//! What NVIDIA's assembler makes of PTX.

use std::path::Path;
use std::process::Command;

use crate::support::{llvm, pipe};

const PTXAS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/ptxas/nvidia/cuda_nvcc/bin/ptxas");
const INSTRUCTION_BYTES: u64 = 16;

/// Sums over kernels.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub kernels: u64,
    pub instructions: u64,
    pub registers: u64,
    pub stack_bytes: u64,
}

impl Counts {
    pub fn add(&mut self, ptx: &Path) {
        let cubin = ptx.with_extension("cubin");
        let ptxas =
            Command::new(PTXAS).args(["-arch=sm_75", "-v", "-o"]).args([&cubin, ptx]).output();
        let ptxas = ptxas.expect("ptxas is missing; scripts/test installs it");
        let report = String::from_utf8_lossy(&ptxas.stderr);
        assert!(ptxas.status.success(), "{report}");
        let numbers_before = |words| {
            let heads = report.lines().filter_map(move |line| Some(line.split_once(words)?.0));
            heads.map(|head| head.rsplit(' ').next().unwrap().parse::<u64>().unwrap())
        };
        self.kernels += numbers_before(" registers").count() as u64;
        self.registers += numbers_before(" registers").sum::<u64>();
        self.stack_bytes += numbers_before(" bytes stack frame").sum::<u64>();

        let sections = pipe(llvm("llvm-size").arg("-A").arg(cubin), b"");
        for code in sections.lines().filter(|line| line.starts_with(".text.")) {
            let bytes: u64 = code.split_whitespace().nth(1).unwrap().parse().unwrap();
            self.instructions += bytes / INSTRUCTION_BYTES;
        }
    }
}
