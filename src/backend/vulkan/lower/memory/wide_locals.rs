//! Moves a `local` variable that has a 64-bit atomic on it into its array of `i64`.
//!
//! Two `local` arrays cannot share their memory, as two views of a buffer do. So each access of a
//! word becomes one of the 64 bits around it, and a write must keep the other half:
//!
//! ```llvm
//! store i32 %x, ptr @words[%i]     =>     do %old = load @longs[%i / 2]
//!                                         until cmpxchg @longs[%i / 2], %old, (%old with %x in it)
//! ```

use std::collections::HashMap;

use inkwell::AtomicOrdering::{Monotonic, NotAtomic, Unordered};
use inkwell::AtomicRMWBinOp;
use inkwell::IntPredicate::EQ;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;

use crate::backend::vulkan::dialect;
use crate::ir::{self, Cursor};
use crate::legalize::atomics;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, MemoryExt, ModuleExt, Value};

/// `views` has the array of `i64` for each array of words that is to go.
pub fn redirect<'ctx>(module: &Module<'ctx>, views: &HashMap<Value<'ctx>, Value<'ctx>>) {
    for function in module.definitions().into_iter().filter(|_| !views.is_empty()) {
        for access in function.instructions() {
            atomics::replace_wrapping_step(access);
            let Some((words, index)) = dialect::element_of(access) else { continue };
            let Some(&view) = views.get(&words) else { continue };
            let cursor = Cursor::before(access);
            let (long, pair) = (cursor.int_type(64), cursor.op_by(LShr, index, 1));
            let shift = cursor.resize(cursor.op_by(Shl, cursor.op_by(And, index, 1), 5), 64);
            let half = Half { pointer: cursor.builder.element(long, view, pair), shift };
            match access.get_opcode() {
                Load => {
                    let whole = cursor.load(long, half.pointer, 8);
                    let whole = ir::with_ordering(whole, access.ordering());
                    access.replace_with(half.within(&cursor, whole));
                }
                // This operation stays as it is, for `vulkan-verify` to refuse.
                AtomicRMW if dialect::atomic_opcode(access).is_none() => {}
                _ => half.update(module, access),
            }
        }
        function.remove_unreachable_blocks();
    }
}

/// One word of an `i64`.
struct Half<'ctx> {
    pointer: Value<'ctx>,
    shift: Value<'ctx>,
}

impl<'ctx> Half<'ctx> {
    fn within(&self, cursor: &Cursor<'ctx>, whole: Value<'ctx>) -> Value<'ctx> {
        cursor.resize(cursor.op(LShr, whole, self.shift), 32)
    }

    /// The caller must remove the unreachable block that this leaves behind.
    fn update(&self, module: &Module<'ctx>, access: InstructionValue<'ctx>) {
        let always = Value::of(access.value().ty().context().bool_type().const_all_ones());
        let [end, _] = access.branch_before(always);
        let cursor = Cursor::before(end);
        let whole = ir::with_ordering(cursor.load(cursor.int_type(64), self.pointer, 8), Monotonic);
        let old = self.within(&cursor, whole);
        let (new, result) = outcome(module, &cursor, access, old);
        let change = cursor.op(Shl, cursor.resize(cursor.op(Xor, old, new), 64), self.shift);
        let ordering = match access.ordering() {
            NotAtomic | Unordered => Monotonic,
            ordering => ordering,
        };
        let found =
            cursor.compare_exchange(self.pointer, [whole, cursor.op(Xor, whole, change)], ordering);
        let is_done = cursor.part(found, 1).as_int().expect("cmpxchg returns an i1");
        let branch = cursor.builder.build_conditional_branch(is_done, access.block(), end.block());
        branch.expect("the builder has a position");
        end.erase_from_basic_block();
        match result {
            Some(result) => access.replace_with(result),
            None => access.erase_from_basic_block(),
        }
    }
}

/// The word that an access leaves where it found `old`, and its own result.
fn outcome<'ctx>(
    module: &Module<'ctx>,
    cursor: &Cursor<'ctx>,
    access: InstructionValue<'ctx>,
    old: Value<'ctx>,
) -> (Value<'ctx>, Option<Value<'ctx>>) {
    let x = access.operand(1);
    let extreme = |name| cursor.intrinsic(module, name, &[old, x]);
    let new = match access.get_atomic_rmw_bin_op() {
        None if access.get_opcode() == Store => return (access.operand(0), None),
        None => {
            let is_expected = cursor.icmp(EQ, old, x);
            let result = cursor.join(access.value().ty(), &[old, is_expected]);
            return (cursor.select(is_expected, access.operand(2), old), Some(result));
        }
        Some(AtomicRMWBinOp::Add) => cursor.op(Add, old, x),
        Some(AtomicRMWBinOp::Sub) => cursor.op(Sub, old, x),
        Some(AtomicRMWBinOp::And) => cursor.op(And, old, x),
        Some(AtomicRMWBinOp::Or) => cursor.op(Or, old, x),
        Some(AtomicRMWBinOp::Xor) => cursor.op(Xor, old, x),
        Some(AtomicRMWBinOp::Min) => extreme("smin"),
        Some(AtomicRMWBinOp::Max) => extreme("smax"),
        Some(AtomicRMWBinOp::UMin) => extreme("umin"),
        Some(AtomicRMWBinOp::UMax) => extreme("umax"),
        Some(_) => x,
    };
    (new, Some(old))
}
