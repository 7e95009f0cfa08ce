//! Runs steps on a module.

use inkwell::module::Module;

use super::stage;
use super::table::{self, Call};
use crate::backend::Backend;
use crate::builtins::quirks::scalar_exponent;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{CustomPasses, Machine, Pipeline};
use crate::pass::Run;
use crate::pass::Step::{self, Llvm, LlvmForQuirk, Ours};
use crate::pass::session::Session;
use crate::resolve::{
    address_copies, inline, internalize, lane_stores, library_names, undefined_lanes,
};

/// Leaves the kernels that the options choose, and what they use.
pub static SELECT_KERNELS: [Step; 3] =
    [Ours(&internalize::PASS), Llvm("globaldce"), Ours(&inline::PASS)];

/// The steps that every target starts with. They must see the IR before any optimiser does.
fn front_half() -> Vec<Step> {
    let mut steps = vec![Ours(&library_names::PASS)];
    steps.extend(SELECT_KERNELS);
    steps.extend([
        Ours(&lane_stores::PASS),
        Ours(&undefined_lanes::PASS),
        Ours(&scalar_exponent::PASS),
        Ours(&address_copies::PASS),
    ]);
    steps
}

pub struct Runner<'a, 'ctx> {
    pub module: &'a Module<'ctx>,
    pub machine: Option<&'a Machine>,
    pub vectorize: bool,
    pub session: Session<'a>,
    /// Whether a pass has failed in a way that the next cannot go on from.
    pub has_halted: bool,
}

impl Runner<'_, '_> {
    /// Returns the assembly, if it is wanted and the pipeline makes it anyway.
    pub fn run_target(
        &mut self,
        backend: &Backend,
        wants_assembly: bool,
    ) -> Result<Option<Vec<u8>>> {
        let mut steps = [backend.first_steps, &front_half()].concat();
        steps.extend((backend.pipeline)(self.session.options.target_level()));
        let Some(last_step) = backend.last_step_with_assembly.filter(|_| wants_assembly) else {
            return self.run_steps(&steps).map(|()| None);
        };
        self.run_steps(&steps[..steps.len() - 1])?;
        let outcome =
            if self.has_halted { Ok(None) } else { last_step(self.module, &mut self.session) };
        Ok(outcome
            .map_err(|error| self.session.diagnostics.extend(error.diagnostics))
            .unwrap_or(None))
    }

    /// Our passes go through LLVM's pass manager too, so that its flags can print and time them.
    pub fn run_steps(&mut self, steps: &[Step]) -> Result<()> {
        let names = steps.iter().filter_map(|step| match *step {
            Ours(pass) => Some(pass.name),
            Llvm(names) => Some(names),
            LlvmForQuirk(quirk, names) => quirk.is_on(self.session.options).then_some(names),
        });
        self.run_text(&Vec::from_iter(names).join(","))
    }

    /// `text` is in `opt`'s syntax.
    pub fn run_text(&mut self, text: &str) -> Result<()> {
        let (machine, vectorize) = (self.machine, self.vectorize);
        let verify_each = self.session.options.verify_each;
        let outcome = Pipeline { text, machine, vectorize, verify_each }.run(self.module, self);
        let parsed =
            outcome.map_err(|cause| Diagnostic::new("one of LLVM's passes failed").note(cause))?;
        let help = "-print-passes lists the passes; ours are module passes";
        Ok(parsed.map_err(|cause| Diagnostic::usage(cause).help(help))?)
    }
}

impl CustomPasses for Runner<'_, '_> {
    fn claims(&self, text: &str) -> bool {
        table::parse(text).is_some()
    }

    fn run(&mut self, text: &str) -> bool {
        self.has_halted = !run_pass(self.module, &mut self.session, text);
        !self.has_halted
    }
}

/// Runs one of our passes, given as text that [`table::parse`] accepts. Its errors go to the
/// session. Returns false if the pipeline cannot go on.
pub fn run_pass(module: &Module, session: &mut Session, text: &str) -> bool {
    let Call { pass, isa, parameters } = table::parse(text).expect("only claimed passes run");
    let fits = isa.map_or(Ok(()), |isa| isa.check_architecture(module));
    if isa.is_some() && !table::may_repeat(pass) {
        stage::set_partly_lowered(module);
    }
    let outcome = fits.and_then(|()| match pass.run {
        Run::Plain(run) => run(module, session),
        Run::WithParameters(_, run) => run(module, session, &parameters),
    });
    outcome.map_err(|error| session.diagnostics.extend(error.diagnostics)).is_ok()
}
