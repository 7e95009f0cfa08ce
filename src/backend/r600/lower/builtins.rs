//! `r600-link-builtins`: links what is needed of `builtins.cl`, and then of libclc.
//!
//! ```llvm
//! declare float @_Z3sinf(float)     =>     define float @_Z3sinf(float %x) { ... }
//! ```

use inkwell::module::Module;

use crate::backend::r600::isa::check_cpu;
use crate::backend::r600::quirks::work_item_ids;
use crate::builtins::link::{self, Libraries};
use crate::builtins::maths;
use crate::diagnostic::Result;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// The maths intrinsics that the back end cannot compile.
const LACKING: [&str; 8] = ["acos", "asin", "atan", "atan2", "cosh", "sinh", "tan", "tanh"];

pub static PASS: Pass = Pass {
    name: "r600-link-builtins",
    summary: "link what is needed of libclc",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    check_cpu(&session.cpu)?;
    let libraries = Libraries {
        own: include_bytes!(concat!(env!("OUT_DIR"), "/r600.bc")),
        libclc: &format!("{}-r600--.bc", session.cpu),
        has_ldexp: false,
    };
    for (call, name) in maths::calls(module, &LACKING) {
        maths::replace_lanes(call, |cursor, x| maths::call_builtin(module, cursor, name, x));
    }
    let ids = work_item_ids::undefined(module);
    libraries.link(module, session, || {
        if !work_item_ids::QUIRK.is_on(session.options) {
            work_item_ids::leave_to_libclc(module, &ids);
        }
    })?;
    link::set_cpu(module, &session.cpu);
    Ok(())
}
