//! `nvptx-image-optimizer`: folds `llvm.nvvm.istypep.*` where the kind of the handle is known.
//!
//! ```llvm
//! %t = call i1 @llvm.nvvm.istypep.texture(i64 %read_only)     =>     br label %texture
//! br i1 %t, label %texture, label %surface
//! ```
//!
//! The dead branch must be removed, because it uses the handle as the wrong kind and ptxas rejects
//! that. A read-only image is a texture, and any other image is a surface.

use std::collections::{HashMap, HashSet};

use inkwell::module::{Linkage, Module};
use inkwell::values::{FunctionValue, InstructionOpcode, InstructionValue};

use crate::analysis::argument_info::{Annotation, Annotations};
use crate::analysis::kernel::{self, Kind};
use crate::analysis::kernels;
use crate::analysis::origin::alternatives;
use crate::backend::nvptx::isa::NVCL;
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, InstructionExt, ModuleExt, Value};
use crate::opencl::Access;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// A value, and the indices that lead to the handle if the value is an aggregate.
type Place<'ctx> = (Value<'ctx>, Vec<u32>);

pub static PASS: Pass = Pass {
    name: "nvptx-image-optimizer",
    summary: "fold llvm.nvvm.istypep.* and remove the dead code",
    run: Run::Plain(run),
};

fn run(module: &Module, _: &mut Session) -> Result<()> {
    if !module.triple().starts_with("nvptx") {
        NVCL.check_architecture(module)?;
    }
    let tests = ["sampler", "surface", "texture"].into_iter();
    let tests: Vec<_> = tests
        .filter_map(|kind| Some((kind, module.get_function(&format!("llvm.nvvm.istypep.{kind}"))?)))
        .collect();
    if tests.is_empty() {
        return Ok(());
    }
    let handles = Handles::of(module);
    // Removing dead code also removes phi inputs and callers, which may decide further tests.
    loop {
        let mut changed = HashSet::new();
        for &(kind, test) in &tests {
            let calls = test.call_sites().into_iter();
            let known: Vec<_> =
                calls.filter_map(|call| Some((call, handles.is(call.operand(0), kind)?))).collect();
            for (call, answer) in known {
                changed.insert(call.function());
                call.replace_and_simplify(Value::of(
                    module.get_context().bool_type().const_int(answer.into(), false),
                ));
            }
        }
        if changed.is_empty() {
            break;
        }
        changed.into_iter().for_each(FunctionExt::remove_unreachable_blocks);
    }
    tests.into_iter().filter(|(_, test)| !test.is_referenced()).for_each(|(_, test)| test.erase());
    Ok(())
}

/// The values that are known to be handles.
struct Handles<'ctx> {
    annotations: Annotations<'ctx>,
    arguments: HashMap<Value<'ctx>, Annotation>,
    kernels: HashSet<FunctionValue<'ctx>>,
}

impl<'ctx> Handles<'ctx> {
    fn of(module: &Module<'ctx>) -> Self {
        let arguments = (kernels::find(module).filter_map(|(_, kernel)| kernel.ok()))
            .flat_map(|kernel| kernel.arguments)
            .filter_map(|argument| match argument.kind {
                Kind::Image(_, access) => Some((argument.value, Annotation::Image(access))),
                Kind::Sampler => Some((argument.value, Annotation::Sampler)),
                _ => None,
            });
        let kernels = kernel::functions(module).into_iter().collect();
        Self { annotations: Annotations::of(module), arguments: arguments.collect(), kernels }
    }

    /// Whether `handle` is of this kind, or `None` if its possible origins are unknown or disagree.
    fn is(&self, handle: Value<'ctx>, kind: &str) -> Option<bool> {
        let mut answers = HashSet::new();
        let mut seen = HashSet::new();
        let mut pending = vec![(handle, Vec::new())];
        while let Some((value, path)) = pending.pop() {
            if value.is_undefined() || !seen.insert((value, path.clone())) {
                continue;
            }
            match self.annotations.get(value).or_else(|| self.arguments.get(&value).copied()) {
                Some(annotation) => drop(answers.insert(kind_of(annotation) == kind)),
                None => pending.extend(self.sources(value, path)?),
            }
        }
        answers.iter().next().copied().filter(|_| answers.len() == 1)
    }

    /// The places that a value comes from, if they are all known.
    fn sources(&self, value: Value<'ctx>, path: Vec<u32>) -> Option<Vec<Place<'ctx>>> {
        let same_path =
            |values: Vec<Value<'ctx>>| values.into_iter().map(|v| (v, path.clone())).collect();
        if let Some(source) = value.cast_source() {
            return Some(same_path(vec![source]));
        } else if let Some(function) = value.parameter_of() {
            return self.passed_for(function, value).map(same_path);
        }
        let instruction = value.as_instruction()?;
        Some(match instruction.get_opcode() {
            InstructionOpcode::Phi | InstructionOpcode::Select => {
                same_path(Some(alternatives(instruction)).filter(|sides| !sides.is_empty())?)
            }
            InstructionOpcode::ExtractValue => {
                vec![(instruction.operand(0), [instruction.get_indices(), path].concat())]
            }
            InstructionOpcode::InsertValue => {
                match path.strip_prefix(&instruction.get_indices()[..]) {
                    Some(inner) => vec![(instruction.operand(1), inner.to_vec())],
                    None => same_path(vec![instruction.operand(0)]),
                }
            }
            InstructionOpcode::Load => same_path(stored_for(instruction)?),
            _ if instruction.callee()?.name().starts_with("llvm.nvvm.texsurf.handle") => {
                same_path(vec![*instruction.arguments().last()?])
            }
            _ => return None,
        })
    }

    /// The values that the callers pass for a parameter. They are known only for an internal
    /// function.
    fn passed_for(
        &self,
        function: FunctionValue<'ctx>,
        parameter: Value<'ctx>,
    ) -> Option<Vec<Value<'ctx>>> {
        let is_internal = matches!(function.get_linkage(), Linkage::Internal | Linkage::Private);
        let index = function.parameters().iter().position(|&other| other == parameter)?;
        let passed = Value::of(function).users().into_iter().map(|user| {
            let call = user.as_instruction().filter(|call| call.callee() == Some(function))?;
            let arguments = call.arguments();
            arguments.get(index).copied().filter(|_| !arguments.contains(&Value::of(function)))
        });
        (is_internal && !self.kernels.contains(&function)).then(|| passed.collect())?
    }
}

/// The values that a load may read, if its `alloca` is only ever loaded and stored whole.
fn stored_for(load: InstructionValue) -> Option<Vec<Value>> {
    let slot = load.operand(0);
    slot.made_by(InstructionOpcode::Alloca)?;
    let mut stored = Vec::new();
    for user in slot.users().into_iter().filter_map(Value::as_instruction) {
        match user.get_opcode() {
            InstructionOpcode::Load => {}
            InstructionOpcode::Store
                if user.operand(0) != slot && user.operand(0).ty() == load.value().ty() =>
            {
                stored.push(user.operand(0))
            }
            _ if user.callee()?.name().starts_with("llvm.lifetime.") => {}
            _ => return None,
        }
    }
    Some(stored)
}

fn kind_of(annotation: Annotation) -> &'static str {
    match annotation {
        Annotation::Sampler => "sampler",
        Annotation::Image(Access::ReadOnly) => "texture",
        Annotation::Image(Access::WriteOnly | Access::ReadWrite) => "surface",
    }
}
