//! `nvptx-number-nulls`: makes the null pointer of local memory a plain number, if a variable starts
//! with it.
//!
//! Address 0 of shared memory is in use, so clang converts the generic null. The device does that at
//! run time, and so no initialiser could hold the result.
//!
//! ```llvm
//! addrspacecast (ptr null to ptr addrspace(3))     =>     inttoptr (i64 -1 to ptr addrspace(3))
//! ```

use inkwell::AddressSpace;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::AddrSpaceCast;

use crate::diagnostic::Result;
use crate::ir;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Value};
use crate::opencl::space::LOCAL;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "nvptx-number-nulls",
    summary: "make a null pointer to local memory a number, if a variable starts with it",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    let context = module.get_context();
    let local = context.ptr_type((LOCAL as u16).into());
    let null = context.ptr_type(AddressSpace::default()).const_null();
    let converted = Value::of(null.const_address_space_cast(local));
    if !converted.users().into_iter().any(Value::is_constant) {
        return Ok(());
    }
    let number = Value::of(context.i64_type().const_all_ones().const_to_pointer(local));
    converted.replace_uses_with(number);

    // A conversion must still turn one null into the other.
    let pairs = [[number, Value::of(null)], [Value::of(null), number]];
    for cast in module.definitions().into_iter().flat_map(FunctionExt::instructions) {
        let fits = |[from, to]: &[Value; 2]| cast.types().eq([from.ty(), to.ty()]);
        if cast.get_opcode() == AddrSpaceCast
            && let Some([from, to]) = pairs.into_iter().find(fits)
        {
            ir::replace(cast, |cursor| {
                let is_null = cursor.is_same_pointer(cast.operand(0), from);
                cursor.select(is_null, to, cursor.builder.copy(cast).value())
            });
        }
    }
    Ok(())
}
