//! Rotates loops, hoists their invariants and unrolls the short ones.
//!
//! Mesa does not rotate loops. Nor does it unroll an inner loop whose bounds depend on the outer
//! one, so the arrays that it indexes stay in memory; that takes the second `loop-unroll`.
//!
//! ```llvm
//! loop: %i = phi i32 [0, %entry], [%next, %loop]
//!       call void @use(i32 %i)                        call void @use(i32 0)
//!       %next = add i32 %i, 1                    =>   call void @use(i32 1)
//!       br (icmp ult %next, 2), %loop, %end
//! ```
//!
//! For each loop that they change, LLVM's passes visit all that depends on it, which may be the
//! rest of the function. A function where that would take too long is left to the driver.

use inkwell::module::Module;
use inkwell::values::FunctionValue;

use crate::analysis::flow::{loop_headers, terminator};
use crate::llvm::{FunctionExt, Machine, ModuleExt, add_loop_hint, loop_hints};

/// The limit on a function's loops times its instructions. hashcat's SHA-512 kernels come to
/// 300,000, and the largest of CLBlast and ggml to a tenth of that.
const MAX_WORK: usize = 500_000;
/// Rotating even one loop takes a time that grows as the square of the cases of a switch in it.
const MAX_BLOCKS: u32 = 2000;

const PASSES: &str = "loop-mssa(loop-rotate,licm),simplifycfg,\
    loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound;full-unroll-max=16>,\
    loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound;full-unroll-max=16>";

pub fn improve(module: &Module, machine: Option<&Machine>) {
    for function in module.definitions().into_iter().filter(|&function| is_worthwhile(function)) {
        keep_unknown_counts(function);
        function.simplify_for(machine, PASSES);
    }
}

/// Under a bare `#pragma unroll`, LLVM would copy a loop of unknown length eight times, with the
/// loops inside it, and add a loop for the rest. The driver gets the pragma, and knows its device.
fn keep_unknown_counts(function: FunctionValue) {
    let is_asked = |hint: &String| hint == "llvm.loop.unroll.enable";
    let ends = function.get_basic_block_iter().map(terminator);
    let latches = ends.filter(|&end| loop_hints(end).iter().any(is_asked));
    add_loop_hint(latches, "llvm.loop.unroll.runtime.disable");
}

fn is_worthwhile(function: FunctionValue) -> bool {
    function.count_basic_blocks() <= MAX_BLOCKS && {
        let loops = loop_headers(function).len();
        loops > 0 && loops * function.instructions().len() <= MAX_WORK
    }
}
