//! Inlining that cannot run away.

use std::collections::HashSet;

use inkwell::values::{FunctionValue, InstructionValue};

use crate::analysis::calls::InlinedSizes;
use crate::analysis::kernel::Kernel;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, demangle};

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
    pub fn inline_into(&mut self, kernel: &Kernel<'ctx>) -> Result<()> {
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
