//! `vulkan-bind-variables`: moves program-scope `global` variables to one storage buffer, which the
//! host fills once and keeps between launches.
//!
//! ```llvm
//! @total = addrspace(1) global i32 7           @program.variables = addrspace(11) global [0 x i32]
//! load i32, ptr @total                   =>    load i32, ptr (@program.variables + 128)
//! ```
//!
//! As a number, a variable's address is its offset in that buffer, in every kernel. So a variable
//! may hold the address of another, from its initialiser or from an earlier launch.
//!
//! With physical addresses the tables join the variables, and the first launch [relocates](relocation)
//! the addresses in their initialisers.

use inkwell::module::Module;
use inkwell::values::GlobalValue;
use inkwell::values::InstructionOpcode::Add;
use ocl_reflection::Content;
use rspirv::spirv::Decoration;

use super::{addresses, relocation, tables};
use crate::backend::vulkan::dialect::{self, PROGRAM_VARIABLES};
use crate::backend::vulkan::dialect::{address, decorate, space};
use crate::backend::vulkan::interface::Interface;
use crate::backend::vulkan::isa::is_64_bit;
use crate::backend::vulkan::profile::{Addresses, Profile};
use crate::backend::vulkan::quirks::forgotten_facts;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Cursor, part_types};
use crate::llvm::expand_constant_expressions;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value, VariableExt};
use crate::opencl::space::{GLOBAL, spir};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// The variables start here, so that none has the address of a null pointer.
const FIRST_OFFSET: u32 = 128;

pub static PASS: Pass = Pass {
    name: "vulkan-bind-variables",
    summary: "move program-scope variables to a buffer",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = Profile::of(session);
    Interface::with(session, |interface, session| {
        let has_room = match profile.addresses {
            Addresses::Logical => interface.has_room(),
            Addresses::Physical => interface.has_address_for_data(),
        };
        if profile.avoids.forgotten_facts && has_room {
            forgotten_facts::apply(module, interface.kernels());
        }
        bind(module, interface, session, &profile, has_room)?;
        addresses::release(module, interface);
        Ok(())
    })
}

fn bind(
    module: &Module,
    interface: &mut Interface,
    session: &Session,
    profile: &Profile,
    has_room: bool,
) -> Result<()> {
    let (is_physical, limit) =
        (profile.addresses == Addresses::Physical, profile.host.most_data_bytes);
    let mut variables = Vec::from_iter(module.get_globals().filter(|&it| is_variable(it)));
    if let Some(&holder) =
        variables.iter().find(|it| !is_physical && may_point_to_table(it.value_type()))
    {
        return Err(refusal(holder, "holds a pointer to constant memory").into());
    }
    if is_physical && has_room && profile.host.binds_tables {
        add_tables(module, &mut variables, limit);
    }
    let (Some(&function), false) = (module.definitions().first(), variables.is_empty()) else {
        return Ok(());
    };
    // The reflection leaves out the zeros at the end.
    variables.sort_by_key(|&it| address(it).initializer() == Some(it.value_type().null()));
    let (starts, mut bytes) = lay_out(module, &variables, limit)?;
    let placed = variables.iter().copied().zip(starts.iter().copied());
    let sites = if is_physical { relocation::sites(module, placed)? } else { Vec::new() };

    let buffer = dialect::words(module, 0, space::STORAGE_BUFFER, PROGRAM_VARIABLES);
    buffer.set_alignment(FIRST_OFFSET);
    // Later passes may declare views of the same buffer.
    decorate(buffer, Decoration::Aliased, None);
    decorate(buffer, Decoration::Coherent, None);
    module.definitions().into_iter().for_each(expand_constant_expressions);
    // The cursor's place does not matter, as all that it builds is folded to constants.
    let cursor = Cursor::before(function.first_instruction());
    let number_type = cursor.int_type(if is_64_bit(&module.triple()) { 64 } else { 32 });
    for (&variable, &start) in variables.iter().zip(&starts) {
        redirect(&cursor, address(variable), address(buffer), start);
        replace_by_number(&cursor, address(variable), cursor.int(number_type, start.into()));
    }

    let mut content = Vec::new();
    for (&variable, &start) in variables.iter().zip(&starts) {
        if address(variable).initializer() != Some(variable.value_type().null()) {
            content.resize(start as usize, 0);
            content.extend(tables::content(module, variable, usize::MAX).ok_or_else(|| {
                refusal(variable, "starts with an address that is not a global variable's")
            })?);
        }
    }
    variables.into_iter().for_each(|variable| _ = variable.erase_if_unused());
    relocation::list(&sites, &mut content, &mut bytes);
    if bytes > limit {
        return Err(too_large(limit).into());
    }
    let content = Content::Variables { bytes, hex: hex::encode(content) };
    if !is_physical {
        return interface.bind(buffer, content, |_| true);
    }
    interface.fill(&content, |_| true);
    addresses::redirect(module, buffer, &content);
    if sites.is_empty() { Ok(()) } else { relocation::call(module, session, &content) }
}

/// Adds the tables that are in use, as far as they fit.
fn add_tables<'ctx>(module: &Module<'ctx>, variables: &mut Vec<GlobalValue<'ctx>>, limit: u32) {
    let data = module.target_data();
    let most_bytes = |it: GlobalValue| {
        it.value_type().size(&data).unwrap_or(u32::MAX).saturating_add(it.get_alignment() + 8)
    };
    let mut room = variables
        .iter()
        .fold(limit - FIRST_OFFSET, |room, &it| room.saturating_sub(most_bytes(it)));
    let tables = Vec::from_iter(module.get_globals().filter(|&it| tables::is_table(it)));
    for table in tables.into_iter().filter(|it| !it.erase_if_unused()) {
        if let Some(rest) = room.checked_sub(most_bytes(table)) {
            variables.push(table);
            room = rest;
        }
    }
}

fn too_large(limit: u32) -> Diagnostic {
    let message = format!("program-scope variables take more than {limit} bytes");
    Diagnostic::new(message).help("pass the large ones as buffers")
}

pub fn is_variable(global: GlobalValue) -> bool {
    let is_global = address(global).ty().address_space() == Some(GLOBAL);
    is_global && !global.is_constant() && !global.is_declaration()
}

/// Returns where each variable starts, and where the last one ends.
fn lay_out(module: &Module, variables: &[GlobalValue], limit: u32) -> Result<(Vec<u32>, u32)> {
    let (mut starts, mut end) = (Vec::new(), FIRST_OFFSET);
    for &variable in variables {
        let start = end.next_multiple_of(variable.get_alignment().max(4));
        let size = variable.value_type().size(&module.target_data()).unwrap_or(u32::MAX);
        if start.saturating_add(size) > limit {
            return Err(too_large(limit).into());
        }
        starts.push(start);
        end = start + size.max(1).next_multiple_of(4);
    }
    Ok((starts, end))
}

/// Each kernel numbers its tables in its own way, so such a pointer would not outlast a launch.
fn may_point_to_table(ty: Type) -> bool {
    let parts = ty.array_element().map_or_else(|| part_types(ty), |element| vec![element]);
    ty.address_space() == Some(spir::CONSTANT)
        || parts.into_iter().any(|part| part != ty && may_point_to_table(part))
}

fn refusal(variable: GlobalValue, fault: &str) -> Diagnostic {
    let name = address(variable).name();
    Diagnostic::new(format!("the program-scope variable '{name}' {fault}"))
        .help("a shader has no addresses; store an index in its place")
}

/// Gives the instructions that use a variable a pointer into the buffer.
fn redirect<'ctx>(cursor: &Cursor<'ctx>, old: Value<'ctx>, buffer: Value<'ctx>, start: u32) {
    let moved = cursor.cast_pointer(cursor.offset(buffer, cursor.word(start)), old.ty());
    for user in old.users().into_iter().filter_map(Value::as_instruction) {
        let operands = Vec::from_iter(user.value().operands()).into_iter().enumerate();
        for (index, _) in operands.filter(|&(_, operand)| operand == old) {
            user.replace_operand(index, moved);
        }
    }
}

/// Gives initialisers the offset alone. Clang derives their addresses by casts, and by steps that
/// count bytes.
fn replace_by_number<'ctx>(cursor: &Cursor<'ctx>, pointer: Value<'ctx>, number: Value<'ctx>) {
    let is_derived = |it: &Value| it.ty().address_space().is_some() && it.initializer().is_none();
    for derived in pointer.users().into_iter().filter(is_derived) {
        let step = match (derived.indexed_type(), &Vec::from_iter(derived.operands())[..]) {
            (None, [_]) => Some(0),
            (Some(unit), [_, bytes]) if unit.int_width() == Some(8) => bytes.as_constant_int(),
            _ => None,
        };
        step.inspect(|&step| replace_by_number(cursor, derived, cursor.op_by(Add, number, step)));
    }
    pointer.replace_uses_with(cursor.cast_pointer(number, pointer.ty()));
}
