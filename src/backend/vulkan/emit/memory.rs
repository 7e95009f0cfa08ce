//! Translates loads, stores, atomics, fences and barriers.

use inkwell::AtomicOrdering::{NotAtomic, SequentiallyConsistent};
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::spirv::{MemoryAccess, MemorySemantics, Op, Scope, StorageClass, Word};

use super::body::Body;
use super::variables::{Content, Declared};
use crate::backend::vulkan::dialect::{self, DeviceArray, LOCAL_MEM_FENCE, OTHER_MEM_FENCES};
use crate::backend::vulkan::quirks::long_tables;
use crate::llvm::{InstructionExt, MemoryExt, Value};

/// What an ordered atomic operation orders.
const ATOMIC_MEMORIES: MemorySemantics =
    MemorySemantics::UNIFORM_MEMORY.union(MemorySemantics::WORKGROUP_MEMORY);

/// A pointer to one element of an array.
pub struct Element {
    pointer: Word,
    class: StorageClass,
    ty: Word,
    /// A load or a store must state this for a physical address.
    alignment: Option<u32>,
}

impl Element {
    fn memory_operands(&self) -> impl Iterator<Item = Operand> + use<> {
        self.alignment
            .into_iter()
            .flat_map(|bytes| [MemoryAccess::ALIGNED.into(), LiteralBit32(bytes)])
    }

    /// The work-items that can reach it.
    fn scope(&self) -> Scope {
        if self.class == StorageClass::Workgroup { Scope::Workgroup } else { Scope::Device }
    }
}

impl<'ctx> Body<'_, 'ctx> {
    /// Translates a load, a store or an atomic. The inner value is the result, which a store lacks.
    pub fn access(&mut self, access: InstructionValue<'ctx>) -> Option<Option<Word>> {
        let (array, index) = dialect::element_of(access)?;
        let ty = self.ty(access.moved_type())?;
        let element = self.element(array, index).filter(|element| element.ty == ty)?;
        let (op, values) = match (access.get_opcode(), access.ordering()) {
            (Load, NotAtomic) => return Some(Some(self.load(element, ty))),
            (Store, NotAtomic) => return self.store(element, access.operand(0)),
            (Load, _) => (Op::AtomicLoad, vec![]),
            (Store, _) => (Op::AtomicStore, vec![access.operand(0)]),
            (AtomicRMW, _) => (dialect::atomic_opcode(access)?, vec![access.operand(1)]),
            _ => (Op::AtomicCompareExchange, vec![access.operand(2), access.operand(1)]),
        };
        let scope = element.scope();
        let result = self.atomic(op, element, dialect::orders_memory(access), &values);
        // Vulkan's strongest order lets a later load pass a store, which OpenCL's does not.
        if access.ordering() == SequentiallyConsistent && op != Op::AtomicLoad {
            let semantics = MemorySemantics::ACQUIRE_RELEASE | ATOMIC_MEMORIES;
            let operands = self.words([scope as u32, semantics.bits()]);
            self.perform(Op::MemoryBarrier, operands);
        }
        result
    }

    pub fn element(&mut self, array: Value<'ctx>, index: Value<'ctx>) -> Option<Element> {
        if let Some(array) = DeviceArray::at(array) {
            return self.device_element(array, index);
        }
        let variable @ Declared { mut id, mut class, content, .. } = self.variable(array)?;
        let Content::Array { element, length, .. } = content else { return None };
        let is_member = index.as_constant_int().is_some_and(|index| index < length.into());
        let is_buffer = class == StorageClass::StorageBuffer
            || (class == StorageClass::Uniform && variable.is_packed);
        if matches!(class, StorageClass::PushConstant | StorageClass::Uniform)
            && !is_buffer
            && !is_member
        {
            (id, class) = (self.as_array(variable, element, length), StorageClass::Function);
        }
        let mut path = vec![IdRef(id)];
        path.extend(is_buffer.then(|| IdRef(self.out().word(0))));
        let index = IdRef(self.value(index)?);
        if variable.is_packed {
            let lanes = long_tables::LANES;
            for (op, by) in [(Op::ShiftRightLogical, lanes.ilog2()), (Op::BitwiseAnd, lanes - 1)] {
                let by = IdRef(self.out().word(by));
                path.push(IdRef(self.push(op, element, [index.clone(), by])));
            }
        } else {
            path.push(index);
        }
        let pointer = self.out().pointer_type(class, element);
        Some(Element {
            pointer: self.push(Op::AccessChain, pointer, path),
            class,
            ty: element,
            alignment: None,
        })
    }

    fn device_element(&mut self, array: DeviceArray<'ctx>, index: Value<'ctx>) -> Option<Element> {
        let (class, ty) = (StorageClass::PhysicalStorageBuffer, self.ty(array.element)?);
        let conversion =
            if self.out().binary.splits_longs { Op::Bitcast } else { Op::ConvertUToPtr };
        let block = self.out().device_array_type(array)?;
        let path = [
            self.apply(conversion, block, &[array.address])?,
            self.out().word(0),
            self.value(index)?,
        ];
        let (pointer, alignment) =
            (self.out().pointer_type(class, ty), dialect::stride(array.element.lanes().0));
        Some(Element {
            pointer: self.push(Op::AccessChain, pointer, path.map(IdRef)),
            class,
            ty,
            alignment,
        })
    }

    /// Copies the push constants to an array at the start of the function. They are members of a
    /// struct, which only a constant can index.
    fn as_array(&mut self, block: Declared, element: Word, length: u32) -> Word {
        if let Some(&known) = self.push_constant_copies.get(&block.id) {
            return known;
        }
        let (ty, start) = (self.out().array_type(element, length), self.blocks[self.at].len());
        let whole = IdRef(self.push(Op::Load, block.pointee, [IdRef(block.id)]));
        let members = (0..length).map(|index| {
            IdRef(self.push(Op::CompositeExtract, element, [whole.clone(), LiteralBit32(index)]))
        });
        let (members, copy) = (Vec::from_iter(members), self.new_local(ty));
        let array = self.push(Op::CompositeConstruct, ty, members);
        self.perform(Op::Store, [IdRef(copy), IdRef(array)]);
        self.prologue.extend(self.blocks[self.at].drain(start..));
        self.push_constant_copies.insert(block.id, copy);
        copy
    }

    /// Loads an element, and extends it if `ty` is wider. That happens in an 8-bit or 16-bit view
    /// of a buffer.
    pub fn load(&mut self, element: Element, ty: Word) -> Word {
        let loaded = self.push(
            Op::Load,
            element.ty,
            Vec::from_iter([IdRef(element.pointer)].into_iter().chain(element.memory_operands())),
        );
        if ty == element.ty { loaded } else { self.push(Op::UConvert, ty, [IdRef(loaded)]) }
    }

    pub fn store(&mut self, element: Element, value: Value<'ctx>) -> Option<Option<Word>> {
        let value = match self.ty(value.ty())? == element.ty {
            true => self.value(value)?,
            false => self.apply(Op::UConvert, element.ty, &[value])?,
        };
        let operands = [IdRef(element.pointer), IdRef(value)].into_iter();
        self.perform(Op::Store, Vec::from_iter(operands.chain(element.memory_operands())));
        Some(None)
    }

    /// Writes an atomic instruction. `is_ordered` says whether it also orders other accesses.
    pub fn atomic(
        &mut self,
        op: Op,
        element: Element,
        is_ordered: bool,
        values: &[Value<'ctx>],
    ) -> Option<Option<Word>> {
        let scope = element.scope();
        let ordering = |direction: MemorySemantics| match is_ordered {
            true => (direction | ATOMIC_MEMORIES).bits(),
            false => MemorySemantics::RELAXED.bits(),
        };
        let semantics = ordering(match op {
            Op::AtomicLoad => MemorySemantics::ACQUIRE,
            Op::AtomicStore => MemorySemantics::RELEASE,
            _ => MemorySemantics::ACQUIRE_RELEASE,
        });
        let mut operands =
            [vec![IdRef(element.pointer)], self.words([scope as u32, semantics])].concat();
        if op == Op::AtomicCompareExchange {
            operands.extend(self.words([ordering(MemorySemantics::ACQUIRE)]));
        }
        operands.extend(self.operands(values)?);
        if op == Op::AtomicStore {
            self.perform(op, operands);
            return Some(None);
        }
        Some(Some(self.push(op, element.ty, operands)))
    }

    /// Writes a barrier. `flags` are the `CLK_*_MEM_FENCE` flags, if they are a constant.
    pub fn barrier(&mut self, scope: Scope, flags: Option<u64>) {
        let group = scope as u32;
        let operands = self.words([group, group, fence_semantics(flags).bits()]);
        self.perform(Op::ControlBarrier, operands);
    }

    pub fn fence(&mut self, flags: Option<u64>) {
        let flags = flags.filter(|&flags| flags != 0);
        let is_local = flags == Some(LOCAL_MEM_FENCE.into());
        let scope = if is_local { Scope::Workgroup } else { Scope::Device };
        let operands = self.words([scope as u32, fence_semantics(flags).bits()]);
        self.perform(Op::MemoryBarrier, operands);
    }
}

/// The memory semantics for OpenCL's fence flags. If they are not a constant, all flags count as
/// set.
fn fence_semantics(flags: Option<u64>) -> MemorySemantics {
    let has = |mask: u32| flags.is_none_or(|flags| flags & u64::from(mask) != 0);
    let mut semantics = MemorySemantics::RELAXED;
    semantics.set(MemorySemantics::WORKGROUP_MEMORY, has(LOCAL_MEM_FENCE));
    semantics.set(
        MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY,
        has(OTHER_MEM_FENCES),
    );
    semantics.set(MemorySemantics::ACQUIRE_RELEASE, !semantics.is_empty());
    semantics
}
