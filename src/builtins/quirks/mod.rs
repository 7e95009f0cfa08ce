//! Work-arounds that all targets share, for faults of libclc and of LLVM's maths intrinsics.
//!
//! Most replace some of libclc's functions by those in the header of the same name.

mod extrema;
mod fract;
mod gamma;
mod half_stores;
mod half_turns;
pub mod huge_powers;
pub mod lazy_reader;
mod ldexp;
pub mod log_gamma;
mod mad_sat;
mod remainder;
pub mod saturated_nan;
pub mod scalar_exponent;
mod underflow;

use crate::opencl::function_name;
use crate::options::Options;
use crate::pass::Quirk;

/// A quirk, and a test for the names of the built-ins that it takes over from libclc.
type Replacement = (&'static Quirk, fn(&str) -> bool);

static REPLACEMENTS: &[Replacement] = &[
    (&extrema::QUIRK, extrema::replaces),
    (&fract::QUIRK, fract::replaces),
    (&gamma::QUIRK, gamma::replaces),
    (&half_stores::QUIRK, half_stores::replaces),
    (&half_turns::QUIRK, half_turns::replaces),
    (&ldexp::QUIRK, ldexp::replaces),
    (&mad_sat::QUIRK, mad_sat::replaces),
    (&remainder::QUIRK, remainder::replaces),
    (&underflow::QUIRK, underflow::replaces),
];

pub fn all() -> impl Iterator<Item = &'static Quirk> {
    let replacements = REPLACEMENTS.iter().map(|&(quirk, _)| quirk);
    replacements.chain([
        &lazy_reader::QUIRK,
        &huge_powers::QUIRK,
        &log_gamma::QUIRK,
        &saturated_nan::QUIRK,
        &scalar_exponent::QUIRK,
    ])
}

/// Whether our library must leave this function to libclc, because its quirk is disabled.
pub fn is_left_to_libclc(symbol: &str, options: &Options) -> bool {
    (REPLACEMENTS.iter())
        .any(|(quirk, replaces)| !quirk.is_on(options) && replaces(function_name(symbol)))
}
