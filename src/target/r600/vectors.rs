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
use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{BitCast, LShr, Load, Xor};
use inkwell::values::InstructionValue;

use super::space;
use crate::analysis::kernel::Kernel;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, ModuleExt, Value};
use crate::session::Session;
use crate::transform::emit::{Emit, keep_volatile};

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    let keep_arrays = (module.get_context())
        .create_string_attribute("amdgpu-promote-alloca-to-vector-max-regs", "0");
    session.for_each_kernel(module, |kernel| {
        // These stop llc from making vectors of its own: of adjacent accesses, and of small arrays.
        kernel.function.add_flag(AttributeLoc::Function, "noimplicitfloat");
        kernel.function.add_attribute(AttributeLoc::Function, keep_arrays);
        for instruction in kernel.function.instructions() {
            if let Some((bits, count)) = pieces(instruction) {
                split(instruction, bits, count);
            }
        }
        hide_parameter_lanes(module, kernel);
        Ok(())
    });
    Ok(())
}

/// The width and the number of the pieces that a load or a store is to be split into.
fn pieces(access: InstructionValue) -> Option<(u32, u32)> {
    let is_private = access.accessed_pointer()?.ty().address_space() == Some(space::PRIVATE);
    let (lane, lanes) = access.moved_type().lanes();
    match (lane.scalar_bits()?, lanes) {
        _ if access.ordering() != AtomicOrdering::NotAtomic => None,
        (..=32, 1) => None,
        (32, 4 | 8 | 16) | (8, 2 | 4) | (16, 2) if !is_private => None,
        (64, _) => Some((32, 2 * lanes)),
        (bits @ (8 | 16 | 32), _) => Some((bits, lanes)),
        _ => None,
    }
}

fn split(access: InstructionValue, bits: u32, count: u32) {
    let (emit, start) = (Emit::before(access), access.accessed_pointer().expect("it is an access"));
    let (piece, bytes) = (emit.int_type(bits), bits / 8);
    let alignment = access.get_alignment().unwrap_or(1).min(bytes);
    let addresses = (0..count).map(|index| emit.offset(start, emit.word(index * bytes)));
    if access.get_opcode() == Load {
        let pieces = addresses.map(|at| keep_volatile(access, emit.load(piece, at, alignment)));
        let whole = emit.vector(&Vec::from_iter(pieces));
        access.replace_with(emit.cast(BitCast, whole, access.value().ty()));
    } else {
        let whole = emit.cast(BitCast, access.operand(0), piece.with_lanes(count));
        for (at, index) in addresses.zip(0..) {
            keep_volatile(access, emit.store(emit.part(whole, index), at, alignment));
        }
        access.erase_from_basic_block();
    }
}

/// A parameter cannot be split, so the lanes of a narrow one are XORed with a zero that the back
/// end cannot see through: the top bit of the work-group's width.
fn hide_parameter_lanes<'ctx>(module: &Module<'ctx>, kernel: &Kernel<'ctx>) {
    for vector in kernel.arguments.iter().map(|argument| argument.value) {
        let (lane, count) = vector.ty().lanes();
        if !vector.is_used() || lane == vector.ty() || count > 3 || lane.scalar_bits() != Some(32) {
            continue;
        }
        let (users, emit) = (vector.users(), Emit::at_entry(kernel.function));
        let width = emit.call(module.intrinsic("llvm.r600.read.local.size.x", &[]), &[]);
        let zero = emit.op_by(LShr, width, 31).named("zero");
        let hide = |x| emit.cast(BitCast, emit.op(Xor, emit.bits(x), zero), lane);
        let hidden =
            emit.join(vector.ty(), &Vec::from_iter(emit.parts(vector).into_iter().map(hide)));
        // Each entry stands for one use.
        for user in users.into_iter().filter_map(Value::as_instruction) {
            let index = user.value().operands().position(|operand| operand == vector);
            user.replace_operand(index.expect("it uses the vector"), hidden);
        }
    }
}
