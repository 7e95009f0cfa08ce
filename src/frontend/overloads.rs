//! Keeps a program's own overload of a built-in function from hiding the others.
//!
//! Clang declares a built-in only when it finds nothing else of that name. So after
//! `int fmax(int, int)`, a call on two floats would silently convert them. Reading `opencl-c.h` for
//! every program would take longer than compiling most, and would clash with helpers that merely
//! share a built-in's name. So only a program that has such an overload is compiled again, with
//! the header's declarations of just those names.

use std::collections::BTreeSet;

use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::Module;

use super::clang::clang_for;
use super::run::Outcome;
use super::source::Source;
use super::{atomics, header};
use crate::diagnostic::Result;
use crate::llvm::clang::{Kind, Report};
use crate::llvm::{FunctionExt, ModuleExt};
use crate::opencl::function_name;
use crate::options::Options;
use crate::resolve::library_names::OWN_OVERLOAD;

/// Also returns the source as it was compiled in the end, for any further run of clang. The report
/// lists only the overloads of built-ins.
pub fn compile<'ctx>(
    context: &'ctx Context,
    source: &Source,
    options: &Options,
) -> Result<(Source, Outcome<'ctx>)> {
    let mut first = clang_for(source, options)?.compile(context)?;
    // With this flag the user supplies all declarations.
    let has_table = !source.has_flag("-cl-no-stdinc");
    first.report.overloads.retain(|name| has_table && header::declares(name));
    if first.report.overloads.is_empty() {
        return Ok((source.clone(), first));
    }
    // Where a function of the program cannot be a redeclaration of the built-in with the same
    // parameters, for example because it is `static`, it takes the built-in's place.
    let (names, mut replaced) = (first.report.overloads, BTreeSet::new());
    loop {
        let mut source = source.clone();
        source.flags.splice(..0, ["-include".into(), header::PATH.into()]);
        source.files.push((header::PATH.into(), header::excerpt(&names, &replaced).into()));
        let mut outcome = clang_for(&source, options)?.compile(context)?;
        let known = replaced.len();
        match &outcome.module {
            Some(module) => mark_definitions(module, &names),
            None => {
                replaced.extend(clashing_lines(&outcome.report).chain(rival_lines(&outcome.report)))
            }
        }
        if replaced.len() == known {
            outcome.report.overloads = names;
            return Ok((source, outcome));
        }
    }
}

fn mark_definitions(module: &Module, names: &BTreeSet<String>) {
    let mark = module.get_context().create_string_attribute(OWN_OVERLOAD, "");
    for function in module.definitions() {
        if names.contains(function_name(&function.name())) {
            function.add_attribute(AttributeLoc::Function, mark);
        }
    }
}

/// The lines of the header that a declaration of the program clashes with.
fn clashing_lines(report: &Report) -> impl Iterator<Item = usize> {
    let notes = report.diagnostics.iter().filter(|it| it.kind == Kind::EarlierDeclaration);
    notes.filter(|it| it.position.0 == header::PATH).map(|it| it.position.1 as usize)
}

/// To clang, a `long *` suits the program's atomic function for `ulong *` no better than the built-in
/// for `int *`. The program means its own, so the built-ins that it has no use for make way.
fn rival_lines(report: &Report) -> impl Iterator<Item = usize> {
    let ambiguous = atomics::refused_in(report);
    let rivals = report.spare_overloads.iter().filter(move |(name, _)| ambiguous.contains(name));
    rivals.map(|&(_, line)| line as usize)
}
