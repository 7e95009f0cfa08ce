//! Runs clang. The module comes from the library where that gives the same result, and otherwise from
//! the program. What clang has found in the source always comes from the library.

use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use inkwell::context::Context;
use inkwell::module::Module;
use serde_json::json;
use tempfile::TempDir;

use super::ir::parse_ir;
use super::source::{Source, default_clang, without_depfile};
use crate::diagnostic::{Diagnostic, Fault, Result};
use crate::llvm;
use crate::llvm::clang::Report;
use crate::llvm::installation::{self, IS_STANDALONE};

/// Flags that the library treats as the program does, and whose value is the next word.
const WITH_VALUE: [&str; 11] = [
    "-D",
    "-U",
    "-I",
    "-idirafter",
    "-include",
    "-iquote",
    "-isystem",
    "-MF",
    "-MT",
    "-MQ",
    "-header-include-file",
];

/// The starts of other such flags. The rest may print, load a plugin or set LLVM's own options.
const STARTS: [&str; 17] = [
    "-D",
    "-U",
    "-I",
    "-W",
    "-MD",
    "-MF",
    "-MT",
    "-MQ",
    "-cl-",
    "-debug-info-kind=",
    "-gline-tables-only",
    "-fbracket-depth=",
    "-fdebug-compilation-dir=",
    "-ferror-limit=",
    "-ffp-contract=",
    "-fno-discard-value-names",
    "-sys-header-deps",
];

/// What came of a run of clang.
pub struct Outcome<'ctx> {
    /// None if clang has refused the source.
    pub module: Option<Module<'ctx>>,
    pub report: Report,
}

/// A command line for one source.
pub struct Clang<'a> {
    source: &'a Source,
    flags: Vec<OsString>,
    may_skip_bodies: bool,
}

impl<'a> Clang<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, flags: Vec::new(), may_skip_bodies: false }
    }

    /// Says that only the kernels' signatures matter, which the library gives much sooner.
    pub fn for_signatures(self) -> Self {
        Self { may_skip_bodies: true, ..self }
    }

    pub fn arg(&mut self, flag: impl Into<OsString>) {
        self.flags.push(flag.into());
    }

    pub fn args(&mut self, flags: impl IntoIterator<Item: Into<OsString>>) {
        self.flags.extend(flags.into_iter().map(Into::into));
    }

    pub fn compile<'ctx>(&self, context: &'ctx Context) -> Result<Outcome<'ctx>> {
        let Source { path, clang, flags, .. } = self.source;
        let name = path.display().to_string();
        let (is_default, unsuitable) = (*clang == default_clang(), unsuitable_flag(flags));
        let (module, report) = if is_default && unsuitable.is_none() {
            self.run_library(Some(context))?
        } else if let Some(flag) = unsuitable.filter(|_| is_default && IS_STANDALONE) {
            let error = Diagnostic::new(format!("the built-in clang does not take '{flag}'"));
            let error = error.help("name a clang 22 with --clang");
            return Err(error.blaming(Fault::Installation).into());
        } else {
            let Output { status, stdout, stderr } = self.run_program()?;
            let module = status.success().then(|| parse_ir(context, &stdout, &name)).transpose()?;
            let found = Self { flags: without_depfile(&self.flags), ..*self }.check()?;
            (module, Report { log: String::from_utf8_lossy(&stderr).into_owned(), ..found })
        };
        Ok(Outcome { module: module.inspect(|module| module.set_name(&name)), report })
    }

    /// Reads the source, and makes no module.
    pub fn check(&self) -> Result<Report> {
        Ok(self.run_library(None)?.1)
    }

    fn input(&self) -> PathBuf {
        // With `./` in front, a name is not taken for a flag or for a file of flags.
        match self.source.path.as_os_str().as_encoded_bytes() {
            [b'-' | b'@', ..] => Path::new(".").join(&self.source.path),
            _ => self.source.path.clone(),
        }
    }

    fn run_library<'ctx>(
        &self,
        context: Option<&'ctx Context>,
    ) -> Result<(Option<Module<'ctx>>, Report)> {
        let mut command = vec![default_clang().into(), "-fno-color-diagnostics".into()];
        if let Some(folder) = installation::private_folder() {
            command.extend(["-resource-dir".into(), folder.into()]);
        }
        command.extend(self.flags.iter().cloned().chain([self.input().into()]));
        llvm::clang::run(context, self.may_skip_bodies, &command, &self.source.files).map_err(
            |cause| {
                let error = Diagnostic::new(format!("cannot run clang's library: {cause}"));
                error
                    .help(installation::remedy("libclang-cpp22"))
                    .blaming(Fault::Installation)
                    .into()
            },
        )
    }

    fn run_program(&self) -> Result<Output> {
        let mut clang = Command::new(&self.source.clang);
        llvm::end_with_this_process(&mut clang);
        clang.args(["-c", "-emit-llvm", "-o", "-"]).args(&self.flags);
        let _folder = self
            .add_files(&mut clang)
            .map_err(|cause| Diagnostic::new(format!("cannot make a temporary file: {cause}")))?;
        clang.output().map_err(|cause| {
            let error =
                Diagnostic::new(format!("cannot run {}: {cause}", self.source.clang.display()));
            error
                .help("install clang-22, or name it with --clang")
                .blaming(Fault::Installation)
                .into()
        })
    }

    /// Adds the input to the command. Files in memory are written to a temporary folder, which the
    /// caller must keep until clang has ended.
    fn add_files(&self, clang: &mut Command) -> io::Result<Option<TempDir>> {
        let Source { path, files, .. } = self.source;
        let in_memory = files.iter().find(|(name, _)| name == path).map(|(_, text)| text.clone());
        // The program hands the bare name to its second stage, which would read `@k.cl` for flags.
        let is_misread = path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'@');
        match in_memory.or_else(|| is_misread.then(|| std::fs::read(path).ok()).flatten()) {
            None => clang.arg(self.input()).stdin(Stdio::null()),
            // Clang's driver looks for its input on the disk alone.
            Some(text) => {
                let mut input = tempfile::tempfile()?;
                writeln!(input, "#line 1 {}", json!(path.to_string_lossy()))?;
                input.write_all(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text))?;
                input.rewind()?;
                let folder = Path::new(".").join(path).with_file_name("");
                clang.arg("-iquote").arg(folder).arg("-").stdin(input)
            }
        };
        (!files.is_empty()).then(|| overlay(clang, files)).transpose()
    }
}

/// The first flag that only the program takes.
fn unsuitable_flag(flags: &[OsString]) -> Option<String> {
    let mut words = flags.iter().map(|flag| flag.to_string_lossy()).filter(|it| it != "-Xclang");
    while let Some(word) = words.next() {
        // `-Wp,` and its like pass on any flag at all.
        let forwards = word.starts_with("-W") && word.contains(',');
        let is_known = STARTS.iter().any(|start| word.starts_with(start)) && !forwards;
        if WITH_VALUE.contains(&&*word) {
            words.next();
        } else if !is_known && word != "-g" && word != "-w" {
            return Some(word.into_owned());
        }
    }
    None
}

fn overlay(clang: &mut Command, files: &[(PathBuf, Vec<u8>)]) -> io::Result<TempDir> {
    let (folder, mut roots) = (tempfile::tempdir()?, Vec::new());
    for (index, (name, text)) in files.iter().enumerate() {
        let copy = folder.path().join(index.to_string());
        std::fs::write(&copy, text)?;
        let (name, copy) = (name.to_string_lossy(), copy.to_string_lossy());
        roots.push(json!({"type": "file", "name": name, "external-contents": copy}));
    }
    let list = folder.path().join("overlay.json");
    let text = json!({"version": 0, "use-external-names": false, "roots": roots}).to_string();
    std::fs::write(&list, text)?;
    clang.arg("-ivfsoverlay").arg(list);
    Ok(folder)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_known_flags_go_to_the_library() {
        let suits = |text: &str| {
            super::unsuitable_flag(&Vec::from_iter(text.split(' ').map(Into::into))).is_none()
        };
        assert!(suits("-D -v -Ia -Wall -g -Xclang -header-include-file -Xclang list"));
        for flags in ["-v", "-Xclang -ast-dump", "-mllvm -debug", "-Wp,-v", "-DX @more"] {
            assert!(!suits(flags), "{flags}");
        }
    }
}
