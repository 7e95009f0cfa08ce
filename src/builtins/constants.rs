//! Computes the common maths functions of literal floats at compile time.
//!
//! LLVM cannot fold the libraries' code for them, which has the device's instructions in it.
//!
//! ```llvm
//! call float @_Z3powff(float 2.0, float -16.0)     =>     float 0x3EF0000000000000
//! ```

use inkwell::module::Module;

use super::maths::builtin_calls;
use crate::ir::Cursor;
use crate::llvm::{InstructionExt, Value};

/// This must run before the libraries are linked.
pub fn fold(module: &Module) {
    for (call, name) in builtin_calls(module, 32) {
        let (ty, operands) = (call.value().ty(), call.arguments());
        let operands: Option<Vec<_>> = operands.into_iter().map(normal_float).collect();
        let result = operands.and_then(|operands| compute(&name, &operands)).map(|x| x as f32);
        // What becomes of other numbers depends on the device and on the options.
        if let Some(result) = result.filter(|x| x.is_normal() && ty.float_width() == Some(32)) {
            call.replace_with(Cursor::before(call).float(ty, result.into()));
        }
    }
}

fn normal_float(x: Value) -> Option<f64> {
    x.as_constant_float().filter(|&it| x.ty().float_width() == Some(32) && (it as f32).is_normal())
}

fn compute(name: &str, operands: &[f64]) -> Option<f64> {
    Some(match (name, operands) {
        ("pow", &[x, y]) => x.powf(y),
        ("exp", [x]) => x.exp(),
        ("exp2", [x]) => x.exp2(),
        ("log", [x]) => x.ln(),
        ("log2", [x]) => x.log2(),
        ("log10", [x]) => x.log10(),
        ("sqrt", [x]) => x.sqrt(),
        ("cbrt", [x]) => x.cbrt(),
        ("sin", [x]) => x.sin(),
        ("cos", [x]) => x.cos(),
        ("tan", [x]) => x.tan(),
        ("atan", [x]) => x.atan(),
        _ => return None,
    })
}
