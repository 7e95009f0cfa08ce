//! The `convert_*` functions. The back end has none that give `double` or `half`, writes invalid
//! instructions between types of one width, and saturates between integers with the wrong signs.

use inkwell::IntPredicate::{SGT, SLT, UGT};
use inkwell::types::{BasicTypeEnum, IntType};
use inkwell::values::{BasicValueEnum, InstructionOpcode, IntValue};

use super::{Call, Replacement};
use crate::diagnostic::Result;
use crate::llvm::{InstructionExt, Value};
use crate::target::spirv::vectors::{gather, lanes_of};

/// A function's name taken apart, such as `convert_uchar4_sat_rte` of a `float4`.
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
    let mut words = call.name.split('_').skip(1).peekable();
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

pub fn lower<'ctx>(call: &Call<'_, 'ctx>) -> Replacement<'ctx> {
    use BasicTypeEnum::{FloatType, IntType};
    use InstructionOpcode::{FPExt, FPTrunc, SIToFP, UIToFP};

    let result = call.instruction.value().ty();
    let (Some(conversion), &[source]) = (parse(call), &call.arguments[..]) else {
        return Ok(None);
    };
    let ((from, lanes), (to, result_lanes)) = (source.ty().lanes(), result.lanes());
    let (Some(value), Some(ty), true) =
        (source.as_basic(), result.as_basic(), lanes == result_lanes)
    else {
        return Ok(None);
    };
    let cast = |opcode| Ok(Some(Value::of(call.builder.build_cast(opcode, value, ty, "")?)));
    // An instruction rounds to the nearest; another mode needs a decoration that only a call gets.
    let rounded = |opcode, instruction| match conversion.rounding {
        None | Some("rte") => cast(opcode),
        Some(mode) => {
            let name = format!("__spirv_{instruction}_R{}_{mode}", conversion.destination);
            Ok(call.forward(&name, call.parameters, &call.arguments))
        }
    };
    match (from.as_basic(), to.as_basic()) {
        (Some(IntType(_)), Some(IntType(to))) => {
            let lanes = (lanes_of(&call.builder, source)?.into_iter())
                .map(|lane| between_integers(call, &conversion, lane.into_int_value(), to))
                .collect::<Result<Vec<_>>>()?;
            gather(&call.builder, ty, &lanes).map(Some)
        }
        (Some(IntType(_)), Some(FloatType(_))) => match conversion.from_signed {
            true => rounded(SIToFP, "ConvertSToF"),
            false => rounded(UIToFP, "ConvertUToF"),
        },
        (Some(FloatType(from)), Some(FloatType(to))) => {
            match from.get_bit_width().cmp(&to.get_bit_width()) {
                std::cmp::Ordering::Less => cast(FPExt),
                std::cmp::Ordering::Equal => Ok(Some(source)),
                std::cmp::Ordering::Greater => rounded(FPTrunc, "FConvert"),
            }
        }
        _ => Ok(None),
    }
}

fn between_integers<'ctx>(
    call: &Call<'_, 'ctx>,
    conversion: &Conversion,
    mut value: IntValue<'ctx>,
    to: IntType<'ctx>,
) -> Result<BasicValueEnum<'ctx>> {
    let range = |ty: IntType, is_signed: bool| {
        let end = 1_i128 << (ty.get_bit_width().min(64) - u32::from(is_signed));
        (if is_signed { -end } else { 0 }, end - 1)
    };
    let (builder, from) = (&call.builder, value.get_type());
    let (have, allowed) = (range(from, conversion.from_signed), range(to, conversion.to_signed));
    let above = if conversion.from_signed { SGT } else { UGT };
    let limits = [(have.0 < allowed.0, SLT, allowed.0), (have.1 > allowed.1, above, allowed.1)];
    for (_, beyond, limit) in limits.into_iter().filter(|limit| limit.0 && conversion.saturates) {
        let limit = from.const_int(limit as u64, limit < 0);
        let is_beyond = builder.build_int_compare(beyond, value, limit, "")?;
        value = builder.build_select(is_beyond, limit, value, "")?.into_int_value();
    }
    Ok(builder.build_int_cast_sign_flag(value, to, conversion.from_signed, "")?.into())
}
