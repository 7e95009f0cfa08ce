//! Says which optional feature a program needs, where clang only finds an undeclared identifier.

use std::collections::HashSet;

use super::source::Source;
use crate::builtins::groups;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::clang::{self, Kind, Report};
use crate::opencl::optional::Family;
use crate::options::Options;
use crate::pipeline::targets;

/// The calls of optional built-ins that clang has not declared.
fn calls(report: &Report) -> impl Iterator<Item = (&clang::Diagnostic, Family)> {
    let undeclared = report.diagnostics.iter().filter(|it| it.kind == Kind::Undeclared);
    undeclared.filter_map(|call| Some((call, Family::of(&call.arguments[0])?)))
}

/// What lacks the family even in OpenCL C 3.0, if anything does.
fn lacker(family: Family, options: &Options) -> Option<&'static str> {
    let is_on_target = targets::requested_backend(options).ok().flatten().is_none_or(|backend| {
        backend.extensions.contains(&family.extension)
            || family.extension == "cl_khr_fp16"
            || (backend.has_group_library && groups::EXTENSIONS.contains(&family.extension))
    });
    if !is_on_target {
        return Some("this target");
    }
    (!options.vulkan.device.offers(family.extension)).then_some("the device")
}

/// Whether the source names no version, and has failed for want of OpenCL C 3.0.
pub fn needs_later_version(report: &Report, source: &Source, options: &Options) -> bool {
    source.standard().is_none() && calls(report).any(|(_, it)| lacker(it, options).is_none())
}

/// Fails with one diagnostic for each family that is missing.
pub fn explain(report: &Report, options: &Options) -> Result<()> {
    let mut seen = HashSet::new();
    let first_calls = calls(report).filter(|(_, family)| seen.insert(family.extension));
    let diagnostics = first_calls.map(|(call, family)| {
        let name = &call.arguments[0];
        let error = match lacker(family, options) {
            Some(lacker) => Diagnostic::new(family.lacking(name, lacker)).help(family.advice()),
            None => Diagnostic::new(format!(
                "'{name}' needs {}, which is not turned on",
                family.extension
            ))
            .help("compile with -cl-std=CL3.0, and check the spelling of the name"),
        };
        error.at(Some(call.position.clone()))
    });
    Error::unless_empty(diagnostics.collect())
}
