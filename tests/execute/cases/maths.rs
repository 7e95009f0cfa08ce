//! The maths that ocl-opt supplies for NVPTX and Vulkan, against `f64`.

use std::f64::consts::PI;
use std::sync::LazyLock;

use ocl_opt::Target;
use ocl_run::Data;
use ocl_run::compare::Tolerance;

use super::{Group, Random, floats, launch};

/// OpenCL sets no limit for `native_*`. This one only catches a wrong constant.
const NATIVE: f64 = 256.0;

/// A function, its exact form, its limit in ulp, and the binary exponents of its inputs.
type Function = (&'static str, fn(f64) -> f64, f64, (i32, i32));

const FUNCTIONS: [Function; 13] = [
    ("log", f64::ln, 3.0, (-126, 127)),
    ("log10", f64::log10, 3.0, (-126, 127)),
    ("sinpi", |x| (x.round() % 2.0 * -2.0 + 1.0) * (PI * (x - x.round())).sin(), 4.0, (-20, 30)),
    ("sqrt", f64::sqrt, 3.0, (-126, 127)),
    ("rsqrt", |x| x.sqrt().recip(), 2.0, (-126, 127)),
    ("asinh", f64::asinh, 4.0, (-20, 100)),
    ("exp", f64::exp, 3.0, (-20, 6)),
    ("native_exp", f64::exp, NATIVE, (-4, 4)),
    ("native_exp2", f64::exp2, NATIVE, (-4, 4)),
    ("native_exp10", |x| 10f64.powf(x), NATIVE, (-4, 3)),
    ("native_log", f64::ln, NATIVE, (1, 100)),
    ("native_log2", f64::log2, NATIVE, (1, 100)),
    ("native_log10", f64::log10, NATIVE, (1, 100)),
];

/// OpenCL lets a device flush these inputs to zero, and Vulkan's may.
const DENORMAL: [Function; 3] = [
    ("log", f64::ln, 3.0, (-140, -126)),
    ("sqrt", f64::sqrt, 3.0, (-140, -126)),
    ("rsqrt", |x| x.sqrt().recip(), 2.0, (-140, -126)),
];

/// libclc's portable code for these counts on arithmetic that Vulkan promises less about.
const PORTABLE: [Function; 20] = [
    ("sin", f64::sin, 4.0, (-20, 100)),
    ("cos", f64::cos, 4.0, (-20, 100)),
    ("tan", f64::tan, 5.0, (-20, 100)),
    ("asin", f64::asin, 4.0, (-20, 0)),
    ("acos", f64::acos, 4.0, (-20, 0)),
    ("atan", f64::atan, 5.0, (-20, 40)),
    ("sinh", f64::sinh, 4.0, (-20, 6)),
    ("cosh", f64::cosh, 4.0, (-20, 6)),
    ("tanh", f64::tanh, 5.0, (-20, 6)),
    ("acosh", f64::acosh, 4.0, (0, 100)),
    ("atanh", f64::atanh, 5.0, (-20, 0)),
    ("exp2", f64::exp2, 3.0, (-20, 6)),
    ("exp10", |x| 10f64.powf(x), 3.0, (-20, 5)),
    ("expm1", f64::exp_m1, 3.0, (-20, 6)),
    ("log2", f64::log2, 3.0, (-126, 127)),
    ("log1p", f64::ln_1p, 2.0, (-20, 100)),
    ("cbrt", f64::cbrt, 2.0, (-126, 127)),
    ("to_2_5", |x| x.powf(2.5), 16.0, (-40, 40)),
    ("hypot_3", |x| x.hypot(3.0), 4.0, (-20, 120)),
    ("fmod_3", |x| x % 3.0, 0.0, (-20, 100)),
];

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let mut denormal = group("maths-denormal", &DENORMAL, 4000);
    denormal.except.push(Target::Vulkan);
    vec![group("maths", &FUNCTIONS, 20_000), group("maths-portable", &PORTABLE, 4000), denormal]
});

fn group(name: &str, functions: &[Function], count: u32) -> Group {
    let mut group = Group::new(name, "maths.cl", "");
    group.except = vec![Target::R600, Target::Spirv];
    let mut random = Random(3);
    for &(name, exact, ulps, (least, most)) in functions {
        let mut input = || {
            let exponent = least + random.below((most - least) as u32) as i32;
            ((1.0 + f64::from(random.next()) / 2f64.powi(32)) * 2f64.powi(exponent)) as f32
        };
        let inputs: Vec<_> = (0..count).map(|_| input()).collect();
        let expected = Data::Buffer(floats(inputs.iter().map(|&x| exact(x.into()) as f32)));
        // An ulp is at least half of epsilon, relative to the value, so this is the strict reading.
        let tolerance = Tolerance { absolute: 0.0, relative: ulps * f64::from(f32::EPSILON) / 2.0 };
        let launch = launch(&format!("test_{name}"), vec![Data::Buffer(floats(inputs))], &[count]);
        group.add("", launch, vec![(0, expected)], tolerance);
    }
    group
}
