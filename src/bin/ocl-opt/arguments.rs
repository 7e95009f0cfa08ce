//! The command line, and what it asks of the library.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;
use ocl_opt::{Format, Level, Options, Source, Target, driver};

use crate::common::files::Destination;
use crate::device::DeviceFlags;
use crate::information::Topic;
use crate::language::Language;
use crate::spelling::normalize;

const TARGETS: &[(&str, Target)] = &[
    ("r600", Target::R600),
    ("nvcl", Target::Nvcl),
    ("cuda", Target::Cuda),
    ("spirv", Target::Spirv),
    ("vulkan", Target::Vulkan),
];
const FORMATS: &[(&str, Format)] = &[
    ("llvm-bc", Format::Bitcode),
    ("llvm-ir", Format::Ir),
    ("asm", Format::Assembly),
    ("obj", Format::Object),
];
const LEVELS: &[(&str, Level)] =
    &[("0", Level::O0), ("1", Level::O1), ("2", Level::O2), ("3", Level::O3)];
const SPIRV_VERSIONS: &[(&str, u8)] =
    &[("1.0", 0), ("1.1", 1), ("1.2", 2), ("1.3", 3), ("1.4", 4), ("1.5", 5), ("1.6", 6)];

/// The flags that only some targets take.
const TARGET_FLAGS: &[(&str, &[Target])] = &[
    ("r600-texture-base", &[Target::R600]),
    ("cuda-global-offset", &[Target::Cuda]),
    ("spirv-version", &[Target::Spirv, Target::Vulkan]),
    ("device-features", &[Target::Vulkan]),
    ("device-push-constants", &[Target::Vulkan]),
    ("device-native-builtins", &[Target::Vulkan]),
    ("vulkan-table-buffer", &[Target::Vulkan]),
    ("clvk", &[Target::Vulkan]),
];

const CLANG: &str = "OpenCL C input (also -W..., -w and -cl-..., which go to clang)";
const DEBUGGING: &str = "Debugging";
const INFORMATION: &str = "Information";

/// Lowers OpenCL images and samplers for LLVM's GPU back ends.
#[derive(Parser)]
#[command(name = "ocl-opt", args_override_self = true)]
#[command(version = format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), driver::llvm_version()))]
#[command(
    after_help = "Long flags take one dash or two.\nExit status: 0 done, 1 input refused, 2 wrong usage."
)]
pub struct Arguments {
    /// OpenCL C (.cl, .clcpp), text IR or bitcode; several are linked, and `-` is standard input
    #[arg(value_name = "INPUT", default_value = "-")]
    pub inputs: Vec<PathBuf>,
    /// The language of every input but *.ll and *.bc [default: by its name, or else ir]
    #[arg(short = 'x', value_name = "LANGUAGE")]
    language: Option<Language>,
    /// The output file [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write text IR, not bitcode
    #[arg(short = 'S')]
    text: bool,
    /// The kind of output; `asm` and `obj` run the back end
    #[arg(long, value_name = "KIND", value_parser = one_of(FORMATS))]
    emit: Option<Format>,
    /// Run the whole pipeline for this target: lower, link built-ins, optimise
    #[arg(long, value_parser = one_of(TARGETS))]
    target: Option<Target>,
    /// Passes in opt's syntax, ours and LLVM's; they run before the target's
    #[arg(long, short, value_name = "LIST")]
    passes: Option<String>,
    /// Write JSON that tells a host how to launch each kernel
    #[arg(long, value_name = "FILE")]
    pub reflect: Option<PathBuf>,
    /// Write the names of the files that were read, so that ocl-run can keep its outputs off them
    #[arg(long, value_name = "FILE", hide = true)]
    pub list_inputs: Option<PathBuf>,
    /// Keep only this kernel; repeatable
    #[arg(long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,
    /// Override the module's triple
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// The processor [default: the module's, or else juniper or sm_75]
    #[arg(long, value_name = "CPU")]
    mcpu: Option<String>,
    /// The optimisation level [default with --target: 2]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = one_of(LEVELS))]
    level: Option<Level>,
    /// The most threads to work on; the output is the same with any [default: the cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The folder that holds libclc's bitcode [default: /usr/lib/clc]
    #[arg(long, value_name = "DIR", env = "OCL_OPT_LIBCLC")]
    libclc: Option<PathBuf>,
    /// R600: the resource slot of the first read-only image [default: 2]
    #[arg(long, value_name = "SLOT")]
    r600_texture_base: Option<u32>,
    /// CUDA: give each kernel parameters for the launch's global offset
    #[arg(long)]
    cuda_global_offset: bool,
    /// The version of SPIR-V to write [default: the triple's or else 1.2; for vulkan 1.5]
    #[arg(long, value_name = "VERSION", value_parser = one_of(SPIRV_VERSIONS))]
    spirv_version: Option<u8>,

    #[command(flatten)]
    device: DeviceFlags,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = CLANG)]
    defines: Vec<OsString>,
    /// Undefine a macro
    #[arg(short = 'U', value_name = "NAME", help_heading = CLANG)]
    undefines: Vec<OsString>,
    /// The `-D` and `-U` flags by their places on the command line, since the last for a name
    /// counts.
    #[arg(skip)]
    macros: BTreeMap<usize, [OsString; 2]>,
    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR", help_heading = CLANG)]
    folders: Vec<OsString>,
    /// Include this header first
    #[arg(long = "include", value_name = "FILE", help_heading = CLANG)]
    headers: Vec<OsString>,
    /// Emit debug information
    #[arg(short = 'g', help_heading = CLANG)]
    pub debug_info: bool,
    /// Write a depfile for make or Ninja
    #[arg(long = "MD", help_heading = CLANG)]
    depend: bool,
    /// The depfile [default: the output's name with .d]
    #[arg(long = "MF", value_name = "FILE", help_heading = CLANG, requires = "depend")]
    depfile: Option<PathBuf>,
    /// The depfile's target [default: the output]
    #[arg(long = "MT", value_name = "NAME", help_heading = CLANG, requires = "depend")]
    rule: Option<OsString>,
    /// Any other flag for clang
    #[arg(long = "clang-flag", value_name = "FLAG", help_heading = CLANG, allow_hyphen_values = true)]
    clang_flags: Vec<OsString>,
    /// The clang to run [default: the one beside LLVM]
    #[arg(long, value_name = "FILE", env = "OCL_OPT_CLANG", help_heading = CLANG)]
    clang: Option<PathBuf>,

    /// Write no output
    #[arg(long, help_heading = DEBUGGING)]
    disable_output: bool,
    /// Verify the module after each pass
    #[arg(long, help_heading = DEBUGGING)]
    verify_each: bool,
    /// Leave out a work-around, to see whether its fault is still there; repeatable
    #[arg(long = "disable-quirk", value_name = "NAME", value_delimiter = ',', help_heading = DEBUGGING)]
    disabled_quirks: Vec<String>,
    /// Print the IR before these passes
    #[arg(long, value_name = "LIST", help_heading = DEBUGGING)]
    print_before: Vec<String>,
    /// Print the IR after these passes
    #[arg(long, value_name = "LIST", help_heading = DEBUGGING)]
    print_after: Vec<String>,
    /// Print the IR after every pass
    #[arg(long, help_heading = DEBUGGING)]
    print_after_all: bool,
    /// Report the time that each pass took
    #[arg(long, help_heading = DEBUGGING)]
    time_passes: bool,

    /// List the passes
    #[arg(long, group = "information", help_heading = INFORMATION)]
    print_passes: bool,
    /// List the work-arounds for other programs' faults
    #[arg(long, group = "information", help_heading = INFORMATION)]
    print_quirks: bool,
    /// Print the JSON Schema of --reflect
    #[arg(long, group = "information", help_heading = INFORMATION)]
    print_reflection_schema: bool,
    /// Print the script that completes these flags in a shell
    #[arg(long, value_name = "SHELL", group = "information", help_heading = INFORMATION)]
    print_completions: Option<Shell>,
    /// Print the manual page, as roff
    #[arg(long, group = "information", help_heading = INFORMATION)]
    print_man_page: bool,
}

fn one_of<T: Copy + Send + Sync>(table: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(table.iter().map(|&(name, _)| name))
        .map(|name| table.iter().find(|(known, _)| *known == name).expect("clap checked it").1)
}

impl Arguments {
    /// Exits with status 2 if the usage is wrong.
    pub fn from_command_line() -> Self {
        let matches =
            Self::command().get_matches_from(normalize(Self::command(), std::env::args_os()));
        let mut arguments = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        for (flag, id) in [("-D", "defines"), ("-U", "undefines")] {
            let values = matches.get_many::<OsString>(id).into_iter().flatten();
            let places = matches.indices_of(id).into_iter().flatten();
            arguments.macros.extend(places.zip(values.map(|value| [flag.into(), value.clone()])));
        }
        for (flag, targets) in TARGET_FLAGS {
            if let Some(target) = arguments.target.filter(|target| !targets.contains(target))
                && matches.value_source(&flag.replace('-', "_")) == Some(ValueSource::CommandLine)
            {
                let fault = format!("--{flag} does not go with the target {target}");
                Self::command().error(ErrorKind::ArgumentConflict, fault).exit();
            }
        }
        if let Some(fault) = arguments.conflict() {
            Self::command().error(ErrorKind::ArgumentConflict, fault).exit();
        }
        arguments
    }

    fn conflict(&self) -> Option<&'static str> {
        let output = self.output().filter(|_| self.topic().is_none());
        let reflect = self.reflect.as_deref().map(Destination::of);
        let is_input = |place: &Destination| self.inputs.iter().any(|input| place.is_file(input));
        let sources = || self.inputs.iter().filter(|input| self.source(input).is_some());
        let lowers = self.target.is_some() || self.passes.is_some();
        Some(match output {
            _ if self.inputs.iter().filter(|input| *input == "-").count() > 1 => {
                "standard input can be read only once"
            }
            _ if self.depend && sources().next().is_none() => "-MD needs OpenCL C input",
            _ if self.depend && sources().any(|input| input == "-") => {
                "-MD cannot name standard input"
            }
            _ if self.reflect.is_some() && !lowers && sources().next().is_some() => {
                "--reflect needs --target"
            }
            _ if reflect.as_ref().is_some_and(is_input) => "--reflect would overwrite the input",
            Some((place, _)) if sources().any(|input| place.is_file(input)) => {
                "-o would overwrite the source"
            }
            Some((place, _)) if Some(&place) == reflect.as_ref() => {
                "the output and --reflect go to the same place"
            }
            Some((_, Format::Bitcode | Format::Object)) if self.text => {
                "-S does not go with binary output"
            }
            Some((Destination::Stdout, Format::Bitcode | Format::Object))
                if std::io::stdout().is_terminal() =>
            {
                "binary output would go to the terminal; use -S, -o FILE or a pipe"
            }
            _ => return None,
        })
    }

    /// What to print instead of compiling.
    pub fn topic(&self) -> Option<Topic> {
        (self.print_completions.map(Topic::Completions))
            .or(self.print_passes.then_some(Topic::Passes))
            .or(self.print_quirks.then_some(Topic::Quirks))
            .or(self.print_reflection_schema.then_some(Topic::Schema))
            .or(self.print_man_page.then_some(Topic::ManPage))
    }

    pub fn options(&self) -> Options {
        let is_unoptimised = self.clang_flags.iter().any(|flag| flag == "-cl-opt-disable");
        let mut options = Options::default();
        options.target = self.target;
        options.passes = self.passes.clone();
        options.kernels = self.kernels.clone();
        options.triple = self.mtriple.clone();
        options.cpu = self.mcpu.clone();
        options.level = self.level.or(is_unoptimised.then_some(Level::O0));
        options.disabled_quirks = self.disabled_quirks.clone();
        options.verify_each = self.verify_each;
        options.libclc = self.libclc.clone().unwrap_or(options.libclc);
        options.r600_texture_base = self.r600_texture_base.unwrap_or(options.r600_texture_base);
        options.cuda_global_offset = self.cuda_global_offset;
        options.spirv_minor_version = self.spirv_version;
        self.device.apply(&mut options);
        // The traces of several threads would be mixed up.
        options.jobs = self.traces_passes().then_some(NonZeroUsize::MIN).or(self.jobs);
        options
    }

    /// None if the input is IR.
    pub fn source(&self, input: &Path) -> Option<Source> {
        let language = Language::of(input, self.language);
        let mut source = (language != Language::Ir).then(|| Source::new(input))?;
        source.clang = self.clang.clone().unwrap_or(source.clang);
        // Reflection may be made from stored IR later, so IR gets the members of structs too.
        let is_code = matches!(self.output(), Some((_, Format::Assembly | Format::Object)));
        source.lists_members = self.reflect.is_some() || !is_code;
        source.flags.extend(self.macros.values().flatten().cloned());
        for (flag, values) in [("-I", &self.folders), ("-include", &self.headers)] {
            source.flags.extend(values.iter().flat_map(|value| [flag.into(), value.clone()]));
        }
        source.flags.extend(self.debug_info.then(|| "-g".into()));
        source.flags.extend(self.clang_flags.iter().cloned());
        // A version of OpenCL C is meant for the other inputs.
        let standard =
            source.flags.iter().rev().find_map(|it| it.to_str()?.strip_prefix("-cl-std="));
        if language == Language::Clcpp && !standard.is_some_and(|name| name.contains("++")) {
            source.flags.push("-cl-std=CLC++".into());
        }
        Some(source)
    }

    /// Whether `-w` was given.
    pub fn is_quiet(&self) -> bool {
        self.clang_flags.iter().any(|flag| flag == "-w")
    }

    /// Flags that are allowed, but will not do what the user seems to expect.
    pub fn warning(&self) -> Option<String> {
        let (_, format) = self.output()?;
        if matches!(format, Format::Assembly | Format::Object) {
            let reason = "LLVM's back end writes no source lines";
            return (self.debug_info && self.target == Some(Target::Spirv))
                .then(|| format!("-g has no effect on the code for spirv: {reason}"));
        }
        let path = self.output.as_ref().filter(|_| self.emit.is_none())?;
        let (code, kind) = match path.extension()?.to_ascii_lowercase().to_str()? {
            "spv" => ("SPIR-V", "obj"),
            "ptx" => ("PTX", "asm"),
            _ => return None,
        };
        let ir = if self.text { "IR" } else { "bitcode" };
        Some(format!("{} gets LLVM {ir}, and not {code}; add --emit={kind}", path.display()))
    }

    pub fn output(&self) -> Option<(Destination, Format)> {
        let destination = self.output.as_deref().map_or(Destination::Stdout, Destination::of);
        let format = self.emit.unwrap_or(if self.text { Format::Ir } else { Format::Bitcode });
        (!self.disable_output).then_some((destination, format))
    }

    /// The depfile's path, and the flag that names its target.
    pub fn depfile(&self) -> Option<(PathBuf, OsString)> {
        let first = self.inputs.first().filter(|_| self.depend)?;
        let output = match self.output() {
            Some((Destination::File(path), _)) => path,
            _ => Path::new(first.file_name()?).with_extension("bc"),
        };
        let mut rule = OsString::from(if self.rule.is_some() { "-MT" } else { "-MQ" });
        rule.push(self.rule.as_deref().unwrap_or(output.as_os_str()));
        Some((self.depfile.clone().unwrap_or(output.with_extension("d")), rule))
    }

    pub fn traces_passes(&self) -> bool {
        self.print_after_all
            || self.time_passes
            || !self.print_after.is_empty()
            || !self.print_before.is_empty()
    }

    pub fn llvm_flags(&self) -> Vec<String> {
        // `lower` verifies the module, so each later copy of it need not be verified as it is read.
        let mut flags = vec!["-disable-auto-upgrade-debug-info".to_owned()];
        flags.extend(self.print_before.iter().map(|list| format!("-print-before={list}")));
        flags.extend(self.print_after.iter().map(|list| format!("-print-after={list}")));
        flags.extend(self.print_after_all.then(|| "-print-after-all".to_owned()));
        flags.extend(self.time_passes.then(|| "-time-passes".to_owned()));
        flags
    }
}
