//! The variables through which one kernel reaches what the host binds, as its reflection has it.

use std::cell::RefCell;
use std::collections::HashMap;

use inkwell::module::Module;
use inkwell::values::GlobalValue;
use ocl_reflection as reflection;
use ocl_reflection::{AddressSpace, ArgumentKind, Content, Location};
use rspirv::spirv::{Decoration, Dim};

use crate::backend::vulkan::dialect::{self, address, decorate, space};
use crate::backend::vulkan::interface::draft;
use crate::backend::vulkan::profile::Profile;
use crate::ir::Cursor;
use crate::legalize::slots::Slot;
use crate::llvm::{Type, Value, VariableExt};
use crate::opencl::{Access, ImageType, Sampler, Texel};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    PushConstants,
    Descriptor { set: u32, binding: u32, texel: Option<Texel> },
}

pub struct Resources<'a, 'ctx> {
    pub module: &'a Module<'ctx>,
    pub kernel: &'a reflection::Kernel,
    /// Whether work-items may see each other's writes, after a barrier or a fence.
    is_coherent: bool,
    /// The length that a `constant` argument in a uniform buffer is declared with.
    uniform_words: u32,
    variables: RefCell<HashMap<Key, GlobalValue<'ctx>>>,
}

impl<'a, 'ctx> Resources<'a, 'ctx> {
    pub fn new(
        module: &'a Module<'ctx>,
        kernel: &'a reflection::Kernel,
        is_coherent: bool,
        profile: &Profile,
    ) -> Self {
        let uniform_words = profile.host.clspv.map_or(0, |layout| layout.uniform_bytes / 16 * 4);
        Self { module, kernel, is_coherent, uniform_words, variables: RefCell::default() }
    }

    /// The start of a buffer argument.
    pub fn buffer(&self, index: usize) -> Value<'ctx> {
        let argument = &self.kernel.arguments[index];
        self.bound(argument.bindings[0].location, None, || {
            if argument.bindings[0].content == Content::UniformBuffer {
                let rows = dialect::words(
                    self.module,
                    self.uniform_words.max(4),
                    space::UNIFORM,
                    &self.name(index),
                );
                rows.set_constant(true);
                decorate(rows, Decoration::ArrayStride, Some(16));
                return rows;
            }
            let buffer = dialect::words(self.module, 0, space::STORAGE_BUFFER, &self.name(index));
            // OpenCL aligns a buffer for the widest type.
            buffer.set_alignment(128);
            if argument.kind == (ArgumentKind::Buffer { address_space: AddressSpace::Constant }) {
                return read_only(buffer);
            }
            let is_alone = argument.qualifiers.iter().any(|qualifier| qualifier == "restrict");
            decorate(
                buffer,
                if is_alone { Decoration::Restrict } else { Decoration::Aliased },
                None,
            );
            self.shared(buffer)
        })
    }

    /// The start of a `local` argument, whose size is a specialization constant.
    pub fn local(&self, index: usize, id: u32) -> Value<'ctx> {
        let array = dialect::words(self.module, 0, space::WORKGROUP, &self.name(index));
        decorate(array, Decoration::SpecId, Some(id));
        if let Content::LocalElements { element_size } =
            self.kernel.arguments[index].bindings[0].content
        {
            decorate(array, Decoration::ArrayStride, Some(element_size));
        }
        address(array)
    }

    /// The address of bytes in the push constants or in the buffer of values.
    pub fn bytes(&self, cursor: &Cursor<'ctx>, location: Location) -> Value<'ctx> {
        let name = format!("{}.values", self.kernel.name);
        let (start, offset) = match location {
            Location::ValueBuffer { offset, .. } => {
                let new =
                    || read_only(dialect::words(self.module, 0, space::STORAGE_BUFFER, &name));
                (self.bound(location, None, new), offset)
            }
            Location::ValueUniform { offset, .. } => {
                let new = || {
                    let bindings = self.kernel.arguments.iter().flat_map(|it| &it.bindings);
                    let members = bindings.filter(|it| {
                        it.content != Content::Unused
                            && it.location.descriptor() == location.descriptor()
                    });
                    let ends = members
                        .filter_map(|it| it.location.span())
                        .map(|(at, size)| at.saturating_add(size));
                    let block = dialect::words(
                        self.module,
                        ends.max().unwrap_or(1).div_ceil(4),
                        space::UNIFORM,
                        &name,
                    );
                    block.set_constant(true);
                    block
                };
                (self.bound(location, None, new), offset)
            }
            Location::PushConstant { offset, .. } => {
                let count = self.kernel.push_constant_bytes.unwrap_or(0) / 4;
                let name = format!("{}.push_constants", self.kernel.name);
                let block = self.variable(Key::PushConstants, || {
                    let block = dialect::words(self.module, count, space::PUSH_CONSTANT, &name);
                    block.set_constant(true);
                    block
                });
                (block, offset)
            }
            _ => unreachable!("the layout puts numbers nowhere else"),
        };
        cursor.offset(start, cursor.word(offset))
    }

    pub fn fact(&self, cursor: &Cursor<'ctx>, slot: Slot) -> Value<'ctx> {
        let bindings = &self.kernel.arguments[slot.argument].bindings;
        let binding = bindings.iter().find(|binding| binding.content == draft::content(slot.fact));
        let at = self.bytes(cursor, binding.expect("the layout has every fact in use").location);
        cursor.load(cursor.int_type(32), at, 4)
    }

    /// An image's type says what its channels are, so one image may need several variables.
    pub fn image(&self, index: usize, texel: Texel) -> Value<'ctx> {
        let argument = &self.kernel.arguments[index];
        let ArgumentKind::Image { image_type, access } = argument.kind else {
            unreachable!("the operation was checked");
        };
        let texel = if texel == Texel::Half { Texel::Float } else { texel };
        self.bound(argument.bindings[0].location, Some(texel), || {
            let ty = image_type_of(self.module, image_type, access, texel);
            let image =
                GlobalValue::declare(self.module, ty, space::UNIFORM_CONSTANT, &self.name(index));
            if access == Access::WriteOnly {
                decorate(image, Decoration::NonReadable, None);
            }
            if access == Access::ReadWrite { self.shared(image) } else { image }
        })
    }

    pub fn sampler(&self, index: usize) -> Value<'ctx> {
        self.sampler_at(self.kernel.arguments[index].bindings[0].location, &self.name(index))
    }

    pub fn literal(&self, sampler: Sampler) -> Value<'ctx> {
        let literal = self.kernel.literal_samplers.iter().find(|known| known.sampler == sampler);
        let location = literal.expect("the layout has every literal in use").bindings[0].location;
        self.sampler_at(location, &format!("{}.sampler_{:x}", self.kernel.name, sampler.bits()))
    }

    fn sampler_at(&self, location: Location, name: &str) -> Value<'ctx> {
        let ty = Type::spirv_opaque(self.module.get_context(), c"spirv.Sampler");
        self.bound(location, None, || {
            GlobalValue::declare(self.module, ty, space::UNIFORM_CONSTANT, name)
        })
    }

    fn name(&self, index: usize) -> String {
        format!("{}.{}", self.kernel.name, self.kernel.arguments[index].name)
    }

    fn shared(&self, variable: GlobalValue<'ctx>) -> GlobalValue<'ctx> {
        if self.is_coherent {
            decorate(variable, Decoration::Coherent, None);
        }
        variable
    }

    fn bound(
        &self,
        location: Location,
        texel: Option<Texel>,
        new: impl FnOnce() -> GlobalValue<'ctx>,
    ) -> Value<'ctx> {
        let (set, binding) = location.descriptor().expect("the layout gave it a descriptor");
        self.variable(Key::Descriptor { set, binding, texel }, || {
            let variable = new();
            decorate(variable, Decoration::DescriptorSet, Some(set));
            decorate(variable, Decoration::Binding, Some(binding));
            variable
        })
    }

    fn variable(&self, key: Key, new: impl FnOnce() -> GlobalValue<'ctx>) -> Value<'ctx> {
        address(*self.variables.borrow_mut().entry(key).or_insert_with(new))
    }
}

fn read_only(buffer: GlobalValue) -> GlobalValue {
    buffer.set_constant(true);
    decorate(buffer, Decoration::NonWritable, None);
    buffer
}

fn image_type_of<'ctx>(
    module: &Module<'ctx>,
    shape: ImageType,
    access: Access,
    texel: Texel,
) -> Type<'ctx> {
    let context = module.get_context();
    let dim = match (shape, shape.dimensions()) {
        (ImageType::Image1dBuffer, _) => Dim::DimBuffer,
        (_, 1) => Dim::Dim1D,
        (_, 2) => Dim::Dim2D,
        _ => Dim::Dim3D,
    };
    let usage = if access == Access::ReadOnly { 1 } else { 2 };
    // Depth, multisampling and the format are all 0.
    let operands = [dim as u32, 0, shape.is_array().into(), 0, usage, 0];
    let (name, channel) = match texel {
        Texel::Int => (c"spirv.SignedImage", Type::of(context.i32_type())),
        Texel::Uint => (c"spirv.Image", Type::of(context.i32_type())),
        _ => (c"spirv.Image", Type::of(context.f32_type())),
    };
    Type::spirv_image(name, channel, &operands)
}
