//! Runs LLVM's back end to write PTX. A large module is compiled in parts.

use inkwell::module::Module;
use inkwell::targets::FileType;

use super::join;
use crate::backend::nvptx::isa;
use crate::backend::nvptx::quirks::ascii;
use crate::codegen::Generator;
use crate::codegen::partition::Partition;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::Value;
use crate::opencl::space;

pub fn generate(module: &Module, file_type: FileType, llvm: &Generator) -> Result<Vec<u8>> {
    if file_type == FileType::Object {
        let error = Diagnostic::usage("PTX has no object format");
        return Err(error.help("use --emit=asm; the driver or ptxas takes the text").into());
    }
    let llvm = Generator { features: isa::features(llvm.cpu), ..*llvm };
    // The back end moves a `local` variable into the only function that it sees using it. So the
    // module is not divided if two parts would use the same variable.
    let keeps_shared_memory_whole = |partition: &Partition| {
        !module.get_globals().any(|variable| {
            Value::of(variable).ty().address_space() == Some(space::LOCAL)
                && partition.is_shared(variable)
        })
    };
    let mut text = match Partition::of(module).filter(keeps_shared_memory_whole) {
        Some(partition) => join::run(&llvm.run_on_parts(module, &partition, file_type)?)
            .ok_or_else(|| Diagnostic::bug("the parts' PTX cannot be joined"))?,
        None => llvm.run(module, file_type, |_| {})?,
    };
    ascii::run(&mut text, llvm.options);
    Ok(text)
}
