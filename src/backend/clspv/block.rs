//! Manages `@__push_constants`, the struct that all kernels of a module share. The slots must be
//! its last member, because clspv finds them by position.

use inkwell::module::Module;
use inkwell::values::GlobalValue;

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Metadata, ModuleExt, Type, Value, VariableExt};

const NAME: &str = "__push_constants";
const ADDRESS_SPACE: u32 = 9;
/// The metadata on the variable that lists the kind of each member.
const KIND_LIST: &str = "push_constants";
const SLOTS_KIND: u32 = 8;

pub struct Block<'a, 'ctx> {
    module: &'a Module<'ctx>,
    variable: Option<GlobalValue<'ctx>>,
    /// The members before the slots, and their kinds.
    members: Vec<Type<'ctx>>,
    kinds: Vec<u32>,
    /// The number of slots that an earlier run made.
    reserved: usize,
}

impl<'a, 'ctx> Block<'a, 'ctx> {
    pub fn find(module: &'a Module<'ctx>) -> Result<Self> {
        let fault = |fault: &str| {
            Diagnostic::new(format!("@{NAME} {fault}"))
                .help("that name is reserved for the variable that clspv declares")
        };
        let variable = module.get_global(NAME);
        let mut block = Self { module, variable, members: vec![], kinds: vec![], reserved: 0 };
        let Some(variable) = variable else {
            return match module.get_function(NAME) {
                Some(_) => Err(fault("is a function").into()),
                None => Ok(block),
            };
        };
        let space = Value::of(variable.as_pointer_value()).ty().address_space();
        block.members = (variable.value_type().plain_members())
            .filter(|_| space == Some(ADDRESS_SPACE))
            .ok_or_else(|| fault("is not an unpacked struct in address space 9"))?;
        block.kinds = (variable.attachment(KIND_LIST))
            .and_then(|list| list.operands().into_iter().map(|kind| kind.as_u32()).collect())
            .filter(|kinds: &Vec<_>| kinds.len() == block.members.len())
            .ok_or_else(|| fault("needs a !push_constants list with one number per member"))?;
        if block.kinds.pop_if(|kind| *kind == SLOTS_KIND).is_some() {
            let slots = block.members.pop().and_then(Type::plain_members);
            block.reserved = slots
                .filter(|slots| slots.iter().all(|slot| slot.int_width() == Some(32)))
                .ok_or_else(|| fault("has image metadata that is not a struct of i32"))?
                .len();
        }
        match block.kinds.contains(&SLOTS_KIND) {
            true => Err(fault("has image metadata that is not its last member").into()),
            false => Ok(block),
        }
    }

    /// Where the slots begin, in bytes.
    pub fn slots_offset(&self) -> u64 {
        let ty = self.type_with(1).as_basic().expect("the block is a struct").into_struct_type();
        let offset = self.module.target_data().offset_of_element(&ty, self.members.len() as u32);
        offset.expect("the slots follow the other members")
    }

    /// Declares the variable again with `count` slots, unless it has that many.
    pub fn reserve(mut self, count: usize) {
        if count <= self.reserved {
            return;
        }
        let new = GlobalValue::zeroed(self.module, self.type_with(count), ADDRESS_SPACE);
        self.kinds.push(SLOTS_KIND);
        new.set_attachment(
            KIND_LIST,
            Metadata::numbers(self.module.get_context(), self.kinds.iter().copied()),
        );
        if let Some(old) = self.variable {
            retype_addresses(old, new);
            new.set_alignment(old.get_alignment());
            old.replace_with(new);
        }
        new.set_name(NAME);
    }

    fn type_with(&self, count: usize) -> Type<'ctx> {
        let context = self.module.get_context();
        let slots = context.struct_type(&vec![context.i32_type().into(); count], false);
        Type::distinct_struct(context, &[&self.members[..], &[Type::of(slots)]].concat())
    }
}

/// Makes each `getelementptr` index the new variable's type. No member has moved, but clspv turns a
/// `getelementptr` into an access chain, which must start from the variable's own type.
fn retype_addresses<'ctx>(old: GlobalValue<'ctx>, new: GlobalValue<'ctx>) {
    for user in Value::of(old.as_pointer_value()).users() {
        let depth = old.value_type().first_members().position(|ty| Some(ty) == user.indexed_type());
        let stays_inside = user.operands().nth(1).and_then(Value::as_constant_int) == Some(0);
        if let Some(depth) = depth.filter(|_| stays_inside) {
            user.reindex(new, depth);
        }
    }
}
