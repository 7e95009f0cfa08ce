//! Has the first launch finish the addresses that variables and tables start with.
//!
//! The host only copies bytes into the buffer, and the compiler cannot know where that will be. So
//! such an address starts as an offset with a mark in its upper word, and the buffer ends with a list
//! of them. `relocation.h` works through the list.
//!
//! ```c
//! global int x, *p = &x;     =>     p = {128, MARK};     // __ocl_relocate adds the buffer's address.
//! ```

use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::types::BasicTypeEnum;
use inkwell::values::GlobalValue;
use ocl_reflection::Content;

use super::{addresses, builtins};
use crate::analysis::kernel;
use crate::backend::vulkan::dialect::{address, after_prologue};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Cursor;
use crate::llvm::{ModuleExt, Type, Value};
use crate::pass::session::Session;

/// As `relocation.h` has it. No device has addresses that start so.
const MARK: u32 = 0x7e00_0000;

/// The offsets in the buffer at which the initialisers hold addresses.
pub fn sites<'ctx>(
    module: &Module<'ctx>,
    variables: impl Iterator<Item = (GlobalValue<'ctx>, u32)>,
) -> Result<Vec<u32>> {
    let (data, mut all) = (module.target_data(), Vec::new());
    for (variable, start) in variables {
        let known = all.len();
        address(variable).initializer().into_iter().for_each(|it| find(it, start, &data, &mut all));
        if all[known..].iter().any(|site| site % 4 != 0) {
            let message = format!(
                "'{}' starts with an address that is not aligned",
                address(variable).name()
            );
            return Err(Diagnostic::new(message).help("do not pack its struct").into());
        }
    }
    Ok(all)
}

fn find(constant: Value, at: u32, data: &TargetData, sites: &mut Vec<u32>) {
    let ty = constant.ty();
    if ty.address_space().is_some() || ty.int_width().is_some() {
        return sites.extend(names_variable(constant).then_some(at));
    }
    for (index, part) in (0..).zip(constant.operands()) {
        let within = match ty.as_basic() {
            Some(BasicTypeEnum::StructType(all)) => {
                data.offset_of_element(&all, index).unwrap_or(0) as u32
            }
            _ => index * part.ty().size(data).unwrap_or(0),
        };
        find(part, at + within, data, sites);
    }
}

fn names_variable(constant: Value) -> bool {
    constant.as_global_variable().is_some() || constant.operands().any(names_variable)
}

/// Marks the sites in the buffer's `content`, and lists them after its `bytes`. The first word of the
/// buffer is their number, and the second says where the list is.
pub fn list(sites: &[u32], content: &mut Vec<u8>, bytes: &mut u32) {
    if sites.is_empty() {
        return;
    }
    content.resize(*bytes as usize, 0);
    for (at, word) in [(0, sites.len() as u32), (4, *bytes)]
        .into_iter()
        .chain(sites.iter().map(|it| (it + 4, MARK)))
    {
        content[at as usize..][..4].copy_from_slice(&word.to_le_bytes());
    }
    for &site in sites {
        content.extend(site.to_le_bytes());
        content.extend_from_within(site as usize..site as usize + 4);
    }
    *bytes = content.len() as u32;
}

/// Has each kernel relocate the buffer as soon as it has its address.
pub fn call(module: &Module, session: &Session, content: &Content) -> Result<()> {
    for kernel in kernel::functions(module) {
        let cursor = Cursor::before(after_prologue(kernel));
        let arguments = [addresses::load(module, &cursor, content)];
        cursor.call(
            module.declare_for("__ocl_relocate", Type::of(cursor.context.void_type()), &arguments),
            &arguments,
        );
    }
    builtins::link_own(module, session)
}
