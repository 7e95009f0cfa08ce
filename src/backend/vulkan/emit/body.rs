//! The function that is being written, and the ids of the values in it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use inkwell::values::FunctionValue;
use ocl_reflection::{Binding, Content, Location};
use rspirv::dr::Instruction;
use rspirv::dr::Operand::{self, IdRef, LiteralExtInstInteger};
use rspirv::spirv::{BuiltIn, GlslStd450Op, Op, StorageClass, Word};

use super::output::Output;
use super::variables::{Declared, Variable};
use crate::backend::vulkan::flow::Tree;
use crate::llvm::{Type, Value};

/// What the functions of a module share.
pub struct Writer<'ctx> {
    pub out: Output,
    /// The functions that have an id but whose bodies are still to be written.
    pub unwritten: VecDeque<(FunctionValue<'ctx>, Word)>,
    pub convergent: HashSet<FunctionValue<'ctx>>,
    pub divides_chains: bool,
    /// What the host says about a launch.
    launch: Vec<Binding>,
    functions: HashMap<FunctionValue<'ctx>, Word>,
    numbered: Vec<Variable<'ctx>>,
    pub variables: HashMap<Value<'ctx>, Declared>,
    built_ins: HashMap<BuiltIn, Word>,
    types: HashMap<Type<'ctx>, Word>,
    constants: HashMap<Value<'ctx>, Word>,
}

impl<'ctx> Writer<'ctx> {
    pub fn new(
        out: Output,
        numbered: Vec<Variable<'ctx>>,
        convergent: HashSet<FunctionValue<'ctx>>,
        divides_chains: bool,
        launch: Vec<Binding>,
    ) -> Self {
        let (unwritten, functions, variables, built_ins, types, constants) = Default::default();
        Self {
            out,
            unwritten,
            convergent,
            divides_chains,
            launch,
            functions,
            numbered,
            variables,
            built_ins,
            types,
            constants,
        }
    }

    /// The first specialization constant of a fact about the launch.
    pub fn launch_id(&self, what: Content) -> Option<u32> {
        match self.launch.iter().find(|binding| binding.content == what)?.location {
            Location::SpecConstant { id } => Some(id),
            _ => None,
        }
    }

    pub fn function_id(&mut self, function: FunctionValue<'ctx>) -> Word {
        *self.functions.entry(function).or_insert_with(|| {
            let id = self.out.builder.id();
            self.unwritten.push_back((function, id));
            id
        })
    }
}

/// The variables and functions that a function uses. An entry point must list those that it
/// reaches.
#[derive(Default)]
pub struct Uses {
    pub variables: BTreeMap<Word, StorageClass>,
    pub callees: BTreeSet<Word>,
}

#[derive(Clone, Copy)]
struct Definition {
    id: Word,
    block: usize,
    /// The variable that carries the value to blocks that its definition does not dominate.
    copy: Option<Word>,
}

pub struct Body<'a, 'ctx> {
    pub writer: &'a mut Writer<'ctx>,
    /// The instructions of each block, without its phis and its branch.
    pub blocks: Vec<Vec<Instruction>>,
    /// The block to which new instructions are appended.
    pub at: usize,
    /// The function's own variables.
    pub locals: Vec<Instruction>,
    pub uses: Uses,
    /// Array copies of the push constants, for accesses whose index is not a constant.
    pub push_constant_copies: HashMap<Word, Word>,
    /// What runs before the first block.
    pub prologue: Vec<Instruction>,
    dominators: Tree,
    definitions: HashMap<Value<'ctx>, Definition>,
}

impl<'a, 'ctx> Body<'a, 'ctx> {
    pub fn new(writer: &'a mut Writer<'ctx>, blocks: usize, dominators: Tree) -> Self {
        let (locals, uses, push_constant_copies, prologue, definitions) = Default::default();
        Self {
            writer,
            blocks: vec![Vec::new(); blocks],
            at: 0,
            locals,
            uses,
            push_constant_copies,
            prologue,
            dominators,
            definitions,
        }
    }

    pub fn out(&mut self) -> &mut Output {
        &mut self.writer.out
    }

    pub fn ty(&mut self, ty: Type<'ctx>) -> Option<Word> {
        let Writer { types, out, .. } = self.writer;
        types.get(&ty).copied().or_else(|| Some(*types.entry(ty).or_insert(out.type_of(ty)?)))
    }

    /// Adds an instruction that has a result.
    pub fn push(&mut self, op: Op, ty: Word, operands: impl Into<Vec<Operand>>) -> Word {
        let id = self.out().builder.id();
        self.blocks[self.at].push(Instruction::new(op, Some(ty), Some(id), operands.into()));
        id
    }

    /// Adds an instruction that has no result.
    pub fn perform(&mut self, op: Op, operands: impl Into<Vec<Operand>>) {
        self.blocks[self.at].push(Instruction::new(op, None, None, operands.into()));
    }

    pub fn apply(&mut self, op: Op, ty: Word, values: &[Value<'ctx>]) -> Option<Word> {
        let operands = self.operands(values)?;
        Some(self.push(op, ty, operands))
    }

    pub fn extended(&mut self, op: GlslStd450Op, ty: Word, values: &[Value<'ctx>]) -> Option<Word> {
        let set = self.out().instruction_set("GLSL.std.450");
        let head = vec![IdRef(set), LiteralExtInstInteger(op as u32)];
        let operands = [head, self.operands(values)?].concat();
        Some(self.push(Op::ExtInst, ty, operands))
    }

    pub fn words<const N: usize>(&mut self, numbers: [u32; N]) -> Vec<Operand> {
        numbers.map(|number| IdRef(self.out().word(number))).into()
    }

    pub fn define(&mut self, value: Value<'ctx>, id: Word) {
        self.definitions.insert(value, Definition { id, block: self.at, copy: None });
    }

    /// The id that a value has where it is defined.
    pub fn id_of(&self, value: Value<'ctx>) -> Option<Word> {
        self.definitions.get(&value).map(|definition| definition.id)
    }

    pub fn operands(&mut self, values: &[Value<'ctx>]) -> Option<Vec<Operand>> {
        values.iter().map(|&value| self.value(value).map(IdRef)).collect()
    }

    /// The id under which the current block can use a value.
    ///
    /// Paths that are separate in the IR may share a merge block in SPIR-V. A definition may then
    /// no longer dominate all of its uses, and reaches those uses through a variable.
    pub fn value(&mut self, value: Value<'ctx>) -> Option<Word> {
        let Some(&Definition { id, block, copy }) = self.definitions.get(&value) else {
            let Writer { constants, out, .. } = self.writer;
            let known = constants.get(&value).copied();
            return known.or_else(|| Some(*constants.entry(value).or_insert(out.constant(value)?)));
        };
        if self.dominators.is_ancestor(block, self.at) {
            return Some(id);
        }
        // A `cmpxchg` gives a pair in the IR, but its id stands only for the loaded word.
        let ty = self.ty(value.ty().first_members().last()?)?;
        let copy = copy.unwrap_or_else(|| {
            let copy = self.new_local(ty);
            let store = Instruction::new(Op::Store, None, None, vec![IdRef(copy), IdRef(id)]);
            self.blocks[block].push(store);
            self.definitions.insert(value, Definition { id, block, copy: Some(copy) });
            copy
        });
        Some(self.push(Op::Load, ty, [IdRef(copy)]))
    }

    pub fn new_local(&mut self, ty: Word) -> Word {
        let id = self.out().builder.id();
        self.declare_local(id, ty);
        id
    }

    fn declare_local(&mut self, id: Word, ty: Word) {
        let class = StorageClass::Function;
        let pointer = self.out().pointer_type(class, ty);
        self.locals.push(Instruction::new(
            Op::Variable,
            Some(pointer),
            Some(id),
            vec![class.into()],
        ));
    }

    /// The variable that `name` refers to: by its address, or by its number in
    /// [stored](super::stored) IR.
    pub fn variable(&mut self, name: Value<'ctx>) -> Option<Declared> {
        let Writer { out, numbered, variables, .. } = self.writer;
        let known = variables.get(&name).copied();
        let declared = known.or_else(|| match name.as_constant_int() {
            Some(number) => out.variable(numbered.get(number as usize)?),
            None => out.variable(&Variable::at(name)?),
        })?;
        variables.insert(name, declared);
        match declared.class {
            StorageClass::Function if known.is_some() => {}
            StorageClass::Function => self.declare_local(declared.id, declared.pointee),
            class => drop(self.uses.variables.insert(declared.id, class)),
        }
        Some(declared)
    }

    pub fn built_in(&mut self, which: BuiltIn, ty: Word) -> Word {
        let Writer { built_ins, out, .. } = self.writer;
        let id = *built_ins.entry(which).or_insert_with(|| out.built_in(which, ty));
        self.uses.variables.insert(id, StorageClass::Input);
        self.push(Op::Load, ty, [IdRef(id)])
    }
}
