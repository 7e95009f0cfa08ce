//! The module being written, in which each type and constant is made once.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand, Operand::*};
use rspirv::spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op, Word};

use crate::backend::vulkan::dialect::Binary;

pub struct Output {
    pub builder: dr::Builder,
    pub binary: Binary,
    pub packs_tables: bool,
    interned: HashMap<Vec<u32>, Word>,
}

impl Output {
    pub fn new(binary: Binary, packs_tables: bool) -> Self {
        let mut builder = dr::Builder::new();
        builder.set_version(1, binary.minor_version);
        builder.capability(Capability::Shader);
        builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        if binary.minor_version < 3 {
            builder.extension("SPV_KHR_storage_buffer_storage_class");
        }
        Self { builder, binary, packs_tables, interned: HashMap::new() }
    }

    pub fn extension(&mut self, name: &str) {
        if !self.builder.module_ref().extensions.iter().any(|known| known.operands == [name.into()])
        {
            self.builder.extension(name);
        }
    }

    pub fn has(&self, capability: Capability) -> bool {
        let listed = &self.builder.module_ref().capabilities;
        listed.iter().any(|known| known.operands == [capability.into()])
    }

    pub fn require(&mut self, capability: Capability) {
        if !self.has(capability) {
            self.builder.capability(capability);
        }
    }

    pub fn name(&mut self, id: Word, name: &str) {
        // A string ends at a NUL, and its instruction must stay within 65,535 words.
        if !name.is_empty() && !name.contains('\0') && name.len() <= u16::MAX.into() {
            self.builder.name(id, name);
        }
    }

    /// A new type, constant or variable.
    pub fn declare(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.builder.id();
        self.builder.module_mut().types_global_values.push(Instruction::new(
            op,
            ty,
            Some(id),
            operands,
        ));
        id
    }

    /// Calls `make` the first time that `key` is seen, and returns the same id from then on.
    pub fn once(&mut self, key: Instruction, make: impl FnOnce(&mut Self) -> Word) -> Word {
        let key = key.assemble();
        self.interned.get(&key).copied().unwrap_or_else(|| {
            let id = make(self);
            *self.interned.entry(key).or_insert(id)
        })
    }

    pub fn intern(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        self.once(Instruction::new(op, ty, None, operands.clone()), |out| {
            out.declare(op, ty, operands)
        })
    }

    pub fn ty(&mut self, op: Op, operands: impl Into<Vec<Operand>>) -> Word {
        self.intern(op, None, operands.into())
    }

    pub fn int_type(&mut self, is_signed: bool) -> Word {
        self.ty(Op::TypeInt, [LiteralBit32(32), LiteralBit32(is_signed.into())])
    }

    pub fn bool_type(&mut self) -> Word {
        self.ty(Op::TypeBool, [])
    }

    pub fn float_type(&mut self) -> Word {
        self.ty(Op::TypeFloat, [LiteralBit32(32)])
    }

    pub fn vector_type(&mut self, lane: Word, count: u32) -> Word {
        self.ty(Op::TypeVector, [IdRef(lane), LiteralBit32(count)])
    }

    pub fn word(&mut self, number: u32) -> Word {
        let int = self.int_type(false);
        self.intern(Op::Constant, Some(int), vec![LiteralBit32(number)])
    }

    pub fn spec_constant(&mut self, id: u32, default: u32) -> Word {
        self.once(Instruction::new(Op::SpecConstant, None, None, vec![LiteralBit32(id)]), |out| {
            let int = out.int_type(false);
            let constant = out.declare(Op::SpecConstant, Some(int), vec![LiteralBit32(default)]);
            out.builder.decorate(constant, Decoration::SpecId, [LiteralBit32(id)]);
            constant
        })
    }

    /// A vector of the specialization constant `first` and the next two.
    pub fn spec_vector(&mut self, first: u32, defaults: [u32; 3]) -> Word {
        let lanes =
            (first..).zip(defaults).map(|(id, default)| IdRef(self.spec_constant(id, default)));
        let (lanes, int) = (lanes.collect(), self.int_type(false));
        let ty = self.vector_type(int, 3);
        self.intern(Op::SpecConstantComposite, Some(ty), lanes)
    }

    pub fn string(&mut self, text: &str) -> Word {
        let key = Instruction::new(Op::String, None, None, vec![text.into()]);
        self.once(key, |out| out.builder.string(text))
    }

    pub fn instruction_set(&mut self, name: &str) -> Word {
        let key = Instruction::new(Op::ExtInstImport, None, None, vec![name.into()]);
        self.once(key, |out| out.builder.ext_inst_import(name))
    }
}
