//! Takes the events of asynchronous copies as the SPIR-V translator writes them, as pointers.
//!
//! A copy is done when its call returns, so nothing ever reads its event.
//!
//! ```llvm
//! %e = call ptr @async_work_group_copy(…, ptr %old)     =>     call @async_work_group_copy(…, null)
//! ```

use inkwell::module::Module;

use crate::ir::Cursor;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::function_name;

pub fn retype(module: &Module) {
    let event = Type::spirv_opaque(module.get_context(), c"spirv.Event");
    for old in Vec::from_iter(module.get_functions().filter(|it| !it.is_defined())) {
        let symbol = old.name();
        let is_copy = function_name(&symbol).starts_with("async_work_group_");
        if !is_copy || old.return_type().address_space().is_none() {
            continue;
        }
        Value::of(old).set_name("");
        for call in old.call_sites() {
            let mut arguments = call.arguments();
            arguments.pop();
            arguments.push(event.null());
            Cursor::before(call).call(module.declare_for(&symbol, event, &arguments), &arguments);
            call.replace_with(call.value().ty().null());
        }
    }
}
