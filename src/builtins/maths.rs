//! Finds and replaces calls of maths functions, be they LLVM's intrinsics or OpenCL's built-ins.

use inkwell::module::Module;
use inkwell::values::{InstructionOpcode, InstructionValue};

use crate::ir::{self, Cursor};
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Value};
use crate::opencl::{function_name, mangle};

/// Intrinsics that have an OpenCL function of the same name.
pub const TRANSCENDENTAL: [&str; 17] = [
    "exp", "exp2", "exp10", "log", "log2", "log10", "pow", "sin", "cos", "tan", "asin", "acos",
    "atan", "atan2", "sinh", "cosh", "tanh",
];

/// The calls of the intrinsics `llvm.NAME.*`, each with its name.
pub fn calls<'ctx>(
    module: &Module<'ctx>,
    names: &[&'static str],
) -> Vec<(InstructionValue<'ctx>, &'static str)> {
    let mut found = Vec::new();
    for function in module.get_functions().filter(|function| function.get_intrinsic_id() != 0) {
        let symbol = function.name();
        if let Some(&name) = names.iter().find(|&&name| symbol.split('.').nth(1) == Some(name)) {
            found.extend(function.call_sites().into_iter().map(|call| (call, name)));
        }
    }
    found
}

/// Replaces a floating-point operation by `scalar` on each lane. Halves are given as floats.
pub fn replace_lanes<'ctx>(
    operation: InstructionValue<'ctx>,
    scalar: impl Fn(&Cursor<'ctx>, &[Value<'ctx>]) -> Value<'ctx>,
) {
    let ty = operation.value().ty();
    let (lane, count) = ty.lanes();
    let Some(width) = lane.float_width() else {
        return;
    };
    let operands = match operation.get_opcode() {
        InstructionOpcode::Call => operation.arguments(),
        _ => operation.value().operands().collect(),
    };
    ir::replace(operation, |cursor| {
        let wide = if width < 32 { cursor.float_type() } else { lane };
        let operands: Vec<_> = operands.into_iter().map(|operand| cursor.parts(operand)).collect();
        let results = (0..count as usize).map(|index| {
            let widen = |lanes: &Vec<_>| cursor.resize_float(lanes[index], wide);
            cursor.resize_float(scalar(cursor, &Vec::from_iter(operands.iter().map(widen))), lane)
        });
        cursor.join(ty, &Vec::from_iter(results))
    });
}

/// Calls the overload of an OpenCL function that takes these floats or doubles.
pub fn call_builtin<'ctx>(
    module: &Module<'ctx>,
    cursor: &Cursor<'ctx>,
    name: &str,
    operands: &[Value<'ctx>],
) -> Value<'ctx> {
    let ty = operands[0].ty();
    let code = if ty.float_width() == Some(64) { "d" } else { "f" };
    let function = module.declare_for(&mangle(name, &code.repeat(operands.len())), ty, operands);
    // The module may have declared it wrongly, which is reported when it is linked.
    cursor.builder.call_as(function, ty, operands)
}

/// Replaces an intrinsic that takes a number and an integer power by the OpenCL function `name`.
/// Halves are given as floats.
pub fn replace_with_power(module: &Module, intrinsic: &'static str, name: &str) {
    for (call, _) in calls(module, &[intrinsic]) {
        let (ty, exponents) = (call.value().ty(), call.operand(1));
        let (lane, power) = (ty.lanes().0, exponents.ty().lanes().0);
        let Some(width) = lane.float_width().filter(|_| power.int_width() == Some(32)) else {
            continue;
        };
        ir::replace(call, |cursor| {
            let (wide, code) = if width == 64 { (lane, "di") } else { (cursor.float_type(), "fi") };
            let function = module.declare(&mangle(name, code), wide, &[wide, power]);
            // `llvm.powi` has one exponent for all lanes.
            let exponent = |lane| cursor.part(exponents, lane % exponents.ty().lanes().1);
            let scale = |(index, number)| {
                let operands = [cursor.resize_float(number, wide), exponent(index)];
                cursor.resize_float(cursor.builder.call_as(function, wide, &operands), lane)
            };
            cursor.join(ty, &Vec::from_iter((0..).zip(cursor.parts(call.operand(0))).map(scale)))
        });
    }
}

/// The calls of built-ins that return floating-point numbers of this `width`, each with the name
/// that it has in the source.
pub fn builtin_calls<'ctx>(
    module: &Module<'ctx>,
    width: u32,
) -> Vec<(InstructionValue<'ctx>, String)> {
    let mut found = Vec::new();
    for function in module.get_functions().filter(|function| !function.is_defined()) {
        let symbol = function.name();
        let name = function_name(&symbol);
        if name != symbol && function.return_type().lanes().0.float_width() == Some(width) {
            found.extend(function.call_sites().into_iter().map(|call| (call, name.to_owned())));
        }
    }
    found
}

/// Makes a call of a built-in go to the overload of `name` that has the same parameters.
pub fn redirect<'ctx>(module: &Module<'ctx>, call: InstructionValue<'ctx>, name: &str) {
    let symbol = call.callee().expect("the call is direct").name();
    let Some(parameters) = symbol.strip_prefix(&mangle(function_name(&symbol), "")) else { return };
    let (ty, arguments) = (call.value().ty(), call.arguments());
    let function = module.declare_for(&mangle(name, parameters), ty, &arguments);
    // The module may have declared it wrongly, which is reported when it is linked.
    ir::replace(call, |cursor| cursor.builder.call_as(function, ty, &arguments));
}
