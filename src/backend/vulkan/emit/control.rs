//! Writes the branches and phis of a structured function.
//!
//! The edges into one block of the IR may now pass through several merge blocks, and each of those
//! gets a copy of the block's phis. If a path passes a selector (see `flow/blocks.rs`), the phis
//! become variables instead.

use std::collections::HashMap;

use inkwell::values::InstructionOpcode::{Phi, Return, Switch, Unreachable};
use inkwell::values::InstructionValue;
use rspirv::dr::Operand::{self, IdRef};
use rspirv::dr::{self, Instruction};
use rspirv::spirv::{LoopControl, Op, SelectionControl, Word};

use super::body::Body;
use super::types::literal;
use crate::analysis::flow::terminator;
use crate::backend::vulkan::flow::{Block, Choice, Exit, Layout, Origin};
use crate::backend::vulkan::shape::Shape;
use crate::llvm::{InstructionExt, Value, loop_hints};

pub struct Control<'a, 'ctx> {
    shape: &'a Shape<'ctx>,
    layout: &'a Layout,
    labels: Vec<Word>,
    /// The phis of each node of the graph.
    phis: Vec<Vec<PhiInputs<'ctx>>>,
    /// For each block, the ids of its phis, or of its selector.
    joined: Vec<Vec<Word>>,
}

struct PhiInputs<'ctx> {
    phi: Value<'ctx>,
    by_node: HashMap<usize, Value<'ctx>>,
    variable: Option<Word>,
}

impl<'a, 'ctx> Control<'a, 'ctx> {
    pub fn new(body: &mut Body, shape: &'a Shape<'ctx>, layout: &'a Layout) -> Self {
        let inputs = |phi: InstructionValue<'ctx>| {
            let inputs = phi.incoming().into_iter();
            let by_node =
                inputs.filter_map(|(value, from)| Some((*shape.nodes.get(&from)?, value)));
            PhiInputs { phi: phi.value(), by_node: by_node.collect(), variable: None }
        };
        let phis = shape.blocks.iter().map(|block| {
            block.get_instructions().take_while(|any| any.get_opcode() == Phi).map(inputs).collect()
        });
        let phis: Vec<Vec<_>> = phis.collect();
        let mut ids = |count| Vec::from_iter((0..count).map(|_| body.out().builder.id()));
        let labels = ids(layout.blocks.len());
        let joined = layout.blocks.iter().map(|block| match block.joins_for {
            Some(node) if !layout.is_selected[node] => ids(phis[node].len()),
            _ => ids(usize::from(!block.selector.is_empty())),
        });
        Self { shape, layout, labels, joined: joined.collect(), phis }
    }

    /// Gives ids to the phis of the node that the current block holds.
    pub fn define_phis(&mut self, body: &mut Body<'_, 'ctx>, node: usize) -> Option<()> {
        for index in 0..self.phis[node].len() {
            let phi = self.phis[node][index].phi;
            let ty = body.ty(phi.ty())?;
            let id = if self.layout.is_selected[node] {
                let variable = body.new_local(ty);
                self.phis[node][index].variable = Some(variable);
                body.push(Op::Load, ty, [IdRef(variable)])
            } else {
                self.input(body, node, index, self.layout.blocks[body.at].origin)?
            };
            body.define(phi, id);
        }
        Some(())
    }

    /// Adds the phis and the branches, once every value is defined.
    pub fn finish(self, body: &mut Body<'_, 'ctx>) -> Option<Vec<dr::Block>> {
        self.store_inputs(body)?;
        // Build all phis and branches first, because that may still add instructions to any block.
        let mut around = Vec::new();
        for (at, block) in self.layout.blocks.iter().enumerate() {
            let phis = self.joins(body, at, block)?;
            body.at = at;
            around.push((phis, self.exit(body, block)?));
        }
        let blocks = std::mem::take(&mut body.blocks).into_iter().zip(around).zip(&self.labels);
        Some(Vec::from_iter(blocks.map(|((code, (phis, exit)), &label)| dr::Block {
            label: Some(Instruction::new(Op::Label, None, Some(label), Vec::new())),
            instructions: phis.into_iter().chain(code).chain(exit).collect(),
        })))
    }

    fn input(
        &self,
        body: &mut Body<'_, 'ctx>,
        node: usize,
        phi: usize,
        origin: Origin,
    ) -> Option<Word> {
        match origin {
            Origin::Node(source) => body.value(*self.phis[node][phi].by_node.get(&source)?),
            Origin::Join(block) => Some(self.joined[block][phi]),
        }
    }

    /// Stores the inputs of the phis that have become variables. Each is read only on entry to its
    /// node, so storing it before a branch that then goes elsewhere does no harm.
    fn store_inputs(&self, body: &mut Body<'_, 'ctx>) -> Option<()> {
        for (at, block) in self.layout.blocks.iter().enumerate() {
            let Some(source) = block.code else { continue };
            body.at = at;
            let targets = self.shape.graph.nodes[source].successors.iter();
            for inputs in targets.flat_map(|&target| &self.phis[target]) {
                if let Some(variable) = inputs.variable {
                    let input = body.value(*inputs.by_node.get(&source)?)?;
                    body.perform(Op::Store, [IdRef(variable), IdRef(input)]);
                }
            }
        }
        Some(())
    }

    fn joins(
        &self,
        body: &mut Body<'_, 'ctx>,
        at: usize,
        block: &Block,
    ) -> Option<Vec<Instruction>> {
        let mut phis = Vec::new();
        for (index, &id) in self.joined[at].iter().enumerate() {
            let mut operands = Vec::new();
            for (position, &source) in block.predecessors.iter().enumerate() {
                body.at = source;
                let input = match (block.joins_for, block.selector.get(position)) {
                    (Some(node), _) => {
                        self.input(body, node, index, self.layout.blocks[source].origin_at_end())?
                    }
                    (_, Some(&Choice::Passed(inner))) => self.joined[inner][0],
                    (_, Some(&Choice::Label(label))) => body.out().word(label),
                    (None, None) => unreachable!("it has neither phis nor a selector"),
                };
                operands.extend([IdRef(input), IdRef(self.labels[source])]);
            }
            let ty = match block.joins_for {
                Some(node) => body.ty(self.phis[node][index].phi.ty())?,
                None => body.out().int_type(false),
            };
            phis.push(Instruction::new(Op::Phi, Some(ty), Some(id), operands));
        }
        Some(phis)
    }

    /// What `#pragma unroll` or `nounroll` asks of the loop with this header.
    fn unrolling(&self, header: &Block) -> LoopControl {
        let latches = header.joins_for.into_iter().flat_map(|node| &self.shape.graph.latches[node]);
        let mut hints = latches.flat_map(|&latch| loop_hints(terminator(self.shape.blocks[latch])));
        let control = |hint: String| match hint.strip_prefix("llvm.loop.unroll.")? {
            "disable" => Some(LoopControl::DONT_UNROLL),
            "enable" | "full" => Some(LoopControl::UNROLL),
            _ => None,
        };
        hints.find_map(control).unwrap_or(LoopControl::NONE)
    }

    /// The block's branch, after the merge instruction if it has one.
    fn exit(&self, body: &mut Body<'_, 'ctx>, block: &Block) -> Option<Vec<Instruction>> {
        let label = |block: usize| IdRef(self.labels[block]);
        let targets = Vec::from_iter(block.targets.iter().copied().map(label));
        let on = |condition| [vec![IdRef(condition)], targets.clone()].concat();
        let branch = match block.exit {
            Exit::Unreachable => (Op::Unreachable, Vec::new()),
            Exit::Return(node) => self.leave(body, block, node)?,
            Exit::Jump | Exit::Loop { .. } => (Op::Branch, targets),
            Exit::Scope => (Op::Switch, on(body.out().word(0))),
            Exit::Branch(node) => match terminator(self.shape.blocks[node]) {
                switch if switch.get_opcode() == Switch => {
                    self.switch(body, block, node, switch)?
                }
                branch => (Op::BranchConditional, on(body.value(branch.operand(0))?)),
            },
            Exit::Test { selector, label } => {
                let (ty, label) = (body.out().bool_type(), body.out().word(label));
                let sides = [IdRef(self.joined[selector][0]), IdRef(label)];
                (Op::BranchConditional, on(body.push(Op::IEqual, ty, sides)))
            }
        };
        let merge = block.merge.map(|merge| match block.exit {
            Exit::Loop { continue_target } => (
                Op::LoopMerge,
                vec![label(merge), label(continue_target), self.unrolling(block).into()],
            ),
            _ => (Op::SelectionMerge, vec![label(merge), SelectionControl::NONE.into()]),
        });
        let both = merge.into_iter().chain([branch]);
        Some(both.map(|(op, operands)| Instruction::new(op, None, None, operands)).collect())
    }

    fn leave(
        &self,
        body: &mut Body<'_, 'ctx>,
        block: &Block,
        node: usize,
    ) -> Option<(Op, Vec<Operand>)> {
        let end = terminator(self.shape.blocks[node]);
        let result = match (end.get_opcode(), end.value().operands().next()) {
            (Return, Some(result)) => result,
            (Return, None) => return Some((Op::Return, Vec::new())),
            (Unreachable, _) => return Some((Op::Unreachable, Vec::new())),
            _ => return None,
        };
        let result = match self.phis[node].iter().position(|inputs| inputs.phi == result) {
            // This block returns directly instead of jumping to the node, so use the phi's input.
            Some(phi) if block.code != Some(node) => {
                self.input(body, node, phi, block.origin_at_end())?
            }
            _ => body.value(result)?,
        };
        Some((Op::ReturnValue, vec![IdRef(result)]))
    }

    fn switch(
        &self,
        body: &mut Body<'_, 'ctx>,
        block: &Block,
        node: usize,
        switch: InstructionValue<'ctx>,
    ) -> Option<(Op, Vec<Operand>)> {
        let successors = self.shape.graph.nodes[node].successors.iter();
        let targets: HashMap<_, _> = successors.zip(block.targets.iter().copied()).collect();
        let cases = switch.cases().into_iter();
        let mut cases =
            Vec::from_iter(cases.map(|(value, to)| (value, targets[&self.shape.nodes[&to]])));
        // A case must come directly before the one that it falls through to, as in the order of
        // blocks.
        cases.sort_by_key(|&(_, target)| target);
        let width = switch.operand(0).ty().int_width().filter(|&width| width > 1)?;
        let mut operands =
            vec![IdRef(body.value(switch.operand(0))?), IdRef(self.labels[block.targets[0]])];
        for (value, target) in cases.into_iter().filter(|&(_, target)| target != block.targets[0]) {
            operands.extend([literal(value.as_constant_int()?, width), IdRef(self.labels[target])]);
        }
        Some((Op::Switch, operands))
    }
}
