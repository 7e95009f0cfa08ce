//! Writes one function.

use inkwell::basic_block::BasicBlock;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::Phi;
use rspirv::dr::Operand::IdRef;
use rspirv::dr::{Function, Instruction};
use rspirv::spirv::{FunctionControl, Op, Word};

use super::body::{Body, Uses, Writer};
use super::control::Control;
use super::debug::{self, Lines};
use crate::backend::vulkan::dialect::foreign;
use crate::backend::vulkan::flow::{self, Tree};
use crate::backend::vulkan::shape::Shape;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{FunctionExt, InstructionExt, demangle};

/// SPIR-V's limit on the nesting of control flow.
const MAX_DEPTH: usize = 1023;

pub fn write<'ctx>(
    writer: &mut Writer<'ctx>,
    function: FunctionValue<'ctx>,
    id: Word,
) -> Result<Uses> {
    let name = function.name();
    let fault = |what| foreign(format!("{what} of '{}'", demangle(&name)));
    let shape = Shape::of(function, &writer.convergent);
    let layout = flow::structure(&shape.graph, writer.divides_chains)
        .ok_or_else(|| fault("the control flow"))?;
    if layout.depth > MAX_DEPTH {
        let (name, depth) = (demangle(&name), layout.depth);
        let message =
            format!("'{name}' nests {depth} branches and loops; the limit is {MAX_DEPTH}");
        return Err(Diagnostic::new(message).help("move the inner ones to a function").into());
    }
    writer.out.name(id, &name);

    let dominators = Tree::of_dominators(layout.blocks.iter().map(|block| &block.predecessors[..]));
    let mut body = Body::new(writer, layout.blocks.len(), dominators);
    let mut written = signature(&mut body, function, id).ok_or_else(|| fault("the signature"))?;
    let mut control = Control::new(&mut body, &shape, &layout);
    for (at, block) in layout.blocks.iter().enumerate() {
        let Some(node) = block.code else { continue };
        body.at = at;
        control.define_phis(&mut body, node).ok_or_else(|| fault("a phi"))?;
        instructions(&mut body, shape.blocks[node])?;
    }
    debug::name_values(&mut body, function);
    written.blocks = control.finish(&mut body).ok_or_else(|| fault("a branch"))?;
    let start = body.locals.into_iter().chain(body.prologue);
    written.blocks[0].instructions.splice(..0, start);
    body.writer.out.builder.module_mut().functions.push(written);
    Ok(body.uses)
}

/// The function without its blocks.
fn signature<'ctx>(
    body: &mut Body<'_, 'ctx>,
    function: FunctionValue<'ctx>,
    id: Word,
) -> Option<Function> {
    let (mut written, result) = (Function::new(), body.ty(function.return_type())?);
    let mut types = vec![IdRef(result)];
    for parameter in function.parameters() {
        let (ty, id) = (body.ty(parameter.ty())?, body.out().builder.id());
        written.parameters.push(Instruction::new(
            Op::FunctionParameter,
            Some(ty),
            Some(id),
            vec![],
        ));
        body.define(parameter, id);
        types.push(IdRef(ty));
    }
    let operands =
        vec![FunctionControl::NONE.into(), IdRef(body.out().ty(Op::TypeFunction, types))];
    written.def = Some(Instruction::new(Op::Function, Some(result), Some(id), operands));
    written.end = Some(Instruction::new(Op::FunctionEnd, None, None, Vec::new()));
    Some(written)
}

fn instructions<'ctx>(body: &mut Body<'_, 'ctx>, block: BasicBlock<'ctx>) -> Result<()> {
    let mut lines = Lines::default();
    for instruction in block.get_instructions().filter(|any| any.get_opcode() != Phi) {
        lines.mark(body, instruction);
        if !instruction.is_terminator() {
            let unknown = || foreign(format!("`{}`", instruction.value()));
            body.instruction(instruction).ok_or_else(unknown)?;
        }
    }
    Ok(())
}
