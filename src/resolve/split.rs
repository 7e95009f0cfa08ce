//! Splits an access whose handle has several origins into one access for each.
//!
//! Every select or phi of handles gets a shadow: a matching select or phi of integers, one for each
//! origin. An access then tests the shadow to choose its origin. Unlike copying the access into the
//! phi's predecessors, this also works in loops that swap two handles.

use std::collections::HashMap;

use inkwell::IntPredicate::EQ;
use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::{InstructionOpcode, InstructionValue};

use super::literal::make_sampler;
use crate::analysis::access::unknown_origin;
use crate::analysis::kernel::Kernel;
use crate::analysis::origin::{self, Origin, Step};
use crate::diagnostic::Result;
use crate::ir::{Cursor, add_input};
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, Value};
use crate::opencl::Builtin;

/// The most combinations of an image and a sampler that one access may choose from.
const MAX_CANDIDATES: usize = 1024;
/// The most accesses that splitting may add to one kernel.
const MAX_COPIES: usize = 50_000;

/// Refuses a kernel whose accesses would be copied too often.
pub fn check_growth<'ctx>(
    kernel: &Kernel<'ctx>,
    calls: &[(InstructionValue<'ctx>, Builtin)],
) -> Result<()> {
    let help = "choose among fewer handles, or use an image array";
    let mut copies = 0;
    for &(call, builtin) in calls {
        let origins = |operand| origin::candidates(call.operand(operand)).origins.len().max(1);
        let count: usize = builtin.handle_operands().map(origins).product();
        copies += count - 1;
        if count > MAX_CANDIDATES {
            let message = format!(
                "an access chooses from {count} combinations of image and sampler; \
                 the limit is {MAX_CANDIDATES}"
            );
            return Err(kernel.error_at(call, message).help(help).into());
        } else if copies > MAX_COPIES {
            let message =
                format!("its choices of images and samplers would add over {MAX_COPIES} accesses");
            return Err(kernel.error(message).help(help).into());
        }
    }
    Ok(())
}

pub struct Splitter<'a, 'ctx> {
    module: &'a Module<'ctx>,
    kernel: &'a Kernel<'ctx>,
    /// An origin's position here is the number that stands for it.
    origins: Vec<Origin>,
    shadows: HashMap<InstructionValue<'ctx>, InstructionValue<'ctx>>,
}

impl<'a, 'ctx> Splitter<'a, 'ctx> {
    pub fn new(module: &'a Module<'ctx>, kernel: &'a Kernel<'ctx>) -> Self {
        Self { module, kernel, origins: Vec::new(), shadows: HashMap::new() }
    }

    pub fn split(&mut self, call: InstructionValue<'ctx>, builtin: Builtin) -> Result<()> {
        let mut calls = vec![call];
        for operand in builtin.handle_operands() {
            let mut copies = Vec::new();
            for call in calls {
                copies.extend(self.split_operand(call, builtin, operand)?);
            }
            calls = copies;
        }
        Ok(())
    }

    /// Removes the choices of handles, which some back ends cannot compile even when unused.
    pub fn finish(self) {
        if !self.shadows.is_empty() {
            self.kernel.function.simplify("instsimplify,adce");
        }
    }

    fn split_operand(
        &mut self,
        call: InstructionValue<'ctx>,
        builtin: Builtin,
        operand: usize,
    ) -> Result<Vec<InstructionValue<'ctx>>> {
        let handle = call.operand(operand);
        if matches!(origin::step(handle), Step::Origin(_)) {
            return Ok(vec![call]);
        }
        let found = origin::candidates(handle);
        let ([], Some((&(_, last), others))) = (&found.unknown[..], found.origins.split_last())
        else {
            return Err(unknown_origin(self.kernel, call, found.unknown.first().copied()));
        };
        let number = self.shadow(handle);
        let mut calls = Vec::new();
        for &(origin, spelling) in others {
            let chosen = Cursor::before(call).icmp(EQ, number, self.number(origin));
            let copy = match builtin {
                Builtin::Query { .. } | Builtin::Getter(_) => select_copy(call, chosen),
                Builtin::Read { .. } | Builtin::Write { .. } => branch_to_copy(call, chosen),
            };
            self.name_origin(copy, operand, spelling)?;
            calls.push(copy);
        }
        self.name_origin(call, operand, last)?;
        calls.push(call);
        Ok(calls)
    }

    /// Makes `origin` the call's operand, in the type that the call takes.
    fn name_origin(
        &self,
        call: InstructionValue<'ctx>,
        operand: usize,
        origin: Value<'ctx>,
    ) -> Result<()> {
        let builder = Builder::before(call);
        let (origin, ty) = (recompute(&builder, origin), call.operand(operand).ty());
        let handle = match origin.as_constant_int() {
            Some(_) if origin.ty() != ty => make_sampler(self.module, &builder, origin, ty),
            _ => builder.cast_handle(origin, ty),
        };
        call.replace_operand(
            operand,
            handle.ok_or_else(|| unknown_origin(self.kernel, call, None))?,
        );
        Ok(())
    }

    fn number(&mut self, origin: Origin) -> Value<'ctx> {
        let known = self.origins.iter().position(|&other| other == origin);
        let index = known.unwrap_or_else(|| {
            self.origins.push(origin);
            self.origins.len() - 1
        });
        Value::word(self.module.get_context(), index as u32)
    }

    /// The number of the origin that `handle` has at run time.
    fn shadow(&mut self, handle: Value<'ctx>) -> Value<'ctx> {
        // Choices can form cycles, so all shadows are made before any gets its inputs.
        let mut made = Vec::new();
        let mut pending = vec![handle];
        while let Some(value) = pending.pop() {
            if let Step::Choice(choice) = origin::step(value)
                && !self.shadows.contains_key(&choice)
            {
                self.shadows.insert(choice, empty_shadow(choice));
                made.push(choice);
                pending.extend(origin::alternatives(choice));
            }
        }
        for choice in made {
            let shadow = self.shadows[&choice];
            if shadow.get_opcode() == InstructionOpcode::Phi {
                for (value, block) in choice.incoming() {
                    add_input(shadow.value(), self.known_shadow(value), block);
                }
            } else {
                shadow.replace_operand(0, choice.operand(0));
                for side in [1, 2] {
                    shadow.replace_operand(side, self.known_shadow(choice.operand(side)));
                }
            }
        }
        self.known_shadow(handle)
    }

    fn known_shadow(&mut self, handle: Value<'ctx>) -> Value<'ctx> {
        match origin::step(handle) {
            Step::Origin(origin) => self.number(origin),
            Step::Choice(choice) => self.shadows[&choice].value(),
            // Any origin is correct here, but branching on poison would be undefined behaviour.
            Step::Undefined | Step::Unknown(_) => Value::word(self.module.get_context(), 0),
        }
    }
}

fn empty_shadow(choice: InstructionValue) -> InstructionValue {
    let cursor = Cursor::before(choice);
    match choice.get_opcode() {
        InstructionOpcode::Phi => cursor
            .phi(cursor.int_type(32))
            .named("origin")
            .as_instruction()
            .expect("a phi is an instruction"),
        _ => cursor.builder.empty_select(cursor.int_type(32), "origin"),
    }
}

/// Repeats the casts and calls that produce an origin, because they may not dominate the access.
fn recompute<'ctx>(builder: &Builder<'ctx>, value: Value<'ctx>) -> Value<'ctx> {
    let Some(instruction) = value.as_instruction() else {
        return value;
    };
    let operands: Vec<_> = value.operands().map(|operand| recompute(builder, operand)).collect();
    let copy = builder.copy(instruction);
    for (index, operand) in operands.into_iter().enumerate() {
        copy.replace_operand(index, operand);
    }
    copy.value()
}

/// `call` becomes `chosen ? copy : call`, both evaluated. Returns the copy.
fn select_copy<'ctx>(call: InstructionValue<'ctx>, chosen: Value<'ctx>) -> InstructionValue<'ctx> {
    let copy = Builder::before(call).copy(call);
    let next = call.get_next_instruction().expect("a call does not end its block");
    let select = Builder::before(next).empty_select(call.value().ty(), "");
    call.value().replace_uses_with(select.value());
    for (index, operand) in [chosen, copy.value(), call.value()].into_iter().enumerate() {
        select.replace_operand(index, operand);
    }
    copy
}

/// `call` becomes `if (chosen) copy else call`. Returns the copy.
fn branch_to_copy<'ctx>(
    call: InstructionValue<'ctx>,
    chosen: Value<'ctx>,
) -> InstructionValue<'ctx> {
    let ([then_end, else_end], ty) = (call.branch_before(chosen), call.value().ty());
    let copy = Builder::before(then_end).copy(call);
    let merge = (!ty.is_void()).then(|| Cursor::before(call).phi(ty));
    call.move_before(else_end);
    if let Some(merge) = merge {
        call.value().replace_uses_with(merge);
        [copy, call].into_iter().for_each(|side| add_input(merge, side.value(), side.block()));
    }
    copy
}
