//! Runs LLVM's optimiser on the [parts](Partition) of a module side by side.
//!
//! Each part has its own copy of the helpers that it calls, so one that is not inlined may be in
//! the result more than once. Variables are never copied.

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};

use super::jobs;
use super::partition::Partition;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{self, CustomPasses, Machine, ModuleExt, Part, Pipeline, Value};
use crate::pass::session::Session;

/// A module or a part of one, with what LLVM's own passes need.
pub struct Stock<'a, 'ctx> {
    pub module: &'a Module<'ctx>,
    pub machine: Option<Machine>,
    verify_each: bool,
}

impl Stock<'_, '_> {
    pub fn run(&self, passes: &str) -> Result<(), String> {
        let (machine, verify_each) = (self.machine.as_ref(), self.verify_each);
        Pipeline { text: passes, machine, vectorize: false, verify_each }
            .run(self.module, &mut OnlyLlvm)
            .map(|parsed| parsed.expect("LLVM knows these passes"))
    }
}

/// `passes` are LLVM's own.
pub fn run(module: &Module, session: &Session, passes: &str) -> Result<()> {
    on_parts(module, session, |part| part.run(passes))
}

pub fn on_parts(
    module: &Module,
    session: &Session,
    work: impl Fn(&Stock) -> Result<(), String> + Sync,
) -> Result<()> {
    let (cpu, options) = (&session.cpu, session.options);
    let optimize = |module: &Module| {
        let machine = Machine::new(&module.triple(), cpu, OptimizationLevel::Default);
        work(&Stock { module, machine, verify_each: options.verify_each })
    };
    let failed = |cause| Diagnostic::new("one of LLVM's passes failed").note(cause);
    let Some(partition) = Partition::of(module) else {
        return Ok(optimize(module).map_err(failed)?);
    };

    // With this linkage no part takes a variable for its own, and the linker keeps one of them.
    let mut linkages = Vec::new();
    for variable in module.get_globals().filter(|&variable| partition.is_shared(variable)) {
        linkages.push((Value::of(variable).name(), variable.get_linkage()));
        variable.set_linkage(Linkage::WeakODR);
    }
    let bitcode = &module.bitcode();
    let parts = jobs::map(options.jobs, &partition.0, |names| {
        let context = Context::create();
        let part = Part { bitcode, names: Some(names) }.load(&context)?;
        optimize(&part).map(|()| part.bitcode())
    });
    let parts: Vec<_> = parts.into_iter().collect::<Result<_, _>>().map_err(failed)?;
    llvm::replace_with_parts(module, &parts).map_err(Diagnostic::bug)?;
    for (name, linkage) in linkages {
        module.get_global(&name).inspect(|variable| variable.set_linkage(linkage));
    }
    Ok(())
}

struct OnlyLlvm;

impl CustomPasses for OnlyLlvm {
    fn claims(&self, _: &str) -> bool {
        false
    }

    fn run(&mut self, _: &str) -> bool {
        unreachable!("it claims no pass")
    }
}
