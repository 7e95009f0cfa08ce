//! Checks that the back end has made no private variable smaller than its `alloca`.
//!
//! The back end infers the types of variables again. A variable that is too small is still valid
//! SPIR-V, but overwrites its neighbours. Sizes are compared as the sum of the members' bits, which
//! needs no data layout.

use std::collections::HashMap;

use inkwell::module::Module;
use inkwell::types::BasicTypeEnum::ArrayType;
use inkwell::values::{FunctionValue, InstructionOpcode};
use ocl_reflection::words::{Binary, decode};
use rspirv::spirv::Op;

use crate::diagnostic::Diagnostic;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, ModuleExt, Type, demangle};
use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "spirv-variable-sizes",
    program: "LLVM 22's SPIR-V back end",
    fault: "can make a private variable smaller than its alloca, and reports nothing",
    report: None,
};

/// Reports each function with a shrunken variable. `binary` is the back end's output for `module`.
pub fn errors(module: &Module, binary: &Binary) -> Vec<Diagnostic> {
    let pointer = 8 * u64::from(module.target_data().get_pointer_byte_size(None));
    let mut variables = variables(binary, pointer);
    let has_shrunk = |function: &FunctionValue| {
        let mut found = variables.remove(&function.name()).unwrap_or_default();
        let mut wanted = slots(*function, pointer);
        found.sort_unstable();
        wanted.sort_unstable();
        // If the back end has added or dropped a variable, the two lists cannot be matched up.
        found.len() == wanted.len() && found.iter().zip(&wanted).any(|(is, needs)| is < needs)
    };
    let error = |function: FunctionValue| {
        let name = demangle(&function.name());
        Diagnostic::new(format!("LLVM's back end has made a variable of '{name}' too small"))
            .help("it does so to variables that hold pointers; store indices instead")
    };
    module.definitions().into_iter().filter(has_shrunk).map(error).collect()
}

fn slots(function: FunctionValue, pointer: u64) -> Vec<u64> {
    let mut all = function.instructions();
    all.retain(|slot| slot.get_opcode() == InstructionOpcode::Alloca && slot.value().is_used());
    all.into_iter().map(|slot| bits(slot.allocated_type(), pointer)).collect()
}

fn bits(ty: Type, pointer: u64) -> u64 {
    let members = ty.contained().into_iter().map(|member| bits(member, pointer));
    let (members, (lane, count)) = (members.fold(0, u64::saturating_add), ty.lanes());
    match (ty.as_basic(), lane.scalar_bits()) {
        (Some(ArrayType(array)), _) => members.saturating_mul(array.len().into()),
        (_, Some(width)) => u64::from(width) * u64::from(count),
        _ if ty.address_space().is_some() => pointer,
        _ => members,
    }
}

/// The size in bits of each variable, grouped by the name of its function.
fn variables(binary: &Binary, pointer: u64) -> HashMap<String, Vec<u64>> {
    let (mut names, mut numbers, mut pointees) = (HashMap::new(), HashMap::new(), HashMap::new());
    let (mut sizes, mut all) = (HashMap::<u32, u64>::new(), HashMap::<_, Vec<_>>::new());
    let mut function = None;
    for instruction in &binary.instructions {
        let of = |ty: &u32| sizes.get(ty).copied().unwrap_or(0);
        let (id, size) = match instruction.parts() {
            (Op::TypeBool, &[id]) => (id, 1),
            (Op::TypeInt | Op::TypeFloat, &[id, width, ..]) => (id, width.into()),
            (Op::TypeVector, &[id, lane, count]) => (id, of(&lane).saturating_mul(count.into())),
            (Op::TypeArray, &[id, element, length]) => {
                (id, of(&element).saturating_mul(numbers.get(&length).copied().unwrap_or(0)))
            }
            (Op::TypeStruct, &[id, ref members @ ..]) => {
                (id, members.iter().map(of).fold(0, u64::saturating_add))
            }
            (Op::TypePointer, &[id, _, pointee]) => {
                pointees.insert(id, of(&pointee));
                (id, pointer)
            }
            (Op::Constant, &[_, id, low, ..]) => {
                numbers.insert(id, u64::from(low));
                continue;
            }
            (Op::Name, &[id, ref name @ ..]) | (Op::EntryPoint, &[_, id, ref name @ ..]) => {
                names.insert(id, decode(name));
                continue;
            }
            (Op::Function, &[_, id, ..]) => {
                function = names.remove(&id);
                continue;
            }
            (Op::Variable, &[ty, ..]) => {
                if let Some((name, &size)) = function.as_ref().zip(pointees.get(&ty)) {
                    all.entry(name.clone()).or_default().push(size);
                }
                continue;
            }
            _ => continue,
        };
        sizes.insert(id, size);
    }
    all
}
