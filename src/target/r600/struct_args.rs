//! `r600-lower-struct-args`: passes struct arguments by value.
//!
//! Clang passes a struct as a `byref` pointer into the parameter block. The back end makes room
//! for the struct, but takes its first word for the pointer and reads global memory there.
//!
//! ```llvm
//! define void @k(ptr addrspace(4) byref(%S) align 4 %s)   =>   define void @k([6 x i32] %s)
//! ```
//!
//! The array has the struct's size and alignment, so no offset changes. Unlike the struct's own
//! type, it has no padding in which a union could lose bytes.

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum};

use super::layout::size_and_alignment;
use super::{BACKEND, target_data};
use crate::analysis::kernel::Kernel;
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, Type, Value};
use crate::session::Session;
use crate::transform::signature::{self, Parameter};

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    BACKEND.check_architecture(module)?;
    session.for_each_kernel(module, |kernel| lower(module, kernel));
    Ok(())
}

fn lower<'ctx>(module: &Module<'ctx>, kernel: &Kernel<'ctx>) -> Result<()> {
    let is_struct = |index: usize| kernel.function.passed_type(index as u32).is_some();
    let structs: Vec<_> =
        kernel.arguments.iter().filter(|argument| is_struct(argument.index)).collect();
    if structs.is_empty() {
        return Ok(());
    }
    let data = target_data(module);
    let parameters: Vec<_> = (0..kernel.arguments.len())
        .map(|argument| match is_struct(argument) {
            true => {
                let (size, alignment) = size_and_alignment(kernel, argument, &data);
                Parameter::Retype { argument, ty: array_of(module, size, alignment) }
            }
            false => Parameter::Keep { argument },
        })
        .collect();
    signature::rewrite(module, kernel, &parameters, |function, values| {
        for argument in structs {
            let builder = Builder::before(function.instructions()[0]);
            let value = values[argument.index].as_basic().expect("it is an array");
            let copy = builder.build_alloca(value.get_type(), "")?;
            builder.build_store(copy, value)?;
            let pointer = builder.cast_handle(Value::of(copy), argument.value.ty());
            argument.value.replace_uses_with(pointer.expect("both are pointers"));
            // Readers of the parameter now read private memory through a cast, which must go.
            function.infer_address_spaces(argument.value.ty().address_space().unwrap_or_default());
        }
        Ok(())
    })?;
    Ok(())
}

fn array_of<'ctx>(module: &Module<'ctx>, size: u32, alignment: u32) -> Type<'ctx> {
    let context = module.get_context();
    let element: BasicTypeEnum = match alignment {
        1 => context.i8_type().into(),
        2 => context.i16_type().into(),
        4 => context.i32_type().into(),
        _ => context.i32_type().vec_type(alignment / 4).into(),
    };
    Type::of(element.array_type(size.div_ceil(alignment)))
}
