//! `vulkan-survey-source`: notes what the source mentions, before anything is dropped from it.
//!
//! clspv makes room for a fact about the launch if any function asks for it, even one that no kernel
//! calls. Every later push constant moves with that. This pass changes nothing.

use std::collections::HashSet;
use std::rc::Rc;

use inkwell::module::Module;

use crate::backend::vulkan::dialect::address;
use crate::diagnostic::Result;
use crate::llvm::FunctionExt;
use crate::opencl::function_name;
use crate::opencl::space::spir;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "vulkan-survey-source",
    summary: "note what the source mentions, which clspv's layout depends on",
    run: Run::Plain(run),
};

pub struct Survey {
    /// The names of the functions that it calls and does not define.
    pub built_ins: HashSet<String>,
    pub has_constants: bool,
}

fn run(module: &Module, session: &mut Session) -> Result<()> {
    Survey::of(module, session);
    Ok(())
}

impl Survey {
    pub fn of(module: &Module, session: &Session) -> Rc<Self> {
        session.fact(|| {
            let declared = module.get_functions().filter(|function| !function.is_defined());
            let mut globals = module.get_globals().map(address);
            Self {
                built_ins: declared.map(|it| function_name(&it.name()).to_owned()).collect(),
                has_constants: globals
                    .any(|it| it.ty().address_space() == Some(spir::CONSTANT) && it.is_used()),
            }
        })
    }
}
