//! Computes each pointer of a function as a tag, which names the object, and an offset.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::iter::successors;

use inkwell::IntPredicate::EQ;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};
use ocl_reflection as reflection;

use super::buffers;
use super::numbers::{Numbered, Numbers};
use super::objects::{Arrays, Object, tag};
use super::tags::{MIXED, Place, Tags};
use super::targets::{Set, Targets, is_pointer};
use crate::analysis::flow::reverse_post_order;
use crate::analysis::kernel::Kernel;
use crate::backend::vulkan::isa::is_64_bit;
use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, ModuleExt, Value};

#[derive(Clone, Copy)]
pub struct Address<'ctx> {
    /// It is 0 for null.
    pub tag: Value<'ctx>,
    pub offset: Value<'ctx>,
    /// The pointer as an integer. It is left out of a function that has no use for any.
    pub number: Option<Value<'ctx>>,
}

pub struct Pointers<'a, 'ctx> {
    module: &'a Module<'ctx>,
    /// What the whole function shares is computed before this instruction.
    start: InstructionValue<'ctx>,
    pub targets: Targets<'ctx>,
    pub objects: Vec<Object<'ctx>>,
    /// The position among the arguments of each object that is a buffer argument.
    pub arguments: HashMap<usize, usize>,
    /// For the buffers that the host is asked about, a word that is equal if two are the same.
    pub identities: HashMap<usize, Value<'ctx>>,
    pub knows_equal_buffers: bool,
    /// The pointers that may have been integers, or in memory.
    pub unpacked: HashSet<Value<'ctx>>,
    /// The pointers that may lie before their objects.
    pub receding: HashSet<Value<'ctx>>,
    pub numbers: Option<Numbers<'ctx>>,
    /// The instructions that add up the offsets.
    pub steps: HashSet<InstructionValue<'ctx>>,
    sizes: RefCell<HashMap<usize, Value<'ctx>>>,
    addresses: HashMap<Value<'ctx>, Address<'ctx>>,
}

impl<'a, 'ctx> Pointers<'a, 'ctx> {
    /// `described` is the function's own reflection, if it is a kernel.
    pub fn trace(
        arrays: &mut Arrays<'a, 'ctx>,
        kernel: &Kernel<'ctx>,
        described: Option<&reflection::Kernel>,
        code: &[InstructionValue<'ctx>],
        knows_equal_buffers: bool,
    ) -> Result<Self> {
        let targets = Targets::trace(code, arrays.program_variables().as_slice(), arrays.device);
        let mut objects = Vec::new();
        for &root in &targets.objects {
            objects.push(arrays.for_root(root).map_err(|(message, help)| {
                let uses = |user: &&InstructionValue| user.value().operands().any(|it| it == root);
                kernel.error_at(*code.iter().find(uses).unwrap_or(&code[0]), message).help(help)
            })?);
        }
        for &user in code.iter().filter(|user| user.get_opcode() != Call) {
            if user.value().operands().any(has_unknown_origin) {
                let error = kernel.error_at(user, "a pointer of unknown origin is used");
                let help = "derive pointers from the kernel's arguments and variables";
                return Err(error.help(help).into());
            }
        }
        let recedes = |it: InstructionValue| match it.get_opcode() {
            GetElementPtr => !it.only_advances(),
            opcode => opcode == IntToPtr,
        };
        let compares = code.iter().any(|it| it.get_opcode() == ICmp && is_pointer(it.operand(0)));
        let subtracts = code.iter().any(|it| it.get_opcode() == PtrToInt);
        Ok(Self {
            module: arrays.module,
            start: code[0].function().first_instruction(),
            arguments: buffers::arguments(&objects, described),
            identities: HashMap::new(),
            knows_equal_buffers,
            unpacked: derived(code, |source| source.get_opcode() == IntToPtr),
            receding: derived(code, |source| (compares || subtracts) && recedes(source)),
            numbers: None,
            steps: HashSet::new(),
            sizes: RefCell::default(),
            addresses: HashMap::new(),
            targets,
            objects,
        })
    }

    /// What a pointer may point to, in the order of the tags.
    pub fn objects_of(&self, pointer: Value<'ctx>) -> Vec<(u32, Object<'ctx>)> {
        self.targets.of(pointer).iter().map(|&index| (tag(index), self.objects[index])).collect()
    }

    pub fn address_of(&self, pointer: Value<'ctx>) -> Address<'ctx> {
        // Null and undefined pointers are not listed.
        self.addresses.get(&pointer).copied().unwrap_or_else(|| {
            let zero = Value::word(pointer.ty().context(), 0);
            Address {
                tag: zero,
                offset: zero,
                number: self.numbers.as_ref().map(|it| it.ty.null()),
            }
        })
    }

    /// An upper bound of an object's size.
    pub fn bytes(&self, object: usize) -> Value<'ctx> {
        let ask = || buffers::bytes(self.module, &Cursor::before(self.start), self.objects[object]);
        *self.sizes.borrow_mut().entry(object).or_insert_with(ask)
    }

    pub fn width(&self) -> u32 {
        if is_64_bit(&self.module.triple()) { 64 } else { 32 }
    }

    /// Computes each pointer's address beside it, and replaces the comparisons of pointers and
    /// their conversions to integers.
    pub fn compute(&mut self, arrays: &Arrays<'_, 'ctx>, function: FunctionValue<'ctx>) {
        let blocks = reverse_post_order(function).into_iter();
        let code = Vec::from_iter(blocks.flat_map(|block| block.get_instructions()));
        self.place_objects(&code);
        let is_ambiguous = |&it: &InstructionValue<'ctx>| {
            it.get_opcode() == IntToPtr && self.targets.of(it.value()).len() > 1
        };
        let mut tags = (self.width() == 32 && code.iter().any(is_ambiguous))
            .then(|| Tags::new(arrays, &self.objects, &self.targets));

        let (mut phis, mut replacements) = (Vec::new(), Vec::new());
        for &user in &code {
            if is_pointer(user.value()) {
                let previous = user.get_previous_instruction();
                let address = self.derive(user, tags.as_ref());
                let earlier =
                    successors(user.get_previous_instruction(), |it| it.get_previous_instruction());
                let added = earlier.take_while(|&it| Some(it) != previous);
                self.steps.extend(added.filter(|_| user.get_opcode() == GetElementPtr));
                self.addresses.extend(address.map(|address| (user.value(), address)));
                phis.extend((user.get_opcode() == Phi).then_some(user));
                continue;
            }
            if let Some(tags) = &mut tags {
                self.carry_tag(tags, user);
            }
            replacements.extend(self.observe(user).map(|new| (user, new)));
        }
        for old in phis {
            for (pointer, block) in old.incoming() {
                let (phi, input) = (self.address_of(old.value()), self.address_of(pointer));
                ir::add_input(phi.tag, input.tag, block);
                ir::add_input(phi.offset, input.offset, block);
                phi.number.zip(input.number).inspect(|&(phi, it)| ir::add_input(phi, it, block));
            }
        }
        tags.into_iter().for_each(Tags::finish);
        // A new value may be an earlier old one.
        replacements.into_iter().rev().for_each(|(old, new)| old.replace_with(new));
    }

    /// Gives each object its own address.
    fn place_objects(&mut self, code: &[InstructionValue<'ctx>]) {
        let entry = Cursor::before(self.start);
        if self.knows_equal_buffers {
            for object in buffers::compared(code, &self.targets, &self.arguments) {
                let identity = buffers::identity(self.module, &entry, self.arguments[&object]);
                self.identities.insert(object, identity);
            }
        }
        let numbered = Vec::from_iter(code.iter().flat_map(|&user| self.numbered_by(user)));
        if !numbered.is_empty() {
            let mut objects =
                Set::from_iter(numbered.iter().flat_map(|&it| self.targets.of(it)).copied());
            // The other objects must keep clear of the variables' numbers.
            objects.extend((0..self.objects.len()).take_while(|&it| self.targets.is_lasting(it)));
            let objects = Vec::from_iter(objects.into_iter().map(|index| Numbered {
                index,
                is_lasting: self.targets.is_lasting(index),
                bytes: self.bytes(index),
                identity: self.identities.get(&index).copied(),
            }));
            self.numbers = Some(Numbers::new(
                &entry,
                entry.int_type(self.width()),
                &objects,
                self.targets.device,
            ));
        }
        for (index, &root) in self.targets.objects.iter().enumerate() {
            let [tag, offset] = [tag(index), 0].map(|number| entry.word(number));
            let number = self.numbers.as_ref().map(|numbers| numbers.base(index));
            self.addresses.insert(root, Address { tag, offset, number });
        }
    }

    /// The tag and the offset are never old instructions, which might be erased too soon.
    fn derive(
        &self,
        user: InstructionValue<'ctx>,
        tags: Option<&Tags<'ctx>>,
    ) -> Option<Address<'ctx>> {
        let (cursor, address) =
            (Cursor::before(user), |index| self.address_of(user.operand(index)));
        Some(match user.get_opcode() {
            AddrSpaceCast | BitCast | Freeze => address(0),
            GetElementPtr => {
                let (from, step) = (address(0), user.emit_offset());
                let advance = |it| cursor.op(Add, it, cursor.resize_as(step, self.width(), true));
                let offset = cursor.op(Add, from.offset, cursor.resize(step, 32));
                Address { tag: from.tag, offset, number: from.number.map(advance) }
            }
            Phi => {
                let [tag, offset] = [(); 2].map(|()| cursor.phi(cursor.int_type(32)));
                Address { tag, offset, number: self.numbers.as_ref().map(|it| cursor.phi(it.ty)) }
            }
            Select => {
                let (then, otherwise) = (address(1), address(2));
                let select = |a, b| if a == b { a } else { cursor.select(user.operand(0), a, b) };
                Address {
                    tag: select(then.tag, otherwise.tag),
                    offset: select(then.offset, otherwise.offset),
                    number: then.number.zip(otherwise.number).map(|(a, b)| select(a, b)),
                }
            }
            IntToPtr => self.unpack(&cursor, user, tags),
            _ => return None,
        })
    }

    fn unpack(
        &self,
        cursor: &Cursor<'ctx>,
        cast: InstructionValue<'ctx>,
        tags: Option<&Tags<'ctx>>,
    ) -> Address<'ctx> {
        let numbers = self.numbers.as_ref().expect("the cast uses a number");
        let number = cursor.resize(cast.operand(0), self.width());
        let targets = self.targets.of(cast.value());
        let tag = match (targets.first(), tags) {
            (None, _) => cursor.word(0),
            (Some(&only), _) if targets.len() == 1 => cursor.word(tag(only)),
            (_, None) => numbers.nearest(cursor, number, targets),
            (_, Some(tags)) => {
                let carried = tags.of(cast.operand(0));
                let is_mixed = cursor.icmp_by(EQ, carried, MIXED.into());
                cursor.select(is_mixed, numbers.nearest(cursor, number, targets), carried)
            }
        };
        let base = buffers::by_tag(cursor, tag, targets, |object| numbers.base(object));
        let offset = cursor.resize(cursor.op(Sub, number, base.unwrap_or(numbers.ty.null())), 32);
        Address { tag, offset, number: Some(number) }
    }

    fn carry_tag(&self, tags: &mut Tags<'ctx>, user: InstructionValue<'ctx>) {
        if let Some(pointer) = user.accessed_pointer() {
            let Address { tag, offset, .. } = self.address_of(pointer);
            let place = Place { objects: self.targets.of(pointer), tag, offset };
            tags.access(user, &place, &self.targets, &self.module.target_data());
        } else if user.get_opcode() == PtrToInt {
            tags.set(user.value(), self.address_of(user.operand(0)).tag);
        } else if !self.targets.of(user.value()).is_empty() {
            tags.compute(user);
        }
    }

    /// Erases the old pointers, once their accesses are gone.
    pub fn erase(self) {
        for old in self.addresses.into_keys().filter_map(Value::as_instruction) {
            old.replace_with(old.value().ty().poison());
        }
    }
}

fn passes_pointer_on(instruction: InstructionValue) -> bool {
    let opcode = instruction.get_opcode();
    matches!(opcode, GetElementPtr | AddrSpaceCast | BitCast | Freeze | Select | Phi)
        && is_pointer(instruction.value())
}

fn has_unknown_origin(operand: Value) -> bool {
    if !is_pointer(operand) {
        return false;
    }
    match operand.as_instruction() {
        Some(source) => {
            !passes_pointer_on(source) && !matches!(source.get_opcode(), Alloca | IntToPtr)
        }
        None => {
            operand.as_global_variable().is_none()
                && !operand.is_undefined()
                && operand != operand.ty().null()
        }
    }
}

/// The pointers that `is_source` accepts, and all that are computed from them.
fn derived<'ctx>(
    code: &[InstructionValue<'ctx>],
    is_source: impl Fn(InstructionValue<'ctx>) -> bool,
) -> HashSet<Value<'ctx>> {
    let mut pending = Vec::from_iter(code.iter().copied().filter(|&it| is_source(it)));
    let mut found = HashSet::new();
    while let Some(pointer) = pending.pop() {
        if found.insert(pointer.value()) {
            let users = pointer.value().users().into_iter().filter_map(Value::as_instruction);
            pending.extend(users.filter(|&user| passes_pointer_on(user)));
        }
    }
    found
}
