//! OpenCL C of any size.

/// What a program has many of, and the source that has so many.
pub type Shape = (&'static str, fn(usize) -> String);

pub const SHAPES: [Shape; 3] =
    [("kernels", kernels), ("accesses", accesses), ("call depth", depth)];

/// Shapes of one long kernel on buffers, each with the smaller of the two sizes to compare.
pub const LONG_KERNELS: [(Shape, usize); 8] = [
    (("returns", returns), 200),
    (("cases", cases), 200),
    (("ifs", ifs), 200),
    (("loops", loops), 100),
    (("lines", lines), 400),
    (("helpers", helpers), 100),
    (("shifts", shifts), 4),
    (("candidates", candidates), 10),
];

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

/// A kernel that works on `a` and `b`, with a statement for each number below `count`.
fn long_kernel(before: &str, count: usize, statement: fn(usize) -> String, after: &str) -> String {
    let statements: String = (0..count).map(|n| statement(n) + "\n").collect();
    format!(
        "kernel void k(global uint *out, global uint *in, int n) {{
         int g = get_global_id(0); uint a = in[g], b = n;
         {before} {statements} {after} out[g] = a + b; }}\n"
    )
}

fn returns(count: usize) -> String {
    let exit = |n| format!("a = a * 5 + in[{n}]; if (a == {n}u) {{ out[{n}] = b; return; }}");
    long_kernel("", count, exit, "")
}

/// Every third case falls through.
fn cases(count: usize) -> String {
    let case = |n| {
        let end = if n % 3 == 0 { "" } else { "break;" };
        format!("case {n}: a = a * {} + b; out[{n}] = a; {end}", n + 3)
    };
    long_kernel("for (int i = 0; i < n; i++) switch (in[i]) {", count, case, "}")
}

fn ifs(count: usize) -> String {
    let test =
        |n| format!("if (a & 1u << {}) {{ out[{n}] = b; b += in[{n}]; }} a = a * 5 + b;", n % 31);
    long_kernel("", count, test, "")
}

fn loops(count: usize) -> String {
    let short_loop = |n| format!("for (int i = 0; i < 4; i++) b ^= a = a * 5 + in[i + {n}];");
    long_kernel("", count, short_loop, "")
}

fn lines(count: usize) -> String {
    let line = |n| {
        format!("a = a * {}u + (b >> {}); b ^= a + in[(g + {n}) & 1023];", 2 * n + 3, n % 13 + 1)
    };
    long_kernel("", count, line, "")
}

/// A pointer passes through every helper.
fn helpers(count: usize) -> String {
    let helper = |n, value| {
        format!("uint f{n}(global uint *p, uint a) {{ return {value} + p[a & {n}]; }}\n")
    };
    let outer = (1..=count).map(|n| helper(n, format!("f{}(p, a * 3)", n - 1)));
    helper(0, "a".to_owned())
        + &outer.collect::<String>()
        + &long_kernel(&format!("a = f{count}(in, a);"), 0, |_| String::new(), "")
}

/// Each shift is a switch of 32 cases that all set 32 live values, as in hash functions.
fn shifts(count: usize) -> String {
    let word = |by: usize, n: usize| match n.checked_sub(by) {
        Some(from) => format!("w[{n}] = w[{from}] << 3 | w[{}] >> 29;", (from + 31) % 32),
        None => format!("w[{n}] = 0;"),
    };
    let case = |by| {
        format!("case {by}: {} break;\n", (0..32).rev().map(|n| word(by, n)).collect::<String>())
    };
    let cases: String = (0..32).map(case).collect();
    let loads: String = (0..32).map(|n| format!("w[{n}] = in[{n}];")).collect();
    let stores: String = (0..32).map(|n| format!("out[{n}] = w[{n}];")).collect();
    let shift = |n| format!("shift(w, in[{}]);", n + 32);
    format!("void shift(uint *w, uint by) {{ switch (by) {{ {cases} }} }}\n")
        + &long_kernel(&format!("uint w[32]; {loads}"), count, shift, &stores)
}

/// Each of `count` reads may be from any of `count` buffers, so the code grows as the square.
fn candidates(count: usize) -> String {
    let parameters: String = (0..count).map(|n| format!(", global uint *p{n}")).collect();
    let table: String = (0..count).map(|n| format!("p{n}, ")).collect();
    let reads: String = (0..count).map(|n| format!("a += table[a % {count}][{n}];\n")).collect();
    format!(
        "kernel void k(global uint *out{parameters}) {{
         global uint *table[] = {{{table}}}; uint a = get_global_id(0); {reads} *out = a; }}\n"
    )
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
