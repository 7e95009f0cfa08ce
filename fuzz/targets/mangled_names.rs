//! Any symbol is either a built-in whose operands can be told apart, or not a built-in.

#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../src/opencl/mod.rs"]
mod opencl;
mod words;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "_Z", "_Z11read_imagef", "_Z12read_imageui", "_Z12write_imageh", "_Z13get_image_dim",
    "_Z20get_image_array_size", "llvm.OpenCL.image.get.size", "14ocl_image2d_ro", "14ocl_image3d_wo",
    "20ocl_image1d_array_rw", "11ocl_image1d", "ocl_image", "opencl.", "_buffer", "_depth", "_t.",
    "float", ".sampled", "11ocl_sampler", "Dv2_i", "Dv4_f", "Dv4_", "Dh", "S_", "S0_", "4294967295",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let symbol = words::text(data, WORDS);
    assert!(symbol.contains(opencl::function_name(&symbol)));
    opencl::image_named(&symbol);
    if let Some(builtin) = opencl::Builtin::from_symbol(&symbol) {
        let coordinate = builtin.coordinate_operand();
        assert!(builtin.handle_operands().all(|handle| Some(handle) != coordinate));
    }
});
