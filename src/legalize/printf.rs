//! Takes a call of `printf` apart, for a target that passes on its arguments one number at a time.

use inkwell::values::InstructionValue;

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::opencl::printf::{self, Conversion};

pub struct Call<'ctx> {
    /// For C's `printf`, with a conversion for each lane.
    pub format: Vec<u8>,
    /// Each with its argument. `%%` has none.
    pub conversions: Vec<(Conversion, Option<Value<'ctx>>)>,
}

impl<'ctx> Call<'ctx> {
    /// The format gets `percent` in place of each `%%`.
    pub fn read(call: InstructionValue<'ctx>, percent: &[u8]) -> Result<Self> {
        let mut arguments = call.arguments().into_iter();
        let text = arguments.next().and_then(literal);
        let text = text.ok_or_else(|| error(call, "the format is not a literal"))?;
        let (format, all) =
            printf::to_c(&text, percent).ok_or_else(|| error(call, "the format is not valid"))?;
        let (mut conversions, mut number) = (Vec::new(), 0);
        for conversion in all {
            if conversion.letter == b'%' {
                conversions.push((conversion, None));
                continue;
            }
            number += 1;
            let fits =
                |it: &Value| it.ty().lanes().1 == conversion.lanes && it.as_basic().is_some();
            let Some(argument) = arguments.next().filter(fits) else {
                let cause = format!("conversion {number} has no argument of its width");
                return Err(error(call, &cause).into());
            };
            conversions.push((conversion, Some(argument)));
        }
        Ok(Self { format, conversions })
    }
}

pub fn error(call: InstructionValue, cause: &str) -> Diagnostic {
    Diagnostic::new(format!("printf in '{}': {cause}", call.function().name()))
        .at(call.position())
        .help(
            "give printf a string literal, and one argument of the right type for each conversion",
        )
}

/// The text of the string literal that a pointer points to.
pub fn literal(pointer: Value) -> Option<Vec<u8>> {
    pointer.cast_source().unwrap_or(pointer).initializer()?.as_c_string()
}

/// Truncates an integer as its length modifier asks, and then promotes it as C does.
pub fn promote<'ctx>(cursor: &Cursor<'ctx>, x: Value<'ctx>, conversion: Conversion) -> Value<'ctx> {
    let Conversion { bits, is_signed, .. } = conversion;
    cursor.resize_as(cursor.resize_as(x, bits, is_signed), bits.max(32), is_signed)
}
