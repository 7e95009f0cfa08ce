//! Hides `printf` from the back end when it writes a binary.
//!
//! To check the format's address space, the back end looks its register up in the module's last
//! function, whichever function has the call, and may abort on what it finds. So each call goes to
//! its own undefined placeholder function, which we turn into `printf` in the binary.
//!
//! This finds `printf` by the name that `spirv-printf-format` gives it.

use inkwell::builder::Builder;
use inkwell::module::Module;
use ocl_reflection::words::{Binary, Instruction, decode};
use rspirv::spirv::{Op, OpenclStd100Op};

use super::builtins::printf_format::SYMBOL;
use crate::backend::spirv::emit::imports::replace_import;
use crate::backend::spirv::isa::SPIR_FUNC;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt};
use crate::opencl::{function_name, mangle};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-printf-check",
    program: "LLVM 22's SPIR-V back end",
    fault: "can abort on a printf that is not in the module's last function",
    report: Some("https://github.com/llvm/llvm-project/pull/201523"),
};

const STAND_IN: &str = "__ocl_opt_print_";

pub fn hide(module: &Module) {
    let Some(printf) = module.get_function(SYMBOL).filter(|printf| !printf.is_defined()) else {
        return;
    };
    for (number, call) in printf.call_sites().into_iter().enumerate() {
        let (symbol, arguments) =
            (mangle(&format!("{STAND_IN}{number}"), "PU3AS2Kcz"), call.arguments());
        let stand_in = module.declare_for(&symbol, call.value().ty(), &arguments);
        stand_in.set_call_conventions(SPIR_FUNC);
        call.replace_with(Builder::before(call).call(stand_in, &arguments));
    }
}

pub fn is_stand_in(symbol: &str) -> bool {
    function_name(symbol).starts_with(STAND_IN)
}

/// Turns the calls of the placeholder whose id is `function` back into `printf`.
pub fn restore(binary: &mut Binary, function: u32) {
    let set = binary.all(Op::ExtInstImport).find(|import| decode(&import[1..]) == "OpenCL.std");
    let set = set.expect("the back end always imports it")[0];
    replace_import(binary, function, |binary, [int, result], arguments| {
        let operands = [&[int, result, set, OpenclStd100Op::printf as u32], arguments].concat();
        binary.instructions.push(Instruction::new(Op::ExtInst, operands));
    });
}
