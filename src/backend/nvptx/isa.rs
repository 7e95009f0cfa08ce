//! PTX's triples and processors.

use crate::Target;
use crate::analysis::kernel::PTX_KERNEL;
use crate::backend::isa::Isa;
use crate::diagnostic::{Diagnostic, Result};

pub const NVCL: Isa = Isa {
    target: Target::Nvcl,
    triple: "nvptx64-nvidia-nvcl",
    output_triple: None,
    architectures: &["nvptx64"],
    default_cpu: "sm_75",
    cpu_rule: Some(check_cpu),
    kernel_convention: PTX_KERNEL,
};

pub const CUDA: Isa = Isa { target: Target::Cuda, triple: "nvptx64-nvidia-cuda", ..NVCL };

/// The variable that marks the start of dynamic shared memory, where CUDA keeps `local` arguments.
pub const DYNAMIC_SHARED: &str = "__dynamic_shared";

/// The number in a processor's name, such as 90 for `sm_90a`.
pub fn generation(cpu: &str) -> Option<u32> {
    cpu.strip_prefix("sm_")?.trim_end_matches(char::is_alphabetic).parse().ok()
}

/// LLVM would write the oldest PTX that a processor takes. The `.sync` instructions need a newer
/// one, so no processor gets less than sm_75 does.
pub fn features(cpu: &str) -> &'static str {
    if generation(cpu).is_some_and(|number| number < 75) { "+ptx63" } else { "" }
}

fn check_cpu(cpu: &str) -> Result<()> {
    // Texture objects need sm_30 or later.
    if NVCL.machine("").knows_cpu(cpu) && !cpu.starts_with("sm_2") {
        return Ok(());
    }
    let error =
        Diagnostic::usage(format!("'{cpu}' is not an NVIDIA processor that ocl-opt can use"));
    Err(error.help("name one from sm_30 on, such as sm_75").into())
}
