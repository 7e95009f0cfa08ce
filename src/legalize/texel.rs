//! Converts coordinates, texels and sizes between OpenCL's vectors and a target's own form.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{BitCast, FPExt, FPToSI, FPTrunc, Sub};

use crate::analysis::access::Operation;
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, Type, Value};
use crate::opencl::{ImageType, Query};

/// Builds the replacement of one operation, just before its call.
pub struct Lowering<'a, 'ctx> {
    pub module: &'a Module<'ctx>,
    pub cursor: Cursor<'ctx>,
    pub operation: Operation<'ctx>,
}

/// The lanes of a coordinate, without padding.
pub struct Position<'ctx> {
    /// One value for each dimension of the image.
    pub axes: Vec<Value<'ctx>>,
    pub layer: Option<Value<'ctx>>,
}

impl<'a, 'ctx> Lowering<'a, 'ctx> {
    pub fn new(module: &'a Module<'ctx>, operation: Operation<'ctx>) -> Self {
        Self { module, cursor: Cursor::before(operation.call), operation }
    }

    /// A vector of four lanes: `lanes`, padded with zeros.
    pub fn four(&self, lanes: &[Value<'ctx>]) -> Value<'ctx> {
        self.cursor.with_parts(lanes[0].ty().with_lanes(4).null(), lanes)
    }

    pub fn position(&self, image: ImageType) -> Position<'ctx> {
        let lane = |index| self.cursor.part(self.operation.coordinate(), index);
        Position {
            axes: (0..image.dimensions()).map(lane).collect(),
            layer: image.is_array().then(|| lane(image.dimensions())),
        }
    }

    /// The layer that a read selects: `clamp(rint(layer), 0, layers - 1)`.
    pub fn select_layer(&self, layer: Value<'ctx>, layers: Value<'ctx>) -> Value<'ctx> {
        let call = |name, operands: &[_]| self.cursor.intrinsic(self.module, name, operands);
        let (last, zero) = (self.cursor.op_by(Sub, layers, 1), layer.ty().null());
        if layer.ty() == last.ty() {
            return call("smin", &[call("smax", &[layer, zero]), last]);
        }
        // Clamp before converting, because converting a float that is out of range gives poison.
        let layer = call("maxnum", &[call("rint", &[layer]), zero]);
        let layer = call("minnum", &[layer, self.cursor.to_float(last)]);
        self.cursor.cast(FPToSI, layer, last.ty()).named("layer")
    }

    /// The four channels that a write stores, as 32-bit words. Halves are widened to floats.
    pub fn written_words(&self) -> Value<'ctx> {
        let (cursor, texel) = (&self.cursor, self.operation.texel());
        let channels = match texel.ty() {
            ty if ty.has_halves() => cursor.cast(FPExt, texel, cursor.float_type().with_lanes(4)),
            ty if is_depth(ty) => self.four(&[texel]),
            _ => texel,
        };
        cursor.cast(BitCast, channels, cursor.int_type(32).with_lanes(4))
    }

    /// Replaces a read by its result, given as four 32-bit channels. They hold floats for a read of
    /// halves.
    pub fn finish_read(&self, channels: Value<'ctx>) {
        let (cursor, call) = (&self.cursor, self.operation.call);
        let floats = || cursor.cast(BitCast, channels, cursor.float_type().with_lanes(4));
        call.replace_with(match call.value().ty() {
            ty if ty.has_halves() => cursor.cast(FPTrunc, floats(), ty),
            ty if is_depth(ty) => cursor.part(floats(), 0),
            ty => cursor.cast(BitCast, channels, ty),
        });
    }

    /// Replaces a query. `answer` gives a 32-bit number for any query but [`Query::Dim`].
    pub fn finish_query(
        &self,
        image: ImageType,
        query: Query,
        answer: impl Fn(Query) -> Value<'ctx>,
    ) {
        let (cursor, ty) = (&self.cursor, self.operation.call.value().ty());
        let parts = Vec::from_iter(query.parts(image).into_iter().map(answer));
        self.operation.call.replace_with(match ty.int_width() {
            Some(bits) => cursor.resize(parts[0], bits),
            None => cursor.with_parts(ty.null(), &parts),
        });
    }
}

fn is_depth(texel: Type) -> bool {
    texel.lanes().1 == 1
}
