//! `nvptx-lower-printf`: turns OpenCL's `printf` into the driver's `vprintf`.
//!
//! ```llvm
//! printf("%v2hhd", <2 x i8> %v)     =>     vprintf("%d,%d", &{ i32 %v.x, i32 %v.y })
//! ```
//!
//! `vprintf` takes its arguments in a struct, and knows neither vectors nor `hh` and `hl`.

use inkwell::builder::Builder;
use inkwell::module::{Linkage, Module};
use inkwell::values::{BasicValueEnum, InstructionValue};
use inkwell::{AddressSpace, IntPredicate};

use super::{NVCL, space};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::session::Session;

/// How one conversion wants its argument.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Conversion {
    lanes: u32,
    /// The width that an integer is cut to.
    bits: u32,
    is_signed: bool,
}

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    NVCL.check_architecture(module)?;
    let Some(printf) = module.get_function("printf").filter(|printf| !printf.is_defined()) else {
        return Ok(());
    };
    for call in printf.call_sites().into_iter().rev() {
        // A call may be in a helper that kernels share, so its fault belongs to none of them.
        // Later passes still look for other faults, and must not find this one again.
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
    let error = |cause: &str| {
        let error = Diagnostic::new(format!("printf in '{}': {cause}", call.function().name()))
            .at(call.position());
        error.help(
            "give printf a string literal, and one argument of the right type for each conversion",
        )
    };
    let arguments = call.arguments();
    let format = arguments
        .first()
        .and_then(|format| format.cast_source().unwrap_or(*format).initializer()?.as_c_string());
    let format = format.ok_or_else(|| error("the format is not a literal"))?;
    let (format, conversions) =
        translate(&format).ok_or_else(|| error("the format is not valid"))?;

    let (context, builder) = (module.get_context(), Builder::before(call));
    let generic = context.ptr_type(AddressSpace::default());
    let mut fields = Vec::new();
    for (index, conversion) in conversions.into_iter().enumerate() {
        let argument =
            arguments.get(index + 1).filter(|argument| argument.ty().lanes().1 == conversion.lanes);
        let argument = argument.and_then(|argument| argument.as_basic());
        let argument = argument.ok_or_else(|| {
            error(&format!("conversion {} has no argument of its width", index + 1))
        })?;
        for lane in 0..conversion.lanes {
            let scalar = match argument {
                BasicValueEnum::VectorValue(vector) => builder.build_extract_element(
                    vector,
                    context.i32_type().const_int(lane.into(), false),
                    "",
                )?,
                scalar => scalar,
            };
            fields.push(promote(module, &builder, scalar, conversion)?);
        }
    }

    let types: Vec<_> = fields.iter().map(BasicValueEnum::get_type).collect();
    let record = context.struct_type(&types, false);
    let buffer = Builder::before(call.function().instructions()[0])
        .build_alloca(record, "printf.arguments")?;
    // The driver reads it as 64-bit words.
    Value::of(buffer)
        .as_instruction()
        .expect("it is an alloca")
        .set_alignment(8)
        .map_err(Diagnostic::bug)?;
    for (index, field) in (0..).zip(fields) {
        builder.build_store(builder.build_struct_gep(record, buffer, index, "")?, field)?;
    }
    let text = context.const_string(&format, true);
    let global = module.add_global(text.get_type(), Some(space::GLOBAL.into()), "printf.format");
    global.set_linkage(Linkage::Private);
    global.set_constant(true);
    global.set_initializer(&text);
    let format = builder.build_address_space_cast(global.as_pointer_value(), generic, "")?;

    let int = context.i32_type();
    let vprintf = module.declare("vprintf", Type::of(int), &[Type::of(generic); 2]);
    let count = builder
        .call(vprintf, &[Value::of(format), Value::of(buffer)])
        .as_int()
        .expect("it is an i32");
    // OpenCL's result is 0 or -1; the driver's is a count, or negative.
    let failed = builder.build_int_compare(IntPredicate::SLT, count, int.const_zero(), "")?;
    call.replace_with(Value::of(builder.build_int_s_extend(failed, int, "")?));
    Ok(())
}

/// C's default promotions, after the cut that a length modifier asks for.
fn promote<'ctx>(
    module: &Module<'ctx>,
    builder: &Builder<'ctx>,
    scalar: BasicValueEnum<'ctx>,
    conversion: Conversion,
) -> Result<BasicValueEnum<'ctx>> {
    let context = module.get_context();
    let int = |bits| match bits {
        8 => context.i8_type(),
        16 => context.i16_type(),
        32 => context.i32_type(),
        _ => context.i64_type(),
    };
    Ok(match scalar {
        BasicValueEnum::FloatValue(float) => {
            builder.build_float_cast(float, context.f64_type(), "")?.into()
        }
        BasicValueEnum::IntValue(value) => {
            let cast = |value, bits| {
                builder.build_int_cast_sign_flag(value, int(bits), conversion.is_signed, "")
            };
            cast(cast(value, conversion.bits)?, conversion.bits.max(32))?.into()
        }
        BasicValueEnum::PointerValue(_) => {
            let generic = Type::of(context.ptr_type(AddressSpace::default()));
            builder
                .cast_handle(Value::of(scalar), generic)
                .and_then(Value::as_basic)
                .unwrap_or(scalar)
        }
        other => other,
    })
}

/// The format in `vprintf`'s language, and its conversions.
fn translate(mut format: &[u8]) -> Option<(Vec<u8>, Vec<Conversion>)> {
    fn take<'a>(text: &mut &'a [u8], allowed: &[u8]) -> &'a [u8] {
        let length = text.iter().take_while(|byte| allowed.contains(byte)).count();
        text.split_off(..length).expect("the length is in range")
    }
    let (mut output, mut conversions) = (Vec::new(), Vec::new());
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' {
            output.push(byte);
            continue;
        }
        let style = take(&mut format, b"-+ #.0123456789");
        let lanes = match take(&mut format, b"v") {
            b"" => 1,
            _ => str::from_utf8(take(&mut format, b"0123456789"))
                .ok()?
                .parse()
                .ok()
                .filter(|n| (2..=16).contains(n))?,
        };
        let bits = match take(&mut format, b"hlz") {
            b"hh" => 8,
            b"h" => 16,
            b"" | b"hl" => 32,
            b"l" | b"ll" | b"z" => 64,
            _ => return None,
        };
        let letter =
            *format.split_off_first().filter(|letter| b"%diouxXfFeEgGaAcsp".contains(letter))?;
        // CUDA's printf has no %F, and its `l` has the width of the host's long.
        let length: &[u8] = if bits == 64 && b"diouxX".contains(&letter) { b"ll" } else { b"" };
        let one = [b"%", style, length, &[if letter == b'F' { b'f' } else { letter }]].concat();
        output.extend(vec![one; lanes as usize].join(&b','));
        if letter != b'%' {
            conversions.push(Conversion { lanes, bits, is_signed: b"di".contains(&letter) });
        }
    }
    Some((output, conversions))
}
