//! Translates each call of a [`Primitive`].

use ocl_reflection::Content;
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{
    BuiltIn, Decoration, GlslStd450Op, GroupOperation, Op, PackedVectorFormat, Scope, Word,
};

use super::body::Body;
use crate::backend::vulkan::dialect::Primitive;
use crate::backend::vulkan::interface::spec;
use crate::llvm::Value;

impl<'ctx> Body<'_, 'ctx> {
    /// Translates a call whose result type is `ty`. The inner value is its result, if it has one.
    pub fn primitive(
        &mut self,
        primitive: Primitive,
        ty: Word,
        arguments: &[Value<'ctx>],
    ) -> Option<Option<Word>> {
        use Primitive::*;
        let number = |value: Value| u32::try_from(value.as_constant_int()?).ok();
        Some(Some(match (primitive, arguments) {
            (Sample, &[image, sampler, at]) => self.sample(ty, image, sampler, at)?,
            (Read, &[image, at]) => self.read_image(ty, image, at)?,
            (Write, &[image, at, texel]) => {
                return self.write_image(image, at, texel).map(|()| None);
            }
            (Size, &[image]) => self.image_size(ty, image)?,
            (Length, &[buffer]) => {
                let block = IdRef(self.variable(buffer)?.id);
                self.push(Op::ArrayLength, ty, [block, LiteralBit32(0)])
            }
            (Barrier, &[flags]) => {
                self.barrier(Scope::Workgroup, flags.as_constant_int());
                return Some(None);
            }
            (Fence, &[flags]) => {
                self.fence(flags.as_constant_int());
                return Some(None);
            }
            (SpecConstant, &[id]) => self.out().spec_constant(number(id)?, 0),
            (WorkDim, []) => {
                let id = self.writer.launch_id(Content::WorkDim)?;
                self.out().spec_constant(id, 3)
            }
            (LocalSize, []) => self.out().spec_vector(spec::LOCAL_SIZE, [1; 3]),
            (GlobalOffset, []) => {
                let first = self.writer.launch_id(Content::GlobalOffset)?;
                self.out().spec_vector(first, [0; 3])
            }
            (GlobalId, []) => self.built_in(BuiltIn::GlobalInvocationId, ty),
            (LocalId, []) => self.built_in(BuiltIn::LocalInvocationId, ty),
            (GroupId, []) => self.built_in(BuiltIn::WorkgroupId, ty),
            (NumGroups, []) => self.built_in(BuiltIn::NumWorkgroups, ty),
            (SubGroupLane, []) => self.built_in(BuiltIn::SubgroupLocalInvocationId, ty),
            (SubGroupId, []) => self.built_in(BuiltIn::SubgroupId, ty),
            (SubGroupCount, []) => self.built_in(BuiltIn::NumSubgroups, ty),
            (SubGroupSize, []) => self.built_in(BuiltIn::SubgroupSize, ty),
            (SubGroupBarrier, &[flags]) => {
                self.barrier(Scope::Subgroup, flags.as_constant_int());
                return Some(None);
            }
            (Shuffle, [_, _]) => {
                self.in_sub_group(Op::GroupNonUniformShuffle, ty, None, arguments)?
            }
            (Ballot, [_]) => self.in_sub_group(Op::GroupNonUniformBallot, ty, None, arguments)?,
            (Combine, &[opcode, kind, x]) => {
                let kind = GroupOperation::from_u32(number(kind)?)?;
                self.in_sub_group(Op::from_u32(number(opcode)?)?, ty, Some(kind), &[x])?
            }
            (HalfOfBits | BitsOfHalf, [_]) => {
                let short = self.out().ty(Op::TypeInt, [LiteralBit32(16), LiteralBit32(0)]);
                let [first, second] = if primitive == HalfOfBits {
                    [Op::UConvert, Op::Bitcast]
                } else {
                    [Op::Bitcast, Op::UConvert]
                };
                let bits = self.apply(first, short, arguments)?;
                self.push(second, ty, [IdRef(bits)])
            }
            (ExactFma, [_, _, _]) => self.apply(Op::FmaKHR, ty, arguments)?,
            (Dot, &[a, b, signs]) => {
                let op = *[Op::UDot, Op::SUDot, Op::SDot].get(number(signs)? as usize)?;
                let mut operands = self.operands(&[a, b])?;
                operands.push(PackedVectorFormat::PackedVectorFormat4x8Bit.into());
                self.push(op, ty, operands)
            }
            (IsNan, [_]) => self.apply(Op::IsNan, ty, arguments)?,
            (InverseSqrt, [_]) => self.extended(GlslStd450Op::InverseSqrt, ty, arguments)?,
            (MultiplyAdd, [_, _, _]) => {
                let result = self.extended(GlslStd450Op::Fma, ty, arguments)?;
                self.out().builder.decorate(result, Decoration::NoContraction, []);
                result
            }
            (HighestBit, [_]) => self.extended(GlslStd450Op::FindUMsb, ty, arguments)?,
            (LowestBit, [_]) => self.extended(GlslStd450Op::FindILsb, ty, arguments)?,
            (UpperProduct, [_, _]) => {
                let pair = self.out().ty(Op::TypeStruct, [IdRef(ty), IdRef(ty)]);
                let both = self.apply(Op::UMulExtended, pair, arguments)?;
                self.push(Op::CompositeExtract, ty, [IdRef(both), LiteralBit32(1)])
            }
            (HiddenZero, &[kind]) => self.hidden_zero(ty, number(kind)?),
            (Pin, &[number]) => {
                // `NoContraction` can only decorate arithmetic, so add a zero.
                let sum = self.apply(Op::FAdd, ty, &[number, number.ty().null()])?;
                self.out().builder.decorate(sum, Decoration::NoContraction, []);
                sum
            }
            (Load, &[array, index]) => {
                let element = self.element(array, index)?;
                self.load(element, ty)
            }
            (Store, &[array, index, value]) => {
                let element = self.element(array, index)?;
                return self.store(element, value);
            }
            (Atomic, &[array, index, opcode, is_ordered, ref values @ ..]) => {
                let (op, element) = (Op::from_u32(number(opcode)?)?, self.element(array, index)?);
                return self.atomic(op, element, number(is_ordered)? != 0, values);
            }
            _ => return None,
        }))
    }

    /// A dispatch has from 1 to 2^31 groups along its second and third axes.
    fn hidden_zero(&mut self, ty: Word, kind: u32) -> Word {
        let vector = self.out().ty(Op::TypeVector, [IdRef(ty), LiteralBit32(3)]);
        let counts = IdRef(self.built_in(BuiltIn::NumWorkgroups, vector));
        let count = self.push(Op::CompositeExtract, ty, [counts, LiteralBit32(2 - kind % 2)]);
        let [one, top] = [1, 31].map(|number| IdRef(self.out().word(number)));
        let last = self.push(Op::ISub, ty, [IdRef(count), one]);
        self.push(Op::ShiftRightLogical, ty, [IdRef(last), top])
    }

    fn in_sub_group(
        &mut self,
        op: Op,
        ty: Word,
        kind: Option<GroupOperation>,
        values: &[Value<'ctx>],
    ) -> Option<Word> {
        let mut operands = self.words([Scope::Subgroup as u32]);
        operands.extend(kind.map(Into::into));
        operands.extend(self.operands(values)?);
        Some(self.push(op, ty, operands))
    }
}
