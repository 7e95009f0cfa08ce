//! `r600-split-vectors`: keeps vectors of other than four words away from the back end.
//!
//! It cannot select the widening of a two-lane vector, which its own combiner makes out of any
//! code that moves lanes, and its register allocator crashes on 64-bit values in loops and on
//! any vector in private memory.
//!
//! ```llvm
//! %v = load <2 x float>, ptr %p     =>     %x = load i32, ptr %p
//!                                          %y = load i32, ptr (%p + 4)
//! ```
//!
//! `scalarizer` should run afterwards, to dissolve the vectors that are put together again.

use inkwell::AtomicOrdering;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::types::{BasicTypeEnum, VectorType};
use inkwell::values::{BasicValueEnum, InstructionOpcode, InstructionValue};

use super::{BACKEND, space, target_data};
use crate::analysis::kernel::Kernel;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Value};
use crate::session::Session;

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    BACKEND.check_architecture(module)?;
    let data = target_data(module);
    // These stop llc from making vectors of its own: of adjacent accesses, and of small arrays.
    let kind = Attribute::get_named_enum_kind_id("noimplicitfloat");
    let context = module.get_context();
    let no_new_vectors = [
        context.create_enum_attribute(kind, 0),
        context.create_string_attribute("amdgpu-promote-alloca-to-vector-max-regs", "0"),
    ];
    session.for_each_kernel(module, |kernel| {
        for attribute in no_new_vectors {
            kernel.function.add_attribute(AttributeLoc::Function, attribute);
        }
        for instruction in kernel.function.instructions() {
            if let Some(pieces) = pieces(instruction, &data) {
                split(instruction, pieces, &data)?;
            }
        }
        hide_parameter_lanes(module, kernel)
    });
    Ok(())
}

/// The vector whose lanes a load or store is to be split into.
fn pieces<'ctx>(access: InstructionValue<'ctx>, data: &TargetData) -> Option<VectorType<'ctx>> {
    let ty = match access.get_opcode() {
        InstructionOpcode::Load => access.value().ty(),
        InstructionOpcode::Store => access.operand(0).ty(),
        _ => return None,
    };
    let (lane, lanes) = ty.lanes();
    let lane = lane.as_basic().filter(|lane| lane.is_int_type() || lane.is_float_type())?;
    let is_plain = matches!(access.get_atomic_ordering(), Ok(AtomicOrdering::NotAtomic));
    let space = access.accessed_pointer()?.ty().address_space();
    let context = access.function().get_type().get_context();
    match (data.get_bit_size(&lane) as u32, lanes) {
        _ if !is_plain => None,
        (..=32, 1) => None,
        (32, 4 | 8 | 16) | (8, 2 | 4) | (16, 2) if space != Some(space::PRIVATE) => None,
        (bits @ (32 | 64), _) => Some(context.i32_type().vec_type(lanes * bits / 32)),
        (16, _) => Some(context.i16_type().vec_type(lanes)),
        (8, _) => Some(context.i8_type().vec_type(lanes)),
        _ => None,
    }
}

fn split<'ctx>(
    access: InstructionValue<'ctx>,
    pieces: VectorType<'ctx>,
    data: &TargetData,
) -> Result<()> {
    let basic = |value: Value<'ctx>| value.as_basic().expect("it is a number or a pointer");
    let builder = Builder::before(access);
    let base = basic(access.accessed_pointer().expect("it is an access")).into_pointer_value();
    let number = |n: u32| pieces.get_context().i32_type().const_int(n.into(), false);
    let piece_type = pieces.get_element_type();
    let piece_bytes = data.get_store_size(&piece_type) as u32;
    let alignment = access.get_alignment().map_err(Diagnostic::bug)?.min(piece_bytes);
    let is_volatile = access.get_volatile().map_err(Diagnostic::bug)?;

    let is_load = access.get_opcode() == InstructionOpcode::Load;
    let mut vector = match is_load {
        true => pieces.get_poison(),
        false => builder.build_bit_cast(basic(access.operand(0)), pieces, "")?.into_vector_value(),
    };
    for lane in 0..pieces.get_size() {
        let address = builder.byte_offset(base, number(lane * piece_bytes))?;
        let piece = if is_load {
            let piece = builder.build_load(piece_type, address, "")?;
            vector = builder.build_insert_element(vector, piece, number(lane), "")?;
            Value::of(piece).as_instruction().expect("a load is never folded")
        } else {
            builder
                .build_store(address, builder.build_extract_element(vector, number(lane), "")?)?
        };
        piece.set_alignment(alignment).map_err(Diagnostic::bug)?;
        piece.set_volatile(is_volatile).map_err(Diagnostic::bug)?;
    }
    if is_load {
        let whole = builder.build_bit_cast(vector, basic(access.value()).get_type(), "")?;
        access.value().replace_uses_with(Value::of(whole));
    }
    access.erase_from_basic_block();
    Ok(())
}

/// A parameter cannot be split, so the lanes of a narrow one are XORed with a zero that the back
/// end cannot see through: the top bit of the work-group's width.
fn hide_parameter_lanes<'ctx>(module: &Module<'ctx>, kernel: &Kernel<'ctx>) -> Result<()> {
    let int = module.get_context().i32_type();
    let word_types: [BasicTypeEnum; 2] = [int.into(), module.get_context().f32_type().into()];
    for argument in kernel.arguments.iter().filter(|argument| argument.value.is_used()) {
        let Some(BasicValueEnum::VectorValue(vector)) = argument.value.as_basic() else {
            continue;
        };
        let ty = vector.get_type();
        if ty.get_size() > 3 || !word_types.contains(&ty.get_element_type()) {
            continue;
        }
        let users = argument.value.users().into_iter().filter_map(Value::as_instruction);
        let users: Vec<_> = users.collect();
        let builder = Builder::before(kernel.function.instructions()[0]);
        let width = builder.call(module.intrinsic("llvm.r600.read.local.size.x", &[]), &[]);
        let width = width.as_int().expect("it is an i32");
        let zero = builder.build_right_shift(width, int.const_int(31, false), false, "zero")?;
        let mut hidden = ty.get_poison();
        for lane in (0..ty.get_size()).map(|lane| int.const_int(lane.into(), false)) {
            let word = builder.build_bit_cast(
                builder.build_extract_element(vector, lane, "")?,
                int,
                "",
            )?;
            let word = builder.build_xor(word.into_int_value(), zero, "")?;
            let word = builder.build_bit_cast(word, ty.get_element_type(), "")?;
            hidden = builder.build_insert_element(hidden, word, lane, "")?;
        }
        for user in users {
            let uses = user
                .value()
                .operands()
                .enumerate()
                .filter(|&(_, operand)| operand == argument.value);
            uses.collect::<Vec<_>>()
                .into_iter()
                .for_each(|(index, _)| user.replace_operand(index, Value::of(hidden)));
        }
    }
    Ok(())
}
