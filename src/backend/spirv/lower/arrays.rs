//! `spirv-legalize-arrays`: removes empty arrays, and nests constants that are too long.
//!
//! SPIR-V for OpenCL has no arrays of length zero, which is what a flexible member is in LLVM.
//! Addresses in such a struct are computed in bytes, and a variable of it becomes plain bytes.
//!
//! ```llvm
//! getelementptr {i32, [0 x i8]}, ptr %p, i64 0, i32 1, i64 %i   =>   getelementptr i8, ptr %p, i64 (4 + %i)
//! ```
//!
//! An instruction has at most 65,535 words, so a longer initialiser is nested. Its bytes stay the same.
//!
//! ```llvm
//! @table = constant [70000 x i8]     =>     @table = constant {[17 x [4096 x i8]], [368 x i8]}
//! ```

use inkwell::module::Module;
use inkwell::types::BasicType;
use inkwell::values::InstructionOpcode::{Alloca, GetElementPtr};
use inkwell::values::{FunctionValue, GlobalValue};

use crate::diagnostic::Result;
use crate::ir::{self, part_types};
use crate::llvm::{
    FunctionExt, InstructionExt, MemoryExt, ModuleExt, Type, Value, VariableExt,
    expand_constant_expressions,
};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// The most constituents that fit in one `OpConstantComposite`.
const MAX_ELEMENTS: u64 = 65_532;
/// The most members that a struct may have, from SPIR-V's universal limits.
const MAX_MEMBERS: u64 = 16_383;
const ROW: usize = 4096;

pub static PASS: Pass = Pass {
    name: "spirv-legalize-arrays",
    summary: "leave no empty array, and no constant that is too long",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    module.definitions().into_iter().for_each(avoid_empty_arrays);
    for variable in Vec::from_iter(module.get_globals()) {
        let Some(contents) = Value::of(variable).initializer() else { continue };
        if needs_parts(contents) && nested_type(contents.ty()) != contents.ty() {
            variable.replace_contents(nested(contents));
        } else if has_empty_array(contents.ty()) {
            flatten(module, variable, contents);
        }
    }
    Ok(())
}

pub fn has_empty_array(ty: Type) -> bool {
    ty.array_length() == Some(0) || ty.contained().into_iter().any(has_empty_array)
}

fn avoid_empty_arrays(function: FunctionValue) {
    fn indexes_one(value: Value) -> bool {
        let is_expression = value.is_constant() && value.as_global_variable().is_none();
        value.indexed_type().is_some_and(has_empty_array)
            || (is_expression && value.as_function().is_none() && value.operands().any(indexes_one))
    }
    let mut operands = function.instructions().into_iter().flat_map(|i| i.value().operands());
    if operands.any(|operand| operand.is_constant() && indexes_one(operand)) {
        expand_constant_expressions(function);
    }
    for old in function.instructions() {
        if old.get_opcode() == GetElementPtr && indexes_one(old.value()) {
            let bytes = old.emit_offset();
            ir::replace(old, |cursor| cursor.offset(old.operand(0), bytes));
        } else if old.get_opcode() == Alloca
            && has_empty_array(old.allocated_type())
            && let Some(bytes) = old.allocated_bytes().and_then(|bytes| u32::try_from(bytes).ok())
        {
            ir::replace(old, |cursor| {
                let ty = Type::of(cursor.context.i8_type().array_type(bytes.max(1)));
                cursor.stack_slot(ty, old.get_alignment().unwrap_or(1))
            });
        }
    }
}

/// Makes a variable an array of words, unless it holds an address.
fn flatten<'ctx>(module: &Module<'ctx>, variable: GlobalValue<'ctx>, contents: Value<'ctx>) {
    let (context, data) = (module.get_context(), module.target_data());
    let Some(bytes) = contents.ty().size(&data) else { return };
    let count = bytes.div_ceil(4).max(1);
    let ty = Type::of(context.i32_type().array_type(count));
    let word = |index| Some(Value::word(context, variable.initial_word(4 * u64::from(index))?));
    let words = match contents.is_undefined() {
        true => Some(ty.undef()),
        false => (0..count).map(word).collect::<Option<Vec<_>>>().and_then(|all| ty.constant(&all)),
    };
    if let Some(words) = words {
        variable.replace_contents(nested(words));
        variable.set_alignment(variable.get_alignment().max(4));
    }
}

fn needs_parts(constant: Value) -> bool {
    !constant.is_undefined() && constant != constant.ty().null()
}

/// A type with the same layout as `ty`, in which no array or struct has too many elements.
fn nested_type(ty: Type) -> Type {
    let (context, inner) = (ty.context(), ty.contained());
    let count = ty.array_length().unwrap_or(inner.len() as u64);
    let is_same = inner.iter().all(|&part| nested_type(part) == part);
    let ty = if is_same { ty } else { ty.map_contained(nested_type) };
    let basic = |ty: Type<'_>| ty.as_basic().is_some();
    match ty.array_length() {
        Some(length) if count > MAX_ELEMENTS && basic(inner[0]) => {
            let element = ty.contained()[0].as_basic().expect("the type was checked before");
            let (rows, rest) = (length / ROW as u64, length % ROW as u64);
            let rows = element.array_type(ROW as u32).array_type(rows as u32);
            let rest = (rest > 0).then(|| element.array_type(rest as u32).into());
            let members = Vec::from_iter([rows.into()].into_iter().chain(rest));
            Type::of(context.struct_type(&members, false))
        }
        // Clang writes an array as a packed struct if its elements end in different runs of zeros.
        None if count > MAX_MEMBERS && ty.plain_members().is_none() => {
            let members = Vec::from_iter(part_types(ty).iter().filter_map(|ty| ty.as_basic()));
            let rows = members.chunks(ROW).map(|row| context.struct_type(row, true).into());
            Type::of(context.struct_type(&Vec::from_iter(rows), true))
        }
        _ => ty,
    }
}

/// The same bytes, as a constant of the [`nested_type`].
fn nested(constant: Value) -> Value {
    let (old, ty) = (constant.ty(), nested_type(constant.ty()));
    if ty == old {
        return constant;
    } else if !needs_parts(constant) {
        return if constant.is_undefined() { ty.undef() } else { ty.null() };
    }
    let parts = Vec::from_iter(constant.constant_parts().into_iter().map(nested));
    fill(ty, &mut &parts[..])
}

/// Builds a constant of `ty` from the front of `parts`, and removes the parts that it used.
fn fill<'ctx>(ty: Type<'ctx>, parts: &mut &[Value<'ctx>]) -> Value<'ctx> {
    if let [first, rest @ ..] = parts
        && first.ty() == ty
    {
        *parts = rest;
        return *first;
    }
    let filled = Vec::from_iter(part_types(ty).into_iter().map(|part| fill(part, parts)));
    ty.constant(&filled).expect("the type was made for these parts")
}
