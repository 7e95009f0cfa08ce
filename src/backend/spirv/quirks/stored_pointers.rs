//! `spirv-store-pointers-as-integers`: replaces pointers by integers in the types of variables,
//! loads and stores.
//!
//! The back end infers the pointee type of each pointer. If that is another pointer, it keeps
//! inferring from the uses, and changes the variable's type to suit the last use. The variable can
//! then be too small, so that it overwrites its neighbours, and its address and initialiser can be
//! invalid. The back end does not change a type that has no pointers.
//!
//! ```llvm
//! %slot = alloca [2 x ptr]                          %slot = alloca [2 x i64]
//! %at = getelementptr ptr, ptr %slot, i64 1   =>    %at = getelementptr i8, ptr %slot, i64 8
//! %p = load ptr, ptr %at                            %bits = load i64, ptr %at
//!                                                   %p = inttoptr i64 %bits to ptr
//! ```

use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{Alloca, GetElementPtr, Load, Store};
use inkwell::values::{GlobalValue, InstructionValue};

use crate::diagnostic::Result;
use crate::ir::{self, Cursor};
use crate::llvm::{
    FunctionExt, InstructionExt, MemoryExt, ModuleExt, Type, Value, VariableExt,
    expand_constant_expressions,
};
use crate::pass::session::Session;
use crate::pass::{Pass, Quirk, Run};

pub static QUIRK: Quirk = Quirk {
    name: "spirv-stored-pointers",
    program: "LLVM 22's SPIR-V back end",
    fault: "mistypes variables that hold pointers, and can make them too small",
    report: None,
};

pub static PASS: Pass = Pass {
    name: "spirv-store-pointers-as-integers",
    summary: "keep pointers out of the types of memory",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    if !QUIRK.is_on(session.options) {
        return Ok(());
    }
    let int = Type::of(module.get_context().ptr_sized_int_type(&module.target_data(), None));
    for function in module.definitions() {
        let mut operands = function.instructions().into_iter().flat_map(|i| i.value().operands());
        if operands.any(|operand| operand.is_constant() && indexes_pointers(operand)) {
            expand_constant_expressions(function);
        }
        for instruction in function.instructions() {
            retype_instruction(instruction, int);
        }
    }
    for variable in Vec::from_iter(module.get_globals()) {
        retype_variable(module, variable, int);
    }
    Ok(())
}

fn holds_pointer(ty: Type) -> bool {
    ty.address_space().is_some() || ty.contained().into_iter().any(holds_pointer)
}

/// Whether a constant expression has a `getelementptr` into a type that holds a pointer.
fn indexes_pointers(constant: Value) -> bool {
    let is_global = constant.as_global_variable().is_some() || constant.as_function().is_some();
    constant.indexed_type().is_some_and(holds_pointer)
        || (!is_global && constant.operands().any(indexes_pointers))
}

fn retype_instruction<'ctx>(old: InstructionValue<'ctx>, int: Type<'ctx>) {
    let (value, alignment) = (old.value(), old.get_alignment().unwrap_or(1));
    match old.get_opcode() {
        Alloca if holds_pointer(old.allocated_type()) => ir::replace(old, |cursor| {
            let new = cursor.stack_slot(with_integers(old.allocated_type(), int), alignment);
            new.as_instruction()
                .expect("a stack slot is an instruction")
                .replace_operand(0, old.operand(0));
            new.named(&value.name())
        }),
        GetElementPtr if value.indexed_type().is_some_and(holds_pointer) => {
            let bytes = old.emit_offset();
            ir::replace(old, |cursor| cursor.offset(old.operand(0), bytes));
        }
        Load if value.ty().address_space().is_some() => ir::replace(old, |cursor| {
            let new = cursor.load(int, old.operand(0), alignment);
            let load = new.as_instruction().expect("an access is never folded");
            load.set_atomic_ordering(old.ordering()).expect("a load had this ordering");
            cursor.cast_pointer(ir::keep_volatile(old, new), value.ty())
        }),
        Store if old.moved_type().address_space().is_some() => {
            let cursor = Cursor::before(old);
            old.replace_operand(0, cursor.cast_pointer(old.operand(0), int));
        }
        _ => {}
    }
}

/// `ty`, with `int` for each pointer in it.
fn with_integers<'ctx>(ty: Type<'ctx>, int: Type<'ctx>) -> Type<'ctx> {
    match ty.address_space() {
        Some(_) => int,
        None if holds_pointer(ty) => ty.map_contained(|part| with_integers(part, int)),
        None => ty,
    }
}

/// A constant of the type that [`with_integers`] gives, if each pointer is null or a number.
fn as_integers<'ctx>(constant: Value<'ctx>, int: Type<'ctx>) -> Option<Value<'ctx>> {
    let (old, ty) = (constant.ty(), with_integers(constant.ty(), int));
    if ty == old {
        Some(constant)
    } else if constant.is_undefined() {
        Some(ty.undef())
    } else if constant == old.null() {
        Some(ty.null())
    } else if old.address_space().is_some() {
        // With the generic address space, clang writes null as a cast of the generic one.
        as_integers(constant.cast_source()?, int).filter(|number| number.ty() == int)
    } else {
        let parts = constant.operands().map(|part| as_integers(part, int));
        ty.constant(&parts.collect::<Option<Vec<_>>>()?)
    }
}

fn retype_variable<'ctx>(module: &Module<'ctx>, old: GlobalValue<'ctx>, int: Type<'ctx>) {
    let (address, ty) = (Value::of(old.as_pointer_value()), old.value_type());
    let Some(space) = address.ty().address_space().filter(|_| holds_pointer(ty)) else { return };
    let initializer = match address.initializer().map(|contents| as_integers(contents, int)) {
        // The initialiser holds an address, so leave the variable for `spirv-verify` to refuse.
        Some(None) => return,
        contents => contents.flatten(),
    };
    let name = address.name();
    let new = GlobalValue::declare(module, with_integers(ty, int), space, "");
    if let Some(contents) = initializer {
        new.set_initializer(&ir::basic(contents));
    }
    new.set_linkage(old.get_linkage());
    new.set_constant(old.is_constant());
    new.set_alignment(old.get_alignment());
    old.replace_with(new);
    new.set_name(&name);
}

/// The variable that a constant is based on, if this pass has had to leave a pointer in it.
pub fn variable_with_pointer(value: Value) -> Option<Value> {
    match value.as_global_variable() {
        Some(variable) => holds_pointer(variable.value_type()).then_some(value),
        None if value.is_constant() && value.as_function().is_none() => {
            value.operands().find_map(variable_with_pointer)
        }
        None => None,
    }
}
