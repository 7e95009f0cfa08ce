//! `vulkan-lower-printf`: makes each `printf` append a record to a buffer, which the host prints.
//!
//! The buffer's first word counts the words after it. A record is the number of a format, and then
//! its arguments. A string is passed as the number of another format.
//!
//! ```llvm
//! printf("%v2d\n", %v)     =>     %at = atomicrmw add @printf_buffer, 3
//!                                 if it fits: store {0, %v.x, %v.y}     ; format 0 is "%d,%d\n"
//! ```

use std::collections::HashSet;

use inkwell::IntPredicate::ULE;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::InstructionValue;
use inkwell::{AtomicOrdering, AtomicRMWBinOp};
use ocl_reflection::{Content, PrintfFormat};

use super::addresses;
use crate::analysis::calls::with_callers;
use crate::backend::vulkan::dialect::{self, address, space};
use crate::backend::vulkan::interface::Interface;
use crate::backend::vulkan::profile::{Addresses, Profile};
use crate::diagnostic::{Error, Result};
use crate::ir::Cursor;
use crate::legalize::printf::{self, Call, literal};
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Value};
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
    let Profile { host, addresses: format, .. } = *Profile::of(session);
    let buffer = dialect::words(module, 0, space::STORAGE_BUFFER, "printf_buffer");
    let (printers, mut formats) = (with_callers([printf]), Vec::new());
    Error::gather(printf.call_sites().into_iter().rev().map(|call| {
        let record = record(module, call, &mut formats, host.misreads_formats)?;
        append(call, &record, address(buffer), host.printf_buffer_bytes / 4);
        Ok(())
    }))?;
    let content = Content::Printf { bytes: host.printf_buffer_bytes, formats };
    let prints = |name: &str| module.get_function(name).is_some_and(|it| printers.contains(&it));
    Interface::with(session, |interface, _| match format {
        Addresses::Logical => interface.bind(buffer, content, prints),
        Addresses::Physical => {
            interface.fill(&content, prints);
            addresses::redirect(module, buffer, &content);
            Ok(())
        }
    })
}

/// The numbers that a call appends. If the host `misreads` formats, `%%` becomes a `%c`, and a format
/// without a conversion gets a `%s` of nothing.
fn record<'ctx>(
    module: &Module<'ctx>,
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
                let mut chosen = None;
                for (choice, text) in choices(module, string).ok_or_else(fault)? {
                    let number = number_of(&text, Vec::new());
                    let is_it =
                        || cursor.is_same_pointer(string, cursor.cast_pointer(choice, string.ty()));
                    chosen =
                        Some(chosen.map_or(number, |other| cursor.select(is_it(), number, other)));
                }
                fields.push(chosen.ok_or_else(fault)?);
            }
            Some(number) => {
                let lanes = cursor.parts(number).into_iter();
                fields.extend(lanes.map(|x| promote(module, &cursor, x, conversion)));
            }
        }
    }
    let sizes = fields.iter().map(|field| size_of(*field)).collect();
    fields.insert(0, number_of(&format, sizes));
    Ok(fields)
}

/// The literals that a string may be, each with its text. None if it may be anything else.
fn choices<'ctx>(
    module: &Module<'ctx>,
    string: Value<'ctx>,
) -> Option<Vec<(Value<'ctx>, Vec<u8>)>> {
    let (mut pending, mut seen, mut found) = (vec![string], HashSet::new(), Vec::new());
    while let Some(pointer) = pending.pop() {
        if !seen.insert(pointer) || pointer.is_undefined() {
            continue;
        }
        match pointer.as_instruction().map(|source| (source, source.get_opcode())) {
            Some((source, Select)) => pending.extend([source.operand(1), source.operand(2)]),
            Some((_, Phi | Freeze | AddrSpaceCast)) => pending.extend(pointer.operands()),
            // It comes from an array, so it may be any literal that is used as a whole.
            Some((_, Load)) => {
                let literals =
                    module.get_globals().map(address).filter(|&it| literal(it).is_some());
                for literal in literals {
                    if literal.users().iter().any(|user| user.indexed_type().is_some()) {
                        return None;
                    }
                    pending.push(literal);
                }
            }
            _ => found.push((pointer, literal(pointer)?)),
        }
    }
    Some(found)
}

fn size_of(field: Value) -> u32 {
    field.ty().scalar_bits().map_or(4, |bits| bits / 8)
}

/// A number of 32 or 64 bits. A float stays one, since a double would need a feature.
fn promote<'ctx>(
    module: &Module,
    cursor: &Cursor<'ctx>,
    x: Value<'ctx>,
    conversion: Conversion,
) -> Value<'ctx> {
    let widened = x.made_by(FPExt);
    let x = widened.map_or(x, |widened| widened.operand(0));
    match (x.ty().float_width(), x.ty().int_width()) {
        (Some(16), _) => cursor.resize_float(x, cursor.float_type()),
        (Some(_), _) => x,
        (_, Some(_)) => printf::promote(cursor, x, conversion),
        _ => cursor.cast(
            PtrToInt,
            x,
            cursor.int_type(8 * module.target_data().get_pointer_byte_size(None)),
        ),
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
