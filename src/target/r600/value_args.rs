//! `r600-lower-value-args`: passes the values that the back end misreads as integers.
//!
//! Clang passes a struct as a `byref` pointer into the parameter block. The back end makes room
//! for the struct, but takes its first word for the pointer and reads global memory there.
//!
//! ```llvm
//! define void @k(ptr addrspace(4) byref(%S) align 4 %s)   =>   define void @k([6 x i32] %s)
//! ```
//!
//! The array has the struct's size and alignment, so no offset changes. Unlike the struct's own
//! type, it has no padding in which a union could lose bytes. A `half` becomes an array too,
//! because the back end aborts on one.

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum};

use super::{BACKEND, target_data};
use crate::analysis::kernel::{Argument, Kernel};
use crate::analysis::parameters::size_and_alignment;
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
    let half = Type::of(module.get_context().f16_type());
    let is_misread = |argument: &Argument<'ctx>| {
        kernel.passed_type(argument) != argument.value.ty() || argument.value.ty().lanes().0 == half
    };
    if !kernel.arguments.iter().any(is_misread) {
        return Ok(());
    }
    let data = target_data(module);
    let parameters: Vec<_> = (kernel.arguments.iter().enumerate())
        .map(|(index, argument)| match is_misread(argument) {
            true => {
                let (size, alignment) = size_and_alignment(kernel, index, &data);
                Parameter::Retype { argument: index, ty: array_of(module, size, alignment) }
            }
            false => Parameter::Keep { argument: index },
        })
        .collect();
    signature::rewrite(module, kernel, &parameters, |function, values| {
        for parameter in &parameters {
            let &Parameter::Retype { argument, .. } = parameter else { continue };
            let (old, new) = (kernel.arguments[argument].value, values[argument]);
            let builder = Builder::before(function.instructions()[0]);
            let new = new.as_basic().expect("it is an array");
            let copy = builder.build_alloca(new.get_type(), "")?;
            builder.build_store(copy, new)?;
            if let Some(space) = old.ty().address_space() {
                let pointer = builder.cast_handle(Value::of(copy), old.ty());
                old.replace_uses_with(pointer.expect("both are pointers"));
                // Its readers now reach private memory through a cast, which must go.
                function.infer_address_spaces(space);
            } else {
                let ty = old.ty().as_basic().expect("it is made of halves");
                old.replace_uses_with(Value::of(builder.build_load(ty, copy, "")?));
            }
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
