//! Quotients, roots and remainders of doubles, bit for bit against the host's, and their maths
//! functions within OpenCL's limits.

use std::sync::LazyLock;

use ocl_opt::Target;
use ocl_run::Data;
use ocl_run::suite::Case;

use super::{EXACT, Group, Random, launch};

const COUNT: usize = 20_000;
const SPECIAL: [f64; 10] =
    [0.0, 5e-324, 1.5e-323, f64::MIN_POSITIVE, 1.0, 2.0, 49.0, f64::MAX, f64::INFINITY, f64::NAN];

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let mut group = Group::new("doubles", "doubles.cl", "");
    group.except = vec![Target::R600, Target::Spirv];
    let random = &mut Random(5);
    let signed = || SPECIAL.into_iter().flat_map(|x| [x, -x]);
    let special = Vec::from_iter(signed().flat_map(|x| signed().map(move |y| [x, y])));
    let any = pairs(|| [0; 2].map(|_| f64::from_bits(long(random))));
    let moderate = pairs(|| [0; 2].map(|_| scaled(random, -40, 40)));
    let tiny = pairs(|| [scaled(random, -1022, -990), scaled(random, 0, 60)]);
    let whole = pairs(|| {
        let divisor = f64::from(random.below(999) + 1);
        [divisor * f64::from(random.below(999) + 1), divisor]
    });
    let hard = pairs(|| near_a_tie(random));
    let squares = pairs(|| {
        let square = scaled(random, -9, 9).powi(2).to_bits();
        [f64::from_bits(square + u64::from(random.below(3)) - 1), 0.0]
    });

    let kinds = [("special", &special), ("any", &any), ("whole", &whole)];
    for (kind, inputs) in kinds.into_iter().chain([("tiny", &tiny), ("hard", &hard)]) {
        add(&mut group, "divide", kind, inputs, |x, y| x / y);
    }
    for (kind, inputs) in kinds.into_iter().chain([("squares", &squares)]) {
        add(&mut group, "root", kind, inputs, |x, _| x.sqrt());
    }
    let small = pairs(|| [scaled(random, -1022, -1020), -scaled(random, -2, 1)]);
    for (kind, inputs) in kinds.into_iter().chain([("small", &small)]) {
        add(&mut group, "fused", kind, inputs, |x, y| x.mul_add(y, x));
    }
    for (kind, inputs) in [("moderate", &moderate), ("whole", &whole)] {
        add(&mut group, "by_constants", kind, inputs, |x, y| x / 49.0 + y / 0.125);
        add(&mut group, "modulus", kind, inputs, |x, y| x % y);
    }
    vec![group, functions(random)]
});

unsafe extern "C" {
    safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
    safe fn tgamma(x: f64) -> f64;
}

/// Each function, with the ulps that OpenCL allows, and two more for the host's own `cbrt`.
#[rustfmt::skip]
const FUNCTIONS: [(&str, u64, fn(f64, f64) -> f64); 21] = [
    ("sin", 4, |x, _| x.sin()), ("cos", 4, |x, _| x.cos()), ("tan", 5, |x, _| x.tan()),
    ("asin", 4, |x, _| x.asin()), ("acos", 4, |x, _| x.acos()), ("atan", 5, |x, _| x.atan()),
    ("sinh", 4, |x, _| x.sinh()), ("tanh", 5, |x, _| x.tanh()), ("cbrt", 4, |x, _| x.cbrt()),
    ("exp", 3, |x, _| x.exp()), ("exp2", 3, |x, _| x.exp2()), ("exp10", 3, |x, _| 10f64.powf(x)),
    ("expm1", 3, |x, _| x.exp_m1()), ("log", 3, |x, _| x.ln()), ("log10", 3, |x, _| x.log10()),
    ("log1p", 2, |x, _| x.ln_1p()), ("erf", 16, |x, _| erf(x)), ("erfc", 16, |x, _| erfc(x)),
    ("tgamma", 16, |x, _| tgamma(x)), ("pow", 16, f64::powf), ("atan2", 6, f64::atan2),
];

/// The kernel is given the host's result, and reports the arguments for which its own is too far off.
fn functions(random: &mut Random) -> Group {
    let mut group = Group::new("double_functions", "double_functions.cl", "");
    group.except = vec![Target::R600, Target::Spirv, Target::Cuda, Target::Nvcl];
    let signed = || SPECIAL.into_iter().flat_map(|x| [x, -x]);
    let mut inputs = Vec::from_iter(signed().flat_map(|x| signed().map(move |y| [x, y])));
    for _ in 0..400 {
        let subnormal = f64::from_bits(long(random) >> (12 + random.below(52)));
        let fraction = f64::from(random.next()) / 4e9;
        inputs.extend([
            [0; 2].map(|_| f64::from_bits(long(random))),
            [scaled(random, -8, 8), scaled(random, -8, 8)],
            [scaled(random, -900, 900), scaled(random, 10, 70)],
            [subnormal, scaled(random, -3, 1)],
            [scaled(random, -1022, -900), subnormal],
            // These have subnormal results.
            [-705.0 - 45.0 * fraction, 1.0],
            [-1020.0 - 56.0 * fraction, 1.0],
            [-306.0 - 19.0 * fraction, 1.0],
            [26.0 + 2.0 * fraction, -220.0],
            [-165.0 - 20.0 * fraction, -141.0],
        ]);
    }
    for (name, ulps, function) in FUNCTIONS {
        let rows = inputs.iter().flat_map(|&[x, y]| [x, y, function(x, y), f64::from_bits(ulps)]);
        let zeros = Data::Buffer(vec![0; 16 * inputs.len()]);
        let arguments =
            vec![Data::Buffer(rows.flat_map(f64::to_le_bytes).collect()), zeros.clone()];
        let launch = launch(&format!("check_{name}"), arguments, &[inputs.len() as u32]);
        group.add("limit", launch, vec![(1, zeros)], EXACT);
    }
    group
}

/// Quotients and roots are computed in integers, and so are right on any device.
pub fn needs_subnormals(case: &Case) -> bool {
    case.program == "doubles" && case.launch.kernel == "fused" && !case.name.ends_with("whole")
}

fn pairs(pair: impl FnMut() -> [f64; 2]) -> Vec<[f64; 2]> {
    std::iter::repeat_with(pair).take(COUNT).collect()
}

fn long(random: &mut Random) -> u64 {
    u64::from(random.next()) << 32 | u64::from(random.next())
}

/// Random digits and sign, with an exponent in a range.
fn scaled(random: &mut Random, least: i32, most: i32) -> f64 {
    let biased = (1023 + least) as u64 + u64::from(random.below((most - least) as u32));
    f64::from_bits(long(random) & !(0x7ff << 52) | biased << 52)
}

/// Two whole numbers whose quotient is as near halfway between two doubles as any can be: an odd
/// number of 54 bits times the divisor is one off a multiple of 2^54.
fn near_a_tie(random: &mut Random) -> [f64; 2] {
    loop {
        let divisor = long(random) >> 11 | 1 << 52 | 1;
        // Each step of Newton's method doubles the right bits of an inverse modulo 2^64.
        let step = |x: u64| x.wrapping_mul(2u64.wrapping_sub(x.wrapping_mul(divisor)));
        let inverse = (0..5).fold(divisor, |x, _| step(x));
        let tie = if random.below(2) == 0 { inverse } else { inverse.wrapping_neg() } % (1 << 54);
        if tie >> 53 == 1 {
            return [((u128::from(tie) * u128::from(divisor) + 1) >> 54) as f64, divisor as f64];
        }
    }
}

fn add(group: &mut Group, kernel: &str, kind: &str, inputs: &[[f64; 2]], f: fn(f64, f64) -> f64) {
    let bytes =
        |words: Vec<u64>| Data::Buffer(words.into_iter().flat_map(u64::to_le_bytes).collect());
    let results = inputs.iter().map(|&[x, y]| f(x, y));
    let expected = bytes(results.map(|it| if it.is_nan() { !0 } else { it.to_bits() }).collect());
    let operands = bytes(inputs.iter().flatten().map(|x| x.to_bits()).collect());
    let arguments = vec![operands, bytes(vec![0; inputs.len()])];
    group.add(kind, launch(kernel, arguments, &[inputs.len() as u32]), vec![(1, expected)], EXACT);
}
