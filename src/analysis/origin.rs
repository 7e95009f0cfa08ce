//! Traces a handle back to the kernel arguments and literal samplers that it may be.

use std::collections::HashSet;

use inkwell::values::{InstructionOpcode, InstructionValue};

use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::opencl::{SAMPLER_INITIALIZER, function_name};

/// Where a handle begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The kernel's argument with this index.
    Argument(usize),
    /// A sampler with these `CLK_*` bits.
    Literal(u32),
}

/// What is behind a value, once casts are taken off.
pub enum Step<'ctx> {
    Origin(Origin),
    /// A select or a phi.
    Choice(InstructionValue<'ctx>),
    /// `undef` or `poison`, as on a path that never sets the variable.
    Undefined,
    Unknown(Value<'ctx>),
}

/// Everything that a handle may be, in the order found.
#[derive(Default)]
pub struct Candidates<'ctx> {
    /// Each origin, with a value that is that origin and nothing else.
    pub origins: Vec<(Origin, Value<'ctx>)>,
    pub unknown: Vec<Value<'ctx>>,
}

pub fn step(mut handle: Value) -> Step {
    // The bound only matters for a global that is initialised with a cast of itself.
    for _ in 0..64 {
        if handle.is_undefined() {
            return Step::Undefined;
        } else if let Some(function) = handle.parameter_of() {
            let index = function.parameters().iter().position(|&other| other == handle);
            return Step::Origin(Origin::Argument(
                index.expect("a parameter is among its function's"),
            ));
        } else if let Some(bits) = handle.as_constant_int().and_then(|n| n.try_into().ok()) {
            return Step::Origin(Origin::Literal(bits));
        }
        let instruction = handle.as_instruction();
        if let Some(index) = instruction.and_then(clspv_resource) {
            return Step::Origin(Origin::Argument(index));
        } else if let Some(choice) = instruction.filter(|&i| !alternatives(i).is_empty()) {
            return Step::Choice(choice);
        }
        match handle.cast_source().or_else(|| sampler_bits(instruction?)) {
            Some(source) => handle = source,
            None => break,
        }
    }
    Step::Unknown(handle)
}

/// The values that a select or phi chooses from; none for other instructions.
pub fn alternatives(choice: InstructionValue) -> Vec<Value> {
    let operands = choice.value().operands();
    match choice.get_opcode() {
        InstructionOpcode::Phi => operands.collect(),
        InstructionOpcode::Select if choice.operand(0).as_int().is_some() => {
            operands.skip(1).collect()
        }
        _ => Vec::new(),
    }
}

pub fn candidates(handle: Value) -> Candidates {
    let mut found = Candidates::default();
    let mut seen = HashSet::new();
    let mut pending = vec![handle];
    while let Some(value) = pending.pop() {
        match step(value) {
            Step::Origin(origin) if found.origins.iter().all(|&(known, _)| known != origin) => {
                found.origins.push((origin, value));
            }
            Step::Choice(choice) if seen.insert(choice) => {
                pending.extend(alternatives(choice).into_iter().rev());
            }
            Step::Unknown(value) => found.unknown.push(value),
            _ => {}
        }
    }
    found
}

/// The index of the argument that a call of clspv's `clspv.resource.N` stands for.
pub fn clspv_resource(call: InstructionValue) -> Option<usize> {
    let is_resource = function_name(&call.callee()?.name()).starts_with("clspv.resource");
    let index = is_resource.then(|| call.arguments().get(3)?.as_constant_int())??;
    (index < call.function().count_params().into()).then_some(index as usize)
}

/// The value that holds the bits of a literal sampler, however the dialect wraps it.
fn sampler_bits(instruction: InstructionValue) -> Option<Value> {
    if instruction.get_opcode() == InstructionOpcode::Load {
        let address = instruction.operand(0);
        let address = address.cast_source().unwrap_or(address);
        let initializer = address.initializer()?;
        let is_whole = initializer.ty() == instruction.value().ty();
        return (is_whole && address.as_global_variable()?.is_constant()).then_some(initializer);
    }
    let operand = match function_name(&instruction.callee()?.name()) {
        SAMPLER_INITIALIZER => 0,
        "clspv.sampler_var_literal" => 2,
        _ => return None,
    };
    instruction.arguments().get(operand).copied()
}
