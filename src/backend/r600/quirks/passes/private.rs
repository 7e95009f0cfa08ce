//! `r600-protect-private`: makes every access of private memory a whole word at a run-time address.
//!
//! ```llvm
//! store i16 %x, ptr %p     =>     %old = load volatile i32, ptr (word of %p + %zero)
//!                                 store volatile i32 (%old with %x), ptr (word of %p + %zero)
//! ```

use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::Alloca;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::backend::r600::isa::{space, target_data};
use crate::backend::r600::quirks::{
    private_lifetimes, private_register_count, private_store_order, private_subwords,
};
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::options::Options;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "r600-protect-private",
    summary: "reach private memory by whole words, at variable addresses",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let (data, options) = (target_data(module), session.options);
    session.for_each_kernel(module, |kernel| {
        lower(module, kernel.function, &data, options);
        Ok(())
    });
    Ok(())
}

fn lower<'ctx>(
    module: &Module<'ctx>,
    kernel: FunctionValue<'ctx>,
    data: &TargetData,
    options: &Options,
) {
    let slots = || kernel.instructions().into_iter().filter(|slot| slot.get_opcode() == Alloca);
    let accesses = || kernel.instructions().into_iter().filter(|&access| is_private(access));
    let widens = private_subwords::QUIRK.is_on(options);
    if private_lifetimes::QUIRK.is_on(options) {
        private_lifetimes::erase(kernel);
    }
    if widens {
        slots().for_each(private_subwords::pad);
    }
    if accesses().next().is_none() {
        return;
    }
    let zero = match private_store_order::QUIRK.is_on(options) {
        true => private_store_order::zero(module, kernel),
        false => Value::word(module.get_context(), 0),
    };
    for access in accesses() {
        match widens && private_subwords::can_widen(access) {
            true => private_subwords::widen(access, zero, data),
            false => private_store_order::add_to_address(access, zero),
        }
    }
    if widens {
        accesses()
            .for_each(|access| access.set_volatile(true).expect("the instruction accesses memory"));
    }
    if private_register_count::QUIRK.is_on(options) {
        slots().for_each(private_register_count::touch_last_word);
    }
}

fn is_private(access: InstructionValue) -> bool {
    access.accessed_pointer().and_then(|at| at.ty().address_space()) == Some(space::PRIVATE)
}
