//! Checks the order of loads, stores and barriers in what RADV makes for a Radeon. lavapipe keeps
//! every order, whatever the shader allows.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{build, pipe, with_radv};

const ORDERED: [&str; 4] = ["buffer_load", "buffer_store", "s_barrier", "s_waitcnt_vscnt"];

/// Those of a kernel's instructions that are in `ORDERED`, without repeats.
fn order(source: &str, flags: &[&str]) -> Vec<&'static str> {
    static PIPELINES: LazyLock<PathBuf> = LazyLock::new(|| build("pipelines"));
    let shader = tempfile::NamedTempFile::new().unwrap();
    let mut ocl_opt = Command::new(env!("CARGO_BIN_EXE_ocl-opt"));
    ocl_opt.args(["--target=vulkan", "-xcl", "-cl-std=CL3.0", "--emit=obj"]).args(flags);
    pipe(ocl_opt.arg("-o").arg(shader.path()), source.as_bytes());
    let radv = with_radv(&PIPELINES).env("RADV_DEBUG", "shaders").arg(shader.path()).output();
    let listing = String::from_utf8(radv.unwrap().stderr).unwrap();
    let (_, last) = listing.rsplit_once("After RA").or(listing.rsplit_once("disasm:")).unwrap();
    let last = last.rsplit_once("disasm:").map_or(last, |(_, code)| code);
    let kind = |line: &str| ORDERED.into_iter().find(|name| line.contains(name));
    let mut found = Vec::from_iter(last.lines().filter_map(kind));
    found.dedup();
    found
}

const PROFILES: [&[&str]; 3] = [&[], &["--device-features"], &["--clvk", "--device-features"]];

#[test]
fn a_load_stays_before_a_barrier() {
    // The two arguments may be one buffer.
    let source = "__attribute__((reqd_work_group_size(128, 1, 1)))
        kernel void reverse(global const int *in, global int *out, int count) {
          int i = get_local_id(0), x = in[127 - i];
          barrier(CLK_GLOBAL_MEM_FENCE);
          if (i < count)
            out[i] = x;
        }";
    for flags in PROFILES {
        let mut found = order(source, flags);
        found.retain(|&name| name != "s_waitcnt_vscnt");
        assert_eq!(found, ["buffer_load", "s_barrier", "buffer_store"], "{flags:?}");
    }
}

#[test]
fn a_sequentially_consistent_store_ends_before_the_next_load() {
    let source = "kernel void k(global atomic_int *flags, global int *seen) {
          size_t me = get_group_id(0);
          atomic_store(&flags[me], 1);
          seen[me] = atomic_load(&flags[1 - me]);
        }";
    for flags in PROFILES {
        let found = order(source, flags);
        let wanted = ["buffer_store", "s_waitcnt_vscnt", "buffer_load"];
        assert!(found.windows(3).any(|three| three == wanted), "{flags:?}: {found:?}");
    }
}
