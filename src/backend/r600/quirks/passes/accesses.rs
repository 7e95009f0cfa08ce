//! `r600-split-accesses`: splits loads and stores into aligned scalars and vectors of words.
//!
//! ```llvm
//! %v = load <2 x float>, ptr %p     =>     %x = load i32, ptr %p
//!                                          %y = load i32, ptr (%p + 4)
//! ```
//!
//! Run `scalarizer` afterwards, to remove the vectors that this pass reassembles from the pieces.

use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::values::InstructionValue;

use crate::backend::r600::isa::target_data;
use crate::backend::r600::quirks::{
    odd_addresses, private_vectors, register_pairs, short_vectors, splitting, unaligned_accesses,
    vector_parameters,
};
use crate::diagnostic::Result;
use crate::legalize::fields::expand_bitcast;
use crate::llvm::FunctionExt;
use crate::options::Options;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "r600-split-accesses",
    summary: "split accesses that are unaligned, or of an odd size",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let (data, options) = (target_data(module), session.options);
    session.for_each_kernel(module, |kernel| {
        if short_vectors::QUIRK.is_on(options) {
            short_vectors::forbid_new_ones(kernel.function);
        }
        if private_vectors::QUIRK.is_on(options) {
            private_vectors::forbid(kernel.function);
        }
        if odd_addresses::QUIRK.is_on(options) {
            odd_addresses::guard(kernel.function, &data);
        }
        for instruction in kernel.function.instructions() {
            if splitting::can_split(instruction) {
                split_if_needed(instruction, &data, options);
            } else if short_vectors::QUIRK.is_on(options)
                && short_vectors::regroups_lanes(instruction)
            {
                expand_bitcast(instruction, &data);
            }
        }
        if vector_parameters::QUIRK.is_on(options) {
            vector_parameters::hide_lanes(module, kernel);
        }
        Ok(())
    });
    Ok(())
}

fn split_if_needed(access: InstructionValue, data: &TargetData, options: &Options) {
    let is_pair = register_pairs::QUIRK.is_on(options) && register_pairs::affects(access);
    if is_pair
        || (short_vectors::QUIRK.is_on(options) && short_vectors::affects(access))
        || (unaligned_accesses::QUIRK.is_on(options) && unaligned_accesses::affects(access))
    {
        splitting::split(access, data, is_pair);
    }
}
