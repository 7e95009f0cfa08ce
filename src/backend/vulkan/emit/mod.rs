//! Writes a lowered module as SPIR-V.
//!
//! Almost every instruction of the [dialect](super::dialect) is one instruction of SPIR-V, and
//! types, constants and variables are declared when they are first used. The one real difference is
//! that SPIR-V's control flow must nest, which [`flow`](super::flow) arranges. The entry points and the
//! reflection records are made from the reflection.

mod arithmetic;
mod body;
mod control;
mod debug;
mod entry_points;
mod function;
mod images;
mod instructions;
mod lengths;
mod memory;
pub mod output;
mod primitives;
mod records;
mod stored;
mod types;
mod variables;
pub mod verify;

use std::collections::HashMap;

use inkwell::module::Module;
use rspirv::binary::{Assemble, Disassemble};
use rspirv::dr::{self, Instruction};
use rspirv::spirv::{StorageClass, Word};

use self::body::{Uses, Writer};
use self::output::Output;
use self::variables::Content;
use super::quirks::{long_chains, long_tables};
use super::{dialect, shape};
use crate::analysis;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::FunctionExt;
use crate::options::Options;

/// A finished shader. The reflection records are kept apart, because they follow the functions and
/// rspirv's module has no place for them.
pub struct Shader {
    module: dr::Module,
    records: Vec<Instruction>,
    record_set: String,
}

impl Shader {
    pub fn to_bytes(&self) -> Vec<u8> {
        let records = self.records.iter().flat_map(Assemble::assemble);
        self.module.assemble().into_iter().chain(records).flat_map(u32::to_le_bytes).collect()
    }

    pub fn to_text(&self) -> String {
        // rspirv prints a warning for an instruction set whose name has a version, so hide the
        // version.
        let (mut module, plain) = (self.module.clone(), records::SET);
        let names = module.ext_inst_imports.iter_mut().flat_map(|import| &mut import.operands);
        names
            .filter(|name| **name == (&*self.record_set).into())
            .for_each(|name| *name = plain.into());
        let text = module.disassemble().replacen(plain, &self.record_set, 1);
        let records = self.records.iter().map(Disassemble::disassemble);
        [text].into_iter().chain(records).map(|part| part + "\n").collect()
    }
}

pub fn write(module: &Module, options: &Options) -> Result<Shader> {
    let reflection = analysis::stored::reflection(module)?;
    let kernels = reflection.ok_or_else(|| dialect::foreign("a module without a layout"))?.kernels;
    let binary = dialect::Binary::of(module);
    // OpenCL allows a program without kernels, so clvk may ask for one.
    if kernels.is_empty() && !binary.stands_in_for_clspv {
        let error = Diagnostic::new("the module has no kernels, and a shader needs one");
        return Err(error.help("compile the file that includes this one").into());
    }
    let numbered =
        stored::variables(module).ok_or_else(|| dialect::foreign("a list of variables"))?;
    let mut writer = Writer::new(
        Output::new(binary, long_tables::QUIRK.is_on(options)),
        numbered,
        shape::convergent_functions(module),
        long_chains::QUIRK.is_on(options),
        kernels.first().map_or(Vec::new(), |kernel| kernel.launch.clone()),
    );
    debug::describe_source(&mut writer.out, module);
    entry_points::declare_local_size(&mut writer.out, &kernels);

    let mut entries = Vec::new();
    for kernel in &kernels {
        let function = module.get_function(&kernel.name);
        let function = function.filter(|f| f.is_defined() && f.count_params() == 0);
        let missing = || dialect::foreign(format!("kernel '{}'", kernel.name));
        entries.push((kernel, writer.function_id(function.ok_or_else(missing)?)));
    }
    let mut uses = HashMap::new();
    while let Some((function, id)) = writer.unwritten.pop_front() {
        uses.insert(id, function::write(&mut writer, function, id)?);
    }

    entry_points::declare(&mut writer.out, &entries, &uses)?;
    // clvk adds up all the `local` variables that a module lists, so list only those of the kernel
    // that needs the most.
    let greediest = entries.iter().max_by_key(|(kernel, _)| kernel.local_bytes);
    let locals = greediest.map(|&(_, function)| local_sizes(&writer, function, &uses));
    let (records, record_set) =
        records::write(&mut writer.out, &entries, &locals.unwrap_or_default());
    let module = writer.out.builder.module();
    lengths::check(module.all_inst_iter().chain(&records))?;
    Ok(Shader { module, records, record_set })
}

/// The id and the size in bytes of each `local` variable that an entry point reaches.
fn local_sizes(writer: &Writer, entry: Word, uses: &HashMap<Word, Uses>) -> Vec<(Word, u32)> {
    let reached = entry_points::reached(entry, uses);
    let mut sizes = Vec::from_iter(writer.variables.values().filter_map(|variable| {
        let Content::Array { stride, length: length @ 1.., .. } = variable.content else {
            return None;
        };
        let is_local = reached.get(&variable.id) == Some(&StorageClass::Workgroup);
        is_local.then(|| (variable.id, stride.saturating_mul(length)))
    }));
    sizes.sort_unstable();
    sizes
}
