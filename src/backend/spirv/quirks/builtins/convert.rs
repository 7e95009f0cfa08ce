//! Expands the `convert_*` functions, other than those from floating point to integers.
//!
//! The back end lacks the conversions to `double` and `half`, writes invalid instructions between
//! types of the same width, and uses the wrong signedness when it saturates between integers.

use inkwell::IntPredicate::{SGT, SLT, UGT};
use inkwell::values::InstructionOpcode::{FPExt, FPTrunc, SIToFP, UIToFP};

use super::call::Call;
use crate::ir::Cursor;
use crate::llvm::Value;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-conversions",
    program: "LLVM 22's SPIR-V back end",
    fault: "picks wrong or invalid instructions for convert_*, or lacks them",
    report: Some("https://github.com/llvm/llvm-project/pull/223365"),
};

/// The parsed name of a conversion, such as `convert_uchar4_sat_rte` of a `float4`.
struct Conversion<'a> {
    destination: &'a str,
    saturates: bool,
    rounding: Option<&'a str>,
    from_signed: bool,
    to_signed: bool,
}

fn parse<'a>(call: &Call<'a, '_>) -> Option<Conversion<'a>> {
    const TYPES: [&str; 11] = [
        "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float",
        "double",
    ];
    let mut words = call.name.strip_prefix("convert_")?.split('_').peekable();
    let destination = words.next()?;
    let saturates = words.next_if_eq(&"sat").is_some();
    let rounding = words.next_if(|word| ["rte", "rtz", "rtp", "rtn"].contains(word));
    let is_known = TYPES.contains(&destination.trim_end_matches(|c: char| c.is_ascii_digit()));
    (is_known && words.next().is_none()).then(|| Conversion {
        destination,
        saturates,
        rounding,
        from_signed: call.parameters.ends_with(['a', 'c', 's', 'i', 'l']),
        to_signed: !destination.starts_with('u'),
    })
}

pub fn rewrite<'ctx>(call: &Call<'_, 'ctx>) -> Option<Value<'ctx>> {
    let (conversion, &[source]) = (parse(call)?, call.arguments.as_slice().try_into().ok()?);
    let (cursor, ty) = (&call.cursor, call.result());
    let ((from, lanes), (to, result_lanes)) = (source.ty().lanes(), ty.lanes());
    let (from_bits, to_bits) =
        from.scalar_bits().zip(to.scalar_bits()).filter(|_| lanes == result_lanes)?;
    // A cast rounds to nearest even. Any other mode needs a decoration, which the back end adds
    // only for a call.
    let rounded = |opcode, instruction| match conversion.rounding {
        None | Some("rte") => Some(cursor.cast(opcode, source, ty)),
        Some(mode) => {
            let name = format!("__spirv_{instruction}_R{}_{mode}", conversion.destination);
            call.forward(&name, call.parameters, &call.arguments)
        }
    };
    match (from.int_width(), to.int_width()) {
        (Some(_), Some(_)) => {
            let convert = |lane| between_integers(cursor, &conversion, lane, from_bits, to_bits);
            Some(cursor.join(ty, &Vec::from_iter(cursor.parts(source).into_iter().map(convert))))
        }
        (Some(_), None) if conversion.from_signed => rounded(SIToFP, "ConvertSToF"),
        (Some(_), None) => rounded(UIToFP, "ConvertUToF"),
        (None, None) if from_bits > to_bits => rounded(FPTrunc, "FConvert"),
        // The builder leaves out a cast to the same type.
        (None, None) => Some(cursor.cast(FPExt, source, ty)),
        (None, Some(_)) => None,
    }
}

fn between_integers<'ctx>(
    cursor: &Cursor<'ctx>,
    conversion: &Conversion,
    mut value: Value<'ctx>,
    from_bits: u32,
    to_bits: u32,
) -> Value<'ctx> {
    let range = |bits: u32, is_signed: bool| {
        let end = 1_i128 << (bits.min(64) - u32::from(is_signed));
        (if is_signed { -end } else { 0 }, end - 1)
    };
    let (have, allowed) =
        (range(from_bits, conversion.from_signed), range(to_bits, conversion.to_signed));
    let above = if conversion.from_signed { SGT } else { UGT };
    let limits = [(have.0 < allowed.0, SLT, allowed.0), (have.1 > allowed.1, above, allowed.1)];
    for (_, beyond, limit) in limits.into_iter().filter(|limit| limit.0 && conversion.saturates) {
        let limit = cursor.int(value.ty(), limit as u64);
        value = cursor.select(cursor.icmp(beyond, value, limit), limit, value);
    }
    cursor.resize_as(value, to_bits, conversion.from_signed)
}
