//! The maths that ocl-opt supplies for R600, NVPTX and Vulkan, against `f64`.

use std::f64::consts::PI;
use std::sync::LazyLock;

use ocl_opt::Target;
use ocl_run::Data;
use ocl_run::compare::Tolerance;

use super::{EXACT, Group, Random, floats, launch};

/// OpenCL sets no limit for `native_*`. This one only catches a wrong constant.
const NATIVE: f64 = 256.0;

/// A function, its exact form, its limit in ulp, and the binary exponents of its inputs.
type Function = (&'static str, fn(f64) -> f64, f64, (i32, i32));

const FUNCTIONS: [Function; 13] = [
    ("log", f64::ln, 3.0, (-126, 127)),
    ("log10", f64::log10, 3.0, (-126, 127)),
    ("sinpi", sin_pi, 4.0, (-20, 30)),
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

/// libclc's portable code for these counts on arithmetic that Vulkan promises less about.
const PORTABLE: [Function; 22] = [
    ("cospi", |x| sin_pi(x.abs() % 2.0 + 0.5) + 0.0, 4.0, (-20, 30)),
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
    ("into_max", |x| f64::from(f32::MAX) / x, 2.5, (120, 128)),
    ("to_2_5", |x| x.powf(2.5), 16.0, (-40, 40)),
    ("hypot_3", |x| x.hypot(3.0), 4.0, (-20, 120)),
    ("fmod_3", |x| x % 3.0, 0.1, (-20, 100)),
];

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let (own, portable) =
        (group("maths", &FUNCTIONS, 20_000), group("maths-portable", &PORTABLE, 4000));
    vec![own, portable, choices(true)]
});

const SPECIAL: [f32; 11] =
    [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.0, -3.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

fn sin_pi(x: f64) -> f64 {
    match x - x.round() {
        0.0 => 0f64.copysign(x),
        rest => (1.0 - 2.0 * x.round().rem_euclid(2.0)) * (PI * rest).sin(),
    }
}

/// As `show_zero` in the kernels. No tolerance could tell the two zeros apart.
fn show_zero(x: f32) -> f32 {
    if x == 0.0 { 1e30f32.copysign(x) } else { x }
}

fn group(name: &str, functions: &[Function], count: u32) -> Group {
    let mut group = Group::new(name, "maths.cl", "");
    group.except = vec![Target::Spirv];
    let mut random = Random(3);
    for &(name, exact, ulps, (least, most)) in functions {
        let mut input = || {
            let exponent = least + random.below((most - least) as u32) as i32;
            ((1.0 + f64::from(random.next()) / 2f64.powi(32)) * 2f64.powi(exponent)) as f32
        };
        let sign =
            |index| if index % 4 == 0 && !name.starts_with("native_log") { -1.0 } else { 1.0 };
        let mut inputs: Vec<_> = (0..count).map(|index| sign(index) * input()).collect();
        if ulps != NATIVE {
            inputs[..SPECIAL.len()].copy_from_slice(&SPECIAL);
        }
        let expected = inputs.iter().map(|&x| show_zero(exact(x.into()) as f32));
        let expected = Data::Buffer(floats(expected));
        // An ulp is at least half of epsilon, relative to the value, so this is the strict reading.
        let tolerance = Tolerance { absolute: 0.0, relative: ulps * f64::from(f32::EPSILON) / 2.0 };
        let launch = launch(&format!("test_{name}"), vec![Data::Buffer(floats(inputs))], &[count]);
        group.add("", launch, vec![(0, expected)], tolerance);
    }
    group
}

type Choice = (&'static str, fn(f32, f32) -> f32);

/// Functions that give one of their operands, or an exact difference.
const CHOICES: [Choice; 6] = [
    ("fmin", f32::min),
    ("fmax", f32::max),
    ("minmag", |a, b| by_magnitude(a, b).map_or(a.min(b), |[least, _]| least)),
    ("maxmag", |a, b| by_magnitude(a, b).map_or(a.max(b), |[_, most]| most)),
    ("fdim", |a, b| if a <= b { 0.0 } else { a - b }),
    ("at_least", f32::max),
];

fn by_magnitude(a: f32, b: f32) -> Option<[f32; 2]> {
    (a.abs() < b.abs()).then_some([a, b]).or((b.abs() < a.abs()).then_some([b, a]))
}

/// Every pair of some subnormal and special numbers. A device that `may_flush` can take either
/// operand and the result for zero, but cannot give the wrong operand.
pub fn choices(may_flush: bool) -> Group {
    let name = if may_flush { "choices-flushed" } else { "choices" };
    let mut group = Group::new(name, "maths.cl", "");
    group.except = if may_flush { vec![] } else { vec![Target::R600, Target::Vulkan] };
    let numbers = [0, 1, 2, 0x40_0000, 0x7f_ffff, 0x80_0000, 0x3f80_0000, 0x7f80_0000, 0x7fc0_0000];
    let numbers = numbers.map(f32::from_bits).map(|x| [x, -x]).concat();
    let pairs = Vec::from_iter(numbers.iter().flat_map(|&a| numbers.iter().map(move |&b| [a, b])));
    let both = |x: f32| [x, if may_flush && x.is_subnormal() { 0.0 } else { x }];
    for (name, exact) in CHOICES {
        let pairs =
            pairs.iter().filter(|pair| name != "at_least" || !pair.iter().any(|x| x.is_nan()));
        let rows = Vec::from_iter(pairs.map(|&[a, b]| {
            let allowed = both(a).map(|a| both(b).map(|b| both(exact(a, b))).concat()).concat();
            [vec![a, b], allowed].concat()
        }));
        let count = rows.len() as u32;
        let wrong = |fill| Data::Buffer(vec![fill; 4 * rows.len()]);
        let arguments = vec![Data::Buffer(floats(rows.concat())), wrong(0xff)];
        let launch = launch(&format!("choose_{name}"), arguments, &[count]);
        group.add("", launch, vec![(1, wrong(0))], EXACT);
    }
    group.on_pocl = group.cases.clone();
    group
}
