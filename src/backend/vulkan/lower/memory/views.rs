//! Reaches an array of words through a *view*: the same memory, as an array of other integers.
//!
//! A buffer's last bytes may lie in a word that is partly out of its range, and a store to part of
//! a word takes two atomics. So on a device that allows it, the descriptor is also declared as an
//! array of `i8` or `i16`. Only the `load` and `store` primitives use those, with `i32` values.
//!
//! There it is also an array of vectors of 2 or 4 words, as not every driver joins single words.
//!
//! A 64-bit atomic needs a view of `i64` on any device.

use std::cell::RefCell;
use std::collections::HashMap;

use inkwell::AtomicOrdering;
use inkwell::module::Module;
use inkwell::types::BasicType;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{GlobalValue, InstructionValue};
use rspirv::spirv::Decoration::{Coherent, Volatile};

use crate::backend::vulkan::dialect::{self, DECORATIONS, DeviceArray, Primitive, address, space};
use crate::backend::vulkan::profile::Profile;
use crate::ir::Cursor;
use crate::legalize::fields::{Field, Fields};
use crate::llvm::{BuilderExt, InstructionExt, MemoryExt, ModuleExt, Type, Value, VariableExt};

pub struct Views<'a, 'ctx> {
    pub module: &'a Module<'ctx>,
    /// The numbers of bytes that the device can move at once, largest first.
    sizes: Vec<u64>,
    /// By the buffer, the type of an element, and whether the view is volatile.
    known: RefCell<HashMap<(GlobalValue<'ctx>, Type<'ctx>, bool), Value<'ctx>>>,
    origins: RefCell<HashMap<Value<'ctx>, Value<'ctx>>>,
}

impl<'a, 'ctx> Views<'a, 'ctx> {
    pub fn new(module: &'a Module<'ctx>, profile: &Profile) -> Self {
        let sizes = profile.access_bytes.clone();
        Self { module, sizes, known: RefCell::default(), origins: RefCell::default() }
    }

    /// The start and the size of each step of an access, if views serve it better than words do.
    /// `alignment` is what its address is known to have.
    pub fn plan(&self, access: InstructionValue<'ctx>, alignment: u32) -> Option<Vec<(u64, u64)>> {
        if !matches!(access.get_opcode(), Load | Store)
            || access.ordering() != AtomicOrdering::NotAtomic
        {
            return None;
        }
        let total = self.module.target_data().get_store_size(&access.moved_type().as_basic()?);
        // A volatile word is an atomic.
        if access.get_volatile() == Ok(true) && total >= 4 {
            return None;
        }
        let alignment = u64::from(alignment);
        let (mut steps, mut done) = (Vec::new(), 0);
        while done < total {
            let size = *self.sizes.iter().find(|&&size| size <= alignment.min(total - done))?;
            steps.push((done, size));
            done += size;
        }
        steps.iter().any(|&(_, size)| size != 4).then_some(steps)
    }

    /// Does an access of the buffer `words`, at a byte `offset`. Returns the result of a load.
    pub fn access(
        &self,
        cursor: &Cursor<'ctx>,
        access: InstructionValue<'ctx>,
        [words, offset]: [Value<'ctx>; 2],
        steps: &[(u64, u64)],
    ) -> Option<Value<'ctx>> {
        let fields = Fields { cursor, data: &self.module.target_data() };
        let stored = (access.get_opcode() == Store).then(|| fields.split(access.operand(0), 0));
        let (int, void) = (cursor.int_type(32), Type::of(cursor.context.void_type()));
        let (is_volatile, mut loaded) = (access.get_volatile() == Ok(true), Vec::new());
        for &(done, size) in steps {
            let (start, width) = (8 * done, 8 * size as u32);
            // A driver joins neighbours only if their indices differ by a constant.
            let index =
                cursor.op_by(Add, cursor.op_by(LShr, offset, size.ilog2().into()), done / size);
            let whole = || cursor.builder.element(int, words, index);
            let lanes = (start..start + u64::from(width)).step_by(32);
            let (moved, lane_width) = (int.with_lanes(width.div_ceil(32)), width.min(32));
            let element = if size < 4 { cursor.int_type(width) } else { moved };
            let through_view = |primitive: Primitive, result, value: &[Value<'ctx>]| {
                let arguments = [&[self.view(words, element, is_volatile), index], value].concat();
                primitive.call(self.module, cursor, result, &arguments)
            };
            if let Some(stored) = &stored {
                let lanes = Vec::from_iter(lanes.map(|at| fields.word(stored, at, lane_width)));
                match size {
                    4 => cursor.store(lanes[0], whole(), 4),
                    _ => through_view(Primitive::Store, void, &[cursor.vector(&lanes)]),
                };
            } else {
                let value = match size {
                    4 => cursor.load(int, whole(), 4),
                    _ => through_view(Primitive::Load, moved, &[]),
                };
                let field = |(start, word)| Field { start, width: lane_width, word };
                loaded.extend(lanes.zip(cursor.parts(value)).map(field));
            }
        }
        stored.is_none().then(|| fields.assemble(&loaded, access.value().ty(), 0))
    }

    /// Does a 64-bit atomic on `words`, at a byte `offset`. Returns the result, unless it is a store.
    pub fn wide_atomic(
        &self,
        cursor: &Cursor<'ctx>,
        access: InstructionValue<'ctx>,
        [words, offset]: [Value<'ctx>; 2],
    ) -> Option<Value<'ctx>> {
        let (index, long) = (cursor.op_by(LShr, offset, 3), cursor.int_type(64));
        let element = cursor.builder.element(long, self.view(words, long, false), index);
        let (copy, is_store) = (cursor.builder.copy(access), access.get_opcode() == Store);
        copy.replace_operand(is_store.into(), element);
        (!is_store).then(|| copy.value())
    }

    /// The view of `i64` of each `local` variable that has one.
    pub fn wide_locals(&self) -> HashMap<Value<'ctx>, Value<'ctx>> {
        let origins = self.origins.borrow();
        let all = origins.iter().map(|(&view, &words)| (words, view));
        let is_local = |words: Value| words.ty().address_space() == Some(space::WORKGROUP);
        all.filter(|&(words, view)| is_local(words) && dialect::element_bits(view) == Some(64))
            .collect()
    }

    /// The array of words that a variable is, or is a view of.
    pub fn origin(&self, variable: Value<'ctx>) -> Value<'ctx> {
        self.origins.borrow().get(&variable).copied().unwrap_or(variable)
    }

    fn view(&self, words: Value<'ctx>, element: Type<'ctx>, is_volatile: bool) -> Value<'ctx> {
        if let Some((array, call)) = DeviceArray::at(words).zip(words.as_instruction()) {
            return DeviceArray { element, is_volatile, ..array }
                .pointer(self.module, &Cursor::before(call));
        }
        let buffer = words.as_global_variable().expect("a buffer is a variable");
        *self.known.borrow_mut().entry((buffer, element, is_volatile)).or_insert_with(|| {
            let size = dialect::stride(element).expect("a view holds numbers or vectors");
            let ending = match (size, element.lanes().1) {
                (1, _) => "bytes",
                (2, _) => "shorts",
                (_, 1) => "longs",
                (_, 2) => "pairs",
                _ => "quads",
            };
            let bytes = buffer.value_type().size(&self.module.target_data()).unwrap_or(0);
            let element = element.as_basic().expect("the operand is no image or sampler");
            let ty = Type::of(element.array_type(bytes.div_ceil(size)));
            let space = words.ty().address_space().expect("a variable is a pointer");
            let name = format!("{}.{ending}", words.name());
            let view = GlobalValue::declare(self.module, ty, space, &name);
            view.set_constant(buffer.is_constant());
            buffer.attachment(DECORATIONS).inspect(|&all| view.set_attachment(DECORATIONS, all));
            for decoration in [Volatile, Coherent].into_iter().filter(|_| is_volatile) {
                dialect::remove_decoration(view, decoration);
                dialect::decorate(view, decoration, None);
            }
            self.origins.borrow_mut().insert(address(view), words);
            address(view)
        })
    }
}
