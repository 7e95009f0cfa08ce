//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Parser, value_parser};
use ocl_reflection::Target;
use ocl_run::Choice;

const VALUES: &str = "\
Values:
  scalar, vector  amount=1.5  offset=3,-4
  struct          params.gain=1.5 params.tint=1,0,0  params=@params.bin
  buffer          weights=1,2,1  table=@table.npy  text=raw:any.file  sums=zeros:256  extra=null
  local memory    scratch=1024 (bytes)
  sampler         how=normalized,repeat,linear
  image           src=in.jpg  src=in.npy  src=in.png,format=RGBA/FLOAT
  output image    dst=out.png  dst=out.npy,size=640x480,format=R/FLOAT
  after --then    src=%dst  sums=%1.sums (what an earlier step left on the device)

Examples:
  ocl-run blur.cl src=in.jpg dst=out.png radius=3
  ocl-run blur.cl src=in.jpg radius=3 --then sharpen.cl dst=out.jpg amount=1.5
  ocl-run sharpen.spv src=in.png dst=out.png amount=1.5";

const COMPILING: &str = "OpenCL C (also -cl-..., which goes to the compiler)";

/// Runs OpenCL C kernels on a Vulkan, CUDA or OpenCL device.
#[derive(Parser)]
#[command(name = "ocl-run", version, after_help = VALUES, arg_required_else_help = true)]
#[command(group = ArgGroup::new("job").required(true))]
pub struct Options {
    /// OpenCL C (.cl or .clcpp), or SPIR-V or PTX from ocl-opt
    #[arg(group = "job")]
    pub code: Option<PathBuf>,
    /// The kernel's arguments, by name
    #[arg(value_name = "NAME=VALUE", value_parser = pair)]
    pub arguments: Vec<(String, String)>,

    /// The code's reflection [default: CODE, with the extension .json]
    #[arg(long, value_name = "FILE")]
    pub reflect: Option<PathBuf>,
    /// The kernel to run, if there are several
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// The global size, such as 640x480 [default: that of the first output image, or else input image]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub global: Option<Size>,
    /// The local size [default: the one that the kernel requires, or any that fits]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub local: Option<Size>,
    /// The global offset: the id of the first work-item, such as 16x0
    #[arg(long, value_name = "ID", value_parser = offset)]
    pub offset: Option<Size>,
    /// Save a buffer or an image after the run; NAME=- prints a buffer
    #[arg(short, long, value_name = "NAME=FILE", value_parser = pair)]
    pub output: Vec<(String, String)>,
    /// Compare a buffer or an image with a reference after the run
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    pub expect: Vec<(String, String)>,
    /// The absolute error that --expect allows in a number
    #[arg(long, value_name = "ERROR", default_value = "0", value_parser = tolerance)]
    pub tolerance: f64,
    /// The error that --expect allows besides, as a fraction of the expected number
    #[arg(long, value_name = "ERROR", default_value = "0", value_parser = tolerance)]
    pub relative_tolerance: f64,
    /// Time this many more runs
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub repeat: Option<u32>,
    /// List what the kernels take, and run nothing
    #[arg(long)]
    pub describe: bool,
    /// Start the next kernel: its code, unless that is the same, and its arguments and flags
    #[arg(long = "then")]
    _then: bool,

    /// Use a device whose name contains this [default: the best one]
    #[arg(long, value_name = "NAME")]
    pub device: Option<String>,
    /// Turn on Vulkan's validation layer, and fail on any warning or error from it
    #[arg(long, conflicts_with = "list_devices")]
    pub validate: bool,
    /// List the devices, and the targets that each takes
    #[arg(long, group = "job")]
    pub list_devices: bool,
    /// Print the script that completes these flags in a shell
    #[arg(long, value_name = "SHELL", group = "job", exclusive = true)]
    pub print_completions: Option<clap_complete::Shell>,
    /// Print the manual page, as roff
    #[arg(long, group = "job", exclusive = true)]
    pub print_man_page: bool,
    /// Run a folder of compiled cases on every target that has a device
    #[arg(long, value_name = "FOLDER", group = "job")]
    #[arg(conflicts_with_all = ["reflect", "kernel", "global", "local", "offset", "output", "expect"])]
    #[arg(conflicts_with_all = ["tolerance", "relative_tolerance", "repeat", "describe"])]
    pub suite: Option<PathBuf>,
    /// Use only this target, and fail if it has no device; repeatable
    #[arg(long, conflicts_with = "list_devices", value_parser = target())]
    pub target: Vec<Target>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = COMPILING)]
    pub defines: Vec<OsString>,
    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR", help_heading = COMPILING)]
    pub folders: Vec<OsString>,
    /// Any other flag for ocl-opt
    #[arg(long = "compiler-flag", value_name = "FLAG", allow_hyphen_values = true, help_heading = COMPILING)]
    pub compiler_flags: Vec<OsString>,
    /// The ocl-opt to run [default: the one beside this program, or else on the PATH]
    #[arg(long, value_name = "FILE", help_heading = COMPILING)]
    pub compiler: Option<PathBuf>,
}

impl Options {
    pub fn choice(&self) -> Choice<'_> {
        Choice { name: self.device.as_deref(), validate: self.validate }
    }

    pub fn code(&self) -> &Path {
        self.code.as_deref().expect("each step of a chain has code")
    }

    pub fn flags_for_compiler(&self) -> Vec<OsString> {
        let pairs = [("-D", &self.defines), ("-I", &self.folders)].into_iter();
        let pairs = pairs
            .flat_map(|(flag, all)| all.iter().flat_map(move |one| [flag.into(), one.clone()]));
        pairs.chain(self.compiler_flags.iter().cloned()).collect()
    }
}

/// One to three numbers.
#[derive(Clone)]
pub struct Size(pub Vec<u32>);

fn numbers(text: &str) -> Option<Size> {
    let numbers: Result<Vec<u32>, _> = text.split(['x', ',']).map(str::parse).collect();
    numbers.ok().filter(|numbers| numbers.len() <= 3).map(Size)
}

pub fn size(text: &str) -> Result<Size, String> {
    let size = numbers(text).filter(|size| !size.0.contains(&0));
    size.ok_or_else(|| format!("`{text}` is not a size such as 256, 640x480 or 8x8x8"))
}

fn offset(text: &str) -> Result<Size, String> {
    numbers(text).ok_or_else(|| format!("`{text}` is not an offset such as 64, 16x0 or 8x8x8"))
}

pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("it needs a name and `=` before it")?;
    Ok((name.into(), value.into()))
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&n: &f64| n >= 0.0).ok_or("it must be a number, and not negative")
}

fn target() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(["spirv", "nvcl", "cuda", "vulkan"])
        .try_map(|name| serde_json::from_value(name.into()))
}
