//! Gives each variable and stack slot an array of words to live in.

use std::collections::HashMap;

use inkwell::module::{Linkage, Module};
use inkwell::values::{GlobalValue, InstructionValue};

use crate::backend::vulkan::dialect::{self, address, space};
use crate::backend::vulkan::profile::Addresses;
use crate::ir::Cursor;
use crate::llvm::{MemoryExt, ModuleExt, Type, Value, VariableExt};
use crate::opencl::space::{GLOBAL, LOCAL};

/// An instruction of SPIR-V has at most 65,535 words, and a table's initializer is one.
const MAX_TABLE_BYTES: u64 = 4 * 65_532;
const MAX_VARIABLE_BYTES: u64 = 1 << 24;

#[derive(Clone, Copy)]
pub struct Object<'ctx> {
    pub words: Value<'ctx>,
    pub kind: Kind,
}

impl<'ctx> Object<'ctx> {
    /// Whether it stands for all that has a physical address.
    pub fn is_device(self) -> bool {
        self.words.ty().address_space() == Some(space::PHYSICAL)
    }

    /// OpenCL's number of its address space.
    pub fn space(self) -> u32 {
        match self.words.ty().address_space() {
            Some(space::WORKGROUP) => LOCAL,
            Some(space::STORAGE_BUFFER | space::PHYSICAL) => GLOBAL,
            _ => 0,
        }
    }

    /// The type of its words. That of an argument has the length 0.
    pub fn array(self) -> Type<'ctx> {
        match self.words.as_instruction() {
            Some(slot) => slot.allocated_type(),
            None => self
                .words
                .as_global_variable()
                .expect("an object is a slot or a variable")
                .value_type(),
        }
    }
}

/// The tag that names the object at a position in its function's list.
pub fn tag(object: usize) -> u32 {
    object as u32 + 1
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Private,
    /// Other work-items may be writing the rest of any word.
    Shared,
    ReadOnly,
}

/// What is wrong with an object, and what to do about it.
pub type Refusal = (String, &'static str);

pub struct Arrays<'a, 'ctx> {
    pub module: &'a Module<'ctx>,
    /// With physical addresses, the variable that stands for the device's memory.
    pub device: Option<Value<'ctx>>,
    variables: HashMap<GlobalValue<'ctx>, Object<'ctx>>,
}

impl<'a, 'ctx> Arrays<'a, 'ctx> {
    pub fn new(module: &'a Module<'ctx>, addresses: Addresses) -> Self {
        let declare = || address(dialect::words(module, 0, space::PHYSICAL, "device.memory"));
        Self {
            module,
            device: (addresses == Addresses::Physical).then(declare),
            variables: HashMap::new(),
        }
    }

    /// The buffer of the program-scope variables, if there are any.
    pub fn program_variables(&self) -> Option<Value<'ctx>> {
        self.module.get_global(dialect::PROGRAM_VARIABLES).map(address)
    }

    /// `root` is a variable or a stack slot.
    pub fn for_root(&mut self, root: Value<'ctx>) -> Result<Object<'ctx>, Refusal> {
        match root.as_instruction() {
            Some(slot) => self.for_slot(slot),
            None => self.for_variable(
                root.as_global_variable().expect("an object is a slot or a variable"),
            ),
        }
    }

    /// A new array beside a private or a `local` variable, with one more word. Returns the index of
    /// that word too.
    pub fn for_tags(&self, object: Object<'ctx>) -> Option<(Value<'ctx>, u32)> {
        let count = object.array().array_length().filter(|&count| count > 0)? as u32;
        let ty = self.module.get_context().i32_type().array_type(count + 1);
        let name = format!("{}.tags", object.words.name());
        if let Some(slot) = object.words.as_instruction() {
            return Some((Cursor::before(slot).stack_slot(Type::of(ty), 4).named(&name), count));
        }
        if object.words.ty().address_space() != Some(space::WORKGROUP) {
            return None;
        }
        let tags = dialect::words(self.module, count + 1, space::WORKGROUP, &name);
        tags.set_initializer(&ty.get_undef());
        tags.set_linkage(Linkage::Internal);
        Some((address(tags), count))
    }

    fn for_slot(&self, slot: InstructionValue<'ctx>) -> Result<Object<'ctx>, Refusal> {
        let bytes = slot.allocated_bytes().ok_or_else(|| {
            ("a private array's size is not a constant".to_owned(), "give it a fixed size")
        })?;
        let count = word_count(bytes, MAX_VARIABLE_BYTES, "a private variable")?;
        let (cursor, name) = (Cursor::before(slot), Value::of(slot).name());
        Value::of(slot).set_name("");
        let words = cursor.stack_slot(Type::of(cursor.context.i32_type().array_type(count)), 4);
        Ok(Object { words: words.named(&name), kind: Kind::Private })
    }

    fn for_variable(&mut self, variable: GlobalValue<'ctx>) -> Result<Object<'ctx>, Refusal> {
        if let Some(&known) = self.variables.get(&variable) {
            return Ok(known);
        }
        let kind = match address(variable).ty().address_space() {
            _ if variable.is_constant() => Kind::ReadOnly,
            Some(space::PRIVATE) => Kind::Private,
            _ => Kind::Shared,
        };
        // The variables that stand for arguments are arrays of words already.
        let words = if variable.is_declaration() { variable } else { self.rebuild(variable)? };
        Ok(*self.variables.entry(variable).or_insert(Object { words: address(words), kind }))
    }

    fn rebuild(&self, old: GlobalValue<'ctx>) -> Result<GlobalValue<'ctx>, Refusal> {
        let (name, int) = (address(old).name(), self.module.get_context().i32_type());
        let bytes = old.value_type().size(&self.module.target_data()).map_or(u64::MAX, u64::from);
        let (space, initializer) = if address(old).ty().address_space() == Some(space::WORKGROUP) {
            let count = word_count(bytes, MAX_VARIABLE_BYTES, &format!("'{name}'"))?;
            (space::WORKGROUP, int.array_type(count).get_undef())
        } else if old.is_constant() {
            let count = word_count(bytes, MAX_TABLE_BYTES, &format!("the table '{name}'"))?;
            let word =
                |index| Some(int.const_int(old.initial_word(4 * u64::from(index))?.into(), false));
            let words: Vec<_> = (0..count).map(word).collect::<Option<_>>().ok_or_else(|| {
                (format!("the table '{name}' holds an address"), "store indices in its place")
            })?;
            (space::PRIVATE, int.const_array(&words))
        } else {
            let message =
                format!("the variable '{name}' is not in global, local or constant memory");
            return Err((message, "give it one of those address spaces"));
        };
        address(old).set_name("");
        let new = dialect::words(self.module, initializer.get_type().len(), space, &name);
        new.set_initializer(&initializer);
        new.set_constant(old.is_constant());
        new.set_linkage(Linkage::Internal);
        Ok(new)
    }
}

fn word_count(bytes: u64, limit: u64, what: &str) -> Result<u32, Refusal> {
    match bytes <= limit {
        true => Ok(bytes.div_ceil(4).max(1) as u32),
        false => Err((
            format!("{what} takes {bytes} bytes; the limit is {limit}"),
            "pass it in a buffer",
        )),
    }
}
