//! What each ALU instruction computes, on the bits of its operands.

use std::f64::consts::TAU;

use half::f16;

pub type Operation = fn(u32, u32, u32) -> u32;

/// Evergreen has no denormal numbers.
fn float(bits: u32) -> f32 {
    f32::from_bits(if bits & 0x7f80_0000 == 0 { bits & 1 << 31 } else { bits })
}

fn bits(value: f32) -> u32 {
    float(value.to_bits()).to_bits()
}

fn mask(condition: bool) -> u32 {
    if condition { !0 } else { 0 }
}

fn one(condition: bool) -> u32 {
    bits(condition.into())
}

fn low_bits(count: u32) -> u32 {
    (1 << (count % 32)) - 1
}

fn signed_field(word: u32, offset: u32, width: u32) -> u32 {
    let shifted = word as i32 >> (offset % 32);
    shifted.checked_shl(32 - width % 32).map_or(0, |top| top >> (32 - width % 32)) as u32
}

fn product_24(a: u32, b: u32) -> u64 {
    u64::from(a & 0xff_ffff) * u64::from(b & 0xff_ffff)
}

/// Whether only the fifth, transcendental unit has it. Its result is then `PS` and not `PV`.
pub fn is_transcendental(name: &str) -> bool {
    ["MULLO_", "RECIP", "EXP_", "LOG_"].iter().any(|start| name.starts_with(start))
        || matches!(name, "MULHI" | "MULHI_INT" | "SIN" | "COS")
        || matches!(name, "INT_TO_FLT" | "UINT_TO_FLT" | "FLT_TO_UINT")
}

/// The approximate instructions are as exact as the host's.
pub fn operation(name: &str) -> Option<Operation> {
    Some(match name {
        "MOV" | "MOVA_INT" => |a, _, _| a,
        "ADD_INT" => |a, b, _| a.wrapping_add(b),
        "SUB_INT" => |a, b, _| a.wrapping_sub(b),
        "ADDC_UINT" => |a, b, _| a.overflowing_add(b).1.into(),
        "SUBB_UINT" => |a, b, _| (a < b).into(),
        "MULLO_INT" | "MULLO_UINT" => |a, b, _| a.wrapping_mul(b),
        "MULHI" => |a, b, _| ((u64::from(a) * u64::from(b)) >> 32) as u32,
        "MULHI_INT" => |a, b, _| ((i64::from(a as i32) * i64::from(b as i32)) >> 32) as u32,
        "MUL_UINT24" => |a, b, _| product_24(a, b) as u32,
        "MULHI_UINT24" => |a, b, _| (product_24(a, b) >> 32) as u32,
        "MULADD_UINT24" => |a, b, c| (product_24(a, b) as u32).wrapping_add(c),
        "RECIP_UINT" => |a, _, _| if a < 2 { !0 } else { ((1 << 32) / u64::from(a)) as u32 },
        "MIN_INT" => |a, b, _| (a as i32).min(b as i32) as u32,
        "MAX_INT" => |a, b, _| (a as i32).max(b as i32) as u32,
        "MIN_UINT" => |a, b, _| a.min(b),
        "MAX_UINT" => |a, b, _| a.max(b),

        "AND_INT" => |a, b, _| a & b,
        "OR_INT" => |a, b, _| a | b,
        "XOR_INT" => |a, b, _| a ^ b,
        "NOT_INT" => |a, _, _| !a,
        "LSHL" => |a, b, _| a.wrapping_shl(b),
        "LSHR" => |a, b, _| a.wrapping_shr(b),
        "ASHR" => |a, b, _| (a as i32).wrapping_shr(b) as u32,
        "BIT_ALIGN_INT" => |a, b, c| ((u64::from(a) << 32 | u64::from(b)) >> (c % 32)) as u32,
        "BFE_UINT" => |a, b, c| a.wrapping_shr(b) & low_bits(c),
        "BFE_INT" => signed_field,
        "BFI_INT" => |a, b, c| a & b | !a & c,
        "BFM_INT" => |a, b, _| low_bits(a).wrapping_shl(b),
        "BCNT_INT" => |a, _, _| a.count_ones(),
        "FFBH_UINT" => |a, _, _| a.leading_zeros() | mask(a == 0),
        "FFBL_INT" => |a, _, _| a.trailing_zeros() | mask(a == 0),

        "SETE_INT" | "PRED_SETE_INT" => |a, b, _| mask(a == b),
        "SETNE_INT" | "PRED_SETNE_INT" => |a, b, _| mask(a != b),
        "SETGT_INT" => |a, b, _| mask(a as i32 > b as i32),
        "SETGE_INT" => |a, b, _| mask(a as i32 >= b as i32),
        "SETGT_UINT" => |a, b, _| mask(a > b),
        "SETGE_UINT" => |a, b, _| mask(a >= b),
        "SETE_DX10" | "PRED_SETE" => |a, b, _| mask(float(a) == float(b)),
        "SETNE_DX10" | "PRED_SETNE" => |a, b, _| mask(float(a) != float(b)),
        "SETGT_DX10" => |a, b, _| mask(float(a) > float(b)),
        "SETGE_DX10" => |a, b, _| mask(float(a) >= float(b)),
        "SETE" => |a, b, _| one(float(a) == float(b)),
        "SETNE" => |a, b, _| one(float(a) != float(b)),
        "SETGT" => |a, b, _| one(float(a) > float(b)),
        "SETGE" => |a, b, _| one(float(a) >= float(b)),
        "CNDE_INT" => |a, b, c| if a == 0 { b } else { c },
        "CNDGT_INT" => |a, b, c| if a as i32 > 0 { b } else { c },
        "CNDGE_INT" => |a, b, c| if a as i32 >= 0 { b } else { c },
        "CNDE" => |a, b, c| if float(a) == 0.0 { b } else { c },
        "CNDGT" => |a, b, c| if float(a) > 0.0 { b } else { c },
        "CNDGE" => |a, b, c| if float(a) >= 0.0 { b } else { c },

        "ADD" => |a, b, _| bits(float(a) + float(b)),
        "MUL_IEEE" => |a, b, _| bits(float(a) * float(b)),
        "MULADD_IEEE" => |a, b, c| bits(float(bits(float(a) * float(b))) + float(c)),
        "MIN" => |a, b, _| if float(a) < float(b) { a } else { b },
        "MAX" => |a, b, _| if float(a) >= float(b) { a } else { b },
        "MIN_DX10" => |a, b, _| bits(float(a).min(float(b))),
        "MAX_DX10" => |a, b, _| bits(float(a).max(float(b))),
        "TRUNC" => |a, _, _| bits(float(a).trunc()),
        "FLOOR" => |a, _, _| bits(float(a).floor()),
        "CEIL" => |a, _, _| bits(float(a).ceil()),
        "RNDNE" => |a, _, _| bits(float(a).round_ties_even()),
        "FRACT" => |a, _, _| bits(float(a) - float(a).floor()),
        "RECIP_IEEE" => |a, _, _| bits(float(a).recip()),
        "RECIPSQRT_IEEE" => |a, _, _| bits(f64::from(float(a)).sqrt().recip() as f32),
        "EXP_IEEE" => |a, _, _| bits(float(a).exp2()),
        "LOG_IEEE" => |a, _, _| bits(float(a).log2()),
        "SIN" => |a, _, _| bits((f64::from(float(a)) * TAU).sin() as f32),
        "COS" => |a, _, _| bits((f64::from(float(a)) * TAU).cos() as f32),

        "INT_TO_FLT" => |a, _, _| bits(a as i32 as f32),
        "UINT_TO_FLT" => |a, _, _| bits(a as f32),
        "FLT_TO_INT" => |a, _, _| float(a) as i32 as u32,
        "FLT_TO_UINT" => |a, _, _| float(a) as u32,
        "FLT16_TO_FLT32" => |a, _, _| bits(f16::from_bits(a as u16).into()),
        "FLT32_TO_FLT16" => |a, _, _| f16::from_f32(float(a)).to_bits().into(),
        _ => return None,
    })
}

/// What an atomic leaves in memory, given the old word and its operands.
pub fn atomic(name: &str) -> Option<Operation> {
    Some(match name {
        "WRXCHG" | "XCHG_INT" => |_, new, _| new,
        "CMPST" => |old, expected, new| if old == expected { new } else { old },
        "CMPXCHG_INT" => |old, new, expected| if old == expected { new } else { old },
        "INC_UINT" => |old, last, _| if old >= last { 0 } else { old + 1 },
        "DEC_UINT" => |old, last, _| if old == 0 || old > last { last } else { old - 1 },
        "MSKOR" => |old, set, cleared| old & !cleared | set,
        "ADD" | "SUB" | "AND" | "OR" | "XOR" => operation(&format!("{name}_INT"))?,
        "MIN_INT" | "MAX_INT" | "MIN_UINT" | "MAX_UINT" => operation(name)?,
        _ => return None,
    })
}
