//! An image must hold the kind of number that the kernel reads or writes.

use ocl_run::ImageType;
use serde_json::json;

use crate::support::{Folder, copy_kernel, image};

fn folder(read: &[&str], written: &[&str]) -> Folder {
    let mut kernel = copy_kernel("image2d_t");
    kernel["arguments"][0]["texel_types"] = json!(read);
    kernel["arguments"][1]["texel_types"] = json!(written);
    let folder = Folder::with(kernel);
    folder.save("bytes.npy", &image(ImageType::Image2d, "RGBA/UNSIGNED_INT8", [2, 2, 1]));
    folder.save("in.png", &image(ImageType::Image2d, "RGBA/UNORM_INT8", [2, 2, 1]));
    folder
}

#[test]
fn a_mismatch_names_a_format_that_fits() {
    for (kind, file, format) in [
        ("float", "bytes.npy", "format=RGBA/UNORM_INT8"),
        ("int", "bytes.npy", "format=RGBA/SIGNED_INT32"),
        ("uint", "in.png", "format=RGBA/UNSIGNED_INT8"),
    ] {
        let folder = folder(&[kind], &[kind]);
        folder.run(&format!("k.ptx src={file} dst=o.npy how=none"), 2, &["`src` is", format]);
        folder.run(&format!("k.ptx src={file},{format} dst=o.npy how=none"), 0, &[]);
    }
}

#[test]
fn outputs_and_images_from_earlier_steps_are_checked() {
    let folder = folder(&["float"], &["uint"]);
    folder.run("k.ptx src=in.png dst=o.npy how=none", 2, &["`dst` is RGBA/UNORM_INT8"]);
    let first = "k.ptx src=in.png dst=format=RGBA/UNSIGNED_INT8 how=none";
    folder.run(&format!("{first} --then dst=o.npy how=none"), 2, &["step 2: `src` is"]);
}

#[test]
fn a_kernel_that_reads_several_kinds_takes_each() {
    let folder = folder(&["float", "uint"], &[]);
    folder.run("k.ptx src=in.png dst=o.npy how=none", 0, &[]);
    folder.run("k.ptx src=bytes.npy dst=o.npy how=none", 0, &[]);
    folder.run("k.ptx src=in.png,format=R/SIGNED_INT16 dst=o.npy how=none", 2, &["for floats"]);
}
