//! Workarounds for bugs in LLVM and libclc, one in each file.

pub mod atomic_addresses;
pub mod atomic_increments;
pub mod fences;
pub mod float_selects;
pub mod generated_tables;
pub mod half_arguments;
pub mod half_to_long;
pub mod hoisted_phi_inputs;
pub mod irreducible_loops;
pub mod late_fetches;
pub mod long_to_float;
pub mod merged_samples;
pub mod narrow_division;
pub mod negative_zero;
pub mod odd_addresses;
pub mod passes;
pub mod private_lifetimes;
pub mod private_register_count;
pub mod private_store_order;
pub mod private_subwords;
pub mod private_vectors;
pub mod program_end;
pub mod register_pairs;
pub mod repeated_image_lowering;
pub mod several_latches;
pub mod short_vectors;
pub mod shuffles;
pub mod struct_arguments;
pub mod subnormal_extrema;
pub mod table_address;
pub mod table_buffer;
pub mod table_padding;
pub mod unaligned_accesses;
pub mod vector_parameters;
pub mod volatile_local_loads;
pub mod work_item_ids;

mod hiding;
mod splitting;

use crate::pass::Quirk;

/// All the quirks, in the order in which the pipeline applies them.
pub const ALL: &[&Quirk] = &[
    &repeated_image_lowering::QUIRK,
    &work_item_ids::QUIRK,
    &struct_arguments::QUIRK,
    &half_arguments::QUIRK,
    &unaligned_accesses::QUIRK,
    &register_pairs::QUIRK,
    &short_vectors::QUIRK,
    &vector_parameters::QUIRK,
    &private_vectors::QUIRK,
    &private_lifetimes::QUIRK,
    &private_subwords::QUIRK,
    &private_store_order::QUIRK,
    &private_register_count::QUIRK,
    &shuffles::QUIRK,
    &narrow_division::QUIRK,
    &subnormal_extrema::QUIRK,
    &long_to_float::QUIRK,
    &half_to_long::QUIRK,
    &float_selects::QUIRK,
    &negative_zero::QUIRK,
    &odd_addresses::QUIRK,
    &atomic_increments::QUIRK,
    &fences::QUIRK,
    &atomic_addresses::QUIRK,
    &volatile_local_loads::QUIRK,
    &generated_tables::QUIRK,
    &table_buffer::QUIRK,
    &table_address::QUIRK,
    &irreducible_loops::QUIRK,
    &hoisted_phi_inputs::QUIRK,
    &merged_samples::QUIRK,
    &late_fetches::QUIRK,
    &program_end::QUIRK,
    &several_latches::QUIRK,
    &table_padding::QUIRK,
];
