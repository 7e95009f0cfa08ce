//! Turns a load, a store or an atomic into accesses of whole words.
//!
//! Part of a word is stored with two atomics, one that clears bits and one that sets them, since
//! another work-item may be storing the rest. That needs none of Vulkan's optional features.

use inkwell::IntPredicate::ULT;
use inkwell::targets::TargetData;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{BasicValue, InstructionValue, PointerValue};
use inkwell::{AtomicOrdering, AtomicRMWBinOp};

use super::objects::{Kind, Object};
use super::pointers::{Address, Pointers};
use crate::analysis::kernel::Kernel;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, InstructionExt, MemoryExt, Type, Value};
use crate::target::vulkan::fields::{Field, Fields, is_numeric};
use crate::transform::emit::{Emit, basic};

/// The type of what an access moves.
fn moved_type(access: InstructionValue) -> Type {
    match access.get_opcode() {
        Load => access.value().ty(),
        Store => access.operand(0).ty(),
        _ => access.operand(1).ty(),
    }
}

/// Makes a load or store of a pointer, or an exchange of a float, move an integer.
pub fn move_as_integer(access: InstructionValue, data: &TargetData) -> Result<()> {
    let Some(pointer) = access.accessed_pointer() else {
        return Ok(());
    };
    let (ty, pointer) = (moved_type(access), basic(pointer).into_pointer_value());
    let is_exchange = access.get_atomic_rmw_bin_op() == Some(AtomicRMWBinOp::Xchg);
    if ty.address_space().is_none() && !(is_exchange && ty.float_width().is_some()) {
        return Ok(());
    }
    let emit = Emit::before(access);
    let int = emit.int_type(8 * ty.size(data).expect("it is a scalar"));
    match access.get_opcode() {
        Store => access.replace_operand(0, emit.cast(PtrToInt, access.operand(0), int)),
        Load => {
            let load = emit.load(int, Value::of(pointer), access.get_alignment().unwrap_or(1));
            access.replace_with(emit.cast(IntToPtr, load, ty));
        }
        _ if ty.float_width().is_some() => {
            let new = basic(emit.bits(access.operand(1))).into_int_value();
            let old = emit.builder.build_atomicrmw(
                AtomicRMWBinOp::Xchg,
                pointer,
                new,
                access.ordering(),
            )?;
            access.replace_with(emit.cast(BitCast, Value::of(old), ty));
        }
        _ => {}
    }
    Ok(())
}

pub fn check<'ctx>(
    kernel: &Kernel,
    pointers: &Pointers<'ctx>,
    access: InstructionValue<'ctx>,
) -> Result<()> {
    let Some(pointer) = access.accessed_pointer() else {
        return Ok(());
    };
    let ty = moved_type(access);
    let (message, help) = if !is_numeric(ty) {
        (format!("a {ty} is kept in memory"), "keep it in a variable of its own")
    } else if access.ordering() != AtomicOrdering::NotAtomic && ty.scalar_bits() != Some(32) {
        (format!("an atomic operation works on {ty}"), "Vulkan's atomics are 32 bits wide")
    } else if pointers.unpacks && pointers.objects_of(pointer).is_empty() && !pointer.is_constant()
    {
        let help = "a shader has no addresses; pass what it points to as an argument";
        ("a pointer that was not made by the kernel is used".to_owned(), help)
    } else {
        return Ok(());
    };
    Err(kernel.error_at(access, message).help(help).into())
}

pub fn lower<'ctx>(
    access: InstructionValue<'ctx>,
    pointers: &Pointers<'ctx>,
    data: &TargetData,
) -> Result<()> {
    let Some(pointer) = access.accessed_pointer() else {
        return Ok(());
    };
    // Storing to a constant, or an atomic on private memory, is undefined.
    let mut objects = pointers.objects_of(pointer);
    objects.retain(|(_, object)| match access.get_opcode() {
        Load => true,
        Store => object.kind != Kind::ReadOnly,
        _ => object.kind == Kind::Shared,
    });
    match dispatch(access, access, &objects, pointers.address_of(pointer), data)? {
        Some(result) => access.replace_with(result),
        None => access.erase_from_basic_block(),
    }
    Ok(())
}

/// Emits, before `place`, a search of the tags that ends in one access for each object.
fn dispatch<'ctx>(
    access: InstructionValue<'ctx>,
    place: InstructionValue<'ctx>,
    objects: &[(u32, Object<'ctx>)],
    address: Address<'ctx>,
    data: &TargetData,
) -> Result<Option<Value<'ctx>>> {
    let (emit, ty) = (Emit::before(place), access.value().ty());
    let (low, high) = match *objects {
        [] => return Ok((!ty.is_void()).then(|| ty.null())),
        [(_, object)] => {
            return Words { emit, data, access, object, offset: address.offset }.access();
        }
        _ => objects.split_at(objects.len() / 2),
    };
    let is_low = emit.icmp_by(ULT, address.tag, high[0].0.into());
    let ends = place.branch_before(basic(is_low).into_int_value());
    let results = [
        dispatch(access, ends[0], low, address, data)?,
        dispatch(access, ends[1], high, address, data)?,
    ];
    let [Some(low), Some(high)] = results else {
        return Ok(None);
    };
    merge([low, high], ends, place).map(Some)
}

/// Joins the results of two branches before `place`. Vectors have been split already, and must not
/// come back as phis, so each number gets its own.
fn merge<'ctx>(
    results: [Value<'ctx>; 2],
    ends: [InstructionValue<'ctx>; 2],
    place: InstructionValue<'ctx>,
) -> Result<Value<'ctx>> {
    let ty = results[0].ty();
    if ty.scalar_bits().is_none() {
        let [low, high] = [0, 1].map(|side| Emit::before(ends[side]).parts(results[side]));
        let parts = low.into_iter().zip(high).map(|(low, high)| merge([low, high], ends, place));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        return Ok(Emit::before(place).join(ty, &parts));
    }
    let first = place.get_parent().and_then(|block| block.get_first_instruction());
    let emit = Emit::before(first.expect("the block holds `place`"));
    let phi = emit.builder.build_phi(basic(results[0]).get_type(), "")?;
    for (result, end) in results.into_iter().zip(ends) {
        phi.add_incoming(&[(&basic(result), end.get_parent().expect("it is in a block"))]);
    }
    Ok(Value::of(phi))
}

/// One access of one object.
struct Words<'a, 'ctx> {
    emit: Emit<'ctx>,
    data: &'a TargetData,
    access: InstructionValue<'ctx>,
    object: Object<'ctx>,
    offset: Value<'ctx>,
}

/// Bytes of an access that lie within one word.
struct Piece<'ctx> {
    /// In bits, from the start of the access.
    start: u64,
    width: u32,
    word: PointerValue<'ctx>,
    /// In bits, from the start of the word.
    shift: Value<'ctx>,
}

impl<'ctx> Words<'_, 'ctx> {
    fn access(&self) -> Result<Option<Value<'ctx>>> {
        let (emit, fields) = (&self.emit, Fields { emit: &self.emit, data: self.data });
        Ok(match self.access.get_opcode() {
            Load => {
                let read = self.pieces().into_iter().map(|piece| self.read(&piece));
                Some(fields.assemble(
                    &read.collect::<Result<Vec<_>>>()?,
                    self.access.value().ty(),
                    0,
                ))
            }
            Store => {
                let stored = fields.split(self.access.operand(0), 0);
                for piece in self.pieces() {
                    self.write(&piece, fields.word(&stored, piece.start, piece.width))?;
                }
                None
            }
            _ => {
                let word = self.word(emit.op_by(LShr, self.offset, 2));
                let copy = emit.builder.copy(self.access);
                copy.replace_operand(0, Value::of(word));
                Some(copy.value())
            }
        })
    }

    fn pieces(&self) -> Vec<Piece<'ctx>> {
        let emit = &self.emit;
        let size =
            self.data.get_store_size(&moved_type(self.access).as_basic().expect("it was checked"));
        let alignment = u64::from(self.access.get_alignment().unwrap_or(1)).min(4);
        let first = emit.op_by(LShr, self.offset, 2);
        let (mut pieces, mut done) = (Vec::new(), 0);
        while done < size {
            let (index, shift) = if alignment == 4 {
                (emit.op_by(Add, first, done / 4), emit.word(0))
            } else {
                let at = emit.op_by(Add, self.offset, done);
                (emit.op_by(LShr, at, 2), emit.op_by(Shl, emit.op_by(And, at, 3), 3))
            };
            let bytes = alignment.min(size - done);
            pieces.push(Piece {
                start: 8 * done,
                width: 8 * bytes as u32,
                word: self.word(index),
                shift,
            });
            done += bytes;
        }
        pieces
    }

    fn word(&self, index: Value<'ctx>) -> PointerValue<'ctx> {
        let (words, index) = (basic(self.object.words), basic(index).into_int_value());
        self.emit.builder.word_at(words.into_pointer_value(), index)
    }

    fn read(&self, piece: &Piece<'ctx>) -> Result<Field<'ctx>> {
        let (emit, &Piece { start, width, .. }) = (&self.emit, piece);
        let word = match (self.load(piece.word)?, width) {
            (word, 32) => word,
            (word, _) => emit.op_by(And, emit.op(LShr, word, piece.shift), (1 << width) - 1),
        };
        Ok(Field { start, width, word })
    }

    fn write(&self, piece: &Piece<'ctx>, bits: Value<'ctx>) -> Result<()> {
        let emit = &self.emit;
        if piece.width == 32 {
            return self.store(piece.word, bits);
        }
        let mask = emit.op(Shl, emit.word((1 << piece.width) - 1), piece.shift);
        let ones = emit.op(And, emit.op(Shl, bits, piece.shift), mask);
        let others = emit.op_by(Xor, mask, u64::MAX);
        if self.object.kind == Kind::Private {
            let kept = emit.op(And, self.load(piece.word)?, others);
            return self.store(piece.word, emit.op(Or, kept, ones));
        }
        // Bits that stay set are never cleared, so two work-items may store the same value.
        for (operation, operand) in
            [(AtomicRMWBinOp::And, emit.op(Or, others, ones)), (AtomicRMWBinOp::Or, ones)]
        {
            let operand = basic(operand).into_int_value();
            emit.builder.build_atomicrmw(
                operation,
                piece.word,
                operand,
                AtomicOrdering::Monotonic,
            )?;
        }
        Ok(())
    }

    fn load(&self, word: PointerValue<'ctx>) -> Result<Value<'ctx>> {
        let load = self.emit.builder.build_load(self.emit.context.i32_type(), word, "")?;
        self.order(load.as_instruction_value().expect("it is a load"));
        Ok(Value::of(load))
    }

    fn store(&self, word: PointerValue<'ctx>, bits: Value<'ctx>) -> Result<()> {
        self.order(self.emit.builder.build_store(word, basic(bits))?);
        Ok(())
    }

    /// Kernels use `volatile` to see what other work-items write, which takes an atomic here.
    fn order(&self, new: InstructionValue<'ctx>) {
        let ordering = match self.access.ordering() {
            _ if self.object.kind != Kind::Shared => return,
            AtomicOrdering::NotAtomic if self.access.get_volatile() == Ok(true) => {
                AtomicOrdering::Monotonic
            }
            ordering => ordering,
        };
        new.set_atomic_ordering(ordering).expect("the same kind of access had it");
    }
}
