//! Declares buffers, push constants, arrays, images and samplers.

use inkwell::types::BasicTypeEnum;
use rspirv::dr::Instruction;
use rspirv::dr::Operand::{self, IdRef, LiteralBit32, LiteralSpecConstantOpInteger};
use rspirv::spirv::{BuiltIn, Capability, Decoration, Dim, ImageFormat, Op, StorageClass, Word};

use super::output::Output;
use crate::backend::vulkan::dialect::{self, DECORATIONS, DeviceArray, space};
use crate::backend::vulkan::quirks::long_tables;
use crate::llvm::{Metadata, Type, Value, VariableExt};

/// SPIR-V's limit on the members of a struct.
const MAX_MEMBERS: u32 = 16_383;

/// What the IR says about a global variable or a stack slot.
pub struct Variable<'ctx> {
    pub name: String,
    pub space: u32,
    /// If the variable has no initialiser, this is an undefined value of its type.
    pub initializer: Value<'ctx>,
    pub decorations: Vec<(Decoration, Option<u32>)>,
}

impl<'ctx> Variable<'ctx> {
    pub fn at(address: Value<'ctx>) -> Option<Self> {
        let (space, initializer, decorations) = match address.as_global_variable() {
            Some(global) => (
                address.ty().address_space()?,
                address.initializer().unwrap_or(global.value_type().poison()),
                global.attachment(DECORATIONS).map_or(Some(Vec::new()), decorations)?,
            ),
            None => {
                let ty = address.as_instruction()?.get_allocated_type().ok()?;
                (space::FUNCTION, Type::of(ty).poison(), Vec::new())
            }
        };
        Some(Self { name: address.name(), space, initializer, decorations })
    }

    fn operand(&self, decoration: Decoration) -> Option<u32> {
        self.decorations.iter().find(|(which, _)| *which == decoration)?.1
    }
}

/// Reads a list like that of `!spirv.Decorations`.
pub fn decorations(list: Metadata) -> Option<Vec<(Decoration, Option<u32>)>> {
    let decoration = |node: Metadata| {
        let mut numbers = node.operands().into_iter().map(Metadata::as_u32);
        Some((Decoration::from_u32(numbers.next()??)?, numbers.next().flatten()))
    };
    list.operands().into_iter().map(decoration).collect()
}

#[derive(Clone, Copy)]
pub struct Declared {
    pub id: Word,
    pub class: StorageClass,
    pub pointee: Word,
    pub content: Content,
    /// Whether its words are in vectors of four, as in a uniform buffer or in one of [`long_tables`].
    pub is_packed: bool,
}

#[derive(Clone, Copy)]
pub enum Content {
    /// The length is 0 if the host decides it.
    Array {
        element: Word,
        stride: u32,
        length: u32,
    },
    Image(Image),
    Sampler,
}

#[derive(Clone, Copy)]
pub struct Image {
    pub is_signed: bool,
    pub is_storage: bool,
    pub is_buffer: bool,
}

impl Output {
    /// A variable of the class `Function` gets only its id; its function must declare it.
    pub fn variable(&mut self, variable: &Variable) -> Option<Declared> {
        let class = match variable.space {
            space::FUNCTION => StorageClass::Function,
            space::UNIFORM_CONSTANT => StorageClass::UniformConstant,
            space::WORKGROUP => StorageClass::Workgroup,
            space::PRIVATE => StorageClass::Private,
            space::STORAGE_BUFFER => StorageClass::StorageBuffer,
            space::UNIFORM => StorageClass::Uniform,
            space::PUSH_CONSTANT => StorageClass::PushConstant,
            _ => return None,
        };
        let ty = variable.initializer.ty();
        let (pointee, content) = match ty.as_basic() {
            Some(BasicTypeEnum::ArrayType(array)) => {
                let element = ty.array_element()?;
                self.memory_type(variable, class, element, array.len())?
            }
            _ if ty.spirv_texel().is_none() => (self.ty(Op::TypeSampler, []), Content::Sampler),
            _ => self.image_type(ty).map(|(id, image)| (id, Content::Image(image)))?,
        };
        let mut packed = None;
        let id = match (class, content) {
            (StorageClass::Function, _) => self.builder.id(),
            (StorageClass::Private, Content::Array { length, .. }) => {
                let table = variable.initializer;
                packed =
                    self.packs_tables.then(|| long_tables::pack(self, table, length)).flatten();
                let (ty, table) =
                    packed.or_else(|| Some((pointee, self.composite(pointee, table, length)?)))?;
                let id = self.global(class, ty, Some(table));
                if self.binary.minor_version >= 4 && !variable.initializer.is_undefined() {
                    self.builder.decorate(id, Decoration::NonWritable, []);
                }
                id
            }
            _ => self.global(class, pointee, None),
        };
        for &(decoration, operand) in &variable.decorations {
            if !matches!(decoration, Decoration::SpecId | Decoration::ArrayStride) {
                self.builder.decorate(id, decoration, operand.map(LiteralBit32));
            }
        }
        self.name(id, &variable.name);
        let has_rows =
            class == StorageClass::Uniform && variable.operand(Decoration::ArrayStride).is_some();
        Some(Declared { id, class, pointee, content, is_packed: packed.is_some() || has_rows })
    }

    pub fn built_in(&mut self, which: BuiltIn, ty: Word) -> Word {
        let id = self.global(StorageClass::Input, ty, None);
        self.builder.decorate(id, Decoration::BuiltIn, [which.into()]);
        id
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.ty(Op::TypePointer, [class.into(), IdRef(pointee)])
    }

    pub fn array_type(&mut self, element: Word, length: u32) -> Word {
        let length = self.word(length);
        self.ty(Op::TypeArray, [IdRef(element), IdRef(length)])
    }

    fn global(&mut self, class: StorageClass, pointee: Word, initializer: Option<Word>) -> Word {
        let pointer = self.pointer_type(class, pointee);
        let operands = [class.into()].into_iter().chain(initializer.map(IdRef));
        self.declare(Op::Variable, Some(pointer), operands.collect())
    }

    fn memory_type(
        &mut self,
        variable: &Variable,
        class: StorageClass,
        element: Type,
        length: u32,
    ) -> Option<(Word, Content)> {
        let (stride, element) = (dialect::stride(element)?, self.type_of(element)?);
        let unit = variable.operand(Decoration::ArrayStride);
        let ty = match (class, variable.operand(Decoration::SpecId), length) {
            (StorageClass::StorageBuffer, ..) => self.open_block(element, stride),
            // The elements of an array in a uniform buffer must be 16 bytes apart.
            (StorageClass::Uniform, ..) if unit.is_some() => {
                let operands = [self.vector_type(element, 4), self.word(length / 4)].map(IdRef);
                let rows = self.declare(Op::TypeArray, None, operands.into());
                self.builder.decorate(rows, Decoration::ArrayStride, [LiteralBit32(4 * stride)]);
                self.block(rows, 1, 0)
            }
            // Each element is a struct member, because HLSL cannot express an array that is packed
            // this tightly.
            (StorageClass::PushConstant | StorageClass::Uniform, _, ..=MAX_MEMBERS) => {
                self.block(element, length, stride)
            }
            (StorageClass::Workgroup, Some(id), _) => {
                let length = self.elements_in(id, unit, stride);
                self.ty(Op::TypeArray, [IdRef(element), IdRef(length)])
            }
            (StorageClass::PushConstant | StorageClass::Uniform, ..) | (.., 0) => return None,
            _ => self.array_type(element, length),
        };
        Some((ty, Content::Array { element, stride, length }))
    }

    /// The type of a pointer to an array at a physical address.
    pub fn device_array_type(&mut self, array: DeviceArray) -> Option<Word> {
        let (element, stride) = (self.type_of(array.element)?, dialect::stride(array.element)?);
        let key = [element, array.is_coherent.into(), array.is_volatile.into()].map(LiteralBit32);
        let block =
            self.once(Instruction::new(Op::TypeRuntimeArray, None, None, key.into()), |out| {
                let block = out.open_block(element, stride);
                let coherent =
                    (array.is_coherent || array.is_volatile).then_some(Decoration::Coherent);
                for decoration in
                    coherent.into_iter().chain(array.is_volatile.then_some(Decoration::Volatile))
                {
                    out.builder.member_decorate(block, 0, decoration, []);
                }
                block
            });
        Some(self.pointer_type(StorageClass::PhysicalStorageBuffer, block))
    }

    /// An array that the host can see needs a stride, which other arrays must not have.
    fn open_block(&mut self, element: Word, stride: u32) -> Word {
        let array = self.declare(Op::TypeRuntimeArray, None, vec![IdRef(element)]);
        self.builder.decorate(array, Decoration::ArrayStride, [LiteralBit32(stride)]);
        self.block(array, 1, 0)
    }

    fn block(&mut self, member: Word, count: u32, stride: u32) -> Word {
        let block = self.declare(Op::TypeStruct, None, vec![IdRef(member); count as usize]);
        self.builder.decorate(block, Decoration::Block, []);
        for index in 0..count {
            let offset = [LiteralBit32(index * stride)];
            self.builder.member_decorate(block, index, Decoration::Offset, offset);
        }
        block
    }

    /// The number of elements for the size that specialization constant `id` holds, in bytes or in `unit`s.
    fn elements_in(&mut self, id: u32, unit: Option<u32>, stride: u32) -> Word {
        let (int, size) = (self.int_type(false), self.spec_constant(id, unit.map_or(4, |_| 1)));
        let steps = unit.map(|bytes| (Op::IMul, bytes)).into_iter();
        steps.chain([(Op::IAdd, stride - 1), (Op::UDiv, stride)]).fold(size, |left, (op, right)| {
            let operands =
                vec![LiteralSpecConstantOpInteger(op), IdRef(left), IdRef(self.word(right))];
            self.intern(Op::SpecConstantOp, Some(int), operands)
        })
    }

    fn image_type(&mut self, ty: Type) -> Option<(Word, Image)> {
        let (name, operands) = ty.target_extension()?;
        let [dim, depth, arrayed, multisampled, usage, _] = operands.try_into().ok()?;
        let dim = Dim::from_u32(dim)?;
        let image = Image {
            is_signed: name == "spirv.SignedImage",
            is_storage: usage == 2,
            is_buffer: dim == Dim::DimBuffer,
        };
        match (dim, image.is_storage) {
            (Dim::Dim1D, false) => self.require(Capability::Sampled1D),
            (Dim::Dim1D, true) => self.require(Capability::Image1D),
            (Dim::DimBuffer, false) => self.require(Capability::SampledBuffer),
            (Dim::DimBuffer, true) => self.require(Capability::ImageBuffer),
            _ => {}
        }
        let channel = match ty.spirv_texel()?.int_width() {
            Some(_) => self.int_type(image.is_signed),
            None => self.float_type(),
        };
        let mut operands: Vec<Operand> = vec![IdRef(channel), dim.into()];
        operands.extend([depth, arrayed, multisampled, usage].map(LiteralBit32));
        operands.push(ImageFormat::Unknown.into());
        Some((self.ty(Op::TypeImage, operands), image))
    }
}
