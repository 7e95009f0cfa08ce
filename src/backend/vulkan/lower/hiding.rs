//! `vulkan-hide-values`: keeps a driver from simplifying arithmetic in ways that OpenCL forbids.
//!
//! Hardware computes with infinities, NaNs and negative zeros in any case. But unless a kernel asks
//! for them, which clvk does not allow, a driver's optimiser may take `x * 0` and `x - x` for zero.
//! It cannot if it does not know the operands, so they are mixed with a zero that it cannot see.
//!
//! ```llvm
//! fmul float %x, 0.0     =>     fmul float %x, bitcast(%zero)
//! fsub float %a, %b      =>     @vulkan.multiply_add(%b, bitcast(%zero | bits(-1.0)), %a)
//! sitofp i32 %i          =>     sitofp(%i | %zero)        ; it may learn that %i is 0
//! ```
//!
//! In every mode a driver may take `(float)(int)x` for `trunc(x)`, which can be a negative zero. So
//! an integer that comes from a float and may become one again is hidden too.

use std::collections::{HashMap, HashSet};

use inkwell::IntPredicate::UGT;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FastMathFlags, FunctionValue, InstructionValue};

use super::accuracy::is_finite;
use crate::backend::vulkan::dialect::{Primitive, hidden_zero, space};
use crate::backend::vulkan::profile::Profile;
use crate::diagnostic::Result;
use crate::ir::Cursor;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, MemoryExt, ModuleExt, Value};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// How far to look for the origin of a float's bits. A double is a few steps from its two words.
const MAX_DEPTH: u32 = 5;

pub static PASS: Pass = Pass {
    name: "vulkan-hide-values",
    summary: "keep the driver from simplifying away infinities, NaNs and signs of zero",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let profile = Profile::of(session);
    for function in module.definitions() {
        let mut hider = Hider::new(module, function, &profile);
        let code = function.instructions();
        let mut convertible = integers_that_become_floats(&code);
        convertible.retain(|source| matches!(source.get_opcode(), FPToSI | FPToUI));
        convertible.into_iter().for_each(|conversion| hider.hide_result(conversion));
        function.instructions().into_iter().for_each(|it| hider.protect(it));
        hider.replaced.into_iter().for_each(InstructionValue::erase_from_basic_block);
    }
    Ok(())
}

/// The instructions whose results may reach a conversion to a float, in their order.
fn integers_that_become_floats<'ctx>(
    code: &[InstructionValue<'ctx>],
) -> Vec<InstructionValue<'ctx>> {
    let mut pending = Vec::new();
    for &user in code {
        // A driver sees through calls, and through memory that is not shared.
        let passes_on = match user.get_opcode() {
            SIToFP | UIToFP | Return => true,
            Store => is_private(user.operand(1)),
            _ => user.callee().is_some_and(|callee| callee.is_defined()),
        };
        if passes_on {
            pending.extend(user.value().operands());
        }
    }
    let mut reached = HashSet::new();
    while let Some(value) = pending.pop() {
        if let Some(source) = value.as_instruction()
            && value.ty().lanes().0.int_width() > Some(1)
            && !is_hidden(value)
            && reached.insert(source)
        {
            pending.extend(value.operands());
        }
    }
    code.iter().copied().filter(|it| reached.contains(it)).collect()
}

fn is_private(pointer: Value) -> bool {
    matches!(pointer.ty().address_space(), Some(space::FUNCTION | space::PRIVATE))
}

fn is_hidden(integer: Value) -> bool {
    let source = integer.made_by(Or);
    let mask = source.and_then(|it| it.operand(1).as_instruction());
    let zero = match mask {
        Some(cast) if matches!(cast.get_opcode(), ZExt | Trunc) => cast.operand(0).as_instruction(),
        _ => mask,
    };
    zero.and_then(Primitive::of) == Some(Primitive::HiddenZero)
}

/// Whether a driver may find an integer to be a constant, once it has inlined and unrolled.
fn may_become_constant(integer: Value, depth: u32) -> bool {
    let Some(source) = integer.as_instruction() else { return true };
    let may = |operand| depth < MAX_DEPTH && may_become_constant(operand, depth + 1);
    match source.get_opcode() {
        // A truth value is a choice between two constants.
        Phi | ICmp | FCmp => true,
        Load => is_private(source.operand(0)),
        Select => may(source.operand(1)) || may(source.operand(2)),
        Mul | And | Shl | LShr | AShr | UDiv | SDiv | URem
            if source.value().ty().int_width() > Some(1) =>
        {
            // Either side may be the zero that decides.
            integer.operands().filter(|it| !it.is_constant()).any(may)
        }
        Call => match Primitive::of(source) {
            Some(
                Primitive::Sample
                | Primitive::Read
                | Primitive::Load
                | Primitive::GlobalId
                | Primitive::GroupId,
            ) => false,
            _ => source.intrinsic().is_none() || source.arguments().into_iter().all(may),
        },
        _ => integer.operands().all(may),
    }
}

/// Whether the source has left the driver free to simplify an operation.
fn is_waived(operation: InstructionValue) -> bool {
    operation.has_fast_math_flags(FastMathFlags::AllowReassoc)
        || (is_finite(operation) && operation.has_fast_math_flags(FastMathFlags::NoSignedZeros))
}

struct Hider<'a, 'ctx> {
    module: &'a Module<'ctx>,
    profile: &'a Profile,
    /// At the start of the function, where the hidden constants are made.
    entry: Cursor<'ctx>,
    zero: Option<Value<'ctx>>,
    constants: HashMap<Value<'ctx>, Value<'ctx>>,
    /// The instructions whose operands have been hidden.
    visited: HashSet<InstructionValue<'ctx>>,
    /// These are erased last, since `entry` may be at one of them.
    replaced: Vec<InstructionValue<'ctx>>,
}

impl<'a, 'ctx> Hider<'a, 'ctx> {
    fn new(module: &'a Module<'ctx>, function: FunctionValue<'ctx>, profile: &'a Profile) -> Self {
        let (constants, visited, replaced) = Default::default();
        Self {
            module,
            profile,
            entry: Cursor::at_entry(function),
            zero: None,
            constants,
            visited,
            replaced,
        }
    }

    fn protect(&mut self, operation: InstructionValue<'ctx>) {
        let profile = self.profile;
        let is_at_risk = |x: Value| {
            x.ty().float_width().is_some_and(|bits| !profile.mode(bits).keeps_special_values)
        };
        if is_waived(operation) {
            return;
        }
        if !operation.value().operands().any(is_at_risk) {
            if profile.avoids.zero_divisions && operation.get_opcode() == FDiv {
                // Both operands may have been scaled.
                let sources = operation.value().operands().filter_map(Value::as_instruction);
                let scalings = Vec::from_iter(sources.filter(|it| it.get_opcode() == FMul));
                scalings.into_iter().chain([operation]).for_each(|it| self.hide_sources(it));
            }
            return;
        }
        let computes = match (operation.get_opcode(), Primitive::of(operation)) {
            (_, Some(Primitive::IsNan)) => {
                operation.value().replace_uses_with(has_bits_of_nan(operation));
                return self.replaced.push(operation);
            }
            (FAdd | FSub | FMul | FDiv | FCmp | Return, _) => true,
            (Call, primitive) => {
                primitive == Some(Primitive::MultiplyAdd)
                    || operation.intrinsic().is_some_and(|name| name == "fmuladd")
                    || operation.callee().is_some_and(|callee| callee.is_defined())
            }
            _ => false,
        };
        if computes {
            self.hide_sources(operation);
            self.separate_operands(operation);
        }
    }

    /// Hides each float that reaches `user` unchanged, and that a driver may know to be special.
    fn hide_sources(&mut self, user: InstructionValue<'ctx>) {
        let mut pending = vec![user];
        while let Some(user) = pending.pop() {
            if !self.visited.insert(user) {
                continue;
            }
            for (index, value) in Vec::from_iter(user.value().operands().enumerate()) {
                if value.ty().lanes().0.float_width().is_none() {
                    continue;
                }
                let Some(source) = value.as_instruction() else {
                    // When a loop is unrolled, any constant may cancel another.
                    let is_exposed = |x: f64| !x.is_normal() || user.get_opcode() == Phi;
                    if value.as_constant_float().is_some_and(is_exposed) {
                        user.replace_operand(index, self.constant(value));
                    }
                    continue;
                };
                match source.get_opcode() {
                    SIToFP | UIToFP | BitCast => self.hide_integer(source),
                    Phi | Select | FNeg | FPExt | FPTrunc | ExtractElement | InsertElement => {
                        pending.push(source)
                    }
                    _ => pending.extend(source.intrinsic().map(|_| source).filter(passes_zero)),
                }
            }
        }
    }

    /// Hides the operand of a conversion or a bitcast.
    fn hide_integer(&mut self, cast: InstructionValue<'ctx>) {
        let integer = cast.operand(0);
        let is_exposed = || may_become_constant(integer, 0) || cast.signed_bits(integer) <= 2;
        let Some(width) = integer.ty().int_width().filter(|_| is_exposed() && !is_hidden(integer))
        else {
            return;
        };
        let cursor = Cursor::before(cast);
        let wide = cursor.resize_as(integer, width.max(32), cast.get_opcode() == SIToFP);
        cast.replace_operand(0, self.mix(&cursor, if width == 1 { wide } else { integer }));
    }

    fn hide_result(&mut self, conversion: InstructionValue<'ctx>) {
        let cursor = Cursor::after(conversion);
        let copy = cursor.builder.copy(conversion).value();
        let hidden = self.mix(&cursor, copy);
        conversion.value().replace_uses_with(hidden);
        self.replaced.push(conversion);
    }

    /// Keeps a driver from cancelling two operands that turn out to be the same value.
    fn separate_operands(&mut self, operation: InstructionValue<'ctx>) {
        let opcode = operation.get_opcode();
        if !matches!(opcode, FAdd | FSub | FDiv | FCmp) || is_finite(operation) {
            return;
        }
        let (a, b) = (operation.operand(0), operation.operand(1));
        let is_negation = |x: Value| x.as_instruction().is_some_and(|it| it.get_opcode() == FNeg);
        let factor = match opcode {
            _ if a.is_constant() || b.is_constant() => return,
            FSub => -1.0,
            FAdd if is_negation(a) || is_negation(b) => 1.0,
            FDiv | FCmp if a == b => {
                let cursor = Cursor::before(operation);
                let one = self.constant(cursor.float(a.ty(), 1.0));
                return operation.replace_operand(1, cursor.op(FMul, b, one));
            }
            _ => return,
        };
        // On a GPU this costs no more than the sum, and its product is exact.
        let cursor = Cursor::before(operation);
        let operands = [b, self.constant(cursor.float(a.ty(), factor)), a];
        let sum = Primitive::MultiplyAdd.call(self.module, &cursor, a.ty(), &operands);
        operation.value().replace_uses_with(sum);
        self.replaced.push(operation);
    }

    /// A constant that a float cannot hold stays as it is.
    fn constant(&mut self, plain: Value<'ctx>) -> Value<'ctx> {
        let fits =
            |x: &f64| x.is_nan() || (f64::from(*x as f32) == *x && !(*x as f32).is_subnormal());
        let Some(number) = plain.as_constant_float().filter(fits) else { return plain };
        if let Some(&known) = self.constants.get(&plain) {
            return known;
        }
        let (zero, entry) = (self.zero(), &self.entry);
        let bits = match plain.constant_bits() {
            Some(bits) if plain.ty().float_width() == Some(32) => bits as u32,
            _ => (number as f32).to_bits(),
        };
        let float = entry.cast(BitCast, entry.op(Or, entry.word(bits), zero), entry.float_type());
        let hidden = entry.resize_float(float, plain.ty());
        self.constants.insert(plain, hidden);
        hidden
    }

    fn mix(&mut self, cursor: &Cursor<'ctx>, integer: Value<'ctx>) -> Value<'ctx> {
        let width = integer.ty().int_width().expect("the value is an integer");
        cursor.op(Or, integer, cursor.resize(self.zero(), width))
    }

    fn zero(&mut self) -> Value<'ctx> {
        *self.zero.get_or_insert_with(|| hidden_zero(self.module, &self.entry, 0))
    }
}

fn passes_zero(call: &InstructionValue) -> bool {
    call.intrinsic().is_some_and(|it| matches!(&*it, "fabs" | "floor" | "ceil" | "trunc"))
}

fn has_bits_of_nan(test: InstructionValue) -> Value {
    let (cursor, x) = (Cursor::before(test), test.operand(0));
    let infinity = cursor.float(x.ty(), f64::INFINITY);
    let [size, limit] = [x, infinity].map(|it| cursor.op_by(Shl, cursor.bits(it), 1));
    cursor.icmp(UGT, size, limit)
}
