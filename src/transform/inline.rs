//! Inlining that cannot run away.

use std::collections::HashSet;

use inkwell::module::Module;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::analysis::calls::{InlinedSizes, with_callers};
use crate::analysis::kernel::{self, Kernel};
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, demangle};
use crate::session::Session;

/// The most instructions that one kernel may grow to.
const MAX_INSTRUCTIONS: u64 = 1_000_000;

/// Inlines a fixed set of functions into kernels.
pub struct Inliner<'ctx> {
    functions: HashSet<FunctionValue<'ctx>>,
    sizes: InlinedSizes<'ctx>,
    /// Completes "it must be inlined because".
    reason: &'static str,
}

impl<'ctx> Inliner<'ctx> {
    pub fn new(functions: HashSet<FunctionValue<'ctx>>, reason: &'static str) -> Self {
        Self { functions, sizes: InlinedSizes::default(), reason }
    }

    /// Refuses recursion and runaway growth.
    pub fn check(&mut self, kernel: &Kernel<'ctx>) -> Result<()> {
        let reason = self.reason;
        let error = match self.sizes.of(kernel.function, &self.functions) {
            Ok(..=MAX_INSTRUCTIONS) => return Ok(()),
            Ok(size) => kernel
                .error(format!(
                    "inlining would give {size} instructions; the limit is {MAX_INSTRUCTIONS}"
                ))
                .note(format!("its helpers must be inlined because {reason}"))
                .help("call helpers from loops instead of repeating the calls"),
            Err(call) => {
                let name = callee_name(call);
                let message =
                    format!("'{name}' is recursive, but must be inlined because {reason}");
                kernel.error_at(call, message).help("OpenCL C forbids recursion; write a loop")
            }
        };
        Err(error.into())
    }

    /// Works from the kernel down, so that the cost is the size of the result.
    fn inline_into(&mut self, kernel: &Kernel<'ctx>) -> Result<()> {
        self.check(kernel)?;
        // Last call first: inlining moves the rest of the call's block.
        let mut pending = kernel.function.instructions();
        while let Some(call) = pending.pop() {
            if call.callee().is_some_and(|callee| self.functions.contains(&callee)) {
                pending.extend(inline_call(kernel, call)?);
            }
        }
        Ok(())
    }
}

/// Inlines `functions`, and all that lead to them, into the kernels, and erases the helpers that
/// this leaves unused. Returns the kernels that hold their code now.
pub fn inline_everywhere<'ctx>(
    module: &Module<'ctx>,
    session: &mut Session,
    functions: Vec<FunctionValue<'ctx>>,
    reason: &'static str,
) -> HashSet<FunctionValue<'ctx>> {
    let inlined = with_callers(functions);
    let kernels: HashSet<_> = kernel::functions(module).into_iter().collect();
    let mut inliner = Inliner::new(inlined.clone(), reason);
    let changed = session.for_each_kernel(module, |kernel| {
        let is_affected = inlined.contains(&kernel.function);
        is_affected.then(|| inliner.inline_into(kernel).map(|()| kernel.function)).transpose()
    });
    if !kernels.is_empty() {
        erase_unreferenced(inlined.difference(&kernels).copied().collect());
    }
    changed.into_iter().flatten().collect()
}

/// An external copy of an inlined helper goes too: what made it need inlining is still in it.
fn erase_unreferenced(mut helpers: HashSet<FunctionValue>) {
    let mut pending: Vec<_> = helpers.iter().copied().collect();
    while let Some(helper) = pending.pop() {
        if helpers.contains(&helper) && !helper.is_referenced() {
            pending.extend(helper.instructions().into_iter().filter_map(InstructionExt::callee));
            helpers.remove(&helper);
            helper.erase();
        }
    }
}

/// Inlines one call, and returns the calls that came with the body.
pub fn inline_call<'ctx>(
    kernel: &Kernel<'ctx>,
    call: InstructionValue<'ctx>,
) -> Result<Vec<InstructionValue<'ctx>>> {
    call.inline().map_err(|reason| {
        let message = format!("'{}' cannot be inlined: {reason}", callee_name(call));
        kernel.error_at(call, message).help("call it directly, as it is declared").into()
    })
}

fn callee_name(call: InstructionValue) -> String {
    demangle(&call.callee().map(FunctionExt::name).unwrap_or_default())
}
