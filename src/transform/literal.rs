//! Literal samplers as clang spells them.

use inkwell::builder::Builder;
use inkwell::module::Module;

use crate::llvm::{BuilderExt, FunctionExt, ModuleExt, Type, Value};
use crate::opencl::SAMPLER_INITIALIZER;

/// A sampler of type `ty` with the given bits; none if the module spells samplers another way.
pub fn make_sampler<'ctx>(
    module: &Module<'ctx>,
    builder: &Builder<'ctx>,
    bits: Value<'ctx>,
    ty: Type<'ctx>,
) -> Option<Value<'ctx>> {
    let initializer = module.declare(SAMPLER_INITIALIZER, ty, &[bits.ty()]);
    let takes_bits = initializer.parameters().into_iter().map(Value::ty).eq([bits.ty()]);
    (takes_bits && initializer.return_type() == ty).then(|| builder.call(initializer, &[bits]))
}
