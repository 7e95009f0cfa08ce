//! OpenCL's addressing modes, along one axis of an image.

use inkwell::FloatPredicate::{OGE, OGT, OLT};
use inkwell::IntPredicate::{EQ, NE};
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;

use super::accuracy::on_device;
use crate::ir::Cursor;
use crate::legalize::rescale::NORMALIZED_FIELD;
use crate::llvm::Value;
use crate::opencl::Addressing;

/// A field of a sampler's `CLK_*` bits.
const ADDRESSING_FIELD: u64 = 0x0e;

pub struct Axis<'a, 'ctx> {
    pub module: &'a Module<'ctx>,
    pub cursor: &'a Cursor<'ctx>,
    /// The coordinate, as a float.
    pub coordinate: Value<'ctx>,
}

impl<'ctx> Axis<'_, 'ctx> {
    /// The texel that a nearest sampler with the given `bits` reads, and whether it gives the
    /// border in its place.
    pub fn nearest_texel(&self, size: Value<'ctx>, bits: Value<'ctx>) -> [Value<'ctx>; 2] {
        let (cursor, x, size) = (self.cursor, self.coordinate, self.cursor.to_float(size));
        let is_normalized = cursor.icmp_by(NE, cursor.op_by(And, bits, NORMALIZED_FIELD), 0);
        let mode_is = |mode: Addressing| {
            cursor.icmp_by(EQ, cursor.op_by(And, bits, ADDRESSING_FIELD), mode as u64)
        };
        let centre = cursor.op(FAdd, self.call("floor", x), self.float(0.5));
        let unit = cursor.select(is_normalized, x, cursor.op(FDiv, centre, size));

        let repeated = cursor.op(FMul, cursor.op(FSub, unit, self.call("floor", unit)), size);
        let repeated = cursor.select(cursor.fcmp(OGE, repeated, size), self.float(0.0), repeated);
        let mirrored = cursor.op(FMul, self.call("fabs", self.remainder_of_two(unit)), size);
        let plain = cursor.select(is_normalized, cursor.op(FMul, x, size), x);
        let texel = cursor.select(mode_is(Addressing::MirroredRepeat), mirrored, plain);
        let texel = cursor.select(mode_is(Addressing::Repeat), repeated, texel);

        let [is_past_start, is_past_end] =
            [self.float(0.0), size].map(|edge| cursor.fcmp(OGE, texel, edge));
        let texel = cursor.select(is_past_start, texel, self.float(0.0));
        let texel = cursor.select(is_past_end, cursor.op(FSub, size, self.float(1.0)), texel);
        let is_outside = cursor.op(Or, cursor.op_by(Xor, is_past_start, 1), is_past_end);
        [
            cursor.cast(FPToSI, texel, cursor.int_type(32)),
            cursor.op(And, is_outside, mode_is(Addressing::Clamp)),
        ]
    }

    /// A coordinate that reads the same texel, but is small enough for any sampler. Hardware
    /// converts coordinates to fixed point, where a huge one overflows. `addressing` is none if the
    /// host chooses it.
    pub fn within_reach(&self, addressing: Option<Addressing>, is_normalized: bool) -> Value<'ctx> {
        let x = self.coordinate;
        // Both limits lie more than a texel beyond any image. They are even, so that a mirrored
        // image keeps its direction.
        let reach = if is_normalized { 4.0 } else { 65536.0 };
        match addressing {
            Some(Addressing::None | Addressing::Repeat | Addressing::MirroredRepeat) => x,
            Some(Addressing::Clamp | Addressing::ClampToEdge) => {
                self.clamp(self.float(-reach), self.float(reach))
            }
            // Every float beyond 2^24 is even, and an infinity has no remainder.
            None => {
                let finite = self.clamp(self.float(-2f64.powi(24)), self.float(2f64.powi(24)));
                self.limit(x, reach, self.remainder_of_two(finite))
            }
        }
    }

    /// `x` if it is within `reach` of zero, or else the nearer end plus `extra`.
    fn limit(&self, x: Value<'ctx>, reach: f64, extra: Value<'ctx>) -> Value<'ctx> {
        let cursor = self.cursor;
        [(OLT, -reach), (OGT, reach)].into_iter().fold(x, |result, (beyond, end)| {
            let end = self.float(end);
            cursor.select(cursor.fcmp(beyond, x, end), cursor.op(FAdd, end, extra), result)
        })
    }

    /// OpenCL leaves a read at an infinity or a NaN undefined, so the device's instructions will do.
    fn clamp(&self, low: Value<'ctx>, high: Value<'ctx>) -> Value<'ctx> {
        let call = |name, x, y| on_device(self.cursor.intrinsic(self.module, name, &[x, y]));
        call("minnum", call("maxnum", self.coordinate, low), high)
    }

    /// The exact remainder of `x` divided by two, from -1 to 1.
    fn remainder_of_two(&self, x: Value<'ctx>) -> Value<'ctx> {
        let pairs = self.call("rint", self.cursor.op(FMul, x, self.float(0.5)));
        self.cursor.op(FSub, x, self.cursor.op(FAdd, pairs, pairs))
    }

    fn call(&self, intrinsic: &str, x: Value<'ctx>) -> Value<'ctx> {
        self.cursor.intrinsic(self.module, intrinsic, &[x])
    }

    fn float(&self, number: f64) -> Value<'ctx> {
        self.cursor.float(self.coordinate.ty(), number)
    }
}
