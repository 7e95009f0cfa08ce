//! Expressions. Each has exactly the type asked for, no side effect, and one defined value.

use super::program::{Feature, Writer};
use super::types::{Type, UINT};

impl Writer {
    pub fn expression(&mut self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return self.leaf(ty);
        };
        let text = match self.below(12) {
            0..3 => self.operator(ty, depth),
            3 if self.has(Feature::Division) => self.division(ty, depth),
            4 | 5 if self.has(Feature::Builtins) => self.builtin(ty, depth),
            6 => self.conversion(ty, depth),
            7 => self.lanes(ty, depth),
            8 if self.has(Feature::Floats) => self.through_floats(ty, depth),
            9 | 10 if !self.scope.spaces.is_empty() => self.load(ty),
            11 if self.scope.has_images => self.image_read(ty),
            _ => self.operator(ty, depth),
        };
        // Scalars were promoted.
        format!("({ty})({text})")
    }

    pub fn below_at_run_time(&mut self, end: u32) -> String {
        format!("({} % {end}u)", self.leaf(UINT))
    }

    pub fn condition(&mut self) -> String {
        let (ty, bit) = (self.ty(), 1 << self.below(7));
        match self.below(7) {
            0 => format!("({} && {})", self.condition(), self.condition()),
            1 => format!("({} || !{})", self.condition(), self.condition()),
            2 => format!("({} < {})", self.expression(ty.lane(), 1), self.leaf(ty.lane())),
            3 => format!("{}({})", self.pick(&["any", "all"]), self.leaf(ty.of_sign(true))),
            4 if !self.scope.spaces.is_empty() => self.pointer_comparison(),
            _ => format!("(({} & {bit}) != 0)", self.leaf(UINT)),
        }
    }

    pub fn literal(&mut self, ty: Type) -> String {
        let top = 1u64 << (8 * ty.bytes - 1);
        let any = u64::from(self.random.next()) << 32 | u64::from(self.random.next());
        let value = self.pick(&[0, 1, u64::MAX, top, top - 1, any, any, any % 70]);
        format!("({ty})(({}){:#x}ul)", ty.lane(), value & (top | (top - 1)))
    }

    pub fn leaf(&mut self, ty: Type) -> String {
        if self.below(7) == 0 {
            return self.literal(ty);
        }
        let (name, from) = self.variable();
        let lanes = match (from.lanes, ty.lanes) {
            (from, to) if from == to => name,
            (1, lanes) => format!("({})({name})", from.of_lanes(lanes)),
            (from, to) => format!("{name}.{}", self.swizzle(from, to)),
        };
        self.convert(&lanes, ty)
    }

    fn swizzle(&mut self, from: u32, to: u32) -> String {
        (0..to).fold("s".to_owned(), |text, _| format!("{text}{:x}", self.below(from)))
    }

    /// `value` has as many lanes as `ty`.
    pub fn convert(&mut self, value: &str, ty: Type) -> String {
        match ty.lanes {
            1 => format!("({ty})({value})"),
            _ => format!("convert_{ty}({value})"),
        }
    }

    fn operator(&mut self, ty: Type, depth: u32) -> String {
        let (a, b) = (self.expression(ty, depth), self.expression(ty, depth / 2));
        // Signed overflow is undefined, and a narrow scalar would be promoted to int.
        let wraps = match ty.lanes {
            1 => Type { bytes: ty.bytes.max(4), ..UINT },
            _ => ty.of_sign(false),
        };
        let text = match self.below(9) {
            0..3 => {
                let (a, b) = (self.convert(&a, wraps), self.convert(&b, wraps));
                format!("{a} {} {b}", self.pick(&["+", "-", "*"]))
            }
            3 => format!("{}{a} {} {b}", self.pick(&["", "~"]), self.pick(&["&", "|", "^"])),
            // OpenCL masks the count.
            4 | 5 => format!("{a} {} {b}", self.pick(&["<<", ">>"])),
            6 => format!("{a} {} {b}", self.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"])),
            7 if ty.signed => format!("({a} >> 2) {} ({b} >> 2)", self.pick(&["+", "-"])),
            _ => format!("{} ? {a} : {b}", self.condition()),
        };
        self.convert(&text, ty)
    }

    fn division(&mut self, ty: Type, depth: u32) -> String {
        let lane = ty.lane();
        let divisor = match self.below(3) {
            0 => format!("({ty})(({lane}){})", self.pick(&[2, 3, 7, 8, 10, -2, -5, -8, 127])),
            // Neither 0 nor -1.
            _ => {
                let (any, shift) = (self.expression(ty, depth / 2), self.below(8 * ty.bytes));
                format!("({ty})({any} >> {shift} & ({lane})~2 | ({lane})1)")
            }
        };
        format!("{} {} {divisor}", self.expression(ty, depth), self.pick(&["/", "%"]))
    }

    fn builtin(&mut self, ty: Type, depth: u32) -> String {
        const BINARY: [&str; 9] =
            ["abs_diff", "add_sat", "sub_sat", "hadd", "rhadd", "max", "min", "mul_hi", "rotate"];
        let (a, b, c) = (self.expression(ty, depth), self.leaf(ty), self.leaf(ty));
        let text = match self.below(12) {
            0 | 1 => format!("{}({a})", self.pick(&["abs", "clz", "popcount"])),
            2 | 3 => format!("{}({a}, {b}, {c})", self.pick(&["mad_sat", "bitselect", "select"])),
            4 => format!("clamp({a}, min({b}, {c}), max({b}, {c}))"),
            5 if ty.bytes == 4 => format!("mad24({a} >> 17, {b} >> 17, {c} >> 2)"),
            6 if ty.bytes > 1 => {
                let half = Type { bytes: ty.bytes / 2, ..ty };
                format!("upsample({}, {})", self.leaf(half), self.leaf(half.of_sign(false)))
            }
            7 => format!("mad_hi({a}, {b}, ({ty})({c} >> 2))"),
            _ => format!("{}({a}, {b})", self.pick(&BINARY)),
        };
        self.convert(&text, ty)
    }

    fn conversion(&mut self, ty: Type, depth: u32) -> String {
        let from = Type::random(&mut self.random, ty.lanes);
        let lanes = ty.size() / from.bytes;
        match self.below(3) {
            0 if ty.lanes != 3 && (1..=16).contains(&lanes) => {
                format!("as_{ty}({})", self.expression(from.of_lanes(lanes), depth))
            }
            1 => format!("convert_{ty}_sat({})", self.expression(from, depth)),
            _ => format!("convert_{ty}({})", self.expression(from, depth)),
        }
    }

    fn lanes(&mut self, ty: Type, depth: u32) -> String {
        let lanes = self.ty().lanes.max(2);
        let (from, mask) = (ty.of_lanes(lanes), ty.of_sign(false));
        match self.below(4) {
            0 if ty.lanes == 1 => {
                format!("({})[{}]", self.expression(from, depth), self.below_at_run_time(lanes))
            }
            0 if ty.lanes != 3 && lanes != 3 => {
                let (a, mask) = (self.expression(from, depth), self.leaf(mask));
                match self.below(2) {
                    0 => format!("shuffle({a}, {mask})"),
                    _ => format!("shuffle2({a}, {}, {mask})", self.leaf(from)),
                }
            }
            1 if ty.lanes > 1 => {
                let [low, high] = [ty.lanes / 2, ty.lanes.div_ceil(2)].map(|n| ty.of_lanes(n));
                format!("({ty})({}, {})", self.expression(low, depth), self.leaf(high))
            }
            _ => format!("({}).{}", self.expression(from, depth), self.swizzle(lanes, ty.lanes)),
        }
    }

    fn through_floats(&mut self, ty: Type, depth: u32) -> String {
        let (n, rounding) = (ty.suffix(), self.pick(&["_rte", "_rtz", "_rtp", "_rtn"]));
        if self.below(4) == 0 {
            let from = Type::random(&mut self.random, ty.lanes);
            let float = format!("convert_float{n}{rounding}({})", self.expression(from, depth));
            return self.convert(&format!("as_uint{n}({float})"), ty);
        }
        // Quarters below 32, whose products and sums need no rounding.
        let small = Type { bytes: 1, signed: true, ..ty };
        let [a, b, c] = [depth, 0, 0]
            .map(|depth| format!("(convert_float{n}({}) * 0.25f)", self.expression(small, depth)));
        let float = match self.below(6) {
            0 => format!("{a} * {b} - {c}"),
            1 => format!("{}({a}, {b}, {c})", self.pick(&["mad", "fma"])),
            2 => format!("{}({a}, {b})", self.pick(&["fmin", "fmax", "fdim", "maxmag", "step"])),
            3 => format!("{a} {} {b} ? {c} : -{b}", self.pick(&["<", ">=", "==", "!="])),
            _ => {
                let names = ["floor", "ceil", "trunc", "rint", "round", "fabs", "sign"];
                format!("{}({a}) * {b}", self.pick(&names))
            }
        };
        format!("convert_{ty}_sat{rounding}({float})")
    }

    pub fn sampler(&mut self) -> &'static str {
        self.pick(&["sa", "sb", "edge", "border", "wrap"])
    }

    fn image_read(&mut self, ty: Type) -> String {
        let (c, [p, q]) = (self.condition(), [0; 2].map(|_| self.pick(&["ia", "ib"])));
        let (u, v, at) = (self.sampler(), self.sampler(), self.leaf(UINT.of_lanes(2)));
        let texel = match self.below(4) {
            0 => format!("ON(get_image_dim, {c}, {p}, {q}, ).xyyx"),
            1 => format!("read_imageui({p}, {u}, AT({at}))"),
            _ => format!("READ({c}, {p}, {q}, {}, {u}, {v}, AT({at}))", self.condition()),
        };
        let lanes = format!("{texel}.{}", self.swizzle(4, ty.lanes));
        self.convert(&lanes, ty)
    }
}
