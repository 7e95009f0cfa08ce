//! The state that the passes of one pipeline share.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use inkwell::module::Module;
use inkwell::values::FunctionValue;
use ocl_reflection::Reflection;

use crate::analysis::calls::with_callees;
use crate::analysis::kernel::Kernel;
use crate::analysis::kernels;
use crate::analysis::texels::TexelTypes;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::FunctionExt;
use crate::options::Options;

pub struct Session<'a> {
    pub options: &'a Options,
    /// The processor to compile for; empty if the target has none.
    pub cpu: String,
    /// Filled in by the pass that decides the layout.
    pub reflection: Option<Reflection>,
    /// By kernel, from a pass that lowers image accesses before the layout is decided.
    pub texel_types: HashMap<String, TexelTypes>,
    pub diagnostics: Vec<Diagnostic>,
    refused: HashSet<String>,
    facts: RefCell<HashMap<TypeId, Rc<dyn Any>>>,
}

impl<'a> Session<'a> {
    pub fn new(options: &'a Options, cpu: String) -> Self {
        let (reflection, texel_types, diagnostics, refused, facts) = Default::default();
        Self { options, cpu, reflection, texel_types, diagnostics, refused, facts }
    }

    /// The one fact of this type. It is worked out by the first pass that asks.
    pub fn fact<T: Any>(&self, find: impl FnOnce() -> T) -> Rc<T> {
        let mut facts = self.facts.borrow_mut();
        let known = facts.entry(TypeId::of::<T>()).or_insert_with(|| Rc::new(find()));
        Rc::clone(known).downcast().expect("a fact is filed under its type")
    }

    /// Does `work` on each kernel, and returns the results of those for which it succeeded.
    ///
    /// A kernel that fails is set aside with its diagnostics and the pipeline goes on without it,
    /// so that one run reports the errors of all kernels, whichever pass finds them.
    pub fn for_each_kernel<'ctx, T>(
        &mut self,
        module: &Module<'ctx>,
        mut work: impl FnMut(&Kernel<'ctx>) -> Result<T>,
    ) -> Vec<T> {
        let (mut results, mut failed) = (Vec::new(), Vec::new());
        for (function, kernel) in kernels::find(module) {
            let name = function.name();
            if self.refused.contains(&name) {
                continue;
            }
            match kernel.and_then(|kernel| work(&kernel)) {
                Ok(result) => results.push(result),
                Err(error) => {
                    self.diagnostics.extend(error.diagnostics);
                    failed.push(name);
                }
            }
        }
        for name in failed {
            if let Some(function) = module.get_function(&name).filter(|f| !f.is_referenced()) {
                function.erase();
            }
            self.refused.insert(name);
        }
        results
    }

    /// Fails with the diagnostics so far. Duplicates, which inlining and unrolling cause, are
    /// removed.
    pub fn take_errors(&mut self) -> Result<()> {
        let mut seen = HashSet::new();
        self.diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
        Error::unless_empty(std::mem::take(&mut self.diagnostics))
    }

    /// Does `work` once on each function that a kernel reaches. The result maps each kernel's name
    /// to the results for its functions, and leaves out a kernel if any of them failed.
    pub fn for_each_function<'ctx, T: Clone>(
        &mut self,
        module: &Module<'ctx>,
        mut work: impl FnMut(&Kernel<'ctx>, FunctionValue<'ctx>) -> Result<T>,
    ) -> HashMap<String, Vec<T>> {
        let mut done: HashMap<_, Result<T>> = HashMap::new();
        HashMap::from_iter(self.for_each_kernel(module, |kernel| {
            let results = with_callees(kernel.function).into_iter().map(|function| {
                done.entry(function).or_insert_with(|| work(kernel, function)).clone()
            });
            Ok((kernel.name.clone(), results.collect::<Result<_>>()?))
        }))
    }

    pub fn has_failed(&self) -> bool {
        !self.diagnostics.is_empty()
    }
}
