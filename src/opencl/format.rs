//! OpenCL's numbers for channel orders and channel types.

/// The first channel order.
pub const CL_R: u64 = 0x10B0;
pub const CL_RG: u64 = 0x10B2;
pub const CL_BGRA: u64 = 0x10B6;

/// The first channel type.
pub const CL_SNORM_INT8: u64 = 0x10D0;
/// The types of 16 and 32 bits have the next two numbers after each of these.
pub const CL_SIGNED_INT8: u64 = 0x10D7;
pub const CL_UNSIGNED_INT8: u64 = 0x10DA;
