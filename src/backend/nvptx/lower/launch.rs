//! Lowers the work-item functions whose results come from hidden kernel parameters.
//!
//! Neither driver tells a kernel its number of dimensions, and CUDA has no global offset:
//!
//! ```llvm
//! %dim = call i32 @get_work_dim()        =>   %work_dim
//! %id = call i64 @get_global_id(i32 1)   =>   get_global_id(1) + %global_offset[1]
//! ```

use inkwell::IntPredicate::EQ;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::Add;
use inkwell::values::{FunctionValue, InstructionValue};

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Cursor};
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::pass::session::Session;
use crate::resolve::inline::inline_everywhere;

const GET_WORK_DIM: &str = "_Z12get_work_dimv";
const GET_GLOBAL_ID: &str = "_Z13get_global_idj";
const GET_GLOBAL_OFFSET: &str = "_Z17get_global_offsetj";

/// libclc computes these from the hardware's grid registers alone.
const GRID_FUNCTIONS: [&str; 4] =
    [GET_GLOBAL_ID, "_Z12get_group_idj", "_Z14get_num_groupsj", "_Z15get_global_sizej"];

/// Removes the bodies of [`GRID_FUNCTIONS`], in a module into which clang has linked libclc.
pub fn unlink_grid_functions(module: &Module) {
    for name in GRID_FUNCTIONS {
        let Some(linked) = module.get_function(name) else { continue };
        let reads_grid =
            |call: &InstructionValue| call.intrinsic().is_some_and(|name| name.contains("ctaid"));
        if linked.instructions().iter().any(reads_grid) {
            linked.delete_body();
        }
    }
}

/// Refuses code that reads the grid registers directly, since it would ignore a global offset.
pub fn check_ids_are_calls(module: &Module) -> Result<()> {
    let reads_grid = |function: FunctionValue| {
        function.name().starts_with("llvm.nvvm.read.ptx.sreg.ctaid") && function.is_referenced()
    };
    if !module.get_functions().any(reads_grid) {
        return Ok(());
    }
    let error = Diagnostic::new("a global offset cannot be added to code that reads %ctaid itself");
    Err(error.help("do not link and inline libclc before ocl-opt runs").into())
}

/// The calls in one kernel whose results come from hidden parameters.
pub struct Queries<'ctx> {
    work_dims: Vec<InstructionValue<'ctx>>,
    ids: Vec<InstructionValue<'ctx>>,
    offsets: Vec<InstructionValue<'ctx>>,
}

/// Inlines the helpers that make such calls, so that only kernels make them.
pub fn inline_callers(module: &Module, session: &mut Session, has_offset: bool) {
    let mut inline = |names: &[&str], reason| {
        let builtins = names.iter().filter_map(|name| builtin(module, name));
        let callers = builtins.flat_map(FunctionExt::call_sites).map(InstructionExt::function);
        inline_everywhere(module, session, callers.collect(), reason);
    };
    inline(&[GET_WORK_DIM], "get_work_dim is a parameter of the kernel");
    if has_offset {
        inline(
            &[GET_GLOBAL_ID, GET_GLOBAL_OFFSET],
            "the global offset is a parameter of the kernel",
        );
    }
}

/// A function with a body is the user's own, whatever its name.
fn builtin<'ctx>(module: &Module<'ctx>, name: &str) -> Option<FunctionValue<'ctx>> {
    module.get_function(name).filter(|function| !function.is_defined())
}

impl<'ctx> Queries<'ctx> {
    pub fn of(module: &Module<'ctx>, kernel: FunctionValue<'ctx>) -> Self {
        let instructions = kernel.instructions();
        // A call whose types are not OpenCL's is left alone, and is later reported as unresolved.
        let calls = |name, widths: &[u32]| {
            let callee = builtin(module, name);
            let fits = |call: &InstructionValue<'ctx>| {
                let values = [call.value()].into_iter().chain(call.arguments());
                values.map(|value| value.ty().int_width()).eq(widths.iter().copied().map(Some))
            };
            let calls =
                instructions.iter().filter(|call| callee.is_some() && call.callee() == callee);
            calls.copied().filter(fits).collect()
        };
        Self {
            work_dims: calls(GET_WORK_DIM, &[32]),
            ids: calls(GET_GLOBAL_ID, &[64, 32]),
            offsets: calls(GET_GLOBAL_OFFSET, &[64, 32]),
        }
    }

    pub fn needs_work_dim(&self) -> bool {
        !self.work_dims.is_empty()
    }

    pub fn answer_work_dim(&self, work_dim: Value<'ctx>) {
        self.work_dims.iter().for_each(|call| call.replace_with(work_dim));
    }

    /// Adds the global offset, an array of three words, to the results of the built-ins. Their
    /// definitions, which are linked later, assume an offset of 0.
    pub fn add_offset(&self, offset: Value<'ctx>) {
        let along = |cursor: &Cursor<'ctx>, axis: Value<'ctx>| {
            let word = (0..3).fold(cursor.word(0), |other, index| {
                cursor.select(
                    cursor.icmp_by(EQ, axis, index.into()),
                    cursor.part(offset, index),
                    other,
                )
            });
            cursor.resize(word, 64)
        };
        for &call in &self.offsets {
            ir::replace(call, |cursor| along(cursor, call.operand(0)));
        }
        for &call in &self.ids {
            let (callee, axis) =
                (call.callee().expect("the call was found by its callee"), call.operand(0));
            ir::replace(call, |cursor| {
                cursor.op(Add, cursor.call(callee, &[axis]), along(cursor, axis))
            });
        }
    }
}
