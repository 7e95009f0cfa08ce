//! OpenCL C of any size.

/// What a program has many of, and the source that has so many.
pub type Shape = (&'static str, fn(usize) -> String);

pub const SHAPES: [Shape; 3] =
    [("kernels", kernels), ("accesses", accesses), ("call depth", depth)];

const PARAMETERS: &str = "read_only image2d_t in, write_only image2d_t out, sampler_t s";
const AT: &str = "int2 at = (int2)(get_global_id(0), get_global_id(1));";

fn kernel(name: &str, body: &str) -> String {
    format!("kernel void {name}({PARAMETERS}) {{\n{AT}\n{body}}}\n")
}

fn kernels(count: usize) -> String {
    let body = |n| format!("write_imagef(out, at, read_imagef(in, s, at) * {n}.5f);\n");
    (0..count).map(|n| kernel(&format!("k{n}"), &body(n))).collect()
}

fn accesses(count: usize) -> String {
    let read = |n| format!("sum += read_imagef(in, s, at + (int2)({}, {}));\n", n % 32, n / 32);
    let reads: String = (0..count).map(read).collect();
    kernel("k", &format!("float4 sum = 0;\n{reads}write_imagef(out, at, sum);\n"))
}

/// The image and the sampler pass through every helper.
fn depth(count: usize) -> String {
    let helper = |n, value| {
        format!("float4 f{n}(read_only image2d_t in, sampler_t s, int2 at) {{ return {value}; }}\n")
    };
    let outer = (1..=count).map(|n| helper(n, format!("f{}(in, s, at) * 0.5f + {n}.0f", n - 1)));
    helper(0, "read_imagef(in, s, at)".to_owned())
        + &outer.collect::<String>()
        + &kernel("k", &format!("write_imagef(out, at, f{count}(in, s, at));\n"))
}

/// Kernels for `r600-lower-image-args`, which call its getters as a runtime's library does.
pub fn getter_kernels(count: usize) -> String {
    let getters = r#"
        int id(read_only image2d_t) __asm__("llvm.OpenCL.image.get.resource.id.2d");
        int sampler_id(sampler_t) __asm__("llvm.OpenCL.sampler.get.resource.id");
    "#;
    let kernel = |n| {
        format!(
            "kernel void k{n}(read_only image2d_t a, read_only image2d_t b, sampler_t s, global int *out) \
             {{ out[0] = id(a); out[1] = id(b); out[{n} + 2] = sampler_id(s); }}\n"
        )
    };
    getters.to_owned() + &(0..count).map(kernel).collect::<String>()
}
