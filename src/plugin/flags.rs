//! What the plugin adds to the host's command line.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::plugin::Flag;
use crate::options::Options;

pub struct Flags {
    pub reflect: Flag,
    kernels: Flag,
    libclc: Flag,
    texture_base: Flag,
}

pub static FLAGS: LazyLock<Flags> = LazyLock::new(|| Flags {
    reflect: Flag::add(c"ocl-reflect", c"file", c"Write JSON that tells a host what to bind"),
    kernels: Flag::add(c"ocl-kernel", c"name", c"Keep only this kernel; repeatable"),
    libclc: Flag::add(c"ocl-libclc", c"dir", c"The folder that holds libclc's bitcode"),
    texture_base: Flag::add(c"ocl-r600-texture-base", c"slot", c"The first read-only image's slot"),
});

/// What the host's command line asks for.
pub static OPTIONS: LazyLock<Result<Options>> = LazyLock::new(|| {
    // The host's timers and its printing of IR are not made for threads.
    let mut options = Options { jobs: Some(NonZeroUsize::MIN), ..Options::default() };
    options.kernels.extend(FLAGS.kernels.values().map(|name| name.to_string_lossy().into_owned()));
    let libclc = FLAGS.libclc.values().last().or_else(|| std::env::var_os("OCL_OPT_LIBCLC"));
    options.libclc = libclc.map_or(options.libclc, Into::into);
    if let Some(slot) = FLAGS.texture_base.values().last() {
        options.r600_texture_base = (slot.to_str().and_then(|slot| slot.parse().ok()))
            .ok_or_else(|| Diagnostic::usage("-ocl-r600-texture-base takes a number"))?;
    }
    Ok(options)
});

pub fn is_in_opt() -> bool {
    Flag::exists(c"passes")
}
