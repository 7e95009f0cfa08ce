//! Finds passes and quirks by their names.

use super::targets::BACKENDS;
use crate::backend::isa::Isa;
use crate::backend::nvptx::lower::istypep as nvptx_istypep;
use crate::backend::r600::lower::image_args as r600_image_args;
use crate::backend::spirv::lower::metadata as spirv_metadata;
use crate::backend::{Backend, clspv};
use crate::builtins::{self, quirks::scalar_exponent};
use crate::diagnostic::{Diagnostic, Result};
use crate::options::Options;
use crate::pass::{Pass, Quirk};
use crate::resolve::{
    address_copies, flatten, handles, inline, internalize, lane_stores, library_names,
    undefined_lanes, wrappers,
};

/// The passes that belong to no target, and the four that may run on any module as their C++
/// originals do.
static FREE: &[&Pass] = &[
    &internalize::PASS,
    &inline::PASS,
    &library_names::PASS,
    &lane_stores::PASS,
    &undefined_lanes::PASS,
    &scalar_exponent::PASS,
    &address_copies::PASS,
    &handles::PASS,
    &wrappers::PASS,
    &flatten::PASS,
    &nvptx_istypep::PASS,
    &clspv::PASS,
    &spirv_metadata::PASS,
];

/// Every pass, with the target whose architecture its module must have.
pub fn all() -> impl Iterator<Item = (&'static Pass, Option<&'static Isa>)> {
    let owned =
        |backend: &'static Backend| backend.passes.iter().map(|&pass| (pass, Some(backend.isa)));
    FREE.iter().map(|&pass| (pass, None)).chain(BACKENDS.iter().flat_map(owned))
}

/// Whether a target's pass leaves its own output alone. Only the one that users run by itself does.
pub fn may_repeat(pass: &Pass) -> bool {
    pass.name == r600_image_args::PASS.name
}

/// One element of `-passes=`.
pub struct Call<'a> {
    pub pass: &'static Pass,
    pub isa: Option<&'static Isa>,
    pub parameters: Vec<&'a str>,
}

pub fn parse(text: &str) -> Option<Call<'_>> {
    let (name, parameters) = split(text)?;
    let (pass, isa) = all().find(|(pass, _)| pass.name == name)?;
    let are_known = parameters.iter().all(|word| match word.split_once('=') {
        Some((key, n)) => {
            n.parse::<u32>().is_ok() && pass.parameters().contains(&&*format!("{key}=N"))
        }
        None => pass.parameters().contains(word),
    });
    are_known.then_some(Call { pass, isa, parameters })
}

/// The parts of `name<first;second>`.
pub fn split(text: &str) -> Option<(&str, Vec<&str>)> {
    let (name, parameters) = match text.split_once('<') {
        Some((name, rest)) => (name, rest.strip_suffix('>')?),
        None => (text, ""),
    };
    Some((name, parameters.split(';').filter(|word| !word.is_empty()).collect()))
}

/// Our passes and then LLVM's, as `-print-passes` lists them.
pub fn list() -> String {
    let mut text = "ocl-opt module passes:\n".to_owned();
    for (pass @ Pass { name, summary, .. }, _) in all() {
        let parameters = pass.parameters();
        let name = match parameters.is_empty() {
            true => name.to_string(),
            false => format!("{name}<{}>", parameters.join(";")),
        };
        text += &format!("  {name:<28} {summary}\n");
    }
    text + &crate::llvm::builtin_pass_list()
}

fn quirks() -> Vec<&'static Quirk> {
    let mut all = Vec::from_iter(BACKENDS.iter().flat_map(|backend| backend.quirks).copied());
    all.extend(builtins::quirks::all());
    all.sort_by_key(|quirk| quirk.name);
    all.dedup_by_key(|quirk| quirk.name);
    all
}

/// Refuses to disable a quirk that there is not.
pub fn check_quirks(options: &Options) -> Result<()> {
    let is_unknown = |name: &&String| quirks().iter().all(|quirk| quirk.name != *name);
    options.disabled_quirks.iter().find(is_unknown).map_or(Ok(()), |name| {
        let error = Diagnostic::usage(format!("there is no quirk named '{name}'"));
        Err(error.help("--print-quirks lists them").into())
    })
}

/// Every work-around, as `--print-quirks` lists them.
pub fn quirk_list() -> String {
    let entry = |Quirk { name, program, fault, report }: &Quirk| {
        let report = report.map_or(String::new(), |report| format!("  See {report}\n"));
        format!("{name}\n  {program}: {fault}\n{report}")
    };
    quirks().into_iter().map(entry).collect()
}
