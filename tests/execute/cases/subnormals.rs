//! Functions of floats with subnormal operands or results, against `f64` and the C library.
//!
//! OpenCL lets a device flush those. R600 and lavapipe do, so on Vulkan only the strict driver runs
//! these cases.

use std::f64::consts::PI;
use std::sync::LazyLock;

use ocl_opt::Target;
use ocl_run::Data;
use ocl_run::compare::Tolerance;

use super::{Group, Random, floats, launch, maths};

unsafe extern "C" {
    safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
}

const COUNT: u32 = 2000;

#[derive(Clone, Copy)]
enum Operand {
    /// Of either sign, with a binary exponent in this range.
    Scaled(i32, i32),
    Between(i32, i32),
    Whole(i32, i32),
}
use Operand::*;

const TINY: Operand = Scaled(-149, -120);
const ANY: Operand = Scaled(-149, 128);
const UNUSED: Operand = Whole(0, 1);

/// A function, its exact form, its limit in ulp, and its two operands.
type Function = (&'static str, fn(f64, f64) -> f64, f64, Operand, Operand);

#[rustfmt::skip]
const FUNCTIONS: &[Function] = &[
    ("quotient", |x, y| x / y, 2.5, TINY, TINY),
    ("quotient", |x, y| x / y, 2.5, ANY, ANY),
    ("half_divide", |x, y| x / y, 8192.0, TINY, TINY),
    ("atan2", f64::atan2, 6.0, TINY, TINY),
    ("atan2pi", |y, x| y.atan2(x) / PI, 6.0, TINY, TINY),
    ("fmod", |x, y| x % y, 0.0, TINY, TINY),
    ("fmod", |x, y| x % y, 0.0, ANY, ANY),
    ("hypot", f64::hypot, 4.0, TINY, TINY),
    ("fma", |x, y| (x as f32).mul_add(y as f32, x as f32).into(), 0.0, TINY, Scaled(-3, 3)),
    ("frexp", |x, _| x / (exponent(x) + 1.0).exp2() + 2.0 * (exponent(x) + 1.0), 0.0, TINY, UNUSED),
    ("pow", f64::powf, 16.0, TINY, Between(-1, 1)),
    ("pow", f64::powf, 16.0, Between(2, 3), Between(-150, -80)),
    ("powr", f64::powf, 16.0, Between(2, 3), Between(-150, -80)),
    ("pown", f64::powf, 16.0, Between(-3, -2), Whole(-150, -80)),
    ("pown", f64::powf, 16.0, TINY, Whole(-1, 3)),
    ("ldexp", |x, y| x * y.exp2(), 0.0, TINY, Whole(-30, 300)),
    ("ldexp", |x, y| x * y.exp2(), 0.0, ANY, Whole(-300, 30)),
    ("rootn", root, 16.0, TINY, Whole(-9, 10)),
    ("rootn", root, 16.0, ANY, Whole(-3, 4)),
    ("rootn", root, 16.0, ANY, Whole(-9999, 9999)),
    ("erfc", |x, _| erfc(x), 16.0, Between(9, 11), UNUSED),
    ("erfc", |x, _| erfc(x), 16.0, Between(-5, 9), UNUSED),
    ("erf", |x, _| erf(x), 16.0, TINY, UNUSED),
    ("exp", |x, _| x.exp(), 3.0, Between(-105, -86), UNUSED),
    ("exp2", |x, _| x.exp2(), 3.0, Between(-151, -125), UNUSED),
    ("exp10", |x, _| 10f64.powf(x), 3.0, Between(-46, -37), UNUSED),
    ("expm1", |x, _| x.exp_m1(), 3.0, TINY, UNUSED),
    ("cbrt", |x, _| x.cbrt(), 2.0, TINY, UNUSED),
    ("logb", |x, _| exponent(x), 0.0, TINY, UNUSED),
    ("log", |x, _| x.ln(), 3.0, TINY, UNUSED),
    ("log2", |x, _| x.log2(), 3.0, TINY, UNUSED),
    ("log10", |x, _| x.log10(), 3.0, TINY, UNUSED),
    ("log1p", |x, _| x.ln_1p(), 2.0, TINY, UNUSED),
    ("sqrt", |x, _| x.sqrt(), 3.0, TINY, UNUSED),
    ("rsqrt", |x, _| x.sqrt().recip(), 2.0, TINY, UNUSED),
    ("sin", |x, _| x.sin(), 4.0, TINY, UNUSED),
    ("tan", |x, _| x.tan(), 5.0, TINY, UNUSED),
    ("asin", |x, _| x.asin(), 4.0, TINY, UNUSED),
    ("atan", |x, _| x.atan(), 5.0, TINY, UNUSED),
    ("sinh", |x, _| x.sinh(), 4.0, TINY, UNUSED),
    ("tanh", |x, _| x.tanh(), 5.0, TINY, UNUSED),
    ("asinh", |x, _| x.asinh(), 4.0, TINY, UNUSED),
    ("atanh", |x, _| x.atanh(), 5.0, TINY, UNUSED),
    ("floor", |x, _| x.floor(), 0.0, TINY, UNUSED),
    ("ceil", |x, _| x.ceil(), 0.0, TINY, UNUSED),
];

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let mut group = Group::new("subnormals", "subnormals.cl", "-w");
    group.except = vec![Target::R600, Target::Spirv, Target::Vulkan];
    let mut random = Random(13);
    for (row, &(name, exact, ulps, x, y)) in FUNCTIONS.iter().enumerate() {
        let inputs = Vec::from_iter((0..COUNT).map(|_| [x, y].map(|it| it.pick(&mut random))));
        let expected = floats(inputs.iter().map(|&[x, y]| exact(x.into(), y.into()) as f32));
        let arguments = [floats(inputs.concat()), vec![0; expected.len()]].map(Data::Buffer);
        let launch = launch(&format!("of_{name}"), arguments.into(), &[COUNT]);
        let tolerance =
            Tolerance { absolute: ulps * 2f64.powi(-149), relative: ulps * 2f64.powi(-24) };
        group.add(&format!("row {row}"), launch, vec![(1, Data::Buffer(expected))], tolerance);
    }
    vec![group, maths::choices(false)]
});

impl Operand {
    fn pick(self, random: &mut Random) -> f32 {
        let (Scaled(least, end) | Between(least, end) | Whole(least, end)) = self;
        let whole = least + random.below((end - least) as u32) as i32;
        let fraction = f64::from(random.next()) / 2f64.powi(32);
        let sign = if random.below(2) == 0 { 1.0 } else { -1.0 };
        match self {
            Scaled(..) => (sign * (1.0 + fraction) * 2f64.powi(whole)) as f32,
            Between(..) => (f64::from(whole) + fraction) as f32,
            Whole(..) => whole as f32,
        }
    }
}

fn exponent(x: f64) -> f64 {
    x.abs().log2().floor()
}

fn root(x: f64, n: f64) -> f64 {
    if n == 0.0 || (x < 0.0 && n % 2.0 == 0.0) {
        f64::NAN
    } else {
        x.abs().powf(n.recip()).copysign(x)
    }
}
