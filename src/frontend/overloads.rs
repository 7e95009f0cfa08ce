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
use super::source::Source;
use crate::diagnostic::{Position, Result};
use crate::llvm::{FunctionExt, ModuleExt};
use crate::opencl::{function_name, header};
use crate::options::Options;
use crate::resolve::library_names::OWN_OVERLOAD;

pub struct Compiled<'ctx> {
    /// The source as it was compiled in the end, for any further run of clang.
    pub source: Source,
    /// The module and the warnings.
    pub outcome: Result<(Module<'ctx>, String)>,
    /// The built-ins that the program overloads.
    pub names: BTreeSet<String>,
}

pub fn compile<'ctx>(
    context: &'ctx Context,
    source: &Source,
    options: &Options,
) -> Result<Compiled<'ctx>> {
    let (outcome, mut names) = clang_for(source, options)?.compile_and_list(context);
    // With this flag the user supplies all declarations.
    let has_table = !source.flags.iter().any(|flag| flag == "-cl-no-stdinc");
    names.retain(|name| has_table && header::declares(name));
    if names.is_empty() {
        return Ok(Compiled { source: source.clone(), outcome, names });
    }
    // Where a function of the program cannot be a redeclaration of the built-in with the same
    // parameters, for example because it is `static`, it takes the built-in's place.
    let mut replaced = BTreeSet::new();
    loop {
        let mut source = source.clone();
        source.flags.splice(..0, ["-include".into(), header::PATH.into()]);
        source.files.push((header::PATH.into(), header::excerpt(&names, &replaced).into()));
        let outcome = clang_for(&source, options)?.compile(context);
        let known = replaced.len();
        if let Err(error) = &outcome {
            replaced.extend(clashing_lines(error.diagnostics[0].note.as_deref().unwrap_or("")));
        }
        if replaced.len() == known {
            if let Ok((module, _)) = &outcome {
                mark_definitions(module, &names);
            }
            return Ok(Compiled { source, outcome, names });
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

/// The lines of the header that clang's messages name as an earlier declaration.
fn clashing_lines(messages: &str) -> impl Iterator<Item = usize> {
    messages.lines().filter_map(|line| {
        let position = Position::parse(line.split_once(": note: previous ")?.0)?;
        (position.file == header::PATH).then_some(position.line as usize)
    })
}
