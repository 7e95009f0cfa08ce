//! Defines each C function of LLVM and the shim as a jump through a slot, which
//! `src/llvm/loader/mod.rs` fills.

use std::fs;
use std::path::PathBuf;

use crate::llvm::Llvm;
use crate::{out_dir, query, run};

/// `table` is llvm-nm's flag for the symbols to read.
pub fn c_functions(llvm: &Llvm, table: &str, files: &[PathBuf]) -> Vec<String> {
    let flags = [table, "--defined-only", "--just-symbol-name"];
    let listing = query(llvm.program("llvm-nm").args(flags).args(files)).expect("llvm-nm runs");
    let names = listing.lines().filter_map(|symbol| symbol.split('@').next());
    // The name of the symbols' version, such as `LLVM_22.1`, is listed too.
    let is_function =
        |name: &&str| (name.starts_with("LLVM") || name.starts_with("Ocl")) && !name.contains('.');
    names.filter(is_function).filter(|name| *name != "OclHasShim").map(str::to_owned).collect()
}

/// The definitions are weak, so that the shim's own win in a program that links them.
pub fn make(llvm: &Llvm, names: &[String]) {
    let mut text = format!("@OclSlots = hidden global [{} x ptr] zeroinitializer\n", names.len());
    text += "define weak hidden zeroext i1 @OclHasShim() { ret i1 false }\n";
    for (index, name) in names.iter().enumerate() {
        text += &format!(
            "define weak hidden void @{name}(...) nounwind \"thunk\" {{
               %function = load ptr, ptr getelementptr (ptr, ptr @OclSlots, i32 {index})
               musttail call void (...) %function(...)
               ret void
             }}\n"
        );
    }
    fs::write(out_dir().join("thunks.txt"), names.join("\0") + "\0").expect("OUT_DIR is writable");
    cc::Build::new().object(assemble(llvm, "thunks", &text)).compile("ocl_opt_thunks");
}

/// An object file with `OclFunctions`, which has what belongs in each slot.
pub fn table(llvm: &Llvm, names: &[String]) -> PathBuf {
    let entries = Vec::from_iter(names.iter().map(|name| format!("ptr @{name}"))).join(", ");
    let mut text = format!("@OclFunctions = constant [{} x ptr] [{entries}]\n", names.len());
    text.extend(names.iter().map(|name| format!("declare void @{name}()\n")));
    assemble(llvm, "table", &text)
}

fn assemble(llvm: &Llvm, name: &str, ir: &str) -> PathBuf {
    let [source, object] = ["ll", "o"].map(|end| out_dir().join(name).with_extension(end));
    fs::write(&source, ir).expect("OUT_DIR is writable");
    let triple = query(llvm.program("clang").arg("-dumpmachine")).expect("clang runs");
    run(llvm
        .program("llc")
        .args(["-filetype=obj", "-relocation-model=pic", "-function-sections", "-mtriple", &triple])
        .arg(source)
        .arg("-o")
        .arg(&object));
    object
}
