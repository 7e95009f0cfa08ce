//! Moves the device's own halves into and out of words, in the forms that drivers do for free.
//!
//! ```llvm
//! bitcast (trunc (lshr %word, 16)) to half    =>   extractelement (bitcast %word to <2 x half>), 1
//! bitcast (trunc %short) to half              =>   @vulkan.half_of_bits(%short)       ; with shaderInt16
//! zext(bits(%a)) | zext(bits(%b)) << 16       =>   bitcast <%a, %b> to i32
//! ```

use inkwell::module::Module;
use inkwell::values::FunctionValue;
use inkwell::values::InstructionOpcode::{self, *};

use crate::backend::vulkan::dialect::{self, Primitive};
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, Type, Value};

/// This must run after the last step that creates halves.
pub fn lower<'ctx>(module: &Module<'ctx>, function: FunctionValue<'ctx>, has_shorts: bool) {
    for old in function.instructions().into_iter().filter(|old| old.get_opcode() == Or) {
        let high = operand_of(old.operand(1), Shl).filter(|_| is_by(old.operand(1), 16));
        if let (Some(low), Some(high)) = (half_in(old.operand(0)), high.and_then(half_in)) {
            ir::replace(old, |cursor| {
                cursor.cast(BitCast, cursor.vector(&[low, high]), old.value().ty())
            });
        }
    }
    for old in function.instructions().into_iter().filter(|old| old.get_opcode() == BitCast) {
        let (source, ty) = (old.operand(0), old.value().ty());
        match [source.ty(), ty].map(Type::float_width) {
            [None, Some(16)] => {
                ir::replace(old, |cursor| from_bits(module, cursor, source, ty, has_shorts))
            }
            [Some(16), None] => ir::replace(old, |cursor| {
                let int = cursor.int_type(32);
                let word = match has_shorts {
                    true => Primitive::BitsOfHalf.call(module, cursor, int, &[source]),
                    false => cursor.cast(
                        BitCast,
                        cursor.with_part(source.ty().with_lanes(2).null(), 0, source),
                        int,
                    ),
                };
                cursor.resize(word, 16)
            }),
            _ => {}
        }
    }
    function.simplify("dce");
}

fn operand_of(x: Value, opcode: InstructionOpcode) -> Option<Value> {
    x.made_by(opcode).map(|it| it.operand(0))
}

fn is_by(operation: Value, number: u64) -> bool {
    operation.operands().nth(1).and_then(Value::as_constant_int) == Some(number)
}

/// The half whose bits are all that a word has.
fn half_in(word: Value) -> Option<Value> {
    let unmasked = operand_of(word, And).filter(|_| is_by(word, 0xffff)).unwrap_or(word);
    let short = operand_of(operand_of(unmasked, Freeze).unwrap_or(unmasked), ZExt)?;
    operand_of(short, BitCast)
        .filter(|it| it.ty().float_width() == Some(16) && word.ty().int_width() == Some(32))
}

fn from_bits<'ctx>(
    module: &Module<'ctx>,
    cursor: &Cursor<'ctx>,
    bits: Value<'ctx>,
    half: Type<'ctx>,
    has_shorts: bool,
) -> Value<'ctx> {
    let word = cursor.resize(operand_of(bits, Trunc).unwrap_or(bits), 32);
    let word = operand_of(word, And).filter(|_| is_by(word, 0xffff)).unwrap_or(word);
    let is_short = word.as_instruction().is_some_and(|source| match Primitive::of(source) {
        Some(Primitive::Load) => dialect::element_bits(source.operand(0)) < Some(32),
        _ => !matches!(source.get_opcode(), Load | ExtractElement | LShr),
    });
    if has_shorts && is_short {
        return Primitive::HalfOfBits.call(module, cursor, half, &[word]);
    }
    let shifted = operand_of(word, LShr).filter(|_| is_by(word, 16));
    cursor.part(
        cursor.cast(BitCast, shifted.unwrap_or(word), half.with_lanes(2)),
        shifted.is_some().into(),
    )
}
