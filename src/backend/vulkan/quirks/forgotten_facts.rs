//! Keeps a copy of the formats and the sampler bits that clvk may forget.
//!
//! When an argument is set while a launch is queued, clvk copies the others. It copies their formats
//! and sampler bits only if the kernel takes a value, and otherwise leaves zeros, which are never
//! valid. Every setting reaches one launch before it is lost, so that launch saves it in a
//! program-scope variable.
//!
//! ```llvm
//! %bits = load i32, ptr (@k.push_constants + 12)     =>     if (%bits != 0) @k.kept = %bits
//!                                                           else            %bits = @k.kept
//! ```

use inkwell::IntPredicate::NE;
use inkwell::module::{Linkage, Module};
use inkwell::values::InstructionOpcode::Load;
use inkwell::values::{FunctionValue, GlobalValue, InstructionValue};
use ocl_reflection::{Content, Kernel, Location};

use crate::backend::vulkan::dialect::{address, after_prologue, space};
use crate::backend::vulkan::interface::draft::Draft;
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, Value, VariableExt};
use crate::opencl::space::GLOBAL;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "vulkan-forgotten-facts",
    program: "clvk 45ea290",
    fault: "forgets formats and sampler bits between launches of a kernel that takes no value",
    report: None,
};

/// Whether the kernel may come to need a variable.
pub fn may_apply(draft: &Draft) -> bool {
    let mut sizes = (0..draft.parameters.len()).filter_map(|it| draft.bytes_of(it));
    draft.fact_bytes() > 0 && sizes.next().is_none()
}

/// It must run before the program-scope variables are bound.
pub fn apply(module: &Module, kernels: &[Kernel]) {
    for kernel in kernels {
        let mut bindings = kernel.arguments.iter().flat_map(|argument| &argument.bindings);
        let takes_value = bindings.any(|it| {
            matches!(it.content, Content::Value | Content::Buffer | Content::Unused)
                && it.location.span().is_some()
        });
        if let Some(function) = module.get_function(&kernel.name).filter(|_| !takes_value) {
            keep_all(module, kernel, function);
        }
    }
}

fn keep_all<'ctx>(module: &Module<'ctx>, kernel: &Kernel, function: FunctionValue<'ctx>) {
    for binding in kernel.arguments.iter().flat_map(|argument| &argument.bindings) {
        let Location::PushConstant { offset, .. } = binding.location else { continue };
        let mut loads = function.instructions();
        loads.retain(|&load| reads_push_constant(load, offset));
        let Some(first) = loads.first() else { continue };
        let fact = keep(module, function, first.operand(0));
        loads.into_iter().for_each(|load| load.replace_with(fact));
    }
}

fn reads_push_constant(load: InstructionValue, offset: u32) -> bool {
    load.get_opcode() == Load
        && load.operand(0).ty().address_space() == Some(space::PUSH_CONSTANT)
        && load.operand(0).operands().nth(1).map_or(Some(0), Value::as_constant_int)
            == Some(offset.into())
}

/// The word is saved at the kernel's start, since this launch may never get to where it is used.
fn keep<'ctx>(
    module: &Module<'ctx>,
    function: FunctionValue<'ctx>,
    pushed: Value<'ctx>,
) -> Value<'ctx> {
    let start = after_prologue(function);
    let cursor = Cursor::before(start);
    let word = cursor.int_type(32);
    let variable = GlobalValue::zeroed(module, word, GLOBAL);
    variable.set_linkage(Linkage::Internal);
    let saved = address(variable).named(&format!("{}.kept", function.name()));

    let (given, kept) = (cursor.load(word, pushed, 4), cursor.load(word, saved, 4));
    let fact = cursor.select(cursor.icmp_by(NE, given, 0), given, kept);
    let [is_new, _] = start.branch_before(cursor.icmp(NE, fact, kept));
    Cursor::before(is_new).store(fact, saved, 4);
    fact
}
