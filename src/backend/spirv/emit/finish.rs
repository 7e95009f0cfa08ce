//! Completes the back end's binary with what cannot be expressed in IR, and checks its imports and
//! variables.

use inkwell::module::Module;
use ocl_reflection::words::{Binary, Instruction, encode, precedes_strings};
use rspirv::spirv::Op;

use super::imports::imported_functions;
use super::verify::reached;
use crate::analysis::kernel::{Argument, Kernel};
use crate::analysis::kernels;
use crate::backend::spirv::quirks::{
    channel_order, half_storage, null_events, printf_check, variable_sizes,
};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::{FunctionExt, InstructionExt, demangle};
use crate::options::Options;

/// Completes `code`, which is the back end's output for `module`.
pub fn run(module: &Module, code: &[u8], options: &Options) -> Result<Vec<u8>> {
    let mut binary = Binary::parse(code).ok_or_else(|| why_malformed(code))?;
    let kernels = Error::gather(kernels::find(module).map(|(_, kernel)| kernel))?;
    if null_events::QUIRK.is_on(options) {
        null_events::drop_stray_operands(&mut binary);
    }
    let mut errors = Vec::new();
    if variable_sizes::QUIRK.is_on(options) {
        errors.extend(variable_sizes::errors(module, &binary));
    }
    for (id, symbol) in imported_functions(&binary) {
        if channel_order::QUIRK.is_on(options) && channel_order::is_query(&symbol) {
            channel_order::replace(&mut binary, id);
        } else if printf_check::is_stand_in(&symbol) {
            printf_check::restore(&mut binary, id);
        } else {
            errors.extend(unknown_function(&kernels, &symbol));
        }
    }
    Error::unless_empty(errors)?;
    if half_storage::QUIRK.is_on(options) {
        half_storage::weaken_capability(module, &mut binary);
    }
    kernels.iter().rev().for_each(|kernel| add_argument_info(&mut binary, kernel));
    binary.to_bytes().ok_or_else(|| {
        let error = Diagnostic::new("a kernel's argument types are too long for a SPIR-V string");
        error.help("shorten their names with typedefs").into()
    })
}

/// The back end writes a name of any length, and lets the instruction's count of words overflow.
fn why_malformed(code: &[u8]) -> Diagnostic {
    match code.split(|&byte| byte == 0).find(|text| text.len() > u16::MAX.into()) {
        Some(text) => Diagnostic::too_long_for_spirv(text),
        None => Diagnostic::bug("the back end's output is not SPIR-V"),
    }
}

fn unknown_function(kernels: &[Kernel], symbol: &str) -> Vec<Diagnostic> {
    let message = format!("unresolved function '{}'", demangle(symbol));
    let is_call = |callee: Option<_>| callee.map(FunctionExt::name).as_deref() == Some(symbol);
    let mut errors: Vec<_> = (kernels.iter())
        .filter_map(|kernel| {
            let call = reached(kernel).into_iter().find(|call| is_call(call.callee()))?;
            Some(kernel.error_at(call, &message))
        })
        .collect();
    if errors.is_empty() {
        errors.push(Diagnostic::new(message));
    }
    let help = "define it or link its module first; if it is a built-in, this target lacks it";
    errors.into_iter().map(|error| error.help(help)).collect()
}

/// Records the types of the arguments, because SPIR-V has no signed types, typedefs or `const`.
/// Runtimes read SPIR-V with Khronos's translator, which takes the types from strings such as
/// `kernel_arg_type.k.float*,uint,`.
fn add_argument_info(binary: &mut Binary, kernel: &Kernel) {
    type Field = for<'a> fn(&'a Argument) -> &'a str;
    let lists: [(_, Field); 2] = [
        ("kernel_arg_type_qual", |argument| &argument.qualifiers),
        ("kernel_arg_type", |argument| &argument.type_name),
    ];
    for (list, field) in lists {
        if kernel.metadata(list).is_none_or(|entries| entries.is_empty()) {
            continue;
        }
        let entries: String = kernel.arguments.iter().flat_map(|a| [field(a), ","]).collect();
        let text = encode(&format!("{list}.{}.{entries}", kernel.name));
        let string = Instruction::new(Op::String, [vec![binary.new_id()], text].concat());
        binary.insert(string, |opcode| !precedes_strings(opcode));
    }
}
