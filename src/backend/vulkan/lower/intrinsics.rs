//! Writes out, on scalars, the intrinsics of LLVM that Vulkan has no instruction for.

use inkwell::FloatPredicate::{OEQ, OGE};
use inkwell::IntPredicate::{self, EQ, SGT, SLT, UGE, UGT, ULT};
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use crate::backend::vulkan::dialect::Primitive;
use crate::ir::Cursor;
use crate::legalize::overflow;
use crate::llvm::{InstructionExt, Value};

pub struct Expander<'a, 'ctx> {
    module: &'a Module<'ctx>,
    pub cursor: Cursor<'ctx>,
}

impl<'a, 'ctx> Expander<'a, 'ctx> {
    pub fn before(module: &'a Module<'ctx>, instruction: InstructionValue<'ctx>) -> Self {
        Self { module, cursor: Cursor::before(instruction) }
    }

    /// What takes the place of a call of `llvm.NAME`; none if it stays.
    pub fn intrinsic(
        &self,
        name: &str,
        operands: &[Value<'ctx>],
        call: InstructionValue<'ctx>,
    ) -> Option<Value<'ctx>> {
        let cursor = &self.cursor;
        let (&a, ty) = (operands.first()?, call.value().ty());
        let (b, width) = (*operands.get(1).unwrap_or(&a), a.ty().scalar_bits()?);
        let pick = |predicate: IntPredicate| cursor.select(cursor.icmp(predicate, a, b), a, b);
        let order = |above, below| {
            let as_number = |predicate| cursor.cast(ZExt, cursor.icmp(predicate, a, b), ty);
            cursor.op(Sub, as_number(above), as_number(below))
        };
        Some(match name {
            _ if width > 64 => return None,
            "expect" | "expect.with.probability" | "canonicalize" | "arithmetic.fence" => a,
            "is.constant" => ty.null(),
            "smin" => pick(SLT),
            "smax" => pick(SGT),
            "umin" => pick(ULT),
            "umax" => pick(UGT),
            "abs" => cursor.select(cursor.icmp_by(SLT, a, 0), cursor.op(Sub, ty.null(), a), a),
            "scmp" => order(SGT, SLT),
            "ucmp" => order(UGT, ULT),
            "uadd.sat" | "usub.sat" | "sadd.sat" | "ssub.sat" => self.saturate(&name[..4], a, b),
            "fshl" | "fshr" => self.funnel_shift(name == "fshl", a, b, operands[2]),
            "ctlz" | "cttz" => self.by_words(name, a),
            "ctpop" | "bitreverse" if width != 32 => self.by_words(name, a),
            "minimumnum" => self.call("minnum", operands),
            "maximumnum" => self.call("maxnum", operands),
            "bswap" => {
                let moved = (0..u64::from(width)).step_by(8).map(|low| {
                    let byte = cursor.op_by(And, cursor.op_by(LShr, a, low), 0xff);
                    cursor.op_by(Shl, byte, u64::from(width) - 8 - low)
                });
                moved.reduce(|a, b| cursor.op(Or, a, b))?
            }
            "copysign" => self.copy_sign(a, b),
            "rint" | "nearbyint" => self.call("roundeven", operands),
            "round" => {
                let whole = self.call("trunc", &[a]);
                let rest = self.call("fabs", &[cursor.op(FSub, a, whole)]);
                let away = cursor.op(FAdd, whole, self.copy_sign(cursor.float(ty, 1.0), a));
                cursor.select(cursor.fcmp(OGE, rest, cursor.float(ty, 0.5)), away, whole)
            }
            "minimum" | "maximum" => {
                let (plain, zeros) =
                    if name == "minimum" { ("minnum", Or) } else { ("maxnum", And) };
                let tie =
                    cursor.cast(BitCast, cursor.op(zeros, cursor.bits(a), cursor.bits(b)), ty);
                let number = cursor.select(cursor.fcmp(OEQ, a, b), tie, self.call(plain, &[a, b]));
                cursor.select(self.is_either_nan(a, b), cursor.float(ty, f64::NAN), number)
            }
            "is.fpclass" => self.is_in_class(a, b.as_constant_int()?),
            _ => return None,
        })
    }

    /// Calls an intrinsic that is overloaded on its first operand.
    pub fn call(&self, name: &str, operands: &[Value<'ctx>]) -> Value<'ctx> {
        self.cursor.intrinsic(self.module, name, operands)
    }

    /// `OpUnordered` is only for OpenCL.
    pub fn is_either_nan(&self, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        let cursor = &self.cursor;
        let is_nan = |x: Value<'ctx>| match x.ty().float_width() {
            Some(16) => self.is_in_class(x, 0b11),
            _ => Primitive::IsNan.call(self.module, cursor, cursor.int_type(1), &[x]),
        };
        cursor.op(Or, is_nan(a), is_nan(b))
    }

    /// The upper word of the product of two words, from products of their halves.
    pub fn upper_product(&self, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        let cursor = &self.cursor;
        let (low, high) = (|x| cursor.op_by(And, x, 0xffff), |x| cursor.op_by(LShr, x, 16));
        let multiply_add = |x, y, carry| cursor.op(Add, cursor.op(Mul, x, y), carry);
        let first = multiply_add(high(a), low(b), high(cursor.op(Mul, low(a), low(b))));
        let second = multiply_add(low(a), high(b), low(first));
        multiply_add(high(a), high(b), cursor.op(Add, high(first), high(second)))
    }

    fn saturate(&self, operation: &str, a: Value<'ctx>, b: Value<'ctx>) -> Value<'ctx> {
        let cursor = &self.cursor;
        let [result, overflows] = overflow::checked(cursor, operation, a, b);
        let all = cursor.int(a.ty(), u64::MAX);
        let end = match operation {
            "uadd" => all,
            "usub" => a.ty().null(),
            _ => {
                let most = cursor.op_by(LShr, all, 1);
                cursor.select(cursor.icmp_by(SLT, a, 0), cursor.op(Xor, most, all), most)
            }
        };
        cursor.select(overflows, end, result)
    }

    fn funnel_shift(
        &self,
        is_left: bool,
        high: Value<'ctx>,
        low: Value<'ctx>,
        by: Value<'ctx>,
    ) -> Value<'ctx> {
        let (cursor, ty) = (&self.cursor, high.ty());
        let width = u64::from(ty.int_width().expect("the operand is an integer"));
        let by = cursor.op_by(URem, by, width);
        // This shifts in two steps, because a shift by the whole width is undefined.
        let rest = cursor.op(Sub, cursor.int(ty, width - 1), by);
        let (high, low) = match is_left {
            true => (cursor.op(Shl, high, by), cursor.op(LShr, cursor.op_by(LShr, low, 1), rest)),
            false => (cursor.op(Shl, cursor.op_by(Shl, high, 1), rest), cursor.op(LShr, low, by)),
        };
        cursor.op(Or, high, low)
    }

    /// Vulkan counts and reverses the bits of 32-bit integers only.
    fn by_words(&self, name: &str, a: Value<'ctx>) -> Value<'ctx> {
        let (cursor, width) =
            (&self.cursor, a.ty().int_width().expect("the operand is an integer"));
        let total = width.next_multiple_of(32);
        let (wide, spare) = (cursor.resize(a, total), u64::from(total - width));
        // A set bit above the number ends the count of its trailing zeros.
        let wide =
            if name == "cttz" && spare > 0 { cursor.op_by(Or, wide, 1 << width) } else { wide };
        let find =
            |bit: Primitive, word: Value<'ctx>| bit.call(self.module, cursor, word.ty(), &[word]);
        let on_word = |low| {
            let word = cursor.resize(cursor.op_by(LShr, wide, low), 32);
            match name {
                "ctlz" => cursor.op(Sub, cursor.word(31), find(Primitive::HighestBit, word)),
                "cttz" => cursor.select(
                    cursor.icmp_by(EQ, word, 0),
                    cursor.word(32),
                    find(Primitive::LowestBit, word),
                ),
                _ => self.call(name, &[word]),
            }
        };
        let chain = |first, second| {
            cursor.select(cursor.icmp_by(EQ, first, 32), cursor.op_by(Add, second, 32), first)
        };
        let result = match (name, total) {
            (_, 32) => on_word(0),
            ("ctpop", _) => cursor.op(Add, on_word(0), on_word(32)),
            ("ctlz", _) => chain(on_word(32), on_word(0)),
            ("cttz", _) => chain(on_word(0), on_word(32)),
            _ => cursor.op(
                Or,
                cursor.op_by(Shl, cursor.resize(on_word(0), 64), 32),
                cursor.resize(on_word(32), 64),
            ),
        };
        let result = match name {
            "ctlz" => cursor.op_by(Sub, result, spare),
            "bitreverse" => cursor.op_by(LShr, result, spare),
            _ => result,
        };
        cursor.resize(result, width)
    }

    pub fn copy_sign(&self, size: Value<'ctx>, sign: Value<'ctx>) -> Value<'ctx> {
        let (cursor, top) =
            (&self.cursor, 1u64 << (size.ty().scalar_bits().expect("the value is a number") - 1));
        let bits = cursor.op(
            Or,
            cursor.op_by(And, cursor.bits(size), !top),
            cursor.op_by(And, cursor.bits(sign), top),
        );
        cursor.cast(BitCast, bits, size.ty())
    }

    /// `classes` has a bit for each of LLVM's ten classes of floating-point values.
    fn is_in_class(&self, a: Value<'ctx>, classes: u64) -> Value<'ctx> {
        let (cursor, width) = (&self.cursor, a.ty().scalar_bits().expect("the value is a number"));
        let fraction_bits = match width {
            16 => 10,
            32 => 23,
            _ => 52,
        };
        let (top, normal) = (1u64 << (width - 1), 1u64 << fraction_bits);
        let infinity = top - normal;
        let bits = cursor.bits(a);
        let size = cursor.op_by(And, bits, !top);
        // Each class is a range of bit patterns: the NaNs, the negative ones, the positive ones.
        let sizes = [(0, 1), (1, normal), (normal, infinity), (infinity, infinity + 1)];
        let nans =
            [(size, infinity + 1, infinity + normal / 2), (size, infinity + normal / 2, top)];
        let negative = sizes.into_iter().rev().map(|(low, end)| (bits, top + low, top + end));
        let ranges =
            nans.into_iter().chain(negative).chain(sizes.map(|(low, end)| (bits, low, end)));
        let tests = (0..).zip(ranges).filter(|(class, _)| classes >> class & 1 == 1).map(
            |(_, (x, low, end))| {
                cursor.icmp(UGE, cursor.int(x.ty(), end - low - 1), cursor.op_by(Sub, x, low))
            },
        );
        tests.reduce(|a, b| cursor.op(Or, a, b)).unwrap_or(cursor.int_type(1).null())
    }
}
