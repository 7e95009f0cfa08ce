//! The 3D reads whose sampler was not directly a literal when the pass began.
//!
//! clspv has already normalized the direct literals, but not those that we find only by resolving
//! handles. That inlines and copies the reads, so the set is kept as a tag, which copies inherit.

use inkwell::module::Module;
use inkwell::values::InstructionValue;

use super::calls;
use crate::analysis::access;
use crate::legalize::slots;
use crate::llvm::{InstructionExt, Metadata, TagExt};

const TAG: &str = "ocl.member";

/// The tags are gone when it is dropped, so no other pass sees them.
pub struct DynamicReads<'a, 'ctx>(&'a Module<'ctx>);

impl<'a, 'ctx> DynamicReads<'a, 'ctx> {
    pub fn find(module: &'a Module<'ctx>) -> Self {
        for read in reads_3d(module).filter(|read| !calls::is_literal(read.operand(1))) {
            read.set_tag(TAG, Some(Metadata::node(module.get_context(), [])));
        }
        Self(module)
    }

    pub fn contains(&self, read: InstructionValue) -> bool {
        read.has_tag(TAG)
    }
}

impl Drop for DynamicReads<'_, '_> {
    fn drop(&mut self) {
        reads_3d(self.0).for_each(|read| read.set_tag(TAG, None));
    }
}

fn reads_3d<'ctx>(module: &Module<'ctx>) -> impl Iterator<Item = InstructionValue<'ctx>> {
    (module.get_functions())
        .flat_map(|function| access::builtin_calls(function, slots::is_sampled_3d_read))
        .filter_map(|(call, _)| (call.arguments().len() > 1).then_some(call))
}
