//! `r600-lower-private`: reaches private memory only by whole words, at variable addresses.
//!
//! Private memory is registers. The back end loses one of two stores to the same word, and lets a
//! read of a register overtake a store to it through the index register.
//!
//! ```llvm
//! store i16 %x, ptr %p     =>     %old = load volatile i32, ptr (word of %p + %zero)
//!                                 store volatile i32 (%old with %x), ptr (word of %p + %zero)
//! ```
//!
//! `volatile` keeps the back end from narrowing the store again. Lifetimes are dropped, because it
//! would merge variables after it has given them their registers.

use inkwell::AtomicOrdering;
use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::{Alloca, And, Or, PtrToInt, Store, Sub};
use inkwell::values::InstructionValue;

use super::{hidden_zero, space, target_data};
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, Type, Value};
use crate::session::Session;
use crate::transform::emit::{self, Emit};
use crate::transform::fields::is_numeric;
use crate::transform::words::Words;

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    let data = target_data(module);
    session.for_each_kernel(module, |kernel| {
        let all = || kernel.function.instructions().into_iter();
        let slots = || all().filter(|slot| slot.get_opcode() == Alloca);
        all().filter(|&call| is_lifetime(call)).for_each(InstructionValue::erase_from_basic_block);
        slots().for_each(pad);
        let accesses = || all().filter(|&access| is_private(access));
        if accesses().next().is_some() {
            let zero = hidden_zero(module, &Emit::at_entry(kernel.function));
            accesses().for_each(|access| lower(access, zero, &data));
            accesses().for_each(|access| access.set_volatile(true).expect("it is an access"));
            slots().for_each(touch_last_word);
        }
        Ok(())
    });
    Ok(())
}

fn is_private(access: InstructionValue) -> bool {
    access.accessed_pointer().and_then(|at| at.ty().address_space()) == Some(space::PRIVATE)
}

fn is_lifetime(call: InstructionValue) -> bool {
    call.intrinsic().is_some_and(|name| name.starts_with("lifetime."))
}

/// The back end asks the driver only for the registers that an instruction names.
fn touch_last_word(slot: InstructionValue) {
    if let Some(last) = slot.allocated_bytes().and_then(|bytes| bytes.checked_sub(4)) {
        let emit = Emit::after(slot);
        let store = emit.store(emit.word(0), emit.offset(slot.value(), emit.word(last as u32)), 4);
        emit::with_volatile(store, true);
    }
}

/// Makes a variable start and end with a word, so that no access leaves it.
fn pad(slot: InstructionValue) {
    let alignment = slot.get_alignment().unwrap_or(1);
    if let Some(bytes) = slot.allocated_bytes().filter(|bytes| bytes % 4 != 0 || alignment < 4) {
        emit::replace(slot, |emit| {
            let words = emit.context.i32_type().array_type(bytes.div_ceil(4) as u32);
            emit.stack_slot(Type::of(words), alignment.max(4))
        });
    }
}

fn lower<'ctx>(access: InstructionValue<'ctx>, zero: Value<'ctx>, data: &TargetData) {
    let (emit, pointer) = (Emit::before(access), access.accessed_pointer().expect("it has one"));
    if !is_numeric(access.moved_type()) || access.ordering() != AtomicOrdering::NotAtomic {
        let operand = usize::from(access.get_opcode() == Store);
        return access.replace_operand(operand, emit.offset(pointer, zero));
    }
    let (words, offset) = if access.get_alignment().is_ok_and(|alignment| alignment >= 4) {
        (pointer, zero)
    } else {
        let within = emit.op_by(And, emit.cast(PtrToInt, pointer, zero.ty()), 3);
        (emit.offset(pointer, emit.op(Sub, emit.word(0), within)), emit.op(Or, within, zero))
    };
    match (Words { emit, data, access, words, offset, is_shared: false }).access() {
        Some(loaded) => access.replace_with(loaded),
        None => access.erase_from_basic_block(),
    }
}
