//! The built-in functions that a device may lack, and the extension or feature that has each.

/// A group of functions that come together.
#[derive(Clone, Copy)]
pub struct Family {
    /// What the group is called in a message.
    pub title: &'static str,
    /// The macro that a kernel can test.
    pub extension: &'static str,
}

/// Each row has the starts of names. The first row that matches counts.
#[rustfmt::skip]
const FAMILIES: &[(&[&str], &str, &str)] = &[
    (&["intel_sub_group_"], "Intel sub-group functions", "cl_intel_subgroups"),
    (
        &["read_pipe", "write_pipe", "get_pipe_", "is_valid_reserve_id", "reserve_read_pipe",
          "reserve_write_pipe", "commit_read_pipe", "commit_write_pipe", "work_group_reserve_",
          "work_group_commit_", "sub_group_reserve_", "sub_group_commit_"],
        "pipes", "__opencl_c_pipes",
    ),
    (
        &["enqueue_kernel", "enqueue_marker", "get_default_queue", "ndrange_", "get_kernel_",
          "create_user_event", "retain_event", "release_event", "set_user_event_status",
          "is_valid_event", "capture_event_profiling_info"],
        "device-side enqueue", "__opencl_c_device_enqueue",
    ),
    (&["sub_group_clustered_reduce_"], "clustered reductions", "cl_khr_subgroup_clustered_reduce"),
    (
        &["sub_group_non_uniform_reduce_", "sub_group_non_uniform_scan_"],
        "non-uniform sub-group arithmetic", "cl_khr_subgroup_non_uniform_arithmetic",
    ),
    (
        &["sub_group_ballot", "sub_group_inverse_ballot", "sub_group_broadcast_first",
          "sub_group_non_uniform_broadcast", "get_sub_group_eq_mask", "get_sub_group_ge_mask",
          "get_sub_group_gt_mask", "get_sub_group_le_mask", "get_sub_group_lt_mask"],
        "sub-group ballots", "cl_khr_subgroup_ballot",
    ),
    (
        &["sub_group_elect", "sub_group_non_uniform_a"],
        "non-uniform sub-group votes", "cl_khr_subgroup_non_uniform_vote",
    ),
    (
        &["sub_group_rotate", "sub_group_clustered_rotate"],
        "sub-group rotations", "cl_khr_subgroup_rotate",
    ),
    (
        &["sub_group_shuffle_up", "sub_group_shuffle_down"],
        "relative sub-group shuffles", "cl_khr_subgroup_shuffle_relative",
    ),
    (&["sub_group_shuffle"], "sub-group shuffles", "cl_khr_subgroup_shuffle"),
    (
        &["sub_group_a", "sub_group_b", "sub_group_reduce_", "sub_group_scan_", "get_sub_group_",
          "get_num_sub_groups", "get_max_sub_group_size", "get_enqueued_num_sub_groups"],
        "sub-group functions", "__opencl_c_subgroups",
    ),
    (
        &["work_group_all", "work_group_any", "work_group_broadcast", "work_group_reduce_",
          "work_group_scan_"],
        "work-group functions", "__opencl_c_work_group_collective_functions",
    ),
    (
        &["bitfield_insert", "bitfield_extract_", "bit_reverse"],
        "extended bit operations", "cl_khr_extended_bit_ops",
    ),
    (&["get_image_num_mip_levels"], "mipmapped images", "cl_khr_mipmap_image"),
    (&["get_image_num_samples"], "multisample images", "cl_khr_gl_msaa_sharing"),
    (&["read_imageh", "write_imageh", "convert_half"], "half type", "cl_khr_fp16"),
    (&["convert_double"], "double type", "cl_khr_fp64"),
];

/// Clang declares these wherever there are generic pointers, so no macro tells of them.
pub const SPACE_QUERIES: [&str; 4] = ["to_global", "to_local", "to_private", "get_fence"];

impl Family {
    /// `name` is as in the source, or with the `__` that clang puts before some.
    pub fn of(name: &str) -> Option<Self> {
        let name = name.trim_start_matches('_');
        let has_name = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        let &(_, title, extension) = FAMILIES.iter().find(|(starts, ..)| has_name(starts))?;
        Some(Self { title, extension })
    }

    /// The message for a call of `name` where `place`, such as "this target", lacks the family.
    pub fn lacking(self, name: &str, place: &str) -> String {
        format!("{place} has no {}, which '{}' needs", self.title, name.trim_start_matches('_'))
    }

    pub fn advice(self) -> String {
        format!("do without, or test for the macro {}", self.extension)
    }
}
