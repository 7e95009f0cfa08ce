//! The choices that clspv's flags make about where things go.

/// A layout as clspv makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClspvLayout {
    pub values: Values,
    /// Whether a kernel's values share one block. If not, each has a buffer.
    pub clusters_values: bool,
    /// Whether `constant` arguments are uniform buffers.
    pub binds_constants_as_uniforms: bool,
    pub uniform_bytes: u32,
    /// Whether uniform buffers may be laid out as storage buffers are.
    pub has_dense_uniforms: bool,
    pub in_uniforms: NarrowTypes,
    pub in_push_constants: NarrowTypes,
    /// Whether the host may run a launch as several regions.
    pub divides_launches: bool,
    pub global_offset: Option<Carrier>,
    pub has_work_dim: bool,
    pub has_printf: bool,
    /// Whether an argument that the kernel never uses has a binding.
    pub keeps_unused_arguments: bool,
}

/// Where the values of a kernel go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    WhereTheyFit,
    PushConstants,
    Uniforms,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    PushConstants,
    SpecConstants,
}

/// Whether some kind of memory may hold numbers of 8 and of 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NarrowTypes {
    pub bytes: bool,
    pub shorts: bool,
}

impl ClspvLayout {
    /// What clspv does without flags.
    pub const PLAIN: Self = Self {
        values: Values::WhereTheyFit,
        clusters_values: true,
        binds_constants_as_uniforms: false,
        uniform_bytes: 1 << 16,
        has_dense_uniforms: false,
        in_uniforms: NarrowTypes { bytes: true, shorts: true },
        in_push_constants: NarrowTypes { bytes: true, shorts: true },
        divides_launches: false,
        global_offset: None,
        has_work_dim: true,
        has_printf: false,
        keeps_unused_arguments: false,
    };

    /// What clvk asks for on every device.
    pub const OF_CLVK: Self = Self {
        divides_launches: true,
        global_offset: Some(Carrier::PushConstants),
        has_printf: true,
        keeps_unused_arguments: true,
        ..Self::PLAIN
    };
}
