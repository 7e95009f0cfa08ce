//! Translates arithmetic, comparisons, conversions and intrinsics, on numbers and on vectors.

use inkwell::values::InstructionOpcode::{self, *};
use inkwell::values::{FastMathFlags, InstructionValue};
use inkwell::{FloatPredicate, IntPredicate};
use rspirv::dr::Operand::IdRef;
use rspirv::spirv::{Decoration, GlslStd450Op, Op, Word};

use super::body::Body;
use crate::llvm::{InstructionExt, Type, Value};

fn is_boolean(ty: Type) -> bool {
    ty.lanes().0.int_width() == Some(1)
}

impl<'ctx> Body<'_, 'ctx> {
    pub fn arithmetic(
        &mut self,
        instruction: InstructionValue<'ctx>,
        ty: Word,
        operands: &[Value<'ctx>],
    ) -> Option<Word> {
        let (opcode, first) = (instruction.get_opcode(), *operands.first()?);
        let result = instruction.value().ty();
        let op = match opcode {
            BitCast if self.ty(first.ty())? == ty => return self.value(first),
            FCmp => return self.compare_floats(instruction, ty, operands),
            ZExt | SExt | UIToFP | SIToFP if is_boolean(first.ty()) => {
                let one =
                    self.splat(result, if matches!(opcode, ZExt | UIToFP) { 1 } else { -1 })?;
                let sides = [self.value(first)?, one, self.value(result.null())?];
                return Some(self.push(Op::Select, ty, sides.map(IdRef)));
            }
            Trunc if is_boolean(result) => {
                let (wide, one) = (self.ty(first.ty())?, IdRef(self.splat(first.ty(), 1)?));
                let sides = [IdRef(self.value(first)?), one.clone()];
                let low = self.push(Op::BitwiseAnd, wide, sides);
                return Some(self.push(Op::IEqual, ty, [IdRef(low), one]));
            }
            // A conversion to `i1` is poison unless it gives 0 or 1 (-1 if signed), so a comparison
            // suffices.
            FPToUI | FPToSI if is_boolean(result) => {
                let one = self.splat(first.ty(), if opcode == FPToUI { 1 } else { -1 })?;
                let op =
                    if opcode == FPToUI { Op::FOrdGreaterThanEqual } else { Op::FOrdLessThanEqual };
                let sides = [self.value(first)?, one];
                return Some(self.push(op, ty, sides.map(IdRef)));
            }
            _ if is_boolean(first.ty()) => on_booleans(instruction)?,
            ICmp => on_integers(instruction.get_icmp_predicate()?),
            _ if is_boolean(result) => return None,
            _ => on_numbers(opcode)?,
        };
        let id = self.apply(op, ty, operands)?;
        if matches!(opcode, FAdd | FSub | FMul | FDiv) {
            self.keep_rounding(instruction, id);
        }
        Some(id)
    }

    pub fn intrinsic(
        &mut self,
        call: InstructionValue<'ctx>,
        name: &str,
        ty: Word,
    ) -> Option<Word> {
        use GlslStd450Op::*;
        let arguments = call.arguments();
        let op = match name {
            "ctpop" => return self.apply(Op::BitCount, ty, &arguments),
            "bitreverse" => return self.apply(Op::BitReverse, ty, &arguments),
            "fabs" => FAbs,
            "floor" => Floor,
            "ceil" => Ceil,
            "trunc" => Trunc,
            "roundeven" => RoundEven,
            "minnum" => NMin,
            "maxnum" => NMax,
            "fmuladd" => Fma,
            "exp" => Exp,
            "exp2" => Exp2,
            "log" => Log,
            "log2" => Log2,
            "sin" => Sin,
            "cos" => Cos,
            "tan" => Tan,
            "sqrt" => Sqrt,
            _ => return None,
        };
        let id = self.extended(op, ty, &arguments)?;
        if op == Fma {
            self.keep_rounding(call, id);
        }
        Some(id)
    }

    /// Adds `NoContraction` unless the instruction has both `contract` and `reassoc`. Without the
    /// decoration, a driver may both fuse and reorder.
    fn keep_rounding(&mut self, instruction: InstructionValue, id: Word) {
        let free = FastMathFlags::AllowContract | FastMathFlags::AllowReassoc;
        if !instruction.has_fast_math_flags(free) {
            self.out().builder.decorate(id, Decoration::NoContraction, []);
        }
    }

    fn compare_floats(
        &mut self,
        comparison: InstructionValue<'ctx>,
        ty: Word,
        sides: &[Value<'ctx>],
    ) -> Option<Word> {
        use FloatPredicate::*;
        let op = match comparison.get_fcmp_predicate()? {
            OEQ => Op::FOrdEqual,
            ONE => Op::FOrdNotEqual,
            OLT => Op::FOrdLessThan,
            OLE => Op::FOrdLessThanEqual,
            OGT => Op::FOrdGreaterThan,
            OGE => Op::FOrdGreaterThanEqual,
            UEQ => Op::FUnordEqual,
            UNE => Op::FUnordNotEqual,
            ULT => Op::FUnordLessThan,
            ULE => Op::FUnordLessThanEqual,
            UGT => Op::FUnordGreaterThan,
            UGE => Op::FUnordGreaterThanEqual,
            PredicateFalse => return self.splat(comparison.value().ty(), 0),
            PredicateTrue => return self.splat(comparison.value().ty(), 1),
            // Shaders lack `OpOrdered` and `OpUnordered`.
            predicate @ (ORD | UNO) => {
                let nans = [
                    self.apply(Op::IsNan, ty, &sides[..1])?,
                    self.apply(Op::IsNan, ty, &sides[1..])?,
                ];
                let either = self.push(Op::LogicalOr, ty, nans.map(IdRef));
                let is_negated = predicate == ORD;
                return Some(if is_negated {
                    self.push(Op::LogicalNot, ty, [IdRef(either)])
                } else {
                    either
                });
            }
        };
        self.apply(op, ty, sides)
    }

    /// A constant with a small whole number in every lane.
    fn splat(&mut self, ty: Type<'ctx>, number: i8) -> Option<Word> {
        let (lane, count) = ty.lanes();
        let scalar = match lane.as_basic()? {
            float if float.is_float_type() => {
                Value::of(float.into_float_type().const_float(number.into()))
            }
            int => Value::of(int.into_int_type().const_int(number as u64, number < 0)),
        };
        let scalar = self.value(scalar)?;
        if lane == ty {
            return Some(scalar);
        }
        let (vector, lanes) = (self.ty(ty)?, vec![IdRef(scalar); count as usize]);
        Some(self.out().intern(Op::ConstantComposite, Some(vector), lanes))
    }
}

fn on_numbers(opcode: InstructionOpcode) -> Option<Op> {
    Some(match opcode {
        Add => Op::IAdd,
        Sub => Op::ISub,
        Mul => Op::IMul,
        UDiv => Op::UDiv,
        SDiv => Op::SDiv,
        URem => Op::UMod,
        Shl => Op::ShiftLeftLogical,
        LShr => Op::ShiftRightLogical,
        AShr => Op::ShiftRightArithmetic,
        And => Op::BitwiseAnd,
        Or => Op::BitwiseOr,
        Xor => Op::BitwiseXor,
        FNeg => Op::FNegate,
        FAdd => Op::FAdd,
        FSub => Op::FSub,
        FMul => Op::FMul,
        FDiv => Op::FDiv,
        Trunc | ZExt => Op::UConvert,
        SExt => Op::SConvert,
        FPTrunc | FPExt => Op::FConvert,
        FPToUI => Op::ConvertFToU,
        FPToSI => Op::ConvertFToS,
        UIToFP => Op::ConvertUToF,
        SIToFP => Op::ConvertSToF,
        BitCast => Op::Bitcast,
        _ => return None,
    })
}

fn on_booleans(instruction: InstructionValue) -> Option<Op> {
    Some(match (instruction.get_opcode(), instruction.get_icmp_predicate()) {
        (And | Mul, _) => Op::LogicalAnd,
        (Or, _) => Op::LogicalOr,
        (Xor | Add | Sub, _) | (_, Some(IntPredicate::NE)) => Op::LogicalNotEqual,
        (_, Some(IntPredicate::EQ)) => Op::LogicalEqual,
        _ => return None,
    })
}

fn on_integers(predicate: IntPredicate) -> Op {
    match predicate {
        IntPredicate::EQ => Op::IEqual,
        IntPredicate::NE => Op::INotEqual,
        IntPredicate::ULT => Op::ULessThan,
        IntPredicate::ULE => Op::ULessThanEqual,
        IntPredicate::UGT => Op::UGreaterThan,
        IntPredicate::UGE => Op::UGreaterThanEqual,
        IntPredicate::SLT => Op::SLessThan,
        IntPredicate::SLE => Op::SLessThanEqual,
        IntPredicate::SGT => Op::SGreaterThan,
        IntPredicate::SGE => Op::SGreaterThanEqual,
    }
}
