//! Finds the functions that a binary imports, and replaces their calls.

use std::collections::HashMap;

use ocl_reflection::words::{Binary, decode};
use rspirv::spirv::{Decoration, LinkageType, Op};

/// The id and the symbol of each imported function.
pub fn imported_functions(binary: &Binary) -> Vec<(u32, String)> {
    const LINKAGE: u32 = Decoration::LinkageAttributes as u32;
    const IMPORT: u32 = LinkageType::Import as u32;
    let imports: HashMap<_, _> = (binary.all(Op::Decorate))
        .filter_map(|operands| match operands {
            [id, LINKAGE, name @ .., IMPORT] => Some((*id, decode(name))),
            _ => None,
        })
        .collect();
    let ids = binary.all(Op::Function).filter_map(|operands| operands.get(1));
    ids.filter_map(|id| Some((*id, imports.get(id)?.clone()))).collect()
}

/// Erases an imported function and returns its result type. `append` writes what replaces a call,
/// given the call's type and id, and its arguments.
pub fn replace_import(
    binary: &mut Binary,
    function: u32,
    append: impl Fn(&mut Binary, [u32; 2], &[u32]),
) -> u32 {
    let (mut removed, mut is_inside, mut result_type) = (vec![function], false, 0);
    for instruction in std::mem::take(&mut binary.instructions) {
        match instruction.parts() {
            (Op::Function, &[ty, id, ..]) if id == function => {
                (is_inside, result_type) = (true, ty)
            }
            (Op::FunctionParameter, &[_, id]) if is_inside => removed.push(id),
            (Op::FunctionEnd, _) if is_inside => is_inside = false,
            (Op::FunctionCall, &[ty, id, callee, ref arguments @ ..]) if callee == function => {
                append(binary, [ty, id], arguments);
            }
            _ => binary.instructions.push(instruction),
        }
    }
    binary.instructions.retain(|instruction| {
        !matches!(instruction.parts(), (Op::Name | Op::Decorate, [id, ..]) if removed.contains(id))
    });
    result_type
}
