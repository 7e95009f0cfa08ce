//! Rewrites that several targets need, of integers, memory, atomics and texels.

pub mod atomics;
pub mod division;
pub mod fields;
pub mod integers;
pub mod loop_exits;
pub mod overflow;
pub mod printf;
pub mod rescale;
pub mod slots;
pub mod texel;
pub mod unaligned;
pub mod words;
