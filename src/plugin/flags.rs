//! What the plugin adds to the host's command line: ocl-opt's own flags, with `ocl-` in front.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::sync::LazyLock;

use clap::{Arg, Args, Command, FromArgMatches};

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::plugin::Flag;
use crate::options::Options;

/// The host has flags of its own for these.
const OF_THE_HOST: [&str; 6] = ["target", "passes", "mtriple", "mcpu", "jobs", "verify-each"];

pub struct Flags {
    pub reflect: Flag,
    /// Each with its name in ocl-opt.
    shared: Vec<(String, Flag)>,
}

fn command() -> Command {
    Options::augment_args(Command::new("ocl-opt").no_binary_name(true).args_override_self(true))
}

pub static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let share = |flag: &Arg| {
        let name = flag.get_long().filter(|name| !OF_THE_HOST.contains(name))?;
        let value = flag.get_value_names().filter(|_| flag.get_action().takes_values());
        let value = value.map(|names| names[0].as_str());
        let help = flag.get_help()?.to_string();
        Some((name.to_owned(), Flag::add(&format!("ocl-{name}"), value, &help)))
    };
    Flags {
        reflect: Flag::add(
            "ocl-reflect",
            Some("FILE"),
            "Write JSON that tells a host what to bind",
        ),
        shared: command().get_arguments().filter_map(share).collect(),
    }
});

/// What the host's command line asks for.
pub static OPTIONS: LazyLock<Result<Options>> = LazyLock::new(|| {
    let mut words = Vec::new();
    for (name, flag) in &FLAGS.shared {
        for value in flag.values() {
            let mut word = OsString::from(format!("--{name}"));
            if !value.is_empty() {
                word.extend(["=".into(), value]);
            }
            words.push(word);
        }
    }
    let options =
        command().try_get_matches_from(words).and_then(|it| Options::from_arg_matches(&it));
    // The host's timers and its printing of IR are not made for threads.
    Ok(Options { jobs: Some(NonZeroUsize::MIN), ..options.map_err(Diagnostic::of_flags)? })
});

pub fn is_in_opt() -> bool {
    Flag::exists(c"passes")
}
