//! `vulkan-lower-printf`: makes each `printf` append a record to a buffer, which the host prints.
//!
//! The buffer's first word counts the words after it. A record is the number of a format, and then
//! its arguments. A string is passed as the number of another format.
//!
//! ```llvm
//! printf("%v2d\n", %v)     =>     %at = atomicrmw add @printf_buffer, 3
//!                                 if it fits: store {0, %v.x, %v.y}     ; format 0 is "%d,%d\n"
//! ```

use inkwell::IntPredicate::ULE;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{FPExt, PtrToInt, Shl};
use inkwell::values::InstructionValue;
use inkwell::{AtomicOrdering, AtomicRMWBinOp};
use ocl_reflection::{Content, PrintfFormat};

use crate::analysis::calls::with_callers;
use crate::backend::vulkan::dialect::{self, address, space};
use crate::backend::vulkan::interface::Interface;
use crate::backend::vulkan::profile::Profile;
use crate::diagnostic::{Error, Result};
use crate::ir::Cursor;
use crate::legalize::printf::{self, Call, literal};
use crate::llvm::{FunctionExt, InstructionExt, Value};
use crate::opencl::printf::Conversion;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-lower-printf",
    summary: "turn printf into records in a buffer",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let printf = module.get_function("printf").filter(|it| !it.is_defined() && it.is_referenced());
    let Some(printf) = printf else { return Ok(()) };
    let host = Profile::of(session).host;
    let buffer = dialect::words(module, 0, space::STORAGE_BUFFER, "printf_buffer");
    let (printers, mut formats) = (with_callers([printf]), Vec::new());
    Error::gather(printf.call_sites().into_iter().rev().map(|call| {
        let record = record(call, &mut formats, host.misreads_formats)?;
        append(call, &record, address(buffer), host.printf_buffer_bytes / 4);
        Ok(())
    }))?;
    let content = Content::Printf { bytes: host.printf_buffer_bytes, formats };
    let prints = |name: &str| module.get_function(name).is_some_and(|it| printers.contains(&it));
    Interface::with(session, |interface, _| interface.bind(buffer, content, prints))
}

/// The numbers that a call appends. If the host `misreads` formats, `%%` becomes a `%c`, and a format
/// without a conversion gets a `%s` of nothing.
fn record<'ctx>(
    call: InstructionValue<'ctx>,
    formats: &mut Vec<PrintfFormat>,
    misreads: bool,
) -> Result<Vec<Value<'ctx>>> {
    let cursor = Cursor::before(call);
    let mut number_of = |text: &[u8], sizes| {
        let format = PrintfFormat::new(String::from_utf8_lossy(text).into_owned(), sizes);
        let known = formats.iter().position(|known| *known == format);
        cursor.word(known.unwrap_or_else(|| {
            formats.push(format);
            formats.len() - 1
        }) as u32)
    };
    let Call { mut format, conversions } = Call::read(call, if misreads { b"%c" } else { b"%%" })?;
    let mut fields = Vec::new();
    if misreads && conversions.is_empty() {
        format.extend(b"%s");
        fields.push(number_of(b"", Vec::new()));
    }
    for (conversion, argument) in conversions {
        match argument {
            None => fields.extend(misreads.then(|| cursor.word(b'%'.into()))),
            Some(string) if conversion.letter == b's' => {
                let fault = || printf::error(call, "a string is not a literal");
                fields.push(number_of(&literal(string).ok_or_else(fault)?, Vec::new()));
            }
            Some(number) => {
                let lanes = cursor.parts(number).into_iter();
                fields.extend(lanes.map(|x| promote(&cursor, x, conversion)));
            }
        }
    }
    let sizes = fields.iter().map(|field| size_of(*field)).collect();
    fields.insert(0, number_of(&format, sizes));
    Ok(fields)
}

fn size_of(field: Value) -> u32 {
    field.ty().scalar_bits().map_or(4, |bits| bits / 8)
}

/// A number of 32 or 64 bits. A float stays one, since a double would need a feature.
fn promote<'ctx>(cursor: &Cursor<'ctx>, x: Value<'ctx>, conversion: Conversion) -> Value<'ctx> {
    let widened = x.as_instruction().filter(|source| source.get_opcode() == FPExt);
    let x = widened.map_or(x, |widened| widened.operand(0));
    match (x.ty().float_width(), x.ty().int_width()) {
        (Some(16), _) => cursor.resize_float(x, cursor.float_type()),
        (Some(_), _) => x,
        (_, Some(_)) => printf::promote(cursor, x, conversion),
        _ => cursor.cast(PtrToInt, x, cursor.int_type(32)),
    }
}

/// Replaces `call` by the stores of its record, if the buffer's `capacity` in words has room.
fn append<'ctx>(
    call: InstructionValue<'ctx>,
    record: &[Value<'ctx>],
    buffer: Value<'ctx>,
    capacity: u32,
) {
    let cursor = Cursor::before(call);
    let words = record.iter().map(|&field| size_of(field) / 4).sum();
    let start =
        cursor.atomic(AtomicRMWBinOp::Add, buffer, cursor.word(words), AtomicOrdering::Monotonic);
    let fits = match capacity.checked_sub(words + 1) {
        Some(last) => cursor.icmp_by(ULE, start, last.into()),
        None => cursor.int_type(1).null(),
    };
    let [with_room, without] = call.branch_before(fits).map(Cursor::before);
    let mut at = with_room.offset(buffer, with_room.op_by(Shl, start, 2));
    let mut step = 4;
    for &field in record {
        at = with_room.offset(at, with_room.word(step));
        with_room.store(field, at, 4);
        step = size_of(field);
    }
    // The count goes back to the end of the last whole record.
    without.atomic(AtomicRMWBinOp::UMin, buffer, start, AtomicOrdering::Monotonic);
    let cursor = Cursor::before(call);
    call.replace_with(cursor.select(fits, cursor.word(0), cursor.word(u32::MAX)));
}
