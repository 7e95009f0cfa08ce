//! `r600-protect-value-args`: passes structs and halves as arrays of integers.
//!
//! ```llvm
//! define void @k(ptr addrspace(4) byref(%S) align 4 %s)   =>   define void @k([6 x i32] %s)
//! ```
//!
//! The array has the argument's size and alignment, so no offset changes. Unlike a struct's own
//! type, it has no padding in which a union could lose bytes.

use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum};

use crate::analysis::kernel::{Argument, Kernel};
use crate::analysis::parameters::size_and_alignment;
use crate::backend::r600::isa::target_data;
use crate::backend::r600::quirks::{half_arguments, struct_arguments};
use crate::diagnostic::Result;
use crate::ir::Cursor;
use crate::llvm::{FunctionExt, Type};
use crate::options::Options;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};
use crate::resolve::signature::{self, Parameter};

pub static PASS: Pass = Pass {
    name: "r600-protect-value-args",
    summary: "pass structs and halves as integers",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let options = session.options;
    session.for_each_kernel(module, |kernel| lower(module, kernel, options));
    Ok(())
}

fn lower<'ctx>(module: &Module<'ctx>, kernel: &Kernel<'ctx>, options: &Options) -> Result<()> {
    let is_misread = |argument: &Argument<'ctx>| {
        (struct_arguments::QUIRK.is_on(options) && struct_arguments::affects(kernel, argument))
            || (half_arguments::QUIRK.is_on(options) && half_arguments::affects(argument))
    };
    if !kernel.arguments.iter().any(is_misread) {
        return Ok(());
    }
    let data = target_data(module);
    let shapes = (0..kernel.arguments.len()).map(|index| size_and_alignment(kernel, index, &data));
    let shapes = Vec::from_iter(shapes);
    let parameters: Vec<_> = (kernel.arguments.iter().zip(&shapes))
        .map(|(old @ &Argument { index: argument, .. }, &(size, alignment))| {
            match is_misread(old) {
                true => Parameter::Retype { argument, ty: array_of(module, size, alignment) },
                false => Parameter::Keep { argument },
            }
        })
        .collect();

    signature::rewrite(module, kernel, &parameters, |function, values| {
        for parameter in &parameters {
            let &Parameter::Retype { argument, .. } = parameter else { continue };
            let (old, new) = (kernel.arguments[argument].value, values[argument]);
            let (cursor, (_, alignment)) = (Cursor::at_entry(function), shapes[argument]);
            let copy = cursor.stack_slot(new.ty(), alignment);
            cursor.store(new, copy, alignment);
            if let Some(space) = old.ty().address_space() {
                old.replace_uses_with(cursor.cast_pointer(copy, old.ty()));
                // The argument's users now reach private memory through an address space cast,
                // which must be removed.
                function.infer_address_spaces(space);
            } else {
                old.replace_uses_with(cursor.load(old.ty(), copy, alignment));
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
