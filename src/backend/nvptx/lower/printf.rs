//! `nvptx-lower-printf`: turns OpenCL's `printf` into the driver's `vprintf`.
//!
//! ```llvm
//! printf("%v2hhd", <2 x i8> %v)     =>     vprintf("%d,%d", &{ i32 %v.x, i32 %v.y })
//! ```
//!
//! `vprintf` takes its arguments in a struct, and knows neither vectors nor `hh` and `hl`.

use inkwell::AddressSpace;
use inkwell::IntPredicate::SLT;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{IntToPtr, PtrToInt};
use inkwell::values::InstructionValue;

use super::strings;
use crate::backend::nvptx::isa::NVCL;
use crate::diagnostic::Result;
use crate::ir::{Cursor, basic};
use crate::legalize::printf::{self, Call};
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::printf::Conversion;
use crate::opencl::space;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass =
    Pass { name: "nvptx-lower-printf", summary: "turn printf into vprintf", run: Run::Plain(run) };

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let Some(printf) = module.get_function("printf").filter(|printf| !printf.is_defined()) else {
        return Ok(());
    };
    for call in printf.call_sites().into_iter().rev() {
        // A call may be in a helper that kernels share, so the error belongs to no one kernel. The
        // call is erased so that later passes, which look for other errors, do not report it again.
        if let Err(error) = lower(module, call) {
            session.diagnostics.extend(error.diagnostics);
            if call.value().is_used() {
                call.value().replace_uses_with(call.value().ty().null());
            }
            call.erase_from_basic_block();
        }
    }
    Ok(())
}

fn lower<'ctx>(module: &Module<'ctx>, call: InstructionValue<'ctx>) -> Result<()> {
    let Call { mut format, conversions } = Call::read(call, b"%%")?;
    lower_capital_f(&mut format);

    let cursor = Cursor::before(call);
    let generic = Type::of(cursor.context.ptr_type(AddressSpace::default()));
    let (long, is_nvcl) = (cursor.int_type(64), module.triple() == NVCL.triple);
    let mut fields = Vec::new();
    for (conversion, argument) in conversions {
        let Some(argument) = argument else { continue };
        if argument.ty().address_space() == Some(space::gpu::CONSTANT) && is_nvcl {
            let pointer = match conversion.letter {
                b's' => strings::global_copy(module, &cursor, argument)
                    .ok_or_else(|| printf::error(call, "the argument of a %s is not a literal"))?,
                _ => cursor.cast(IntToPtr, cursor.cast(PtrToInt, argument, long), generic),
            };
            fields.push(cursor.cast_pointer(pointer, generic));
            continue;
        }
        fields.extend(
            cursor.parts(argument).into_iter().map(|x| promote(&cursor, x, conversion, generic)),
        );
    }
    let types = Vec::from_iter(fields.iter().map(|&field| basic(field).get_type()));
    let record = Type::of(cursor.context.struct_type(&types, false));
    // The driver reads the arguments as 64-bit words.
    let buffer = Cursor::at_entry(call.function()).stack_slot(record, 8).named("printf.arguments");
    cursor.store(cursor.join(record, &fields), buffer, 8);

    let arguments = [cursor.cast_pointer(strings::define(module, &format), generic), buffer];
    let count =
        cursor.call(module.declare_for("vprintf", cursor.int_type(32), &arguments), &arguments);
    // OpenCL's printf returns 0 or -1. The driver's returns a count, or a negative number.
    call.replace_with(cursor.resize_as(cursor.icmp_by(SLT, count, 0), 32, true));
    Ok(())
}

/// Applies C's default promotions.
fn promote<'ctx>(
    cursor: &Cursor<'ctx>,
    scalar: Value<'ctx>,
    conversion: Conversion,
    generic: Type<'ctx>,
) -> Value<'ctx> {
    let ty = scalar.ty();
    if ty.float_width().is_some() {
        cursor.resize_float(scalar, Type::of(cursor.context.f64_type()))
    } else if ty.int_width().is_some() {
        printf::promote(cursor, scalar, conversion)
    } else {
        cursor.builder.cast_handle(scalar, generic).unwrap_or(scalar)
    }
}

/// Replaces `%F` by `%f`, because CUDA's printf lacks it.
fn lower_capital_f(format: &mut [u8]) {
    let mut is_in_conversion = false;
    for byte in format {
        if is_in_conversion && *byte == b'F' {
            *byte = b'f';
        }
        let goes_on = is_in_conversion && !byte.is_ascii_alphabetic();
        is_in_conversion = if *byte == b'%' { !is_in_conversion } else { goes_on };
    }
}
