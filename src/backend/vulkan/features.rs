//! The optional features that a kernel needs, and what the binary declares for each.

use rspirv::spirv::{Capability, ExecutionMode};

use crate::options::Feature::{self, *};

/// The float controls of one width.
pub struct Controls {
    pub bits: u32,
    /// Without this a driver may assume that there is no infinity and no NaN.
    pub special_values: Feature,
    pub round_to_even: Feature,
    pub preserve: Feature,
    pub flush: Feature,
}

#[rustfmt::skip]
pub const CONTROLS: [Controls; 3] = [
    Controls { bits: 16, special_values: SpecialValues16, round_to_even: RoundToEven16, preserve: DenormPreserve16, flush: DenormFlush16 },
    Controls { bits: 32, special_values: SpecialValues32, round_to_even: RoundToEven32, preserve: DenormPreserve32, flush: DenormFlush32 },
    Controls { bits: 64, special_values: SpecialValues64, round_to_even: RoundToEven64, preserve: DenormPreserve64, flush: DenormFlush64 },
];

/// The execution mode that a float control turns on, and the width that it is for.
pub fn execution_mode(feature: Feature) -> Option<(ExecutionMode, u32)> {
    CONTROLS.iter().find_map(|controls| {
        let modes = [
            (controls.special_values, ExecutionMode::SignedZeroInfNanPreserve),
            (controls.round_to_even, ExecutionMode::RoundingModeRTE),
            (controls.preserve, ExecutionMode::DenormPreserve),
            (controls.flush, ExecutionMode::DenormFlushToZero),
        ];
        let (_, mode) = modes.into_iter().find(|&(known, _)| known == feature)?;
        Some((mode, controls.bits))
    })
}

/// The capabilities that a module declares for a feature.
pub fn capabilities(feature: Feature, stands_in_for_clspv: bool) -> Vec<Capability> {
    vec![match feature {
        DotProduct => return vec![Capability::DotProduct, Capability::DotProductInput4x8BitPacked],
        Fma32 | Fma64 => Capability::FMAKHR,
        // clvk turns these features on, but refuses a module that names them. Int8 and Int16 allow
        // the same accesses as far as spirv-val and the drivers are concerned.
        Storage8 | Storage16 if stands_in_for_clspv => return Vec::new(),
        Storage8 => Capability::StorageBuffer8BitAccess,
        Storage16 => Capability::StorageBuffer16BitAccess,
        Int8 => Capability::Int8,
        Int16 => Capability::Int16,
        Int64 => Capability::Int64,
        Float16 => Capability::Float16,
        Float64 => Capability::Float64,
        BufferInt64Atomics | SharedInt64Atomics => Capability::Int64Atomics,
        BufferDeviceAddress => Capability::PhysicalStorageBufferAddresses,
        ImageReadWithoutFormat => Capability::StorageImageReadWithoutFormat,
        ImageWriteWithoutFormat => Capability::StorageImageWriteWithoutFormat,
        SubGroupBasic => Capability::GroupNonUniform,
        SubGroupArithmetic => Capability::GroupNonUniformArithmetic,
        SubGroupBallot => Capability::GroupNonUniformBallot,
        SubGroupShuffle => Capability::GroupNonUniformShuffle,
        SpecialValues16 | SpecialValues32 | SpecialValues64 => Capability::SignedZeroInfNanPreserve,
        RoundToEven16 | RoundToEven32 | RoundToEven64 => Capability::RoundingModeRTE,
        DenormPreserve16 | DenormPreserve32 | DenormPreserve64 => Capability::DenormPreserve,
        DenormFlush16 | DenormFlush32 | DenormFlush64 => Capability::DenormFlushToZero,
    }]
}

/// The extension that a feature takes in SPIR-V 1.`minor`, if it is not yet part of that version.
pub fn extension(feature: Feature, minor: u8) -> Option<&'static str> {
    let (name, core_since) = match feature {
        Storage8 => ("SPV_KHR_8bit_storage", 5),
        Storage16 => ("SPV_KHR_16bit_storage", 3),
        DotProduct => ("SPV_KHR_integer_dot_product", 6),
        Fma32 | Fma64 => ("SPV_KHR_fma", u8::MAX),
        BufferDeviceAddress => ("SPV_KHR_physical_storage_buffer", 5),
        _ => execution_mode(feature).map(|_| ("SPV_KHR_float_controls", 4))?,
    };
    (minor < core_since).then_some(name)
}
