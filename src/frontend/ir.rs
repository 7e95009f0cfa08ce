//! Reads IR.

use inkwell::context::Context;
use inkwell::module::Module;

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm;

/// The size of the largest file of IR or OpenCL C that is read.
pub const MAX_INPUT_BYTES: u64 = 256 << 20;

pub fn check_size(name: &str, bytes: u64) -> Result<()> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let message = format!("{name} is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
    Err(Diagnostic::new(message).help("split it, and pass large tables in buffers").into())
}

/// Parses text IR or bitcode. `name` stands for the file in messages.
///
/// The module is not verified until [`lower`](crate::lower).
pub fn parse_ir<'ctx>(context: &'ctx Context, ir: &[u8], name: &str) -> Result<Module<'ctx>> {
    check_size(name, ir.len() as u64)?;
    let ir = ir.strip_prefix("\u{feff}".as_bytes()).unwrap_or(ir);
    llvm::parse_unverified(context, ir, name).map_err(|cause| {
        let help = match ir {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "it is UTF-16; save it as UTF-8",
            _ => "OpenCL C must be in a file whose name ends in .cl, or be given with -x cl",
        };
        let message = format!("{name} is neither LLVM IR nor bitcode that LLVM 22 reads");
        Diagnostic::input(message).note(cause).help(help).into()
    })
}
