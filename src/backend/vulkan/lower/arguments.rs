//! `vulkan-lower-arguments`: replaces each argument by what the [layout](crate::backend::vulkan::interface) makes of
//! it, and each image operation by a primitive.
//!
//! ```llvm
//! define void @k(ptr addrspace(1) %out, float %gain)       @k.out = addrspace(11) global [0 x i32]
//!                                                    =>    define void @k() {
//!                                                            %gain = load float, @k.push_constants
//! ```

use std::collections::HashMap;

use inkwell::IntPredicate::NE;
use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::values::{InstructionOpcode::*, InstructionValue};
use ocl_reflection::{ArgumentKind, Content, Location, Reflection};

use super::resources::Resources;
use super::survey::Survey;
use super::{addresses, images, launch, tables, variables};
use crate::Target;
use crate::analysis::calls::with_callees;
use crate::analysis::kernel::{Argument, Kernel, Kind};
use crate::analysis::{access, unresolved, uses};
use crate::backend::vulkan::dialect::{Primitive, publishes_writes};
use crate::backend::vulkan::interface;
use crate::backend::vulkan::interface::draft::{Draft, Parameter, Wants};
use crate::backend::vulkan::interface::samplers::Rules;
use crate::backend::vulkan::profile::{Addresses, Profile};
use crate::backend::vulkan::quirks::{forgotten_facts, unheld_buffers};
use crate::diagnostic::{Error, Result};
use crate::ir::Cursor;
use crate::legalize::slots::Slots;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, ModuleExt, Type, Value};
use crate::opencl::space::{GLOBAL, LOCAL};
use crate::opencl::{Builtin, SAMPLER_INITIALIZER};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};
use crate::resolve::{literal, signature};

pub static PASS: Pass = Pass {
    name: "vulkan-lower-arguments",
    summary: "turn arguments into descriptors and push constants",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = &*Profile::of(session);
    profile.binary.record(module);
    let (survey, data) = (Survey::of(module, session), module.target_data());
    let mut drafts = session.for_each_kernel(module, |kernel| draft(kernel, &data, profile));
    let wants = wants(module, &survey, &drafts, profile);
    interface::lay_out(&mut drafts, &wants, profile, &data);
    if let Some(first) = drafts.first() {
        launch::derive_from_dispatch(module, &first.kernel.launch);
    }

    let drafts: HashMap<_, _> = drafts.iter().map(|it| (&it.kernel.name, it)).collect();
    let mut reflection = Reflection::new(Target::Vulkan, module.triple());
    reflection.kernels = session.for_each_kernel(module, |kernel| {
        let draft = drafts[&kernel.name];
        check_room(kernel, draft, profile)?;
        let is_coherent = reached_code(kernel).any(publishes_writes);
        let resources = Resources::new(module, &draft.kernel, is_coherent, profile);
        signature::rewrite(module, kernel, &[], |function, _| {
            images::lower(&resources, &draft.operations, profile);
            launch::read_from_push_constants(&resources, function.instructions());
            let entry = Cursor::at_entry(function);
            addresses::receive(&resources, &entry);
            for argument in kernel.arguments.iter().filter(|argument| argument.value.is_used()) {
                argument.value.replace_uses_with(fetch(&resources, &entry, kernel, argument));
            }
            Ok(())
        })?;
        Ok(draft.kernel.clone())
    });
    session.reflection = Some(reflection);
    literal::erase_unused(module);
    Ok(())
}

fn draft<'ctx>(kernel: &Kernel<'ctx>, data: &TargetData, profile: &Profile) -> Result<Draft<'ctx>> {
    check(kernel)?;
    let operations = access::operations(kernel, Builtin::is_opencl)?;
    let described = kernel.describe(data, |_, _| Vec::new())?;
    let parameter =
        |(argument, described): (&Argument<'ctx>, &ocl_reflection::Argument)| Parameter {
            is_used: argument.value.is_used(),
            ty: match argument.value.ty().address_space() {
                Some(LOCAL) => element_type(
                    argument.value,
                    described.base_type.as_ref().unwrap_or(&described.type_name),
                ),
                _ => kernel.passed_type(argument),
            },
        };
    Ok(Draft {
        parameters: kernel.arguments.iter().zip(&described.arguments).map(parameter).collect(),
        kernel: described,
        slots: Slots::new(operations.iter().flat_map(|it| Rules(profile.host).facts(it))),
        operations,
        tests_for_null: reached_code(kernel).any(may_test_for_null),
        takes_addresses: profile.addresses == Addresses::Physical
            && (!profile.avoids.unheld_buffers || unheld_buffers::needs_addresses(kernel.function)),
    })
}

fn wants(module: &Module, survey: &Survey, drafts: &[Draft], profile: &Profile) -> Wants {
    let has_variables = module.get_globals().any(variables::is_variable);
    let calls_printf = module.get_function("printf").is_some_and(FunctionExt::is_referenced);
    let (has_tables, prints) = match profile.host.clspv {
        Some(layout) => {
            (survey.has_constants, layout.has_printf && survey.built_ins.contains("printf"))
        }
        None => (module.get_globals().any(tables::is_table), calls_printf),
    };
    let keeps_facts =
        profile.avoids.forgotten_facts && drafts.iter().any(forgotten_facts::may_apply);
    Wants {
        launch: launch::wanted(module, survey),
        prints,
        has_variables,
        has_data: has_variables || keeps_facts || (has_tables && profile.host.binds_tables),
    }
}

fn reached_code<'ctx>(kernel: &Kernel<'ctx>) -> impl Iterator<Item = InstructionValue<'ctx>> {
    with_callees(kernel.function).into_iter().flat_map(FunctionExt::instructions)
}

/// What a `local` argument points to: the number or the vector that its type names, or else what the
/// kernel takes it for.
fn element_type<'ctx>(pointer: Value<'ctx>, type_name: &str) -> Type<'ctx> {
    let (context, name) = (pointer.ty().context(), type_name.trim_end_matches('*'));
    let scalar = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let lane = match scalar.trim_start_matches('u') {
        "char" => Type::of(context.i8_type()),
        "short" => Type::of(context.i16_type()),
        "int" => Type::of(context.i32_type()),
        "long" => Type::of(context.i64_type()),
        "half" => Type::of(context.f16_type()),
        "float" => Type::of(context.f32_type()),
        "double" => Type::of(context.f64_type()),
        _ => {
            let users = pointer.users().into_iter().filter_map(Value::as_instruction);
            let mut types = users.filter_map(|user| match user.accessed_pointer() {
                Some(accessed) => (accessed == pointer).then(|| user.moved_type()),
                None => user.value().indexed_type(),
            });
            return types.next_back().unwrap_or(Type::of(context.i32_type()));
        }
    };
    lane.with_lanes(
        name[scalar.len()..].parse().ok().filter(|it| (2..=16).contains(it)).unwrap_or(1),
    )
}

/// clspv pushes the facts about a launch whatever the limit, and so do we.
fn check_room(kernel: &Kernel, draft: &Draft, profile: &Profile) -> Result<()> {
    let bindings = draft.kernel.arguments.iter().flat_map(|argument| &argument.bindings);
    let mut pushed =
        bindings.filter(|it| matches!(it.location, Location::PushConstant { .. })).peekable();
    if pushed.peek().is_none() {
        return Ok(());
    }
    let what = match pushed.any(|it| matches!(it.content, Content::Value | Content::Buffer)) {
        true => "bytes of push constants",
        false => "bytes of push constants for image formats and samplers",
    };
    let bytes = draft.kernel.push_constant_bytes.unwrap_or(0);
    kernel.check_amount(bytes, what, ("Vulkan", profile.push_constant_bytes), "split the kernel")
}

fn check(kernel: &Kernel) -> Result<()> {
    signature::check_fresh(kernel)?;
    Error::unless_empty(unresolved::errors(kernel, |symbol| {
        [SAMPLER_INITIALIZER, "printf"].contains(&symbol)
            || Primitive::named(symbol).is_some()
            || launch::is_field(symbol)
            || Builtin::from_symbol(symbol).is_some_and(Builtin::is_opencl)
    }))?;
    let handles = kernel.arguments.iter().filter(|argument| argument.kind != Kind::Plain);
    Error::gather(handles.map(|argument| uses::check_handle(kernel, argument))).map(drop)
}

fn may_test_for_null(instruction: InstructionValue) -> bool {
    let is_pointer = |value: Value| value.ty().address_space().is_some();
    match instruction.get_opcode() {
        PtrToInt => true,
        ICmp => instruction.value().operands().any(|side| is_pointer(side) && side.is_constant()),
        _ => false,
    }
}

/// What takes the place of an argument.
fn fetch<'ctx>(
    resources: &Resources<'_, 'ctx>,
    entry: &Cursor<'ctx>,
    kernel: &Kernel<'ctx>,
    argument: &Argument<'ctx>,
) -> Value<'ctx> {
    let (described, ty) = (&resources.kernel.arguments[argument.index], argument.value.ty());
    let cast = |pointer| entry.cast_pointer(pointer, ty);
    match (described.kind, described.bindings.first().map(|it| it.location)) {
        (ArgumentKind::Local { .. }, Some(Location::SpecConstant { id })) => {
            cast(resources.local(argument.index, id))
        }
        (ArgumentKind::Buffer { .. }, Some(location)) if location.span().is_some() => {
            let number = entry.load(entry.int_type(64), resources.bytes(entry, location), 4);
            // The mask tells later passes what the pointer's type promises.
            let stated =
                kernel.function.attribute(AttributeLoc::Param(argument.index as u32), "align");
            let number = entry.op_by(
                And,
                number,
                stated.map_or(1, |it| it.get_enum_value()).min(4).wrapping_neg(),
            );
            cast(
                entry
                    .cast_pointer(number, Type::of(entry.context.ptr_type((GLOBAL as u16).into()))),
            )
        }
        (ArgumentKind::Buffer { .. }, _) => {
            let start = cast(resources.buffer(argument.index));
            let flag = described.bindings.iter().find(|binding| binding.content == Content::IsNull);
            let Some(Location::SpecConstant { id }) = flag.map(|flag| flag.location) else {
                return start;
            };
            let id = entry.word(id);
            let flag = Primitive::SpecConstant.call(resources.module, entry, id.ty(), &[id]);
            entry.select(entry.icmp_by(NE, flag, 0), ty.null(), start)
        }
        (ArgumentKind::Value { size }, Some(location)) => {
            let bytes = resources.bytes(entry, location);
            let is_in_buffer = matches!(location, Location::ValueBuffer { .. });
            let passed = kernel.passed_type(argument);
            let alignment =
                1 << location.span().map_or(0, |(offset, _)| offset).trailing_zeros().min(2);
            if ty.address_space().is_none() {
                entry.load(passed, bytes, alignment)
            } else if is_in_buffer && uses::is_only_read(argument.value) {
                cast(bytes)
            } else {
                // Push constants cannot be written, or indexed differently by each work-item.
                let copy = entry.stack_slot(passed, 128);
                entry.copy_bytes(copy, bytes, size, alignment);
                cast(copy)
            }
        }
        // Only dead selects and casts still use a handle.
        _ => ty.poison(),
    }
}
