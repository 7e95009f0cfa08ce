//! Workarounds for bugs in LLVM and in OpenCL runtimes. `ocl-opt --print-quirks` lists them.

pub mod bit_reverse;
pub mod builtins;
pub mod channel_order;
pub mod channel_type;
pub mod empty_copies;
pub mod extended_truncations;
pub mod half_images;
pub mod half_storage;
pub mod image_dim;
pub mod lifetime_markers;
pub mod literal_casts;
pub mod null_events;
pub mod overflow;
pub mod overlapping_copies;
pub mod printf_check;
pub mod protect_slots;
pub mod stored_pointers;
pub mod switches;
pub mod unoptimised_back_end;
pub mod variable_addresses;
pub mod variable_sizes;

use crate::pass::Quirk;

pub static ALL: &[&Quirk] = &[
    &bit_reverse::QUIRK,
    &builtins::aligned_halves::QUIRK,
    &builtins::any_all::QUIRK,
    &builtins::atomics::QUIRK,
    &builtins::barriers::QUIRK,
    &builtins::compare_exchange::QUIRK,
    &builtins::convert::QUIRK,
    &builtins::copy_stride::QUIRK,
    &builtins::events::QUIRK,
    &builtins::ldexp_exponent::QUIRK,
    &builtins::ldexp_intrinsic::QUIRK,
    &builtins::missing::QUIRK,
    &builtins::printf_format::QUIRK,
    &channel_order::QUIRK,
    &channel_type::QUIRK,
    &empty_copies::QUIRK,
    &extended_truncations::QUIRK,
    &half_images::QUIRK,
    &half_storage::QUIRK,
    &image_dim::QUIRK,
    &lifetime_markers::QUIRK,
    &literal_casts::QUIRK,
    &null_events::QUIRK,
    &overflow::QUIRK,
    &overlapping_copies::QUIRK,
    &printf_check::QUIRK,
    &stored_pointers::QUIRK,
    &switches::QUIRK,
    &unoptimised_back_end::QUIRK,
    &variable_addresses::QUIRK,
    &variable_sizes::QUIRK,
];
