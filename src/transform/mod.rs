//! Edits that several targets need.

pub mod flatten;
pub mod inline;
pub mod internalize;
pub mod link;
pub mod literal;
pub mod resolve;
pub mod signature;
mod split;
pub mod texel;
pub mod twins;
