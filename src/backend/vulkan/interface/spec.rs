//! The ids of specialization constants.

/// This and the next stand for three ids each, one for each axis.
pub const LOCAL_SIZE: u32 = 0;
pub const GLOBAL_OFFSET: u32 = 3;
pub const WORK_DIM: u32 = 6;

pub const fn local_bytes(argument: usize) -> u32 {
    7 + 2 * argument as u32
}

pub const fn is_null(argument: usize) -> u32 {
    local_bytes(argument) + 1
}

/// Ids hold for a whole module, so these lie beyond those of any other kernel's arguments.
pub const fn same_as(argument: usize) -> u32 {
    (1 << 15) + argument as u32
}
