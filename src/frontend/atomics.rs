//! Finds atomic operations on 64-bit numbers that clang has given to a 32-bit overload.
//!
//! Where no overload fits, clang takes one whose pointer type differs, and warns. That cannot be
//! made an error, because real kernels rely on it. `atom_add(&counter64, 1)` would then update half
//! of the number. The IR no longer shows this, so clang is asked again, with a macro around each
//! atomic function that asserts what it was given. A macro would garble the declarations of a
//! function that the program overloads itself, so for those the warnings are read.

use std::collections::BTreeSet;

use inkwell::module::Module;

use super::run::Clang;
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Position, Result};
use crate::llvm::FunctionExt;
use crate::opencl::{function_name, header};

const MISSING: &str = "ocl-opt-lacks-wide-atomics";
const MISMATCHED: &str = "ocl-opt-chose-narrow-atomic";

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
pub fn refused_in(messages: &str) -> BTreeSet<String> {
    let starts = ["error: call to '", "error: no matching function for call to '"];
    let rests = starts.iter().flat_map(|start| messages.split(start).skip(1));
    let names = rests.filter_map(|rest| rest.split('\'').next());
    names.filter(|name| takes_pointer(name)).map(str::to_owned).collect()
}

/// Makes `clang` check the calls of `names`.
pub fn add_assertions(clang: &mut Clang, names: &BTreeSet<String>) {
    clang.args(["-ferror-limit=0", "-w", "-fno-caret-diagnostics"]);
    clang.args(["-fdiagnostics-format=clang", "-fshow-column"]);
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

/// Fails if clang's `messages` say that an assertion did.
pub fn check(messages: &str) -> Result<()> {
    let faults = messages.lines().filter_map(|line| {
        let (place, text) = line.split_once(": error: static assertion failed")?;
        let error = if text.ends_with(MISSING) {
            Diagnostic::new("this target has no 64-bit atomics")
                .of_kind(ErrorKind::Unsupported)
                .help("use 32-bit ones, or test for the macro cl_khr_int64_base_atomics")
        } else {
            text.ends_with(MISMATCHED).then(|| {
                Diagnostic::new("this function would work on 32 bits of a 64-bit number")
                    .help("use atom_add and its relatives, and give them 64-bit operands")
            })?
        };
        Some(Diagnostic { position: Position::parse(place), ..error })
    });
    Error::unless_empty(faults.collect())
}

/// Makes `clang` report each pointer of the wrong type, and nothing else.
pub fn ask_for_warnings(clang: &mut Clang) {
    clang.args(["-ferror-limit=0", "-Wno-everything", "-Wincompatible-pointer-types"]);
    clang.args(["-fno-caret-diagnostics", "-fdiagnostics-format=clang", "-fshow-column"]);
}

/// Fails if `messages` say that a pointer to 64 bits went to a 32-bit function of clang's header.
pub fn check_warnings(messages: &str) -> Result<()> {
    let is_wide = |ty: &str| {
        let mut words = ty.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| ["long", "ulong", "double"].contains(&word))
    };
    let mut faults = Vec::new();
    let mut suspect = None;
    for line in messages.lines() {
        if let Some((start, types)) = line.split_once(": incompatible pointer types passing ") {
            let (given, taken) = types.split_once(" to parameter of type ").unwrap_or_default();
            let is_narrowed = is_wide(given) && !is_wide(taken) && taken.contains("volatile");
            suspect = start.rsplit_once(": ").map(|(place, _)| place).filter(|_| is_narrowed);
        } else if line.starts_with(header::PATH)
            && let Some(place) = suspect.take()
        {
            let error = Diagnostic::new("this function would work on 32 bits of a 64-bit number")
                .help("give it the very types of one of your 64-bit overloads");
            faults.push(Diagnostic { position: Position::parse(place), ..error });
        }
    }
    Error::unless_empty(faults)
}
