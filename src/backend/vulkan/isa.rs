//! The triples that the Vulkan target takes and makes.

use crate::Target;
use crate::analysis::kernel::SPIR_KERNEL;
use crate::backend::isa::Isa;
use crate::diagnostic::{Diagnostic, Result};
use crate::options::Options;

pub const ISA: Isa = Isa {
    target: Target::Vulkan,
    // With a 32-bit size_t, indexing needs no optional feature.
    triple: "spirv32-unknown-unknown",
    output_triple: Some(output_triple),
    architectures: &["spir", "spir64", "spirv32", "spirv64", "spirv1.5"],
    default_cpu: "",
    cpu_rule: None,
    kernel_convention: SPIR_KERNEL,
};

fn output_triple(input: &str, options: &Options) -> Result<String> {
    if let Some(minor) = options.spirv_minor_version.filter(|&minor| minor > 6) {
        return Err(Diagnostic::usage(format!("there is no SPIR-V 1.{minor}")).into());
    }
    if options.vulkan.physical_addressing && !is_64_bit(input) {
        let error =
            Diagnostic::usage(format!("physical addresses do not fit the pointers of {input}"));
        return Err(error.help("compile for spirv64 or spir64").into());
    }
    Ok(format!("spirv{}-unknown-vulkan", if is_64_bit(input) { 64 } else { 32 }))
}

pub fn is_64_bit(triple: &str) -> bool {
    triple.split('-').next().is_some_and(|architecture| architecture.ends_with("64"))
}
