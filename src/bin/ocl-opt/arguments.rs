//! The command line, and what it asks of the library.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;
use ocl_opt::{Format, Options, Source, Target, driver};

use crate::common::files::Destination;
use crate::information::Topic;
use crate::language::Language;
use crate::spelling::normalize;

const CLANG: &str = "OpenCL C input (also -W..., -w and -cl-..., which go to clang)";
const DEBUGGING: &str = "Debugging";
const INFORMATION: &str = "Information";

/// Compiles OpenCL C for Vulkan, NVIDIA, SPIR-V and R600, and runs passes on LLVM IR as opt does.
#[derive(Parser)]
#[command(name = "ocl-opt", args_override_self = true)]
#[command(version = format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), driver::llvm_version()))]
#[command(
    after_help = "Long flags take one dash or two.\nExit status: 0 done, 1 input refused, 2 wrong usage."
)]
pub struct Arguments {
    /// OpenCL C (.cl, .ocl, .clcpp), text IR or bitcode; several are linked, and `-` is standard input
    #[arg(value_name = "INPUT", default_value = "-")]
    pub inputs: Vec<PathBuf>,
    /// The language of every input but *.ll and *.bc [default: by its name, or else ir]
    #[arg(short = 'x', value_name = "LANGUAGE")]
    language: Option<Language>,
    /// The output file; with --target, .spv, .ptx, .s, .o and .ll choose its kind [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write text IR, not bitcode
    #[arg(short = 'S')]
    text: bool,
    /// The kind of output; `asm` and `obj` run the back end
    #[arg(long, value_name = "KIND")]
    emit: Option<Format>,
    /// Write JSON that tells a host how to launch each kernel
    #[arg(long, value_name = "FILE")]
    pub reflect: Option<PathBuf>,
    /// Write the names of the files that were read, so that ocl-run can keep its outputs off them
    #[arg(long, value_name = "FILE", hide = true)]
    pub list_inputs: Option<PathBuf>,
    #[command(flatten)]
    options: Options,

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
    debug_info: bool,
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
        let is_given = |flag: &&Arg| {
            flag.get_help_heading() == Some(CLANG)
                && matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        if arguments.inputs.iter().all(|input| arguments.source(input).is_none())
            && arguments.topic().is_none()
            && let Some(flag) = Self::command().get_arguments().find(is_given)
        {
            let name = match (arguments.clang_flags.first(), flag.get_long()) {
                (Some(word), _) => word.to_string_lossy().into_owned(),
                (_, Some(long)) => format!("-{long}"),
                _ => format!("-{}", String::from_iter(flag.get_short())),
            };
            let fault = format!("{name} needs OpenCL C input; name it *.cl, or give -x cl");
            Self::command().error(ErrorKind::ArgumentConflict, fault).exit();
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
        let lowers = self.options.target.is_some() || self.options.passes.is_some();
        let named = self.ending().filter(|_| self.emit.is_none()).zip(self.options.target);
        let named = named.as_ref().map(|(ending, target)| (&**ending, *target));
        Some(match output {
            _ if self.inputs.iter().filter(|input| *input == "-").count() > 1 => {
                "standard input can be read only once"
            }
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
            Some(_)
                if matches!(named, Some(("spv", Target::R600 | Target::Cuda | Target::Nvcl))) =>
            {
                "only spirv and vulkan write a .spv file; rename the output, or give --emit"
            }
            Some(_)
                if matches!(
                    named,
                    Some(("ptx", Target::R600 | Target::Spirv | Target::Vulkan))
                ) =>
            {
                "only cuda and nvcl write a .ptx file; rename the output, or give --emit"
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
        let mut options = self.options.clone();
        // The traces of several threads would be mixed up.
        options.jobs = self.traces_passes().then_some(NonZeroUsize::MIN).or(options.jobs);
        options
    }

    /// None if the input is IR.
    pub fn source(&self, input: &Path) -> Option<Source> {
        let language = Language::of(input, self.language);
        let mut source = (language != Language::Ir).then(|| Source::new(input))?;
        source.clang = self.clang.clone().unwrap_or(source.clang);
        source.flags.extend(self.macros.values().flatten().cloned());
        for (flag, values) in [("-I", &self.folders), ("-include", &self.headers)] {
            source.flags.extend(values.iter().flat_map(|value| [flag.into(), value.clone()]));
        }
        source.flags.extend(self.debug_info.then(|| "-g".into()));
        source.flags.extend(self.clang_flags.iter().cloned());
        // A version of OpenCL C is meant for the other inputs.
        if language == Language::Clcpp && !source.standard().is_some_and(|it| it.contains("++")) {
            source.flags.push("-cl-std=CLC++".into());
        }
        Some(source)
    }

    /// Flags that are allowed, but will not do what the user seems to expect.
    pub fn warning(&self) -> Option<String> {
        let (_, format) = self.output()?;
        if format.is_code() {
            let reason = "LLVM's back end writes no source lines";
            return (self.debug_info && self.options.target == Some(Target::Spirv))
                .then(|| format!("-g has no effect on the code for spirv: {reason}"));
        }
        let ending =
            self.ending().filter(|it| self.emit.is_none() && (it == "spv" || it == "ptx"))?;
        Some(format!("without --target or --emit, the .{ending} file gets LLVM IR"))
    }

    fn ending(&self) -> Option<String> {
        Some(self.output.as_ref()?.extension()?.to_str()?.to_ascii_lowercase())
    }

    pub fn output(&self) -> Option<(Destination, Format)> {
        let destination = self.output.as_deref().map_or(Destination::Stdout, Destination::of);
        let usual = match self.options.target.and_then(|_| self.ending()).as_deref() {
            Some("spv" | "o") => Format::Object,
            Some("ptx" | "s") => Format::Assembly,
            Some("ll") => Format::Ir,
            _ if self.text => Format::Ir,
            _ => Format::Bitcode,
        };
        (!self.disable_output).then_some((destination, self.emit.unwrap_or(usual)))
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
