//! The IR that the passes agree on.
//!
//! - A value is an `i1`, `i32`, `i64`, `float` or `double`. Short vectors of these only carry
//!   values into and out of calls.
//! - All memory is arrays of `i32`: a stack slot, or a variable in one of the [`space`]s. Only
//!   64-bit atomics and narrow accesses on a described device need arrays of other integers.
//! - With physical addresses, an array may also start at a [number](Primitive::Address).
//! - An image or a sampler is a variable too, which only a [`Primitive`] may use.
//! - Variables carry their descriptor set and binding in `!spirv.Decorations`.
//! - The module says which [`Binary`] to make of it.

use std::fmt::Display;

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::{FunctionValue, GlobalValue, InstructionOpcode, InstructionValue};
use inkwell::{AtomicOrdering, AtomicRMWBinOp};
use rspirv::spirv::{Decoration, Op};

use crate::diagnostic::Diagnostic;
use crate::ir::Cursor;
use crate::llvm::{
    FunctionExt, InstructionExt, MemoryExt, Metadata, ModuleExt, Type, Value, VariableExt,
};

/// LLVM's address spaces for SPIR-V's storage classes.
pub mod space {
    pub const FUNCTION: u32 = 0;
    pub const UNIFORM_CONSTANT: u32 = 2;
    pub const WORKGROUP: u32 = 3;
    pub const PRIVATE: u32 = 10;
    pub const STORAGE_BUFFER: u32 = 11;
    pub const UNIFORM: u32 = 12;
    pub const PUSH_CONSTANT: u32 = 13;
    pub const PHYSICAL: u32 = 14;
}

/// The flags of a barrier or a fence.
pub const LOCAL_MEM_FENCE: u32 = 1;
/// `CLK_GLOBAL_MEM_FENCE` and `CLK_IMAGE_MEM_FENCE`.
pub const OTHER_MEM_FENCES: u32 = 6;

/// A record holds a buffer's bytes as one string, and an instruction has at most 65,535 words.
pub const MAX_RECORDED_BYTES: usize = 131_064;

/// The approximations that Vulkan has for floats.
pub const NATIVE: [&str; 8] = ["exp", "exp2", "log", "log2", "sin", "cos", "tan", "sqrt"];

pub const DECORATIONS: &str = "spirv.Decorations";
/// Only IR that version 0.1 lowered has this list.
pub const NUMBERED_VARIABLES: &str = "vulkan.variables";
/// The buffer that holds the program-scope variables.
pub const PROGRAM_VARIABLES: &str = "program.variables";
const BINARY: &str = "vulkan.binary";

/// An operation that LLVM has no instruction for: a call of `vulkan.NAME`, or `vulkan.NAME.TYPES`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// `(image, sampler, coordinate)`
    Sample,
    /// `(image, coordinate)`
    Read,
    /// `(image, coordinate, texel)`
    Write,
    /// `(image)`, with a lane for each dimension and one for the layers.
    Size,
    /// `(buffer)`: the number of its words.
    Length,
    /// `(number, bits, lanes, sharing)`: the array of such integers at an address of the device. See
    /// [`DeviceArray`].
    Address,
    /// `(pointer)`: OpenCL's number of the address space that it points into.
    Space,
    /// `(flags)`, as OpenCL's `barrier` takes them.
    Barrier,
    Fence,
    /// `(id)`. It is 0 unless the host says otherwise.
    SpecConstant,
    GlobalId,
    LocalId,
    GroupId,
    NumGroups,
    LocalSize,
    GlobalOffset,
    WorkDim,
    InverseSqrt,
    /// `(a, b, c)`: the device's `Fma`, which LLVM must not take apart.
    MultiplyAdd,
    /// `(word)`: its low bits as a half, by way of a 16-bit integer.
    HalfOfBits,
    /// `(half)`: the other way.
    BitsOfHalf,
    /// `(a, b, c)`: `OpFmaKHR`, which rounds once.
    ExactFma,
    /// `(a, b, how many of those have signs)`: the dot product of their bytes.
    Dot,
    IsNan,
    /// The position of the highest set bit, or -1.
    HighestBit,
    LowestBit,
    /// `(float)`: the same number, but a driver must not look at how it was made.
    Pin,
    /// `(kind)`: see [`hidden_zero`].
    HiddenZero,
    /// `(a, b)`: the upper word of their product, without sign.
    UpperProduct,
    /// `(variable, index)`, as an `i32` even from a variable of `i8` or `i16`.
    Load,
    /// `(variable, index, word)`
    Store,
    /// `(variable, index, SPIR-V's opcode, whether it orders other accesses, its operands...)`.
    /// Only IR that version 0.1 lowered has it.
    Atomic,
    SubGroupLane,
    SubGroupId,
    SubGroupCount,
    /// The most work-items that a sub-group has. A driver may overstate it.
    SubGroupSize,
    /// `(flags)`
    SubGroupBarrier,
    /// `(word, lane)`
    Shuffle,
    /// `(vote)`
    Ballot,
    /// `(SPIR-V's opcode, its group operation, number)`: a reduction or a scan.
    Combine,
}

#[rustfmt::skip]
const PRIMITIVES: [(Primitive, &str); 40] = {
    use Primitive::*;
    [
        (Sample, "sample"), (Read, "read"), (Write, "write"), (Size, "size"),
        (Barrier, "barrier"), (Fence, "fence"), (SpecConstant, "spec_constant"),
        (GlobalId, "global_id"), (LocalId, "local_id"), (GroupId, "group_id"),
        (NumGroups, "num_groups"), (LocalSize, "local_size"), (GlobalOffset, "global_offset"),
        (WorkDim, "work_dim"), (InverseSqrt, "inverse_sqrt"), (IsNan, "is_nan"),
        (HighestBit, "highest_bit"), (LowestBit, "lowest_bit"), (Pin, "pin"),
        (Load, "load"), (Store, "store"), (Atomic, "atomic"),
        (SubGroupLane, "sub_group_lane"), (SubGroupId, "sub_group_id"),
        (SubGroupCount, "sub_group_count"), (SubGroupSize, "sub_group_size"),
        (SubGroupBarrier, "sub_group_barrier"), (Shuffle, "shuffle"), (Ballot, "ballot"),
        (Combine, "combine"), (MultiplyAdd, "multiply_add"), (HiddenZero, "hidden_zero"),
        (UpperProduct, "upper_product"), (Length, "length"), (Address, "address"),
        (HalfOfBits, "half_of_bits"), (BitsOfHalf, "bits_of_half"), (Dot, "dot"),
        (ExactFma, "exact_fma"),
        (Space, "space"),
    ]
};

impl Primitive {
    pub fn named(symbol: &str) -> Option<Self> {
        let name = symbol.strip_prefix("vulkan.")?.split('.').next()?;
        PRIMITIVES.iter().find(|(_, known)| *known == name).map(|&(primitive, _)| primitive)
    }

    pub fn of(call: InstructionValue) -> Option<Self> {
        Self::named(&call.callee().filter(|callee| !callee.is_defined())?.name())
    }

    /// Whether work-items must reach it together.
    pub fn is_convergent(self) -> bool {
        matches!(
            self,
            Self::Barrier | Self::SubGroupBarrier | Self::Shuffle | Self::Ballot | Self::Combine
        )
    }

    pub fn call<'ctx>(
        self,
        module: &Module<'ctx>,
        cursor: &Cursor<'ctx>,
        result: Type<'ctx>,
        arguments: &[Value<'ctx>],
    ) -> Value<'ctx> {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let (_, name) =
            PRIMITIVES.iter().find(|(known, _)| *known == self).expect("all are listed");
        let mut symbol = format!("vulkan.{name}");
        for (lane, count) in [result].iter().chain(&types).map(|ty| ty.lanes()) {
            let kind = if lane.int_width().is_some() { 'i' } else { 'f' };
            match (lane.scalar_bits(), count) {
                (None, _)
                    if matches!(lane.address_space(), Some(space::WORKGROUP | space::PHYSICAL)) =>
                {
                    symbol += &format!(".p{}", lane.address_space().unwrap_or(0))
                }
                (None, _) => {}
                (Some(bits), 1) => symbol += &format!(".{kind}{bits}"),
                (Some(bits), _) => symbol += &format!(".v{count}{kind}{bits}"),
            }
        }
        let function = module.get_function(&symbol).unwrap_or_else(|| {
            let function = module.declare(&symbol, result, &types);
            let is_pure = !matches!(
                self,
                Self::Read | Self::Write | Self::Fence | Self::Load | Self::Store | Self::Atomic
            ) && self != Self::HiddenZero;
            // A merged call would take its variable from a phi.
            let flags = ["nomerge", "nounwind", "willreturn"]
                .into_iter()
                .chain(is_pure.then_some("memory"));
            flags.for_each(|flag| function.add_flag(AttributeLoc::Function, flag));
            function
        });
        cursor.call(function, arguments)
    }
}

/// An `i32` that is 0. No optimiser can tell that, or that those of `kind` 0 and 1 are equal.
pub fn hidden_zero<'ctx>(module: &Module<'ctx>, cursor: &Cursor<'ctx>, kind: u32) -> Value<'ctx> {
    Primitive::HiddenZero.call(module, cursor, cursor.int_type(32), &[cursor.word(kind)])
}

/// An array at an address of the device.
#[derive(Clone, Copy)]
pub struct DeviceArray<'ctx> {
    pub address: Value<'ctx>,
    pub element: Type<'ctx>,
    /// Whether work-items may see each other's writes.
    pub is_coherent: bool,
    pub is_volatile: bool,
}

impl<'ctx> DeviceArray<'ctx> {
    pub fn at(pointer: Value<'ctx>) -> Option<Self> {
        let call =
            pointer.as_instruction().filter(|&it| Primitive::of(it) == Some(Primitive::Address))?;
        let [address, bits, lanes, sharing] = call.arguments().try_into().ok()?;
        let [bits, lanes, sharing] = [bits, lanes, sharing].map(Value::as_constant_int);
        let lane = bits.filter(|bits| [8, 16, 32, 64].contains(bits))? as u32;
        let element = Cursor::before(call).int_type(lane).with_lanes(lanes?.clamp(1, 4) as u32);
        Some(Self {
            address,
            element,
            is_coherent: sharing? & 1 != 0,
            is_volatile: sharing? & 2 != 0,
        })
    }

    pub fn pointer(self, module: &Module<'ctx>, cursor: &Cursor<'ctx>) -> Value<'ctx> {
        let (lane, lanes) = self.element.lanes();
        let sharing = u32::from(self.is_coherent) | u32::from(self.is_volatile) << 1;
        let [bits, lanes, sharing] =
            [lane.int_width().unwrap_or(32), lanes, sharing].map(|it| cursor.word(it));
        let pointer = Type::of(cursor.context.ptr_type((space::PHYSICAL as u16).into()));
        Primitive::Address.call(module, cursor, pointer, &[self.address, bits, lanes, sharing])
    }
}

/// The first instruction of a kernel after those that receive the addresses of the module's buffers.
/// Until memory is lowered, nothing else writes a private variable of the module.
pub fn after_prologue(kernel: FunctionValue) -> InstructionValue {
    let mut code = kernel.instructions();
    code.retain(|it| it.get_opcode() != InstructionOpcode::Alloca);
    let receives = |it: &InstructionValue| {
        it.get_opcode() == InstructionOpcode::Store
            && it.operand(1).ty().address_space() == Some(space::PRIVATE)
    };
    code[code.iter().rposition(receives).map_or(0, |last| last + 1)]
}

/// Whether a shader can have values of this type.
pub fn is_plain(ty: Type) -> bool {
    let (lane, count) = ty.lanes();
    matches!(lane.scalar_bits(), Some(1 | 32 | 64)) && (lane == ty || (2..=4).contains(&count))
}

/// Whether a function can stay a function.
pub fn is_callable(function: FunctionValue) -> bool {
    function.parameters().into_iter().all(|parameter| is_plain(parameter.ty()))
        && (function.return_type().is_void() || is_plain(function.return_type()))
}

/// Declares an array of words. One of length 0 gets its length from the host.
pub fn words<'ctx>(module: &Module<'ctx>, count: u32, space: u32, name: &str) -> GlobalValue<'ctx> {
    let ty = Type::of(module.get_context().i32_type().array_type(count));
    let variable = GlobalValue::declare(module, ty, space, name);
    variable.set_alignment(4);
    variable
}

/// The width of the integers in the array that a pointer names.
pub fn element_bits(array: Value) -> Option<u32> {
    let of_variable = || array.as_global_variable()?.value_type().array_element();
    DeviceArray::at(array).map(|it| it.element).or_else(of_variable)?.int_width()
}

/// The bytes from one element of an array to the next.
pub fn stride(element: Type) -> Option<u32> {
    let (lane, count) = element.lanes();
    Some(lane.scalar_bits()? / 8 * count.next_power_of_two()).filter(|&bytes| bytes > 0)
}

/// The array and the index of the element that an access is to.
pub fn element_of<'ctx>(access: InstructionValue<'ctx>) -> Option<(Value<'ctx>, Value<'ctx>)> {
    let (pointer, element) = (access.accessed_pointer()?, access.moved_type());
    let literal = |index| Value::word(element.context(), index);
    let (array, index) = match (pointer.indexed_type(), &Vec::from_iter(pointer.operands())[..]) {
        (None, _) => (pointer, literal(0)),
        (Some(ty), &[array, index]) if ty == element && index.ty().int_width() == Some(32) => {
            (array, index)
        }
        // LLVM folds a constant index into a number of bytes.
        (Some(ty), &[array, bytes]) if ty.int_width() == Some(8) => {
            (array, literal(bytes.as_constant_int()? as u32 / stride(element)?))
        }
        _ => return None,
    };
    let is_slot =
        array.as_instruction().is_some_and(|slot| slot.get_opcode() == InstructionOpcode::Alloca);
    let is_named = is_slot || array.as_global_variable().is_some();
    (is_named || array.ty().address_space() == Some(space::PHYSICAL)).then_some((array, index))
}

pub fn is_wide_atomic(instruction: InstructionValue) -> bool {
    instruction.accessed_pointer().is_some()
        && instruction.ordering() != AtomicOrdering::NotAtomic
        && instruction.moved_type().scalar_bits() == Some(64)
}

/// Whether it is a fence, or an atomic operation that also orders other accesses.
pub fn orders_memory(instruction: InstructionValue) -> bool {
    use AtomicOrdering::{Monotonic, NotAtomic, Unordered};
    instruction.get_opcode() == InstructionOpcode::Fence
        || (instruction.accessed_pointer().is_some()
            && !matches!(instruction.ordering(), NotAtomic | Unordered | Monotonic))
}

/// Whether the instruction lets other work-items see earlier writes to a buffer or an image.
pub fn publishes_writes(instruction: InstructionValue) -> bool {
    match Primitive::of(instruction) {
        Some(Primitive::Barrier | Primitive::SubGroupBarrier | Primitive::Fence) => {
            instruction.operand(0).as_constant_int() != Some(LOCAL_MEM_FENCE.into())
        }
        _ => orders_memory(instruction),
    }
}

pub fn atomic_opcode(update: InstructionValue) -> Option<Op> {
    Some(match update.get_atomic_rmw_bin_op()? {
        AtomicRMWBinOp::Xchg => Op::AtomicExchange,
        AtomicRMWBinOp::Add => Op::AtomicIAdd,
        AtomicRMWBinOp::Sub => Op::AtomicISub,
        AtomicRMWBinOp::And => Op::AtomicAnd,
        AtomicRMWBinOp::Or => Op::AtomicOr,
        AtomicRMWBinOp::Xor => Op::AtomicXor,
        AtomicRMWBinOp::Min => Op::AtomicSMin,
        AtomicRMWBinOp::Max => Op::AtomicSMax,
        AtomicRMWBinOp::UMin => Op::AtomicUMin,
        AtomicRMWBinOp::UMax => Op::AtomicUMax,
        _ => return None,
    })
}

/// The error for what is outside the dialect, in a module that has been through `vulkan-verify`.
pub fn foreign(what: impl Display) -> Diagnostic {
    Diagnostic::new("the module is not as --target=vulkan leaves it")
        .note(format!("{what} cannot be written as SPIR-V"))
        .help("lower the original again, and run no passes after that")
}

pub fn address(variable: GlobalValue) -> Value {
    Value::of(variable.as_pointer_value())
}

pub fn decorate(variable: GlobalValue, decoration: Decoration, operand: Option<u32>) {
    let context = address(variable).ty().context();
    let new = Metadata::numbers(context, [Some(decoration as u32), operand].into_iter().flatten());
    let all = decorations(variable).into_iter().chain([new]);
    variable.set_attachment(DECORATIONS, Metadata::node(context, all));
}

pub fn has_decoration(variable: GlobalValue, decoration: Decoration) -> bool {
    decorations(variable).into_iter().any(|node| is_decoration(node, decoration))
}

pub fn decoration_operand(variable: GlobalValue, decoration: Decoration) -> Option<u32> {
    let node = decorations(variable).into_iter().find(|&node| is_decoration(node, decoration))?;
    node.operands().get(1)?.as_u32()
}

pub fn remove_decoration(variable: GlobalValue, decoration: Decoration) {
    let rest = decorations(variable).into_iter().filter(|&node| !is_decoration(node, decoration));
    variable.set_attachment(DECORATIONS, Metadata::node(address(variable).ty().context(), rest));
}

fn decorations(variable: GlobalValue) -> Vec<Metadata> {
    variable.attachment(DECORATIONS).map(Metadata::operands).unwrap_or_default()
}

fn is_decoration(node: Metadata, decoration: Decoration) -> bool {
    node.operands().first().and_then(|first| first.as_u32()) == Some(decoration as u32)
}

/// What the binary must be like. The module records it unless it is the default.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Binary {
    /// The N of SPIR-V 1.N.
    pub minor_version: u8,
    pub stands_in_for_clspv: bool,
    /// Whether an `i64` is a pair of words. It then only passes into and out of calls.
    pub splits_longs: bool,
}

impl Binary {
    pub const DEFAULT: Self =
        Self { minor_version: 5, stands_in_for_clspv: false, splits_longs: false };

    pub fn record(self, module: &Module) {
        if self != Self::DEFAULT {
            let numbers = [
                self.minor_version.into(),
                self.stands_in_for_clspv.into(),
                self.splits_longs.into(),
            ];
            module.set_named_metadata(BINARY, &[Metadata::numbers(module.get_context(), numbers)]);
        }
    }

    pub fn of(module: &Module) -> Self {
        let nodes = module.named_metadata(BINARY).into_iter().flat_map(Metadata::operands);
        match Vec::from_iter(nodes.filter_map(Metadata::as_u32))[..] {
            [minor @ 0..=6, clspv, ref rest @ ..] => Self {
                minor_version: minor as u8,
                stands_in_for_clspv: clspv != 0,
                splits_longs: rest == [1],
            },
            _ => Self::DEFAULT,
        }
    }
}
