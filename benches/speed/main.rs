//! Measures ocl-opt beside stock tools, and prints the tables of `docs/benchmarks.md`.
//!
//! With no argument it prints them all, and otherwise only those named.

mod clspv;
mod measure;
mod programs;
mod ptxas;
#[path = "../../tests/support/mod.rs"]
mod support;
mod table;

use std::path::Path;
use std::process::Command;

use measure::{Cost, run, side_by_side};
use ptxas::Counts;
use support::{corpus, darktable_files};
use table::{ROOT, command, header, ratio};

const TABLES: [(&str, fn()); 9] = [
    ("lavapipe", clspv::run_times),
    ("radeon", clspv::radeon_estimates),
    ("clspv", clspv::compile_times),
    ("stock", stock),
    ("code", code),
    ("nvrtc", nvrtc),
    ("growth", growth),
    ("long", long),
    ("hashcat", hashcat),
];

/// Each target's name, triple and final output.
const TARGETS: [(&str, &str, &str); 5] = [
    ("r600", "r600-unknown-unknown", "obj"),
    ("nvcl", "nvptx64-nvidia-nvcl", "asm"),
    ("cuda", "nvptx64-nvidia-cuda", "asm"),
    ("spirv", "spirv64-unknown-unknown", "obj"),
    ("vulkan", "spirv32-unknown-unknown", "obj"),
];

fn main() {
    let mut wanted: Vec<_> = std::env::args().skip(1).collect();
    wanted.retain(|word| word != "--bench");
    let names = TABLES.map(|(name, _)| name);
    for word in &wanted {
        assert!(names.contains(&word.as_str()), "the tables are {}", names.join(", "));
    }
    // The download starts from the repository's root.
    corpus();
    let scratch = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&scratch).unwrap();

    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let cores = std::thread::available_parallelism().unwrap();
    println!("{cores} cores, load {}", load.split(' ').next().unwrap());
    for (name, table) in TABLES {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            table();
        }
    }
}

fn stock() {
    const ROUNDS: usize = 11;
    let basic = corpus().join("darktable/basic.cl");
    let clang = "clang -O2 -target nvptx64-nvidia-nvcl -cl-std=CL1.2 -w -c -emit-llvm -o stock.bc \
                 -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc";
    run(&mut command("ocl-opt --target=cuda -w -o lowered.bc", &basic));
    let [clang, llc, cuda, one_thread, vulkan] = side_by_side(
        ROUNDS,
        [
            command(clang, &basic),
            command("llc -mcpu=sm_75 -o out", "lowered.bc"),
            command("ocl-opt --target=cuda --emit=asm -w -j2 -o out", &basic),
            command("ocl-opt --target=cuda --emit=asm -w -j1 -o out", &basic),
            command("ocl-opt --target=vulkan --emit=obj -w -j2 -o out", &basic),
        ],
    );

    std::fs::write("getters.cl", programs::getter_kernels(5000)).unwrap();
    run(&mut command("ocl-opt -mtriple=r600-unknown-unknown -O2 -o getters.bc", "getters.cl"));
    let [opt, pass] = side_by_side(
        ROUNDS,
        [
            command("opt -o out", "getters.bc"),
            command("ocl-opt -passes=r600-lower-image-args -o out", "getters.bc"),
        ],
    );

    header(&["Work", "Against", "Ours", "Theirs", "Ratio", "Goal", "Ratio of CPU time"]);
    let time = |work, against, ours: Cost, theirs: Cost, goal: Option<f64>| {
        let cpu = ours.cpu_seconds / theirs.cpu_seconds;
        let (ours, theirs) = (ours.seconds, theirs.seconds);
        let ratio = ratio(ours, theirs, goal.unwrap_or(f64::INFINITY));
        let goal = goal.map_or("None".to_owned(), |goal| format!("{goal}×"));
        println!(
            "| {work} | {against} | {ours:.2} s | {theirs:.2} s | {ratio} | {goal} | {cpu:.2}× |"
        );
    };
    time("basic.cl to PTX, `-j2`", "`clang -O2`, then `llc`", cuda, clang.then(llc), Some(0.65));
    time("basic.cl to PTX, `-j1`", "`clang -O2`, then `llc`", one_thread, clang.then(llc), None);
    time("basic.cl to Vulkan, `-j2`", "`clang -O2`", vulkan, clang, Some(1.3));
    time("`r600-lower-image-args`, 5,000 kernels", "`opt`", pass, opt, Some(1.25));
    for (work, ours) in [("PTX", cuda), ("Vulkan", vulkan)] {
        let (ours, theirs) = (ours.megabytes, clang.megabytes);
        let ratio = ratio(ours, theirs, 1.5);
        println!(
            "| Peak memory, basic.cl to {work} | `clang -O2` | {ours:.0} MB | {theirs:.0} MB | {ratio} | 1.5× | |"
        );
    }
}

/// The baseline has the same lowering, and then stock `opt -O2` and `llc` on the whole module.
fn code() {
    let count = |files: &[std::path::PathBuf]| {
        let (mut ours, mut theirs) = (Counts::default(), Counts::default());
        for file in files {
            run(&mut command("ocl-opt -mtriple=nvptx64-nvidia-cuda -w -o in.bc", file));
            run(&mut command("ocl-opt --target=cuda -O0 -o lowered.bc", "in.bc"));
            let opt = "opt -O2 -vectorize-loops=false -interleave-loops=false -o optimised.bc";
            run(&mut command(opt, "lowered.bc"));
            run(&mut command("llc -mcpu=sm_75 -o theirs.ptx", "optimised.bc"));
            run(&mut command("ocl-opt --target=cuda --emit=asm -w -o ours.ptx", file));
            ours.add("ours.ptx".as_ref());
            theirs.add("theirs.ptx".as_ref());
        }
        [ours, theirs]
    };
    header(&["Source", "Kernels", "Optimiser", "Instructions", "Registers", "Stack bytes"]);
    let basic = vec![corpus().join("darktable/basic.cl")];
    for (source, files) in [("basic.cl", basic), ("All of darktable", darktable_files())] {
        for (optimiser, counts) in ["ocl-opt", "`opt -O2`"].into_iter().zip(count(&files)) {
            let Counts { kernels, instructions, registers, stack_bytes } = counts;
            println!(
                "| {source} | {kernels} | {optimiser} | {instructions} | {registers} | {stack_bytes} |"
            );
        }
    }
}

/// The filters of `examples/timing`, beside the same in CUDA C from NVIDIA's own compiler.
fn nvrtc() {
    let root = Path::new(ROOT);
    let cell = || {
        let mut counts = Counts::default();
        counts.add("filter.ptx".as_ref());
        format!("{}, {}", counts.instructions, counts.registers)
    };
    header(&["Filter", "ocl-opt", "NVRTC, any channel order", "NVRTC, only RGBA"]);
    for filter in ["grey", "zoom", "blur"] {
        let source = root.join("examples/timing").join(filter);
        let line = "ocl-opt --target=cuda --emit=asm -o filter.ptx";
        run(&mut command(line, source.with_extension("cl")));
        let ours = cell();
        let [any, rgba] = ["-DANY_ORDER", "-UANY_ORDER"].map(|flag| {
            let mut python = Command::new("python3");
            python.arg(root.join("benches/speed/nvrtc.py"));
            python.arg(root.join("target/tools/nvrtc/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"));
            run(python.arg(source.with_extension("cu")).args(["filter.ptx", flag]));
            cell()
        });
        println!("| `{filter}` | {ours} | {any} | {rgba} |");
    }
}

fn growth() {
    const ROUNDS: usize = 3;
    const GOAL: f64 = 12.0;
    header(&["Ten times the", "Target", "100", "1,000", "Time", "Memory"]);
    for (shape, program) in programs::SHAPES {
        for (target, triple, output) in TARGETS {
            let commands = [100, 1000].map(|size| {
                std::fs::write("grown.cl", program(size)).unwrap();
                run(&mut command(&format!("ocl-opt -mtriple={triple} -o {size}.bc"), "grown.cl"));
                let line = format!("ocl-opt --target={target} --emit={output} -j2 -o out");
                command(&line, format!("{size}.bc"))
            });
            let [small, large] = side_by_side(ROUNDS, commands);
            let time = ratio(large.seconds, small.seconds, GOAL);
            let memory = ratio(large.megabytes, small.megabytes, GOAL);
            let (small, large) = (small.seconds, large.seconds);
            println!("| {shape} | `{target}` | {small:.2} s | {large:.2} s | {time} | {memory} |");
        }
    }
}

/// Long kernels on Vulkan. Code that must grow faster than its source may take that much longer.
fn long() {
    const ROUNDS: usize = 3;
    header(&["Ten times the", "From", "Before", "After", "CPU time", "Memory", "Code"]);
    for ((shape, program), size) in programs::LONG_KERNELS {
        let sizes = [size, 10 * size];
        let commands = sizes.map(|size| {
            std::fs::write(format!("{size}.cl"), program(size)).unwrap();
            let line = format!("ocl-opt --target=vulkan --emit=obj -w -j1 -o {size}.spv");
            command(&line, format!("{size}.cl"))
        });
        let [small, large] = side_by_side(ROUNDS, commands);
        let bytes =
            sizes.map(|size| std::fs::metadata(format!("{size}.spv")).unwrap().len() as f64);
        let code = bytes[1] / bytes[0];
        let goal = code.max(12.0);
        let memory = ratio(large.megabytes, small.megabytes, goal);
        let (small, large) = (small.cpu_seconds, large.cpu_seconds);
        let time = ratio(large, small, goal);
        println!(
            "| {shape} | {size} | {small:.2} s | {large:.2} s | {time} | {memory} | {code:.1}× |"
        );
    }
}

/// For Vulkan every helper that takes a pointer is inlined, and for CUDA it need not be.
fn hashcat() {
    const ROUNDS: usize = 5;
    const SOURCE: &str = "m01700_a1-pure.cl";
    // These are the macros that hashcat's host defines.
    const FLAGS: &str = "-DKERNEL_STATIC -DINCLUDE_PATH=. -DXM2S(x)=#x -DM2S(x)=XM2S(x) \
        -DVENDOR_ID=2147483648 -DDEVICE_TYPE=4 -DLOCAL_MEM_TYPE=1 -DVECT_SIZE=1 \
        -DDGST_R0=0 -DDGST_R1=3 -DDGST_R2=2 -DDGST_R3=1 -DDGST_ELEM=4";
    let source = corpus().join("hashcat").join(SOURCE);
    let commands = ["vulkan --emit=obj", "cuda --emit=asm"]
        .map(|target| command(&format!("ocl-opt --target={target} {FLAGS} -w -o out"), &source));
    let [vulkan, cuda] = side_by_side(ROUNDS, commands).map(|cost| cost.seconds);
    header(&["Source", "`vulkan`", "`cuda`", "Ratio", "Goal"]);
    println!("| {SOURCE} | {vulkan:.2} s | {cuda:.2} s | {} | 2× |", ratio(vulkan, cuda, 2.0));
}
