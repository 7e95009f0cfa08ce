//! Where parameters lie in the block of bytes that a host passes.

use inkwell::targets::TargetData;
use ocl_reflection::Location;

use super::kernel::Kernel;

/// Places parameters one after another, each aligned from the end of a header.
pub struct ParameterBlock {
    header: u32,
    count: u32,
    bytes: u32,
}

impl ParameterBlock {
    pub fn after(header: u32) -> Self {
        Self { header, count: 0, bytes: 0 }
    }

    pub fn place(&mut self, size: u32, alignment: u32) -> Location {
        let start = self.bytes.next_multiple_of(alignment);
        self.bytes = start + size;
        self.count += 1;
        Location::Parameter { index: self.count - 1, offset: self.header + start, size }
    }

    pub fn end(&self) -> u32 {
        self.header + self.bytes
    }
}

/// What the argument takes up in the block.
pub fn size_and_alignment(kernel: &Kernel, argument: usize, data: &TargetData) -> (u32, u32) {
    let argument = &kernel.arguments[argument];
    let ty = kernel.passed_type(argument);
    let natural = ty.as_basic().map_or(4, |ty| data.get_abi_alignment(&ty));
    let declared = kernel.declared_alignment(argument).filter(|_| ty != argument.value.ty());
    (ty.size(data).unwrap_or(4), declared.unwrap_or(natural))
}
