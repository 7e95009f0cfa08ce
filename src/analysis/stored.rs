//! The reflection that lowered IR carries, as JSON in `!ocl.reflection`. No pass reads it.

use inkwell::module::Module;
use ocl_reflection::Reflection;

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Metadata, ModuleExt};

const NAME: &str = "ocl.reflection";

/// None unless there is exactly one, which is not so after lowered modules were linked.
pub fn reflection(module: &Module) -> Result<Option<Reflection>> {
    let [node] = module.named_metadata(NAME)[..] else { return Ok(None) };
    let json = node.operands().first().and_then(|text| text.as_str()).unwrap_or_default();
    let reflection = Reflection::from_json(&json);
    Ok(Some(reflection.map_err(|cause| Diagnostic::input(format!("!{NAME}: {cause}")))?))
}

pub fn set_reflection(module: &Module, reflection: &Reflection) {
    let context = module.get_context();
    let json = serde_json::to_string(reflection).expect("all keys are strings");
    module.set_named_metadata(NAME, &[Metadata::node(context, [Metadata::string(context, &json)])]);
}
