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
use inkwell::module::Module;
use inkwell::values::{InstructionOpcode::*, InstructionValue};
use ocl_reflection::{ArgumentKind, Content, Location, Reflection};

use super::resources::Resources;
use super::{images, launch};
use crate::Target;
use crate::analysis::calls::with_callees;
use crate::analysis::kernel::{Argument, Kernel, Kind};
use crate::analysis::{access, unresolved, uses};
use crate::backend::vulkan::dialect::{self, LOCAL_MEM_FENCE, Primitive};
use crate::backend::vulkan::interface::kernels::{Needs, Planner};
use crate::backend::vulkan::profile::Profile;
use crate::diagnostic::{Error, Result};
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Value};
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
    if !profile.host.divides_launches {
        launch::derive_from_dispatch(module);
    }
    let operations: HashMap<_, _> = HashMap::from_iter(session.for_each_kernel(module, |kernel| {
        check(kernel)?;
        Ok((kernel.name.clone(), access::operations(kernel, Builtin::is_opencl)?))
    }));
    let fields =
        if profile.host.divides_launches { launch::fields_in_use(module) } else { Vec::new() };
    let planner = Planner::new(profile, operations.values().flatten(), fields);

    let mut reflection = Reflection::new(Target::Vulkan, module.triple());
    reflection.kernels = session.for_each_kernel(module, |kernel| {
        let code = Vec::from_iter(
            with_callees(kernel.function).into_iter().flat_map(FunctionExt::instructions),
        );
        let operations = &operations[&kernel.name];
        let needs =
            Needs { operations, tests_for_null: code.iter().copied().any(may_test_for_null) };
        let described = planner.lay_out(kernel, &module.target_data(), &needs)?;
        let resources = Resources::new(module, &described, code.into_iter().any(publishes_writes));
        signature::rewrite(module, kernel, &[], |function, _| {
            images::lower(&resources, operations, profile);
            launch::read_from_push_constants(&resources, function.instructions());
            let entry = Cursor::at_entry(function);
            for argument in kernel.arguments.iter().filter(|argument| argument.value.is_used()) {
                argument.value.replace_uses_with(fetch(&resources, &entry, kernel, argument));
            }
            Ok(())
        })?;
        Ok(described)
    });
    session.reflection = Some(reflection);
    literal::erase_unused(module);
    Ok(())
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

/// Whether the instruction lets other work-items see earlier writes to a buffer or an image.
fn publishes_writes(instruction: InstructionValue) -> bool {
    match Primitive::of(instruction) {
        Some(Primitive::Barrier | Primitive::SubGroupBarrier | Primitive::Fence) => {
            instruction.operand(0).as_constant_int() != Some(LOCAL_MEM_FENCE.into())
        }
        _ => dialect::orders_memory(instruction),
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
            if ty.address_space().is_none() {
                entry.load(passed, bytes, 4)
            } else if is_in_buffer && uses::is_only_read(argument.value) {
                cast(bytes)
            } else {
                // Push constants cannot be written, or indexed differently by each work-item.
                let copy = entry.stack_slot(passed, 128);
                entry.copy_bytes(copy, bytes, size, 4);
                cast(copy)
            }
        }
        // Only dead selects and casts still use a handle.
        _ => ty.poison(),
    }
}
