//! A conversion with `_sat` must turn NaN into 0, so the caller does that first.
//!
//! ```llvm
//! @convert_int_sat(%x)     =>     @convert_int_sat(select (fcmp uno %x, %x), 0.0, %x)
//! ```

use inkwell::FloatPredicate::UNO;
use inkwell::module::Module;
use inkwell::values::{FunctionValue, InstructionOpcode::Select};

use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, Value, demangle};
use crate::options::Options;
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "libclc-saturated-nan",
    program: "libclc 22",
    fault: "leaves the result of a saturating conversion of NaN undefined",
    report: None,
};

pub fn run(module: &Module, options: &Options) {
    if !QUIRK.is_on(options) {
        return;
    }
    let saturates = |function: &FunctionValue| {
        let name = demangle(&function.name());
        name.starts_with("convert_") && name.contains("_sat") && function.count_params() == 1
    };
    for call in module.get_functions().filter(saturates).flat_map(FunctionExt::call_sites) {
        let (cursor, number) = (Cursor::before(call), call.operand(0));
        if number.ty().lanes().0.float_width().is_some() && !is_guarded(number) {
            let is_nan = cursor.is_nan(number);
            call.replace_operand(0, cursor.select(is_nan, number.ty().null(), number));
        }
    }
}

/// Whether it has its select already. Vulkan links libclc twice if the first round brings intrinsics.
fn is_guarded(number: Value) -> bool {
    let select = number.made_by(Select);
    select.is_some_and(|select| {
        let tests_for_nan = select.operand(0).as_instruction().is_some_and(|test| {
            test.get_fcmp_predicate() == Some(UNO) && test.operand(0) == select.operand(2)
        });
        tests_for_nan && select.operand(1) == number.ty().null()
    })
}
