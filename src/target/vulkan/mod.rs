//! Vulkan, where a shader cannot ask an image for its format, and cannot sample a 3D image at
//! unnormalized coordinates. The host makes up for both with push constants.
//!
//! [`slots`] and [`rescale`] hold the logic; [`clspv`] spells it as that compiler does.

pub mod clspv;
mod rescale;
mod slots;
