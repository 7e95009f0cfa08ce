//! The parameters of a lowered kernel, in either texture mode.

use std::collections::{BTreeSet, HashSet};

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use ocl_reflection as reflection;
use ocl_reflection::{Binding, Content, Formats, LiteralSampler, Location, SamplerSource};

use super::alpha;
use crate::analysis::access::{Operation, SamplerRef, literal_samplers};
use crate::analysis::describe::whole;
use crate::analysis::kernel::{Argument, Kernel, Kind};
use crate::analysis::parameters::{ParameterBlock, size_and_alignment};
use crate::diagnostic::{Error, Result};
use crate::llvm::{FunctionExt, ModuleExt, Type, attribute_kind};
use crate::opencl::space;
use crate::opencl::{Access, Builtin, ImageType, Query, Sampler};
use crate::resolve::signature::Parameter;

const GLOBAL_OFFSET_TYPE: &str = "__llvm_global_offset";

const MAX_PARAMETER_BYTES: u32 = 4096;
/// The parameter block may start at any multiple of 16 in the constant bank, and ptxas aligns
/// parameters within the bank. A larger alignment would therefore make offsets unpredictable.
const MAX_ALIGNMENT: u32 = 16;

/// The formats that `builtins.cl` decodes, which are also those that CUDA arrays can have.
const CHANNEL_ORDERS: [&str; 4] = ["R", "RG", "RGBA", "BGRA"];
/// Only the texture unit can convert these channel orders, so such images are read-only.
const SAMPLED_ORDERS: [&str; 2] = ["sRGBA", "sBGRA"];
const CHANNEL_TYPES: [&str; 12] = [
    "SNORM_INT8",
    "SNORM_INT16",
    "UNORM_INT8",
    "UNORM_INT16",
    "SIGNED_INT8",
    "SIGNED_INT16",
    "SIGNED_INT32",
    "UNSIGNED_INT8",
    "UNSIGNED_INT16",
    "UNSIGNED_INT32",
    "HALF_FLOAT",
    "FLOAT",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Images and samplers are separate handles, and the kernel can query them.
    Independent,
    /// An image and a sampler form one texture object. The host passes the results of queries.
    Unified,
}

/// One parameter of the lowered kernel. Each number is the index of an argument in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Plain(usize),
    /// A surface; in independent mode also a texture or a sampler.
    Handle(usize),
    TextureObject(usize, SamplerRef),
    Answer(usize, Query),
    SharedOffset(usize),
    WorkDim,
    GlobalOffset,
}

pub struct Layout {
    pub mode: Mode,
    pub slots: Vec<Slot>,
    pub literals: Vec<Sampler>,
    /// The `read_write` images that are read.
    decoded: HashSet<usize>,
}

impl Layout {
    pub fn new(
        mode: Mode,
        kernel: &Kernel,
        operations: &[Operation],
        launch: impl Iterator<Item = Slot>,
    ) -> Self {
        let mut uses = vec![Vec::new(); kernel.arguments.len()];
        operations.iter().for_each(|operation| uses[operation.image()].push(*operation));
        let (mut slots, mut sampled, mut decoded) = (Vec::new(), Vec::new(), HashSet::new());
        for (argument, uses) in kernel.arguments.iter().zip(uses) {
            let reads = uses.iter().filter(|operation| operation.sampler.is_some());
            match argument.kind {
                Kind::Image(_, Access::ReadOnly) => sampled.extend(reads.copied()),
                _ => decoded.extend(reads.map(Operation::image)),
            }
            match (mode, argument.kind) {
                (Mode::Independent, Kind::Image(..) | Kind::Sampler) => {
                    slots.push(Slot::Handle(argument.index))
                }
                (Mode::Unified, Kind::Image(_, access)) => {
                    slots.extend(objects(argument.index, access, &uses))
                }
                (Mode::Unified, Kind::Sampler) => {}
                (Mode::Unified, _) if is_shared(argument) => {
                    slots.push(Slot::SharedOffset(argument.index))
                }
                _ => slots.push(Slot::Plain(argument.index)),
            }
        }
        slots.extend(launch);
        // These come last, so that a kernel's other parameters do not move when it needs them.
        for read in sampled.iter().filter(|read| mode == Mode::Unified && alpha::is_used(read.call))
        {
            let order = Slot::Answer(read.image(), Query::ChannelOrder);
            if !slots.contains(&order) {
                slots.push(order);
            }
        }
        Self { mode, slots, literals: literal_samplers(&sampled), decoded }
    }

    pub fn position(&self, slot: Slot) -> usize {
        self.slots
            .iter()
            .position(|&other| other == slot)
            .expect("the layout has every slot in use")
    }

    /// Checks the PTX specification's limits for independent mode. Unified mode has none.
    pub fn check_limits(&self, kernel: &Kernel) -> Result<()> {
        if self.mode == Mode::Unified {
            return Ok(());
        }
        let textures = kernel.images().filter(|&(_, _, access)| access == Access::ReadOnly).count();
        let samplers =
            kernel.arguments.iter().filter(|argument| argument.kind == Kind::Sampler).count();
        let amounts = [
            (textures, "read_only images", 256),
            (kernel.images().count() - textures, "writable images", 16),
            (samplers + self.literals.len(), "samplers", 32),
        ];
        let help = "split the kernel, or use --target=cuda, which has no such limit";
        Error::gather(amounts.map(|(amount, what, limit)| {
            kernel.check_amount(amount as u32, what, ("nvcl", limit), help)
        }))
        .map(drop)
    }

    pub fn parameters<'ctx>(
        &self,
        module: &Module<'ctx>,
        kernel: &Kernel<'ctx>,
    ) -> Vec<Parameter<'ctx>> {
        let context = module.get_context();
        let (handle, number) = (Type::of(context.i64_type()), Type::of(context.i32_type()));
        let hidden = |argument: usize, ty, suffix: &str, type_name| Parameter::Hidden {
            argument,
            ty,
            name: format!("{}.{suffix}", kernel.arguments[argument].name),
            type_name,
        };
        let parameter = |&slot: &Slot| match slot {
            Slot::Plain(argument) => Parameter::Keep { argument },
            Slot::Handle(argument) if self.mode == Mode::Unified => {
                hidden(argument, handle, "surface", "__llvm_surface_object")
            }
            Slot::Handle(argument) if kernel.arguments[argument].value.ty() == handle => {
                Parameter::Keep { argument }
            }
            Slot::Handle(argument) => Parameter::Retype { argument, ty: handle },
            Slot::TextureObject(argument, sampler) => {
                let sampler = match self.source(sampler) {
                    SamplerSource::Argument(index) => kernel.arguments[index as usize].name.clone(),
                    SamplerSource::Literal(index) => format!("literal{index}"),
                };
                hidden(argument, handle, &sampler, "__llvm_texture_object")
            }
            Slot::Answer(argument, query) => {
                hidden(argument, number, query.name(), "__llvm_image_query")
            }
            Slot::SharedOffset(argument) => {
                hidden(argument, number, "offset", "__llvm_local_offset")
            }
            Slot::WorkDim => Parameter::Launch {
                ty: number,
                name: "work_dim".into(),
                type_name: "__llvm_work_dim",
            },
            Slot::GlobalOffset => Parameter::Launch {
                ty: Type::of(context.i32_type().array_type(3)),
                name: "global_offset".into(),
                type_name: GLOBAL_OFFSET_TYPE,
            },
        };
        self.slots.iter().map(parameter).collect()
    }

    pub fn describe(&self, module: &Module, kernel: &Kernel) -> Result<reflection::Kernel> {
        let data = module.target_data();
        let mut described = kernel.describe(&data, |_, _| Vec::new())?;
        let mut block = ParameterBlock::after(0);
        for (index, &slot) in (0..).zip(&self.slots) {
            let (size, alignment) = match slot {
                Slot::Plain(argument) => size_and_alignment(kernel, argument, &data),
                Slot::Handle(_) | Slot::TextureObject(..) => (8, 8),
                Slot::Answer(..) | Slot::SharedOffset(_) | Slot::WorkDim => (4, 4),
                Slot::GlobalOffset => (12, 4),
            };
            if let (Slot::Plain(argument), 0) = (slot, size) {
                let name = &kernel.arguments[argument].name;
                let error = kernel.error(format!("PTX cannot pass '{name}', which has no bytes"));
                return Err(error.help("give the struct a member").into());
            }
            let in_block = block.place(size, alignment.min(MAX_ALIGNMENT));
            let location =
                if self.mode == Mode::Unified { in_block } else { Location::KernelArg { index } };
            let (argument, content) = match slot {
                Slot::Plain(argument) | Slot::Handle(argument) => {
                    (argument, whole(described.arguments[argument].kind))
                }
                Slot::TextureObject(image, sampler) => {
                    (image, Content::TextureObject { sampler: self.source(sampler) })
                }
                Slot::Answer(image, query) => (image, answer(query)),
                Slot::SharedOffset(argument) => (argument, Content::LocalOffset),
                Slot::WorkDim | Slot::GlobalOffset => {
                    let content = if slot == Slot::WorkDim {
                        Content::WorkDim
                    } else {
                        Content::GlobalOffset
                    };
                    described.launch.push(Binding::new(content, location));
                    continue;
                }
            };
            described.arguments[argument].bindings.push(Binding::new(content, location));
        }
        kernel.check_amount(
            block.end(),
            "bytes of parameters",
            ("PTX", MAX_PARAMETER_BYTES),
            "pass large structs in a buffer",
        )?;
        described.parameter_bytes = (self.mode == Mode::Unified).then(|| block.end());
        described.literal_samplers =
            self.literals.iter().map(|&literal| LiteralSampler::new(literal, Vec::new())).collect();

        for (argument, image, access) in kernel.images() {
            if self.mode == Mode::Unified || self.decoded.contains(&argument.index) {
                described.arguments[argument.index].formats = Some(formats(image, access));
            }
        }
        Ok(described)
    }

    fn source(&self, sampler: SamplerRef) -> SamplerSource {
        match sampler {
            SamplerRef::Argument(index) => SamplerSource::Argument(index as u32),
            SamplerRef::Literal(literal) => {
                let index = self.literals.iter().position(|&other| other == literal);
                SamplerSource::Literal(index.expect("all are listed") as u32)
            }
        }
    }
}

/// Caps the alignment of the parameters, so that their offsets are those of [`Layout::describe`] on
/// every processor.
pub fn limit_alignments(module: &Module, function: FunctionValue) {
    let data = module.target_data();
    for (index, parameter) in (0..).zip(function.get_param_iter()) {
        let place = AttributeLoc::Param(index);
        let limit = |name| {
            let limit = module
                .get_context()
                .create_enum_attribute(attribute_kind(name), MAX_ALIGNMENT.into());
            function.add_attribute(place, limit);
        };
        let passed = function.passed_type(index).and_then(Type::as_basic);
        let declared = function.attribute(place, "align").filter(|_| passed.is_some());
        let is_declared_more =
            declared.is_some_and(|align| align.get_enum_value() > MAX_ALIGNMENT.into());
        if is_declared_more {
            limit("align");
        }
        if is_declared_more
            || data.get_abi_alignment(&passed.unwrap_or(parameter.get_type())) > MAX_ALIGNMENT
        {
            limit("alignstack");
        }
    }
}

/// The parameters that one image needs in unified mode: its objects, and the results of queries.
fn objects(image: usize, access: Access, uses: &[Operation]) -> Vec<Slot> {
    let (mut slots, mut queries) = (Vec::new(), BTreeSet::new());
    for operation in uses {
        let object = match (operation.builtin, operation.sampler) {
            (Builtin::Query { image, query }, _) => {
                queries.extend(query.parts(image));
                continue;
            }
            (Builtin::Read { image: ty, .. }, Some(sampler)) => {
                queries.extend(ty.is_array().then_some(Query::ArraySize));
                if access == Access::ReadOnly {
                    Slot::TextureObject(image, sampler)
                } else {
                    queries.extend([Query::ChannelOrder, Query::ChannelDataType]);
                    Slot::Handle(image)
                }
            }
            _ => Slot::Handle(image),
        };
        if !slots.contains(&object) {
            slots.push(object);
        }
    }
    slots.extend(queries.into_iter().map(|query| Slot::Answer(image, query)));
    slots
}

fn formats(image: ImageType, access: Access) -> Formats {
    let (orders, types): (Vec<_>, &[_]) = match access {
        _ if image.is_depth() => (vec!["DEPTH"], &["UNORM_INT16", "FLOAT"]),
        Access::ReadOnly => ([&CHANNEL_ORDERS[..], &SAMPLED_ORDERS].concat(), &CHANNEL_TYPES),
        _ => (CHANNEL_ORDERS.into(), &CHANNEL_TYPES),
    };
    let names = |names: &[&str]| names.iter().map(|name| format!("CL_{name}")).collect();
    let mut formats = Formats::default();
    (formats.channel_orders, formats.channel_types) = (names(&orders), names(types));
    formats
}

fn is_shared(argument: &Argument) -> bool {
    argument.value.ty().address_space() == Some(space::LOCAL)
}

fn answer(query: Query) -> Content {
    match query {
        Query::Width => Content::ImageWidth,
        Query::Height => Content::ImageHeight,
        Query::Depth => Content::ImageDepth,
        Query::ArraySize => Content::ImageArraySize,
        Query::ChannelOrder => Content::ChannelOrder,
        Query::ChannelDataType => Content::ChannelDataType,
        Query::Dim => unreachable!("it was split into its parts"),
    }
}
