//! Reads the text of `clBuildProgram`'s options.
//!
//! Besides OpenCL's own it may hold those flags of ocl-opt that describe the device or the output.
//! No flag can make the compiler run a program, write a file or print.

use clap::Parser;

use crate::diagnostic::{Diagnostic, Result};
use crate::options::{Format, Options};

/// The flags of [`Options`] that are not the text's to give.
const WITHHELD: [&str; 5] = ["target", "passes", "jobs", "verify-each", "disable-quirk"];

#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true, disable_help_flag = true)]
pub struct Settings {
    #[command(flatten)]
    pub options: Options,
    #[arg(long)]
    pub emit: Option<Format>,
    #[arg(skip)]
    pub clang_flags: Vec<String>,
}

impl Settings {
    pub fn read(text: &str) -> Result<Self> {
        let words = shlex::split(text).filter(|_| !text.contains('\0'));
        let fault = || Diagnostic::usage("the options have an unclosed quote, or a null byte");
        let mut words = words.ok_or_else(fault)?.into_iter();
        let (mut ours, mut clang_flags) = (Vec::new(), Vec::new());
        while let Some(word) = words.next() {
            match &*word {
                "-D" | "-U" | "-I" => {
                    let value = words.next().filter(|value| !value.is_empty());
                    let fault = || Diagnostic::usage(format!("{word} needs a value"));
                    clang_flags.push(format!("{word}{}", value.ok_or_else(fault)?));
                }
                "-create-library" | "-enable-link-options" => {
                    let error = Diagnostic::new(format!("{word} is not supported"));
                    return Err(error.help("give all the sources to one compile").into());
                }
                _ if is_for_clang(&word) => clang_flags.push(word),
                _ => ours.push(for_clap(word)?),
            }
        }
        let parsed = Self::try_parse_from(ours).map_err(Diagnostic::of_flags)?;
        Ok(Self { clang_flags, ..parsed })
    }
}

fn is_for_clang(word: &str) -> bool {
    // `-Wp,` and its like pass on any flag at all.
    let is_warning = word.starts_with("-W") && !word.contains(',');
    let has_start = ["-D", "-U", "-I", "-cl-"].iter().any(|start| word.starts_with(start));
    is_warning || has_start || word == "-w" || word == "-g"
}

/// A long flag may have one dash or two.
fn for_clap(word: String) -> Result<String> {
    let flag = word.trim_start_matches('-');
    let name = flag.split('=').next().unwrap_or_default();
    if flag == word || flag.is_empty() || WITHHELD.contains(&name) {
        return Err(Diagnostic::usage(format!("'{word}' is not an option")).into());
    }
    Ok(format!("{}{flag}", if flag.starts_with('O') { "-" } else { "--" }))
}
