//! Finds the objects that each pointer of a function may point into.
//!
//! An address may pass through integers and through memory, so integers have targets too, and so
//! has the content of each object. The order of the instructions is ignored.

use std::collections::{BTreeSet, HashMap};

use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use crate::backend::vulkan::dialect::space;
use crate::llvm::{InstructionExt, Value};
use crate::opencl::space::{GLOBAL, spir};

/// Positions in [`Targets::objects`].
pub type Set = BTreeSet<usize>;

static EMPTY: Set = Set::new();

#[derive(Default)]
pub struct Targets<'ctx> {
    /// The variables and the stack slots.
    pub objects: Vec<Value<'ctx>>,
    values: HashMap<Value<'ctx>, Set>,
    contents: Vec<Set>,
    lasting: usize,
    /// The object that stands for all that has a physical address.
    pub device: Option<usize>,
}

pub fn is_pointer(value: Value) -> bool {
    value.ty().address_space().is_some()
}

/// Whether an instruction gets a pointer from anything but other pointers.
pub fn unpacks(instruction: InstructionValue) -> bool {
    matches!(instruction.get_opcode(), IntToPtr | Load | AtomicRMW)
        && is_pointer(instruction.value())
}

/// Whether an instruction makes a number of a pointer, or puts one in memory.
pub fn packs(instruction: InstructionValue) -> bool {
    match instruction.get_opcode() {
        PtrToInt => true,
        _ => written_value(instruction).is_some_and(is_pointer),
    }
}

/// What a store or an atomic may put in memory, or combine with it.
pub fn written_value(access: InstructionValue) -> Option<Value> {
    match access.get_opcode() {
        Store => Some(access.operand(0)),
        AtomicRMW => Some(access.operand(1)),
        AtomicCmpXchg => Some(access.operand(2)),
        _ => None,
    }
}

/// The destination and the source of a `memcpy` or a `memmove`.
pub fn copied(call: InstructionValue) -> Option<[Value; 2]> {
    let name = call.intrinsic()?;
    let is_copy = name.starts_with("memcpy") || name == "memmove";
    is_copy.then(|| [call.operand(0), call.operand(1)])
}

/// The operands whose bits may end up in the result.
pub fn inputs(user: InstructionValue) -> Vec<Value> {
    let operands = user.value().operands();
    match user.get_opcode() {
        ICmp | FCmp | Alloca | Load | Store | AtomicRMW | AtomicCmpXchg => Vec::new(),
        _ if user.value().ty().is_void() => Vec::new(),
        GetElementPtr | ExtractElement => operands.take(1).collect(),
        Select => operands.skip(1).collect(),
        Call => operands.filter(|&operand| !is_pointer(operand)).collect(),
        _ => operands.collect(),
    }
}

impl<'ctx> Targets<'ctx> {
    /// The `lasting` variables come first among the objects. They may point to one another already.
    pub fn trace(
        code: &[InstructionValue<'ctx>],
        lasting: &[Value<'ctx>],
        device: Option<Value<'ctx>>,
    ) -> Self {
        let hides_pointers = code.iter().any(|&user| packs(user) || unpacks(user));
        let mut all = Self { lasting: lasting.len(), ..Self::default() };
        lasting.iter().for_each(|&variable| all.add_object(variable));
        if code.iter().copied().any(unpacks) {
            all.contents.fill(Set::from_iter(0..lasting.len()));
        }
        if let Some(root) = device.filter(|_| code.iter().any(|it| it.get_opcode() == IntToPtr)) {
            all.device = Some(all.objects.len());
            all.add_object(root);
        }
        for &user in
            code.iter().filter(|&&user| user.get_opcode() != Call || copied(user).is_some())
        {
            for operand in user.value().operands().filter(|&operand| is_object(operand)) {
                all.add_object(operand);
            }
        }
        let mut flows = code.to_vec();
        flows.retain(|user| hides_pointers || is_pointer(user.value()));
        while flows.iter().fold(false, |has_grown, &user| all.propagate(user) | has_grown) {}
        all
    }

    pub fn of(&self, value: Value<'ctx>) -> &Set {
        self.values.get(&value).unwrap_or(&EMPTY)
    }

    /// What the pointers in an object may point into.
    pub fn content_of(&self, object: usize) -> &Set {
        &self.contents[object]
    }

    /// Whether an object is a program-scope variable, which keeps its value between launches.
    pub fn is_lasting(&self, object: usize) -> bool {
        object < self.lasting
    }

    /// Whether the host decides what an object holds. No pointer that is loaded from it is followed.
    pub fn is_from_host(&self, object: usize) -> bool {
        let root = self.objects[object];
        root.as_global_variable().is_some_and(|variable| variable.is_declaration())
            && root.ty().address_space() != Some(space::WORKGROUP)
            && !self.is_lasting(object)
            && self.device != Some(object)
    }

    fn add_object(&mut self, root: Value<'ctx>) {
        if !self.values.contains_key(&root) {
            self.values.insert(root, Set::from([self.objects.len()]));
            self.objects.push(root);
            self.contents.push(Set::new());
        }
    }

    /// Returns whether any set grew.
    fn propagate(&mut self, user: InstructionValue<'ctx>) -> bool {
        if let Some([to, from]) = copied(user) {
            return self.write(to, &self.read(from));
        }
        let mut has_grown = false;
        let mut found = Set::new();
        if let Some(pointer) = user.accessed_pointer() {
            if let Some(value) = written_value(user) {
                has_grown = self.write(pointer, &self.of(value).clone());
            }
            if user.get_opcode() != Store {
                found = self.read(pointer);
            }
        }
        inputs(user).into_iter().for_each(|input| found.extend(self.of(input)));
        match (user.get_opcode(), self.device, user.value().ty().address_space()) {
            (IntToPtr, Some(device), Some(GLOBAL)) => found = Set::from([device]),
            (IntToPtr, Some(device), Some(spir::CONSTANT | spir::GENERIC)) => {
                _ = found.insert(device)
            }
            _ => {}
        }
        if !found.is_empty() {
            has_grown |= grow(self.values.entry(user.value()).or_default(), &found);
        }
        has_grown
    }

    fn read(&self, pointer: Value<'ctx>) -> Set {
        self.of(pointer).iter().flat_map(|&object| &self.contents[object]).copied().collect()
    }

    fn write(&mut self, pointer: Value<'ctx>, written: &Set) -> bool {
        let mut has_grown = false;
        for object in self.of(pointer).clone() {
            has_grown |= !self.is_from_host(object) && grow(&mut self.contents[object], written);
        }
        has_grown
    }
}

fn is_object(value: Value) -> bool {
    value.as_global_variable().is_some()
        || value.as_instruction().is_some_and(|slot| slot.get_opcode() == Alloca)
}

fn grow(set: &mut Set, more: &Set) -> bool {
    let before = set.len();
    set.extend(more);
    set.len() > before
}
