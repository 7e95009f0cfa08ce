//! Rewrites the built-ins that the back end does not know by their OpenCL names.
//!
//! It has most of them as `__spirv_*` functions. Without this they stay imports, which no runtime
//! defines.

use super::call::Call;
use super::sync::{
    ACQUIRE, ACQUIRE_RELEASE, DEVICE, RELAXED, RELEASE, SEQUENTIAL, WORK_GROUP, emit_atomic,
    memory, scope,
};
use crate::llvm::Value;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-missing-builtins",
    program: "LLVM 22's SPIR-V back end",
    fault: "lacks the fences, to_global and its like, atomic_fetch_min and atomic_fetch_max",
    report: Some("https://github.com/llvm/llvm-project/issues/58070"),
};

pub fn rewrite<'ctx>(call: &Call<'_, 'ctx>) -> Option<Value<'ctx>> {
    match call.name {
        "__to_global" => leave_generic(call, "Global", 5),
        "__to_local" => leave_generic(call, "Local", 4),
        "__to_private" => leave_generic(call, "Private", 7),
        // A fence on both local and global memory is correct for any pointer.
        "get_fence" => Some(call.int(3)).filter(|flags| flags.ty() == call.result()),
        "mem_fence" => fence(call, ACQUIRE_RELEASE),
        "read_mem_fence" => fence(call, ACQUIRE),
        "write_mem_fence" => fence(call, RELEASE),
        name => fetch_extreme(call, name.strip_prefix("atomic_fetch_")?),
    }
}

fn fence<'ctx>(call: &Call<'_, 'ctx>, order: u64) -> Option<Value<'ctx>> {
    let arguments = [call.int(WORK_GROUP), call.int(order | memory(*call.arguments.first()?))];
    call.forward("__spirv_MemoryBarrier", "ii", &arguments)
}

/// Rewrites `to_global`, `to_local` or `to_private`. `class` is the SPIR-V storage class of
/// `space`.
fn leave_generic<'ctx>(call: &Call<'_, 'ctx>, space: &str, class: u64) -> Option<Value<'ctx>> {
    let name = format!("__spirv_GenericCastToPtrExplicit_To{space}");
    call.forward(&name, "PU3AS4ci", &[*call.arguments.first()?, call.int(class)])
}

/// Rewrites OpenCL 2.0's `atomic_fetch_min` and `atomic_fetch_max`.
fn fetch_extreme<'ctx>(call: &Call<'_, 'ctx>, operation: &str) -> Option<Value<'ctx>> {
    let (_, rest) = call.parameters.split_once("_Atomic")?;
    let code = rest.chars().next().filter(|code| "ijlm".contains(*code))?;
    let instruction = match (operation.trim_end_matches("_explicit"), code) {
        ("min", 'i' | 'l') => "SMin",
        ("min", _) => "UMin",
        ("max", 'i' | 'l') => "SMax",
        ("max", _) => "UMax",
        _ => return None,
    };
    let order = match call.arguments.get(2).and_then(|order| order.as_constant_int()) {
        Some(0) => RELAXED,
        Some(2) => ACQUIRE,
        Some(3) => RELEASE,
        Some(4) => ACQUIRE_RELEASE,
        _ => SEQUENTIAL,
    };
    let scope = call.arguments.get(3).map_or(DEVICE, |&given| scope(given));
    emit_atomic(call, instruction, code, &[scope, order], call.arguments.get(1..2)?)
}
