//! Finds atomic operations on 64-bit numbers that clang has given to a 32-bit overload.
//!
//! Where no overload fits, clang takes one whose pointer type differs, and warns. That cannot be
//! made an error, because real kernels rely on it. `atom_add(&counter64, 1)` would then update half
//! of the number. The IR no longer shows this, so clang is asked again, with a macro around each
//! atomic function that asserts what it was given. A macro would garble the declarations of a
//! function that the program overloads itself, so for those the warnings are read.

use std::collections::BTreeSet;

use inkwell::module::Module;

use super::header;
use super::run::Clang;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::FunctionExt;
use crate::llvm::clang::{Kind, Report};
use crate::opencl::function_name;

const MISSING: &str = "ocl-opt-lacks-wide-atomics";
const MISMATCHED: &str = "ocl-opt-chose-narrow-atomic";
const NARROWED: &str = "this function would work on 32 bits of a 64-bit number";

fn takes_pointer(name: &str) -> bool {
    let others = ["atomic_work_item_fence", "atomic_flag", "atomic_int", "atomic_uint"];
    (name.starts_with("atom_") || name.starts_with("atomic_"))
        && !others.iter().any(|other| name.starts_with(other))
}

/// The atomic built-ins that a module calls. A function that the source defines is not one.
pub fn called_by(module: &Module) -> BTreeSet<String> {
    let symbols = module.get_functions().filter(|it| !it.is_defined()).map(FunctionExt::name);
    let names = symbols.filter(|symbol| symbol.starts_with("_Z"));
    names.map(|symbol| function_name(&symbol).to_owned()).filter(|it| takes_pointer(it)).collect()
}

/// The atomic built-ins for which clang has found no overload.
pub fn refused_in(report: &Report) -> BTreeSet<String> {
    let calls = report.diagnostics.iter().filter(|it| it.kind == Kind::NoOverload);
    calls.map(|it| it.arguments[0].clone()).filter(|name| takes_pointer(name)).collect()
}

/// Makes `clang` check the calls of `names`.
pub fn add_assertions(clang: &mut Clang, names: &BTreeSet<String>) {
    clang.args(["-ferror-limit=0", "-w"]);
    let is = |ty| format!("__builtin_types_compatible_p(__typeof__(*(p)), {ty})");
    // `double` cannot be named on a target that lacks it.
    let is_double = "__builtin_classify_type(*(p)) == __builtin_classify_type(0.0f)";
    let is_wide =
        format!("(sizeof(*(p)) == 8 && ({} || {} || {is_double}))", is("long"), is("ulong"));
    // The extension's macro is either 1, or stays its own name.
    clang.args(["-D__ocl_spell(x)=#x", "-D__ocl_is_one(x)=(sizeof(__ocl_spell(x)) == 2)"]);
    let has_wide = "__ocl_is_one(cl_khr_int64_base_atomics)";
    for name in names {
        let call = format!("{name}(p, ##__VA_ARGS__)");
        let assertions = format!(
            "_Static_assert(!{is_wide} || {has_wide}, \"{MISSING}\"); \
             _Static_assert(!{is_wide} || !{has_wide} || sizeof({call}) != 4, \"{MISMATCHED}\");"
        );
        clang.arg(format!("-D{name}(p, ...)=({{ {assertions} {call}; }})"));
    }
}

/// Fails if one of those assertions did.
pub fn check(report: &Report) -> Result<()> {
    let failures = report.diagnostics.iter().filter(|it| it.kind == Kind::FailedAssertion);
    let faults = failures.filter_map(|failure| {
        let error = match &failure.message {
            text if text.ends_with(MISSING) => Diagnostic::new("this target has no 64-bit atomics")
                .help("use 32-bit ones, or test for the macro cl_khr_int64_base_atomics"),
            text if text.ends_with(MISMATCHED) => Diagnostic::input(NARROWED)
                .help("use atom_add and its relatives, and give them 64-bit operands"),
            _ => return None,
        };
        Some(error.at(Some(failure.position.clone())))
    });
    Error::unless_empty(faults.collect())
}

/// Makes `clang` report each pointer of the wrong type, and nothing else.
pub fn ask_for_warnings(clang: &mut Clang) {
    clang.args(["-ferror-limit=0", "-Wno-everything", "-Wincompatible-pointer-types"]);
}

/// Fails if a pointer to 64 bits went to a 32-bit function of clang's header.
pub fn check_warnings(report: &Report) -> Result<()> {
    let is_wide = |ty: &str| {
        let mut words = ty.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| ["long", "ulong", "double"].contains(&word))
    };
    let mut faults = Vec::new();
    // The note after each warning points to the parameter.
    for (warning, note) in report.diagnostics.iter().zip(report.diagnostics.iter().skip(1)) {
        let [given, taken] = &warning.arguments;
        let is_narrowed = is_wide(given) && !is_wide(taken) && taken.contains("volatile");
        if warning.kind == Kind::WrongPointer && is_narrowed && note.position.0 == header::PATH {
            let error = Diagnostic::input(NARROWED).at(Some(warning.position.clone()));
            faults.push(error.help("give it the very types of one of your 64-bit overloads"));
        }
    }
    Error::unless_empty(faults)
}
