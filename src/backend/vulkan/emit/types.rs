//! Translates LLVM's types and constants.

use rspirv::dr::Operand::{self, IdRef, LiteralBit32, LiteralBit64};
use rspirv::spirv::{Op, Word};

use super::output::Output;
use crate::llvm::{Type, Value};

impl Output {
    /// Returns `None` unless the type is void, a scalar, or a vector of 2 to 4 scalars. Integers
    /// are declared unsigned, because the instructions decide their signedness.
    pub fn type_of(&mut self, ty: Type) -> Option<Word> {
        let (lane, count) = ty.lanes();
        let scalar = match (lane.int_width(), lane.float_width()) {
            (Some(1), _) => self.bool_type(),
            (Some(64), _) if self.binary.splits_longs => {
                let word = self.int_type(false);
                return (lane == ty).then(|| self.vector_type(word, 2));
            }
            (Some(bits @ (8 | 16 | 32 | 64)), _) => {
                self.ty(Op::TypeInt, [LiteralBit32(bits), LiteralBit32(0)])
            }
            (_, Some(bits)) => self.ty(Op::TypeFloat, [LiteralBit32(bits)]),
            _ if ty.is_void() => self.ty(Op::TypeVoid, []),
            _ => return None,
        };
        match count {
            _ if lane == ty => Some(scalar),
            2..=4 => Some(self.vector_type(scalar, count)),
            _ => None,
        }
    }

    /// Translates a constant. Undefined values become zero, because a driver may let `OpUndef`
    /// corrupt whatever it is combined with, such as the other lanes of a word.
    pub fn constant(&mut self, value: Value) -> Option<Word> {
        let (ty, (lane, count)) = (self.type_of(value.ty())?, value.ty().lanes());
        if lane != value.ty() {
            return self.composite(ty, value, count);
        }
        let bits = if value.is_undefined() { 0 } else { value.constant_bits()? };
        Some(match lane.scalar_bits()? {
            1 if bits == 0 => self.intern(Op::ConstantFalse, Some(ty), Vec::new()),
            1 => self.intern(Op::ConstantTrue, Some(ty), Vec::new()),
            64 if self.binary.splits_longs && lane.int_width().is_some() => {
                let words = [bits as u32, (bits >> 32) as u32].map(|word| IdRef(self.word(word)));
                self.intern(Op::ConstantComposite, Some(ty), words.into())
            }
            width => self.intern(Op::Constant, Some(ty), vec![literal(bits, width)]),
        })
    }

    /// A constant vector or array of `count` elements.
    pub fn composite(&mut self, ty: Word, value: Value, count: u32) -> Option<Word> {
        let elements = (0..count).map(|index| self.constant(value.element(index)?).map(IdRef));
        let elements = elements.collect::<Option<_>>()?;
        Some(self.intern(Op::ConstantComposite, Some(ty), elements))
    }
}

pub fn literal(bits: u64, width: u32) -> Operand {
    if width > 32 { LiteralBit64(bits) } else { LiteralBit32(bits as u32) }
}
