//! `set-image-metadata`: gives a push-constant slot to each image format that a kernel asks for,
//! and to each sampler argument with which it reads a 3D image. clspv's SPIR-V writer turns the
//! tagged calls into loads of those slots.
//!
//! ```llvm
//!                                     @__push_constants = global { ..., { i32, i32 } }
//! define void @k(%image, %s) {        define void @k(%image, %s)
//!                                         !push_constants_image_channel !{0, 0, 0}
//!                                         !push_constants_sampler_mask !{1, 1} {
//!   @get_image_channel_order(%image)    @get_image_channel_order(%image)              ; slot 0
//!                                 =>    %mask = @clspv.get_normalized_sampler_mask()  ; slot 1
//!                                       %scaled = ... %at, %mask, @get_image_dim(%image) ...
//!   @read_imagef(%image, %s, %at)       @read_imagef(%image, %s, %scaled)
//! ```

mod block;
mod calls;
mod check;
mod dynamic;
mod metadata;

use inkwell::module::Module;

use self::block::Block;
use self::calls::Calls;
use self::dynamic::DynamicReads;
use crate::analysis::access::{self, Operation, SamplerRef};
use crate::analysis::kernel::Kernel;
use crate::diagnostic::Result;
use crate::legalize::rescale::{self, Settings};
use crate::legalize::slots::{SLOT_SIZE, Slots, may_need_slot, may_use_slot};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};
use crate::resolve::handles::resolve_handles;

const PARAMETERS: &[&str] = &[NO_SPLAT, "max-pushconstant-size=N"];
const NO_SPLAT: &str = "no-splat";
const LIMIT: &str = "max-pushconstant-size=";
/// The bytes of push constants that every Vulkan device has.
const DEFAULT_LIMIT: u64 = 128;

pub static PASS: Pass = Pass {
    name: "set-image-metadata",
    summary: "give image formats and sampler masks push constants, as clspv does",
    run: Run::WithParameters(PARAMETERS, run),
};

fn run(module: &Module, session: &mut Session, parameters: &[&str]) -> Result<()> {
    check::module(module)?;
    let block = Block::find(module)?;
    let calls = Calls { module, splat: !parameters.contains(&NO_SPLAT) };
    let limit = parameters.iter().rev().find_map(|w| w.strip_prefix(LIMIT)?.parse().ok());
    let limit = limit.unwrap_or(DEFAULT_LIMIT);

    let dynamic = DynamicReads::find(module);
    resolve_handles(module, session, may_need_slot, check::callers_of_unknown_overloads(module));
    // Reads of other images matter only if they can share a sampler that has a mask.
    let has_mask = session.for_each_kernel(module, |kernel| {
        Ok(Slots::assign(&access::operations(kernel, may_need_slot)?).samplers().next().is_some())
    });
    let selected = if has_mask.contains(&true) { may_use_slot } else { may_need_slot };
    resolve_handles(module, session, selected, Vec::new());

    let counts = session.for_each_kernel(module, |kernel| {
        let operations = access::operations(kernel, selected)?;
        let slots = Slots::assign(&operations);
        check::kernel(kernel, &slots)?;
        check_limit(kernel, &slots, block.slots_offset(), limit)?;
        if !metadata::is_recorded(kernel, &operations, &slots)? {
            metadata::record(kernel, &slots);
            operations
                .iter()
                .try_for_each(|operation| lower(operation, &slots, &calls, &dynamic))?;
        }
        Ok(slots.all().len())
    });
    drop(dynamic);
    if session.has_failed() || counts.is_empty() {
        return Ok(());
    }
    block.reserve(counts.into_iter().max().unwrap_or(0));
    check::helpers(module)
}

fn check_limit(kernel: &Kernel, slots: &Slots, offset: u64, limit: u64) -> Result<()> {
    let own = SLOT_SIZE * slots.all().len() as u64;
    let total = offset.saturating_add(own);
    if own == 0 || total <= limit {
        return Ok(());
    }
    let error = kernel
        .error(format!("it needs {total} bytes of push constants; the limit is {limit}"))
        .note(format!("image formats and sampler masks take {own} of them"))
        .help(format!(
            "pass plain arguments in a buffer, or give the device's limit: \
             set-image-metadata<{LIMIT}{total}>"
        ));
    Err(error.into())
}

fn lower<'ctx>(
    operation: &Operation<'ctx>,
    slots: &Slots,
    calls: &Calls<'_, 'ctx>,
    dynamic: &DynamicReads,
) -> Result<()> {
    let call = operation.call;
    let settings = match (slots.number_for(operation), operation.sampler) {
        (Some(slot), None) => {
            metadata::tag(call, metadata::GETTER_SLOT, slot);
            return Ok(());
        }
        (Some(slot), Some(_)) => Settings::Slot(slot),
        (None, Some(SamplerRef::Literal(sampler)))
            if !sampler.normalized && dynamic.contains(call) =>
        {
            calls.normalize_literal(call, sampler)?;
            Settings::Known(sampler.filter)
        }
        (None, _) => return Ok(()),
    };
    calls.set_coordinate(call, rescale::coordinate(operation, settings, calls));
    Ok(())
}
