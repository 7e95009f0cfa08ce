//! `ocl-clspv` beside clspv, whose path is in `CLSPV`. That of clvk's library is in `OCL_OPT_CLVK`,
//! and that of ggml's OpenCL kernels in `GGML_KERNELS`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use crate::measure::side_by_side;
use crate::support::{build, corpus, darktable_files, pipe, with_radv};
use crate::table::{ROOT, header, ratio};

/// What clvk passes for a Radeon.
const FLAGS: &str = "-w -cl-single-precision-constant -cl-kernel-arg-info -arch=spir \
    -spv-version=1.5 -rounding-mode-rte=16,32,64 -rewrite-packed-structs -std430-ubo-layout \
    -decorate-nonuniform -max-pushconstant-size=256 -max-ubo-size=65536 -global-offset -long-vector \
    -module-constants-in-storage-buffer -cl-arm-non-uniform-work-group-size -hack-convert-to-float \
    --use-native-builtins=ceil,copysign,exp2,fdim,floor,fmax,fmin,frexp,half_exp,half_exp10,\
    half_exp2,half_log,half_log10,half_log2,half_powr,half_rsqrt,half_sqrt,isequal,isfinite,\
    isgreater,isgreaterequal,isinf,isless,islessequal,islessgreater,isnan,isnormal,isnotequal,\
    isordered,isunordered,ldexp,log,log10,log2,mad,rint,round,rsqrt,signbit,sqrt,trunc";

/// A figure for each kernel, by its name.
type Figures = BTreeMap<String, f64>;

fn compilers() -> [PathBuf; 2] {
    let clspv = std::env::var_os("CLSPV").expect("set CLSPV to the absolute path of clspv");
    [env!("CARGO_BIN_EXE_ocl-clspv").into(), clspv.into()]
}

fn compile(compiler: &Path, source: &Path) -> Command {
    let mut command = Command::new(compiler);
    command.arg(source).args(FLAGS.split_whitespace()).args(["-o", "out.spv"]);
    command
}

fn kernels(file: &str) -> PathBuf {
    Path::new(ROOT).join("benches/speed").join(file)
}

pub fn compile_times() {
    const ROUNDS: usize = 11;
    std::fs::write("line.cl", "kernel void k(global float *x) { x[get_global_id(0)] *= 2; }")
        .unwrap();
    header(&["Source", "Ours", "clspv", "Ratio", "Goal"]);
    let basic = corpus().join("darktable/basic.cl");
    for (name, source, goal) in [("basic.cl", basic, 0.45), ("One line", "line.cl".into(), 0.8)] {
        let commands = compilers().map(|compiler| compile(&compiler, &source));
        let [ours, theirs] = side_by_side(ROUNDS, commands).map(|cost| cost.seconds);
        let ratio = ratio(ours, theirs, goal);
        println!("| {name} | {ours:.3} s | {theirs:.3} s | {ratio} | {goal}× |");
    }
}

/// `launch.py` on one compiler.
struct Timer {
    names: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Timer {
    /// Returns once it has built and checked the workloads, with their names.
    fn start(compiler: &Path) -> (Self, Vec<String>) {
        let ggml =
            std::env::var_os("GGML_KERNELS").expect("set GGML_KERNELS to ggml's OpenCL kernels");
        let mut command = Command::new(Path::new(ROOT).join("scripts/conformance"));
        command.arg("--compiler").arg(compiler).args(["exec", "env"]);
        command.arg(format!("PYTHONPATH={ROOT}/target/tools/pyopencl"));
        command.args(["LP_NUM_THREADS=1", "PYOPENCL_NO_CACHE=1", "python3", "-B"]);
        command.args([kernels("launch.py"), corpus().join("darktable"), ggml.into(), ".".into()]);
        #[expect(
            clippy::zombie_processes,
            reason = "it ends with its input, as the benchmark does"
        )]
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.unwrap()).lines();
        let mut timer = Self { names: child.stdin.unwrap(), answers };
        let names = timer.answer().split(' ').map(str::to_owned).collect();
        (timer, names)
    }

    fn answer(&mut self) -> String {
        self.answers.next().expect("launch.py has failed").unwrap()
    }

    fn seconds(&mut self, name: &str) -> f64 {
        writeln!(self.names, "{name}").unwrap();
        self.answer().parse().unwrap()
    }
}

pub fn run_times() {
    const ROUNDS: usize = 9;
    let [(ours, names), (theirs, _)] = compilers().map(|compiler| Timer::start(&compiler));
    let (mut timers, mut least) = ([ours, theirs], [Figures::new(), Figures::new()]);
    for name in names.iter().cycle().take(ROUNDS * names.len()) {
        for (timer, least) in timers.iter_mut().zip(&mut least) {
            let seconds = timer.seconds(name);
            least.entry(name.clone()).and_modify(|old| *old = old.min(seconds)).or_insert(seconds);
        }
    }
    summary_header();
    for project in ["CLBlast", "darktable", "ggml", ""] {
        let mut some = least.clone();
        some.iter_mut().for_each(|all| all.retain(|name, _| name.starts_with(project)));
        summarise(if project.is_empty() { "All" } else { project }, &some, 0.85, 1.2);
    }
}

pub fn radeon_estimates() {
    let pipelines = build("pipelines");
    // A file that clspv refuses counts for neither.
    let estimate = |files: &[PathBuf]| {
        let mut all = [Figures::new(), Figures::new()];
        for file in files {
            for (all, compiler) in all.iter_mut().zip(compilers()) {
                if compile(&compiler, file).output().unwrap().status.success() {
                    let mut radv = with_radv(&pipelines);
                    let report = pipe(radv.args(["out.spv", "Inverse Throughput"]), b"");
                    all.extend(parse(report.split_once('\n').unwrap().1));
                }
            }
        }
        all
    };
    summary_header();
    summarise("darktable", &estimate(&darktable_files()), 0.9, 1.5);
}

fn parse(report: &str) -> Figures {
    let pairs = report.lines().map(|line| line.split_once(' ').unwrap());
    pairs.map(|(name, figure)| (name.to_owned(), figure.parse().unwrap())).collect()
}

fn summary_header() {
    header(&["Source", "Kernels", "Mean", "Goal", "Worst", "Goal", "Kernels over that goal"]);
}

fn summarise(source: &str, [ours, theirs]: &[Figures; 2], mean_goal: f64, worst_goal: f64) {
    let mut ratios =
        Vec::from_iter(theirs.iter().map(|(name, theirs)| (ours[name] / theirs, name)));
    ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
    let count = ratios.len();
    let mean = (ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / count as f64).exp();
    let (mean, worst) = (ratio(mean, 1.0, mean_goal), ratio(ratios[0].0, 1.0, worst_goal));
    ratios.retain(|&(ratio, _)| ratio > worst_goal);
    let over = Vec::from_iter(ratios.iter().map(|(ratio, name)| format!("`{name}` {ratio:.2}")));
    let over = if over.is_empty() { "None".to_owned() } else { over.join(", ") };
    println!("| {source} | {count} | {mean} | {mean_goal}× | {worst} | {worst_goal}× | {over} |");
}
