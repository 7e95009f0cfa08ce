//! `vulkan-lower-memory`: removes pointers.
//!
//! Every buffer, variable and stack slot becomes an array of words, and every pointer the [number
//! of an object and a byte offset](pointers). Memory then has no types, so unions, casts and
//! `vload` need no special handling. With physical addresses, all buffers together are one object.
//!
//! ```llvm
//! %p = select i1 %c, ptr @a, ptr @b          %tag = select i1 %c, i32 1, i32 2
//! %q = getelementptr float, ptr %p, %i  =>   %offset = mul i32 %i, 4
//! %x = load float, ptr %q                    %x = bitcast(%tag == 1 ? @a[%offset >> 2]
//!                                                                   : @b[%offset >> 2])
//! ```

mod access;
mod aliasing;
mod buffers;
mod comparisons;
mod indices;
mod narrow_locals;
mod numbers;
mod objects;
mod pointers;
mod tags;
pub mod targets;
mod views;
mod wide_locals;

use std::collections::HashSet;

use inkwell::module::Module;
use inkwell::values::FunctionValue;
use ocl_reflection as reflection;

use self::access::Accesses;
use self::objects::Arrays;
use self::pointers::Pointers;
use self::views::Views;
use crate::analysis::calls::{with_callees, with_callers};
use crate::analysis::kernel::Kernel;
use crate::backend::vulkan::dialect::publishes_writes;
use crate::backend::vulkan::interface::Interface;
use crate::backend::vulkan::profile::Profile;
use crate::backend::vulkan::quirks::odd_records;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, expand_constant_expressions};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-lower-memory",
    summary: "turn pointers into indices of arrays of words",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = &*Profile::of(session);
    let (mut arrays, views) = (Arrays::new(module, profile.addresses), Views::new(module, profile));
    Interface::with(session, |interface, session| {
        let compared = session.for_each_function(module, |kernel, function| {
            lower(
                &mut arrays,
                &views,
                kernel,
                interface.kernel(&function.name()),
                function,
                profile,
            )
        });
        wide_locals::redirect(module, &views.wide_locals());
        interface
            .ask_for_equal_buffers(|name| compared.get(name).map_or(Vec::new(), |it| it.concat()));
        Ok(())
    })
}

/// Returns the positions of the arguments for which the host must say whether they are one buffer.
fn lower<'ctx>(
    arrays: &mut Arrays<'_, 'ctx>,
    views: &Views<'_, 'ctx>,
    kernel: &Kernel<'ctx>,
    described: Option<&reflection::Kernel>,
    function: FunctionValue<'ctx>,
    profile: &Profile,
) -> Result<Vec<usize>> {
    let module = arrays.module;
    let data = module.target_data();
    function.remove_unreachable_blocks();
    expand_constant_expressions(function);
    if profile.avoids.odd_records {
        odd_records::apply(function, &data);
    }
    function.instructions().into_iter().for_each(|old| access::move_as_integer(old, &data));
    expand_constant_expressions(function);

    let mut code = function.instructions();
    let mut pointers =
        Pointers::trace(arrays, kernel, described, &code, profile.host.reports_equal_buffers)?;
    code.retain(|old| old.accessed_pointer().is_some());
    code.iter().try_for_each(|&old| access::check(kernel, &pointers, old))?;
    pointers.compute(arrays, function);
    let is_coherent = pointers.targets.device.is_some() && may_publish(function);
    let narrow_locals = narrow_locals::choose(&code, &pointers, &data, &profile.integer_bytes);
    let accesses = Accesses { views, data: &data, is_coherent, narrow_locals };
    // The accesses are taken last to first, because splitting a block moves all that follows.
    code.into_iter().rev().for_each(|old| accesses.lower(old, &pointers));
    let compared = pointers.identities.keys().map(|object| pointers.arguments[object]).collect();
    indices::divide(function, &pointers.steps);
    pointers.erase();
    aliasing::decorate(function, |name| views.origin(name));
    Ok(compared)
}

/// Whether any kernel that reaches the function has a barrier or a fence for the device's memory.
fn may_publish(function: FunctionValue) -> bool {
    let related = with_callers([function]).into_iter().flat_map(with_callees);
    HashSet::<_>::from_iter(related)
        .into_iter()
        .flat_map(FunctionExt::instructions)
        .any(publishes_writes)
}
