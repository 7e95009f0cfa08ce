//! Parsing that cannot end the process.
//!
//! LLVM's parsers verify a module that has debug information, print what they find, and treat a
//! fault as fatal. Only a process-wide flag stops them, so it is set just while it is needed.

use std::sync::Mutex;

use inkwell::context::Context;
use inkwell::module::Module;

use super::{ffi, parse};

/// How many threads are parsing, and what the flag was before the first began.
static STATE: Mutex<(usize, bool)> = Mutex::new((0, false));

/// Like [`parse`], for IR that may be invalid.
pub fn parse_unverified<'ctx>(
    context: &'ctx Context,
    ir: &[u8],
    name: &str,
) -> Result<Module<'ctx>, String> {
    let lock = || STATE.lock().expect("nothing panics under the lock");
    // SAFETY: this flag is a `bool`, and the lock is held at each call.
    let swap =
        |value| unsafe { ffi::OclSwapFlag(c"disable-auto-upgrade-debug-info".as_ptr(), value) };
    {
        let mut state = lock();
        *state = (state.0 + 1, if state.0 == 0 { swap(true) } else { state.1 });
    }
    let module = parse(context, ir, name);
    let mut state = lock();
    state.0 -= 1;
    if state.0 == 0 {
        swap(state.1);
    }
    module
}
