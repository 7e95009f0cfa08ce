//! Takes apart the distance that a `getelementptr` moves a pointer.

use inkwell::targets::TargetData;
use inkwell::types::BasicTypeEnum;
use inkwell::values::InstructionValue;

use crate::llvm::{InstructionExt, Value};

/// A number of bytes: `constant`, plus each index times its stride.
#[derive(Default)]
pub struct Step<'ctx> {
    pub constant: i64,
    /// The part of `constant` that is not a whole number of array elements other than bytes.
    pub within_element: i64,
    pub indices: Vec<(Value<'ctx>, u32)>,
}

impl<'ctx> Step<'ctx> {
    /// None unless the instruction is a `getelementptr`.
    pub fn of(instruction: InstructionValue<'ctx>, data: &TargetData) -> Option<Self> {
        let mut ty = instruction.value().indexed_type()?;
        let mut step = Self::default();
        for (position, index) in instruction.value().operands().skip(1).enumerate() {
            let number = index.as_int().and_then(|it| it.get_sign_extended_constant());
            if position > 0 {
                if let Some(BasicTypeEnum::StructType(record)) = ty.as_basic() {
                    let member = number? as u32;
                    step.add(data.offset_of_element(&record, member)? as i64, true);
                    ty = ty.contained()[member as usize];
                    continue;
                }
                ty = ty.array_element().unwrap_or(ty.lanes().0);
            }
            let stride = ty.size(data).unwrap_or(1);
            match number {
                Some(count) => step.add(count.wrapping_mul(stride.into()), stride == 1),
                None => step.indices.push((index, stride)),
            }
        }
        Some(step)
    }

    fn add(&mut self, bytes: i64, is_within_element: bool) {
        self.constant = self.constant.wrapping_add(bytes);
        if is_within_element {
            self.within_element = self.within_element.wrapping_add(bytes);
        }
    }
}
