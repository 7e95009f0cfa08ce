//! `libocl_opt.so`: the passes for `opt -load-pass-plugin`, and whole targets for
//! `clang -fpass-plugin`. `docs/plugin.md` has the user's side.

mod flags;
mod report;

use std::cell::Cell;
use std::ffi::CStr;
use std::path::Path;
use std::sync::LazyLock;

use inkwell::module::Module;
use inkwell::targets::FileType;
use ocl_reflection::Reflection;

use self::flags::{FLAGS, OPTIONS, is_in_opt};
use self::report::reporting;
use crate::analysis::kernel;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::ModuleExt;
use crate::llvm::plugin::{Plugin, PluginInfo, Report};
use crate::options::{Level, Options};
use crate::pass::session::Session;
use crate::pipeline::runner::run_pass;
use crate::pipeline::targets::{self, BACKENDS};
use crate::pipeline::{self, output, table, tie};
use crate::{Format, Target};

/// The entry point that LLVM looks for.
#[allow(unsafe_code)]
// SAFETY: the name is reserved for this purpose. A crate that defines it too turns the feature off.
#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    // The host reads its command line next.
    LazyLock::force(&FLAGS);
    PluginInfo::of::<Passes>()
}

/// The pass that stands for `--target`.
const LOWER: &CStr = c"ocl-lower";
const LEVELS: [Level; 4] = [Level::O0, Level::O1, Level::O2, Level::O3];

/// What clang's pipeline did to the module that its back end gets next.
#[derive(Clone, Copy)]
enum Outcome {
    Untouched,
    Lowered(Target),
    Refused,
}

thread_local! {
    // LLVM gives the hook before code generation no data of its own.
    static OUTCOME: Cell<Outcome> = const { Cell::new(Outcome::Untouched) };
}

#[derive(Default)]
struct Passes {
    /// Shared by the named passes of one pipeline.
    session: Option<Session<'static>>,
}

impl Plugin for Passes {
    const NAME: &CStr = c"ocl-opt";
    const VERSION: &CStr =
        match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
            Ok(version) => version,
            Err(_) => panic!("a version has no NUL"),
        };
    const START: &CStr = LOWER;

    fn claims(pass: &str) -> bool {
        table::parse(pass).is_some() || parse_lower(pass).is_some()
    }

    fn run(&mut self, module: &Module, pass: &str) -> bool {
        let outcome = reporting(module, || match parse_lower(pass) {
            Some((target, level)) => {
                let target = target.or_else(|| target_of(module)).ok_or_else(|| {
                    Diagnostic::usage(format!("'{}' implies no target", module.triple()))
                        .help("name one, as in ocl-lower<spirv>")
                })?;
                lower(module, target, level)
            }
            None => self.run_named(module, pass),
        });
        outcome.is_some()
    }

    /// `opt` is told what to run, and its `default<O2>` must mean what it means to ocl-opt.
    fn joins_default_pipelines() -> bool {
        !is_in_opt()
    }

    fn start(&mut self, module: &Module, level: u32) -> bool {
        // CUDA and OpenMP share the triples, and a library of helpers is lowered with its kernels.
        let is_program = !module.named_metadata("opencl.ocl.version").is_empty()
            && !kernel::functions(module).is_empty();
        let Some(target) = target_of(module).filter(|_| is_program) else {
            if FLAGS.reflect.values().next().is_some() {
                let message =
                    "-ocl-reflect is ignored: there is no OpenCL kernel for R600 or NVPTX";
                Report::Warning.send(module, message);
            }
            OUTCOME.set(Outcome::Untouched);
            return true;
        };
        let lowered =
            reporting(module, || lower(module, target, LEVELS.get(level as usize).copied()));
        OUTCOME.set(lowered.map_or(Outcome::Refused, |()| Outcome::Lowered(target)));
        // The target has optimised the module, and then made it fit the back end and checked that
        // it does. Clang's optimiser would undo that.
        false
    }

    /// The module was checked against the back end as ocl-opt sets it up. Clang's differs in its
    /// level and its default processor, and must not see a refused module at all.
    fn generate(module: &Module, file_type: FileType) -> Option<Vec<u8>> {
        let target = match OUTCOME.replace(Outcome::Untouched) {
            Outcome::Untouched => return None,
            Outcome::Refused => return Some(Vec::new()),
            Outcome::Lowered(target) => Some(target),
        };
        let format = if file_type == FileType::Object { Format::Object } else { Format::Assembly };
        let emit = || output::emit(module, format, &Options { target, ..OPTIONS.clone()? });
        Some(reporting(module, emit).unwrap_or_default())
    }
}

impl Passes {
    fn run_named(&mut self, module: &Module, pass: &str) -> Result<()> {
        let options = OPTIONS.as_ref().map_err(Error::clone)?;
        let session = (self.session)
            .get_or_insert_with(|| Session::new(options, targets::cpu(module, options)));
        tie::resume(module, session)?;
        run_pass(module, session, pass);
        // No pass knows that it is the last, so each hands over what there is so far.
        session.take_errors()?;
        let Some(reflection) = session.reflection.clone() else { return Ok(()) };
        let reflection = pipeline::of_remaining_kernels(module, reflection);
        tie::suspend(module, &reflection);
        reflect(Some(reflection))
    }
}

/// The target and the level of `ocl-lower<TARGET;LEVEL>`. Either may be left out.
fn parse_lower(text: &str) -> Option<(Option<Target>, Option<Level>)> {
    let (name, words) = table::split(text)?;
    let (mut target, mut level) = (None, None);
    for word in words {
        match BACKENDS.iter().find(|backend| backend.isa.target.name() == word) {
            Some(backend) => target = Some(backend.isa.target),
            None => level = Some(LEVELS.into_iter().find(|level| format!("{level:?}") == word)?),
        }
    }
    (name.as_bytes() == LOWER.to_bytes()).then_some((target, level))
}

/// The target that the triple implies. A SPIR module may be meant for any consumer, so it has none.
fn target_of(module: &Module) -> Option<Target> {
    let triple = module.triple();
    let mut parts = triple.split('-');
    match parts.next()? {
        "r600" => Some(Target::R600),
        // The second is libclc's spelling.
        "nvptx64" if parts.any(|part| matches!(part, "nvcl" | "nvidiacl")) => Some(Target::Nvcl),
        "nvptx64" => Some(Target::Cuda),
        _ => None,
    }
}

fn lower(module: &Module, target: Target, level: Option<Level>) -> Result<()> {
    let options = Options { target: Some(target), level, ..OPTIONS.clone()? };
    reflect(pipeline::lower(module, &options)?)
}

fn reflect(reflection: Option<Reflection>) -> Result<()> {
    let Some(path) = FLAGS.reflect.values().last() else {
        return Ok(());
    };
    let reflection = reflection.ok_or_else(|| {
        Diagnostic::new("the module is already lowered, so there is nothing to reflect")
    })?;
    std::fs::write(&path, reflection.to_json()).map_err(|cause| {
        Diagnostic::new(format!("cannot write {}: {cause}", Path::new(&path).display())).into()
    })
}
