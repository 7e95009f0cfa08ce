//! Our passes, misspelt or in any order, either work or refuse.

#![no_main]

mod lower;
mod words;

use std::sync::LazyLock;

const KERNEL: &str = r#"
    declare i32 @_Z23get_image_channel_order14ocl_image2d_ro(ptr addrspace(1))
    define spir_kernel void @k(ptr addrspace(1) %image, ptr addrspace(1) %out)
        !kernel_arg_type !{!"image2d_t", !"int*"} !kernel_arg_access_qual !{!"read_only", !"none"} {
      %order = call i32 @_Z23get_image_channel_order14ocl_image2d_ro(ptr addrspace(1) %image)
      store i32 %order, ptr addrspace(1) %out
      ret void
    }"#;

/// The names and parameters of our passes. Those that link libclc are too slow to be worth it.
static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let list = ocl_opt::driver::pass_list();
    let ours = list.lines().skip(1).map_while(|line| line.strip_prefix("  ")?.split(' ').next());
    let words = ours.filter(|pass| !pass.contains("link")).flat_map(|pass| {
        let parts = pass.split(['<', ';', '>']).map(|part| part.trim_end_matches('N').to_owned());
        parts.chain([format!(",{}", pass.split('<').next().unwrap())])
    });
    words.chain(["<", ">", ";", "4294967295"].map(String::from)).collect()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    lower::run(KERNEL, words::text(data, &WORDS).trim_start_matches(','));
});
