//! Whatever a module's metadata says of its kernel, in any dialect, a pass either works or refuses.

#![no_main]

mod lower;

use libfuzzer_sys::arbitrary::{Result, Unstructured};

#[rustfmt::skip]
const PASSES: &[&str] = &[
    "r600-lower-image-args", "nvptx-image-optimizer", "nvcl-lower-images", "cuda-lower-images",
    "spirv-translate-metadata", "spirv-lower-image-ops", "spirv-mark-const", "set-image-metadata",
    "vulkan-lower-arguments", "vulkan-verify", "vulkan-insert-placeholders",
];
#[rustfmt::skip]
const TYPES: &[&str] = &[
    "i32", "i64", "ptr addrspace(1)", "ptr addrspace(2)", "ptr addrspace(3)", "<3 x float>",
    "ptr byval({i8, i32})", "target(\"spirv.Sampler\")", "target(\"spirv.Image\")",
    "target(\"spirv.Image\", void, 1, 0, 0, 0, 0, 0, 0)",
];
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "kernel_arg_type", "kernel_arg_base_type", "kernel_arg_access_qual", "kernel_arg_addr_space",
    "kernel_arg_type_qual", "kernel_arg_name", "reqd_work_group_size", "work_group_size_hint",
    "vec_type_hint", "intel_reqd_sub_group_size",
];
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "opencl.kernels", "opencl.ocl.version", "opencl.spir.version",
    "opencl.used.extensions", "opencl.enable.FP_CONTRACT", "spirv.ExecutionMode", "spirv.Source",
    "ocl.reflection", "vulkan.variables",
];
#[rustfmt::skip]
const STRINGS: &[&str] = &[
    "image2d_t", "image3d_t", "sampler_t", "int", "float*", "read_only", "write_only", "read_write",
    "none", "const", "", "\\00", "\\FF",
];
const ANNOTATIONS: &[&str] = &["rdoimage", "wroimage", "rdwrimage", "sampler", "texture"];
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "ptr @k", "ptr @g", "null", "i32 0", "i32 1", "i32 2", "i32 -1", "i64 4294967296", "i128 -1",
    "i32 undef", "float 1.0", "<4 x i8> undef",
];

fn list(input: &mut Unstructured, depth: u32, first: Option<String>) -> Result<String> {
    let mut items = Vec::from_iter(first);
    for _ in 0..input.int_in_range(0..=4)? {
        items.push(match input.int_in_range(0..=depth.min(1) * 2 + 1)? {
            0 => format!("!\"{}\"", input.choose(STRINGS)?),
            1 => input.choose(VALUES)?.to_string(),
            2 => list(input, depth - 1, None)?,
            _ => {
                let key = format!("!\"{}\"", input.choose(KEYS)?);
                list(input, depth - 1, Some(key))?
            }
        });
    }
    Ok(format!("!{{{}}}", items.join(", ")))
}

fn module(input: &mut Unstructured) -> Result<String> {
    let parameters = (0..input.int_in_range(0..=3)?).map(|_| input.choose(TYPES).copied());
    let parameters = parameters.collect::<Result<Vec<_>>>()?.join(", ");
    let convention = input.choose(&["spir_kernel", ""])?;
    let mut ir =
        format!("@g = addrspace(0) global i64 0\ndefine {convention} void @k({parameters})");
    for _ in 0..input.int_in_range(0..=6)? {
        ir += &format!(" !{} {}", input.choose(KEYS)?, list(input, 1, None)?);
    }
    ir += " {\n  ret void\n}\n";
    for number in 0..input.int_in_range(0..=3)? {
        let first = input.ratio(3, 4)?.then(|| "ptr @k".to_owned());
        let (name, node) = (input.choose(LISTS)?, list(input, 2, first)?);
        ir += &format!("!{name} = !{{!{number}}}\n!{number} = {node}\n");
    }
    // LLVM's own parser crashes unless these are pairs of a string and a number.
    for number in 10..input.int_in_range(10..=13)? {
        let (global, key) = (input.choose(&["@k", "@g"])?, input.choose(ANNOTATIONS)?);
        let node = format!("!{{ptr {global}, !\"{key}\", i32 {}}}", input.int_in_range(-1..=3)?);
        ir += &format!("!nvvm.annotations = !{{!{number}}}\n!{number} = {node}\n");
    }
    Ok(ir)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Unstructured::new(data);
    if let (Ok(pass), Ok(ir)) = (input.choose(PASSES), module(&mut input)) {
        lower::run(&ir, pass);
    }
});
