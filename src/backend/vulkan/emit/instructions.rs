//! Translates every instruction but the phis and the branches.

use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{Op, Word};

use super::body::Body;
use crate::backend::vulkan::dialect::Primitive;
use crate::llvm::{FunctionExt, InstructionExt, Value};

impl<'ctx> Body<'_, 'ctx> {
    /// Translates one instruction. Returns `None` if it is not in the dialect.
    pub fn instruction(&mut self, instruction: InstructionValue<'ctx>) -> Option<()> {
        let result = match instruction.get_opcode() {
            // An address is computed at each access that uses it.
            Alloca | GetElementPtr => None,
            Call if Primitive::of(instruction) == Some(Primitive::Address) => None,
            Load | Store | AtomicRMW | AtomicCmpXchg => self.access(instruction)?,
            Fence => {
                self.fence(None);
                None
            }
            Call => self.call(instruction)?,
            _ => Some(self.computation(instruction)?),
        };
        result.into_iter().for_each(|id| self.define(instruction.value(), id));
        Some(())
    }

    fn call(&mut self, call: InstructionValue<'ctx>) -> Option<Option<Word>> {
        let (callee, arguments) = (call.callee()?, call.arguments());
        let ty = self.ty(call.value().ty())?;
        if let Some(name) = call.intrinsic() {
            return self.intrinsic(call, &name, ty).map(Some);
        }
        if let Some(primitive) = Primitive::of(call) {
            return self.primitive(primitive, ty, &arguments);
        }
        if !callee.is_defined() || !callee.fits(call.value().ty(), &arguments) {
            return None;
        }
        let callee = self.writer.function_id(callee);
        self.uses.callees.insert(callee);
        let operands = [vec![IdRef(callee)], self.operands(&arguments)?].concat();
        Some(Some(self.push(Op::FunctionCall, ty, operands)))
    }

    fn computation(&mut self, instruction: InstructionValue<'ctx>) -> Option<Word> {
        let ty = self.ty(instruction.value().ty())?;
        let operands = Vec::from_iter(instruction.value().operands());
        match (instruction.get_opcode(), &operands[..]) {
            (Freeze, &[value]) => self.value(value),
            (Select, &[condition, then, otherwise]) => {
                self.select(ty, condition, [then, otherwise])
            }
            (ExtractElement, &[vector, lane]) => match known_lane(vector, lane) {
                Some(lane) => self.at_lanes(Op::CompositeExtract, ty, &[vector], [lane]),
                None => self.apply(Op::VectorExtractDynamic, ty, &operands),
            },
            (InsertElement, &[vector, value, lane]) => match known_lane(vector, lane) {
                Some(lane) => self.at_lanes(Op::CompositeInsert, ty, &[value, vector], [lane]),
                None => self.apply(Op::VectorInsertDynamic, ty, &operands),
            },
            (ShuffleVector, _) => {
                let lanes = instruction.shuffle_mask().into_iter().map(|lane| lane.unwrap_or(0));
                self.at_lanes(Op::VectorShuffle, ty, &operands, lanes)
            }
            // The id of a `cmpxchg` stands for the word that it loaded.
            (ExtractValue, &[pair]) => {
                let exchange = pair.made_by(AtomicCmpXchg)?;
                match instruction.value().ty().int_width() {
                    Some(1) => self.apply(Op::IEqual, ty, &[pair, exchange.operand(1)]),
                    _ => self.value(pair),
                }
            }
            _ => self.arithmetic(instruction, ty, &operands),
        }
    }

    fn select(
        &mut self,
        ty: Word,
        condition: Value<'ctx>,
        sides: [Value<'ctx>; 2],
    ) -> Option<Word> {
        let (mut test, count) = (self.value(condition)?, sides[0].ty().lanes().1);
        // Before SPIR-V 1.4, each lane needs its own condition.
        if condition.ty().lanes().1 != count {
            let tests = self.ty(condition.ty().with_lanes(count))?;
            test = self.push(Op::CompositeConstruct, tests, vec![IdRef(test); count as usize]);
        }
        let operands = [vec![IdRef(test)], self.operands(&sides)?].concat();
        Some(self.push(Op::Select, ty, operands))
    }

    fn at_lanes(
        &mut self,
        op: Op,
        ty: Word,
        values: &[Value<'ctx>],
        lanes: impl IntoIterator<Item = u32>,
    ) -> Option<Word> {
        let mut operands = self.operands(values)?;
        operands.extend(lanes.into_iter().map(LiteralBit32));
        Some(self.push(op, ty, operands))
    }
}

/// The lane index, if it is a constant. An index out of range gives poison, so it may wrap.
fn known_lane(vector: Value, lane: Value) -> Option<u32> {
    Some((lane.as_constant_int()? % u64::from(vector.ty().lanes().1)) as u32)
}
