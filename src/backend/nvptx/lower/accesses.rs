//! Lowers image reads, writes and queries to NVVM intrinsics.

use std::collections::HashMap;

use inkwell::IntPredicate::{EQ, ULT};
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{And, FAdd, Mul};

use super::alpha;
use super::layout::{Layout, Mode, Slot};
use crate::analysis::access::{Operation, SamplerRef};
use crate::analysis::kernel::{Kernel, Kind};
use crate::backend::nvptx::quirks::merged_handles;
use crate::ir::{Cursor, basic};
use crate::legalize::texel::{Lowering, Position};
use crate::llvm::{InstructionExt, ModuleExt, Value};
use crate::opencl::{Access, Builtin, Coordinate, Filter, ImageType, Query, Sampler, Texel};
use crate::options::Options;

/// The values that stand for a lowered kernel's images and samplers.
pub struct Handles<'a, 'ctx> {
    pub kernel: &'a Kernel<'ctx>,
    pub layout: &'a Layout,
    pub options: &'a Options,
    /// The parameters, one for each slot of the layout.
    pub values: &'a [Value<'ctx>],
    pub literals: HashMap<Sampler, Value<'ctx>>,
}

struct ImageAccess<'a, 'ctx> {
    lowering: Lowering<'a, 'ctx>,
    handles: &'a Handles<'a, 'ctx>,
    argument: usize,
    image: ImageType,
    access: Access,
}

pub fn lower<'ctx>(module: &Module<'ctx>, handles: &Handles<'_, 'ctx>, operation: Operation<'ctx>) {
    let argument = operation.image();
    let Kind::Image(image, access) = handles.kernel.arguments[argument].kind else {
        unreachable!("operations name only images");
    };
    let lowered = ImageAccess {
        lowering: Lowering::new(module, operation),
        handles,
        argument,
        image,
        access,
    };
    let channels = match operation.builtin {
        Builtin::Read { texel, coordinate, has_sampler, .. } if access == Access::ReadOnly => {
            lowered.sample(texel, coordinate, has_sampler)
        }
        Builtin::Read { .. } => lowered.load(),
        Builtin::Write { .. } => return lowered.store(),
        Builtin::Query { query, .. } => {
            return lowered.lowering.finish_query(image, query, |part| lowered.answer(part));
        }
        Builtin::Getter(_) => unreachable!("getters are not selected"),
    };
    lowered.lowering.finish_read(channels)
}

impl<'ctx> ImageAccess<'_, 'ctx> {
    fn parameter(&self, slot: Slot) -> Value<'ctx> {
        self.handles.values[self.handles.layout.position(slot)]
    }

    fn handle(&self) -> Value<'ctx> {
        self.parameter(Slot::Handle(self.argument))
    }

    /// Calls an intrinsic that takes a handle.
    fn call(&self, cursor: &Cursor<'ctx>, name: &str, arguments: &[Value<'ctx>]) -> Value<'ctx> {
        let module = self.lowering.module;
        let call = cursor.call(module.intrinsic(&format!("llvm.nvvm.{name}"), &[]), arguments);
        if self.handles.layout.mode == Mode::Independent {
            merged_handles::keep_apart(
                call.as_instruction().expect("the value is a call"),
                self.handles.options,
            );
        }
        call
    }

    fn geometry(&self) -> String {
        format!("{}d{}", self.image.dimensions(), if self.image.is_array() { ".array" } else { "" })
    }

    fn answer(&self, query: Query) -> Value<'ctx> {
        match self.handles.layout.mode {
            Mode::Independent => self.ask_handle(query),
            Mode::Unified => self.parameter(Slot::Answer(self.argument, query)),
        }
    }

    fn ask_handle(&self, query: Query) -> Value<'ctx> {
        let instruction = if self.access == Access::ReadOnly { "txq" } else { "suq" };
        let name = format!("{instruction}.{}", query.name().replace('_', "."));
        self.call(&self.lowering.cursor, &name, &[self.handle()])
    }

    /// The coordinates of a read, with the array layer rounded and clamped as OpenCL specifies.
    fn read_position(&self) -> Position<'ctx> {
        let Position { axes, layer } = self.lowering.position(self.image);
        let select = |layer| self.lowering.select_layer(layer, self.answer(Query::ArraySize));
        Position { axes, layer: layer.map(select) }
    }

    fn sample(&self, texel: Texel, coordinate: Coordinate, has_sampler: bool) -> Value<'ctx> {
        let Lowering { cursor, operation, .. } = &self.lowering;
        let sampler = operation.sampler.expect("every read has one");
        let (prefix, mut arguments) = match (self.handles.layout.mode, sampler) {
            (Mode::Unified, _) => {
                ("tex.unified", vec![self.parameter(Slot::TextureObject(self.argument, sampler))])
            }
            (_, SamplerRef::Argument(index)) => {
                ("tex", vec![self.handle(), self.parameter(Slot::Handle(index))])
            }
            (_, SamplerRef::Literal(literal)) => {
                ("tex", vec![self.handle(), self.handles.literals[&literal]])
            }
        };
        let Position { axes, layer } = self.read_position();
        arguments.extend(layer);
        // PTX does not say that addressing modes apply to integer coordinates, and a 1D fetch
        // with one works only on linear memory. So such a coordinate becomes its texel's centre.
        let is_float =
            has_sampler || matches!(self.image, ImageType::Image1d | ImageType::Image1dArray);
        // A nearest filter takes the floor, so the texel's corner serves as well.
        let is_nearest = matches!(sampler, SamplerRef::Literal(it) if it.filter == Filter::Nearest);
        arguments.extend(axes.into_iter().map(|axis| match (coordinate, is_float) {
            (Coordinate::Int, true) if is_nearest => cursor.to_float(axis),
            (Coordinate::Int, true) => {
                cursor.op(FAdd, cursor.to_float(axis), cursor.float(cursor.float_type(), 0.5))
            }
            _ => axis,
        }));
        let result = match texel {
            Texel::Float | Texel::Half => "f32",
            Texel::Int => "s32",
            Texel::Uint => "u32",
        };
        let axis = if is_float { "f32" } else { "s32" };
        let name = format!("{prefix}.{}.v4{result}.{axis}", self.geometry());
        let channels = words(cursor, self.call(cursor, &name, &arguments));
        let order = Slot::Answer(self.argument, Query::ChannelOrder);
        match self.handles.layout.slots.contains(&order) {
            true => alpha::supply(cursor, channels, texel, self.parameter(order)),
            false => channels,
        }
    }

    /// PTX has no formatted load from a surface, so the texel's bytes are loaded and decoded.
    fn load(&self) -> Value<'ctx> {
        let Lowering { cursor, module, operation } = &self.lowering;
        let helper = |name, result, arguments: &[Value<'ctx>]| {
            cursor.call(module.declare_for(name, result, arguments), arguments)
        };
        let [order, ty] =
            [Query::ChannelOrder, Query::ChannelDataType].map(|query| self.answer(query));
        let bytes = helper("__ocl_texel_bytes", order.ty(), &[order, ty]);
        let Position { mut axes, layer } = self.read_position();
        axes[0] = cursor.op(Mul, axes[0], bytes);
        let arguments = Vec::from_iter([self.handle()].into_iter().chain(layer).chain(axes));

        let mut raw = cursor.int_type(32).with_lanes(4).null();
        for (size, shape) in [(1, "i8"), (2, "i16"), (4, "i32"), (8, "v2i32"), (16, "v4i32")] {
            let ends = operation.call.branch_before(cursor.icmp_by(EQ, bytes, size));
            let (then, name) =
                (Cursor::before(ends[0]), format!("suld.{}.{shape}.zero", self.geometry()));
            let loaded = words(&then, self.call(&then, &name, &arguments));
            // The block was split, so the cursor has to follow the call into its new block.
            cursor.builder.position_before(&operation.call);
            raw = cursor.merge([loaded, raw], ends);
        }
        let decode = match self.handles.layout.mode {
            // On CUDA the host stores a BGRA image in RGBA order, so no channels are swapped.
            Mode::Unified => "__ocl_decode_texel",
            Mode::Independent => "__ocl_decode_ordered_texel",
        };
        helper(decode, raw.ty(), &[raw, order, ty])
    }

    fn store(&self) {
        match self.handles.layout.mode {
            Mode::Unified => self.store_or_drop(),
            Mode::Independent => self.store_if_inside(),
        }
        self.lowering.operation.call.erase_from_basic_block();
    }

    /// Stores with the `.zero` modifier, which drops a store that is out of bounds. LLVM has no
    /// intrinsic for it, so this is inline assembly. A bounds check would not work, because
    /// `suq.array_size` needs a symbol that the CUDA driver does not supply.
    fn store_or_drop(&self) {
        let Lowering { cursor, .. } = &self.lowering;
        let Position { axes, layer } = self.lowering.position(self.image);
        let mut indices = Vec::from_iter(layer.into_iter().chain(axes));
        indices.resize(indices.len().next_power_of_two(), cursor.word(0));
        let operands = |first: usize, count| {
            Vec::from_iter((first..first + count).map(|index| format!("${index}"))).join(", ")
        };
        let text = format!(
            "sust.p.{}{}d.v4.b32.zero [$0, {{{}}}], {{{}}};",
            if layer.is_some() { "a" } else { "" },
            self.image.dimensions(),
            operands(1, indices.len()),
            operands(1 + indices.len(), 4),
        );
        let constraints = format!("l{}", ",r".repeat(indices.len() + 4));
        let arguments = [vec![self.handle()], indices, cursor.parts(self.lowering.written_words())];
        assemble(cursor, text, constraints, &arguments.concat());
    }

    /// Stores after a bounds check, because LLVM's formatted store traps out of bounds. Inline
    /// assembly with `.zero` is no option here, since it cannot name a `.surfref`.
    fn store_if_inside(&self) {
        let Lowering { cursor, operation, .. } = &self.lowering;
        let Position { axes, layer } = self.lowering.position(self.image);
        let sizes = layer.map(|_| Query::ArraySize).into_iter().chain([
            Query::Width,
            Query::Height,
            Query::Depth,
        ]);
        let indices = Vec::from_iter(layer.into_iter().chain(axes));
        let fits = indices
            .iter()
            .zip(sizes)
            .map(|(&index, size)| cursor.icmp(ULT, index, self.ask_handle(size)));
        let inside = fits.reduce(|a, b| cursor.op(And, a, b).named("inside"));
        let arguments =
            [vec![self.handle()], indices, cursor.parts(self.lowering.written_words())].concat();

        let [then_end, _] = operation.call.branch_before(inside.expect("an image has a width"));
        self.call(
            &Cursor::before(then_end),
            &format!("sust.p.{}.v4i32.trap", self.geometry()),
            &arguments,
        );
    }
}

/// Packs the fields of an intrinsic's result into the first lanes of a `<4 x i32>`.
fn words<'ctx>(cursor: &Cursor<'ctx>, result: Value<'ctx>) -> Value<'ctx> {
    let lanes = cursor.parts(result).into_iter().map(|field| cursor.resize(cursor.bits(field), 32));
    cursor.with_parts(cursor.int_type(32).with_lanes(4).null(), &Vec::from_iter(lanes))
}

/// Emits inline assembly that has a side effect and no result.
fn assemble<'ctx>(
    cursor: &Cursor<'ctx>,
    text: String,
    constraints: String,
    arguments: &[Value<'ctx>],
) {
    let arguments = Vec::from_iter(arguments.iter().map(|&argument| basic(argument)));
    let types = Vec::from_iter(arguments.iter().map(|argument| argument.get_type().into()));
    let ty = cursor.context.void_type().fn_type(&types, false);
    let code = cursor.context.create_inline_asm(ty, text, constraints, true, false, None, false);
    let arguments = Vec::from_iter(arguments.into_iter().map(Into::into));
    cursor
        .builder
        .build_indirect_call(ty, code, &arguments, "")
        .expect("the builder is positioned");
}
