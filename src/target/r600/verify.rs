//! `r600-verify`: refuses what the back end cannot compile, or would compile wrongly.
//!
//! The known limits get messages of their own. Then the back end itself is run, because it aborts
//! or crashes on more than any list could hold, and because only it knows how many registers and
//! how much local memory a kernel takes.

use std::collections::HashSet;

use inkwell::AtomicOrdering;
use inkwell::module::Module;
use inkwell::targets::{FileType, TargetData};
use inkwell::values::{InstructionOpcode, InstructionValue};

use super::resources::{self, Resources};
use super::{BACKEND, space, target_data};
use crate::analysis::kernel::{self, Kernel};
use crate::analysis::partition::Partition;
use crate::analysis::unresolved;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::jobs;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Part, Type, Value};
use crate::session::Session;

const MAX_REGISTERS: u32 = 128;
const MAX_LOCAL_BYTES: u32 = 32 * 1024;
/// The back end keeps private arrays in one lane of the registers, after the two with the ids.
const MAX_PRIVATE_BYTES: u32 = (MAX_REGISTERS - 4) * 4;
/// Instructions address 256 constants of 16 bytes in one buffer.
const MAX_PARAMETER_BYTES: u32 = 4096;

pub fn run(module: &Module, session: &mut Session) -> Result<()> {
    BACKEND.check_architecture(module)?;
    let data = target_data(module);
    let names = session.for_each_kernel(module, |kernel| {
        check_known_limits(kernel, &data).map(|()| kernel.name.clone())
    });
    if names.is_empty() {
        return Ok(());
    }
    let (bitcode, cpu) = (module.bitcode(), session.cpu.clone());
    let together = compile_together(module, &bitcode, session, names);
    let mut measured = together.clone().unwrap_or_default().into_iter();
    let mut reflection = session.reflection.take();
    let mut described = reflection.iter_mut().flat_map(|reflection| &mut reflection.kernels);
    session.for_each_kernel(module, |kernel| {
        let resources = match measured.next() {
            Some(resources) => resources,
            None => compile_alone(&bitcode, &cpu, kernel)?,
        };
        if let Some(described) = described.find(|described| described.name == kernel.name) {
            described.local_bytes = Some(resources.local_bytes);
            kernel.check_amount(
                described.parameter_bytes.unwrap_or(0),
                "bytes of parameters",
                ("R600", MAX_PARAMETER_BYTES),
                "pass large structs in a buffer",
            )?;
        }
        kernel.check_amount(
            resources.registers,
            "registers",
            ("R600", MAX_REGISTERS),
            "split the kernel",
        )?;
        kernel.check_amount(
            resources.local_bytes,
            "bytes of local memory",
            ("R600", MAX_LOCAL_BYTES),
            "use smaller tiles",
        )
    });
    session.reflection = reflection;
    match together {
        Err(cause) if !session.has_failed() => {
            let error =
                Diagnostic::new("LLVM's R600 back end cannot compile these kernels together");
            Err(error
                .note(without_addresses(&cause))
                .help("compile them one at a time with --kernel")
                .into())
        }
        _ => Ok(()),
    }
}

fn check_known_limits(kernel: &Kernel, data: &TargetData) -> Result<()> {
    let instructions = kernel.function.instructions();
    let mut errors = unresolved::errors(kernel, is_printf);
    let mut reported = HashSet::new();
    for &instruction in &instructions {
        if let Some((message, help)) =
            unsupported(instruction).filter(|&fault| reported.insert(fault))
        {
            errors.push(kernel.error_at(instruction, message).help(help));
        }
    }
    let private =
        instructions.iter().filter_map(|slot| Type::of(slot.get_allocated_type().ok()?).size(data));
    let help = "use smaller arrays, index them only with constants, or move them to local memory";
    let private = kernel.check_amount(
        private.fold(0, u32::saturating_add),
        "bytes of private memory",
        ("R600", MAX_PRIVATE_BYTES),
        help,
    );
    Error::gather([Error::unless_empty(errors), private]).map(drop)
}

fn is_printf(name: &str) -> bool {
    name == "printf"
}

/// A cause and a remedy, if the instruction is one that R600 is known to lack.
fn unsupported(instruction: InstructionValue) -> Option<(&'static str, &'static str)> {
    use InstructionOpcode::*;
    let value = instruction.value();
    let pointer = instruction.accessed_pointer();
    let space = pointer.and_then(|pointer| pointer.ty().address_space());
    let is_atomic = !matches!(instruction.get_atomic_ordering(), Ok(AtomicOrdering::NotAtomic));
    let double = Type::of(instruction.function().get_type().get_context().f64_type());
    let is_double = |value: Value| value.ty().lanes().0 == double;
    Some(match instruction.get_opcode() {
        AtomicCmpXchg | AtomicRMW | Load
            if space == Some(space::GLOBAL) && is_atomic && value.is_used() =>
        {
            (
                "R600 has no global compare-and-swap, or any global atomic that returns a value",
                "use atomics in local memory, or ignore the result",
            )
        }
        Call if instruction.callee().is_some_and(|callee| is_printf(&callee.name())) => {
            ("R600 has no printf", "write the values to a buffer")
        }
        Call if has_bad_slot(instruction, "llvm.r600.rat.store.typed", 2, 12) => (
            "R600 needs a constant RAT id below 12",
            "write with write_image* and let ocl-opt choose the id",
        ),
        Call if has_bad_slot(instruction, "llvm.r600.tex", 4, 176)
            || has_bad_slot(instruction, "llvm.r600.tex", 5, 18) =>
        {
            (
                "R600 needs a constant resource id below 176 and a constant sampler id below 18",
                "read with read_image* and let ocl-opt choose the ids",
            )
        }
        Store if space == Some(space::GLOBAL) && is_global_variable(pointer?) => PROGRAM_SCOPE,
        Load if space == Some(space::GLOBAL) && is_global_variable(pointer?) => PROGRAM_SCOPE,
        opcode if opcode == AddrSpaceCast || space == Some(space::GENERIC) => (
            "R600 has no generic address space, and this pointer's own is not known",
            "declare the pointer global, local or private",
        ),
        Load | Store | Phi | Select | BitCast | ExtractElement | InsertElement => return None,
        _ if is_double(value) || value.operands().any(is_double) => {
            ("R600 has no double-precision arithmetic", "use float")
        }
        _ => return None,
    })
}

/// For intrinsics that the input already had. An id that is too large would wrap silently.
fn has_bad_slot(call: InstructionValue, intrinsic: &str, operand: usize, count: u64) -> bool {
    call.callee().is_some_and(|callee| callee.name() == intrinsic)
        && call.operand(operand).as_constant_int().is_none_or(|slot| slot >= count)
}

const PROGRAM_SCOPE: (&str, &str) = (
    "R600 has no program-scope variables in global memory",
    "pass a buffer, or declare the variable constant",
);

fn is_global_variable(pointer: Value) -> bool {
    pointer.underlying_objects().into_iter().any(|object| object.as_global_variable().is_some())
}

/// The resources of the named kernels, in the module's order.
fn compile_together(
    module: &Module,
    bitcode: &[u8],
    session: &mut Session,
    names: Vec<String>,
) -> Result<Vec<Resources>, String> {
    let (cpu, names) = (&session.cpu, HashSet::from_iter(names));
    // The output is one file, which the back end must write in one go.
    if let Some(file_type) = session.wanted_code {
        let (code, resources) = compile(bitcode, cpu, &names, file_type)?;
        session.code = Some(code);
        return Ok(resources);
    }
    let parts = match Partition::of(module) {
        Some(Partition(parts)) => parts.iter().map(|part| part & &names).collect(),
        None => vec![names],
    };
    let measure = |names: &_| Ok(compile(bitcode, cpu, names, FileType::Assembly)?.1);
    let parts = jobs::map(session.options.jobs, &parts, measure);
    Ok(parts.into_iter().collect::<Result<Vec<_>, String>>()?.concat())
}

fn compile_alone(bitcode: &[u8], cpu: &str, kernel: &Kernel) -> Result<Resources> {
    let names = HashSet::from([kernel.name.clone()]);
    let (_, resources) = compile(bitcode, cpu, &names, FileType::Assembly).map_err(|cause| {
        let help = match cause.contains("ran out of registers") {
            true => "R600 cannot spill; split the kernel, or try -O1, which unrolls less",
            false => "try another -O level, or simplify the kernel",
        };
        kernel
            .error("LLVM's R600 back end cannot compile this kernel")
            .note(without_addresses(&cause))
            .help(help)
    })?;
    Ok(resources[0])
}

/// The first line of the back end's complaint, without the node addresses that differ each run.
fn without_addresses(cause: &str) -> String {
    let words = cause.lines().next().unwrap_or("").split(' ');
    words.filter(|word| !word.starts_with("0x")).collect::<Vec<_>>().join(" ")
}

/// The code of the named kernels, and their resources in the module's order.
fn compile(
    bitcode: &[u8],
    cpu: &str,
    names: &HashSet<String>,
    file_type: FileType,
) -> Result<(Vec<u8>, Vec<Resources>), String> {
    let part = Part { bitcode, names: Some(names) };
    let code = (BACKEND.machine(cpu))
        .compile(part, file_type, |module| module.set_named_metadata(kernel::KERNEL_LIST, &[]))?;
    let resources = resources::read(&code, file_type);
    match resources.len() == names.len() {
        true => Ok((code, resources)),
        false => Err("its output has no configuration".to_owned()),
    }
}
