//! Writes the reflection into the binary as `NonSemantic.ClspvReflection` records, which runtimes
//! built for clspv read.

use std::collections::BTreeMap;

use ocl_reflection::{
    Access, AddressSpace, Argument, ArgumentKind, Binding, Content, ImageType, Kernel, Location,
};
use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralExtInstInteger};
use rspirv::spirv::NonsemanticClspvreflectionOp::{self as Record, *};
use rspirv::spirv::{Op, Word};

use super::output::Output;
use crate::backend::vulkan::dialect::MAX_RECORDED_BYTES;

pub const SET: &str = "NonSemantic.ClspvReflection";

/// Returns the records, which belong after all functions, and the name of their instruction set.
/// `kernels` are paired with the ids of their functions, and `locals` are the ids and sizes of
/// `local` variables.
pub fn write(
    out: &mut Output,
    kernels: &[(&Kernel, Word)],
    locals: &[(Word, u32)],
) -> (Vec<Instruction>, String) {
    out.builder.extension("SPV_KHR_non_semantic_info");
    let locals = if out.binary.stands_in_for_clspv { locals } else { &[] };
    let set = format!("{SET}.{}", if locals.is_empty() { 5 } else { 7 });
    let mut writer = Writer { out, set, records: Vec::new() };
    let mut literals = BTreeMap::new();
    for &(kernel, function) in kernels {
        writer.kernel(kernel, function);
        for literal in &kernel.literal_samplers {
            if let Some(Location::Descriptor { set, binding }) =
                literal.bindings.first().map(|b| b.location)
            {
                literals.insert((set, binding), literal.sampler.bits());
            }
        }
    }
    for ((set, binding), bits) in literals {
        writer.record(LiteralSampler, &[], &[set, binding, bits], None);
    }
    // Each launch value has one record for the whole module, not one for each kernel.
    let mut launch = Vec::from_iter(kernels.iter().flat_map(|(kernel, _)| &kernel.launch));
    while let Some(&binding) = launch.first() {
        writer.launch(binding);
        launch.retain(|&other| other != binding);
    }
    for &(variable, bytes) in locals {
        writer.record(WorkgroupVariableSize, &[variable], &[bytes], None);
    }
    (writer.records, writer.set)
}

struct Writer<'a> {
    out: &'a mut Output,
    set: String,
    records: Vec<Instruction>,
}

impl Writer<'_> {
    fn record(
        &mut self,
        record: Record,
        first: &[Word],
        numbers: &[u32],
        last: Option<Word>,
    ) -> Word {
        let mut operands =
            vec![IdRef(self.out.instruction_set(&self.set)), LiteralExtInstInteger(record as u32)];
        let numbers = numbers.iter().map(|&number| self.out.word(number));
        operands.extend(first.iter().copied().chain(numbers).chain(last).map(IdRef));
        let (void, id) = (self.out.ty(Op::TypeVoid, []), self.out.builder.id());
        self.records.push(Instruction::new(Op::ExtInst, Some(void), Some(id), operands));
        id
    }

    fn launch(&mut self, binding: &Binding) {
        let (record, numbers, text) = match (&binding.content, binding.location) {
            (Content::WorkDim, Location::SpecConstant { id }) => {
                (SpecConstantWorkDim, vec![id], None)
            }
            (Content::LocalSize, Location::SpecConstant { id }) => {
                (SpecConstantWorkgroupSize, vec![id, id + 1, id + 2], None)
            }
            (Content::GlobalOffset, Location::SpecConstant { id }) => {
                (SpecConstantGlobalOffset, vec![id, id + 1, id + 2], None)
            }
            (Content::Tables { hex }, Location::Descriptor { set, binding })
                if hex.len() <= 2 * MAX_RECORDED_BYTES =>
            {
                (ConstantDataStorageBuffer, vec![set, binding], Some(self.out.string(hex)))
            }
            // clvk keeps this buffer as long as the program, and lets kernels write it.
            (&Content::Variables { bytes, ref hex }, location)
                if bytes as usize <= MAX_RECORDED_BYTES =>
            {
                let hex = hex.clone() + &"0".repeat((2 * bytes as usize).saturating_sub(hex.len()));
                let records = [ConstantDataStorageBuffer, ConstantDataPointerPushConstant];
                let (record, place) = of_module_buffer(records, location);
                (record, place, Some(self.out.string(&hex)))
            }
            (Content::Printf { bytes, formats }, location) => {
                for (number, format) in (0..).zip(formats) {
                    let start = [self.out.word(number), self.out.string(&format.text)];
                    self.record(PrintfInfo, &start, &format.sizes, None);
                }
                let records = [PrintfBufferStorageBuffer, PrintfBufferPointerPushConstant];
                let (record, place) = of_module_buffer(records, location);
                (record, [place, vec![*bytes]].concat(), None)
            }
            (field, Location::PushConstant { offset, size }) => {
                let record = match field {
                    Content::RegionOffset => PushConstantRegionOffset,
                    Content::RegionGroupOffset => PushConstantRegionGroupOffset,
                    Content::GlobalOffset => PushConstantGlobalOffset,
                    Content::GlobalSize => PushConstantGlobalSize,
                    Content::NumGroups => PushConstantNumWorkgroups,
                    Content::EnqueuedLocalSize => PushConstantEnqueuedLocalSize,
                    _ => return,
                };
                (record, vec![offset, size], None)
            }
            _ => return,
        };
        self.record(record, &[], &numbers, text);
    }

    fn kernel(&mut self, kernel: &Kernel, function: Word) {
        // No record has a field for the features, so they go in a string.
        self.out.string(&format!("kernel_features.{}.{}", kernel.name, kernel.features.join(",")));

        let (name, attributes) =
            (self.out.string(&kernel.name), self.out.string(&attributes(kernel)));
        let prints = kernel.launch.iter().any(|it| matches!(it.content, Content::Printf { .. }));
        let count = kernel.arguments.len() as u32;
        let declaration = self.record(
            Record::Kernel,
            &[function, name],
            &[count, prints.into()],
            Some(attributes),
        );
        if let Some(size) = kernel.work_group.required_size {
            self.record(PropertyRequiredWorkgroupSize, &[declaration], &size, None);
        }
        // clspv lists the values last.
        let mut arguments = Vec::from_iter((0..).zip(&kernel.arguments));
        arguments.sort_by_key(|(_, it)| {
            it.bindings.first().is_some_and(|it| it.location.span().is_some())
        });
        for (ordinal, argument) in arguments {
            let names = [&argument.name, &argument.type_name].map(|text| self.out.string(text));
            let info = self.record(ArgumentInfo, &names, &qualifiers(argument), None);
            for binding in &argument.bindings {
                let Some(record) = record_for(argument, &binding.content, binding.location) else {
                    continue;
                };
                let numbers = match (binding.location, &binding.content) {
                    (Location::SpecConstant { id }, &Content::LocalElements { element_size }) => {
                        vec![ordinal, id, element_size]
                    }
                    // The specialization constant counts bytes, so the element size is 1.
                    (Location::SpecConstant { id }, _) => vec![ordinal, id, 1],
                    (location, _) => [vec![ordinal], numbers_of(location)].concat(),
                };
                let is_whole =
                    binding == &argument.bindings[0] && binding.content != Content::SamplerBits;
                self.record(record, &[declaration], &numbers, is_whole.then_some(info));
            }
        }
    }
}

/// The set and the binding, and then the offset and the size, as far as it has them.
fn numbers_of(location: Location) -> Vec<u32> {
    location.descriptor().into_iter().chain(location.span()).flat_map(<[u32; 2]>::from).collect()
}

fn of_module_buffer([bound, addressed]: [Record; 2], location: Location) -> (Record, Vec<u32>) {
    (if location.span().is_some() { addressed } else { bound }, numbers_of(location))
}

fn record_for(argument: &Argument, content: &Content, location: Location) -> Option<Record> {
    let is_texel_buffer =
        matches!(argument.kind, ArgumentKind::Image { image_type: ImageType::Image1dBuffer, .. });
    Some(match content {
        Content::Buffer => match location {
            Location::Descriptor { .. } => ArgumentStorageBuffer,
            Location::PushConstant { .. } => ArgumentPointerPushConstant,
            Location::ValueUniform { .. } => ArgumentPointerUniform,
            _ => return None,
        },
        Content::UniformBuffer => ArgumentUniform,
        Content::Value | Content::Unused => match location {
            Location::ValueBuffer { .. } => ArgumentPodStorageBuffer,
            Location::ValueUniform { .. } => ArgumentPodUniform,
            _ => ArgumentPodPushConstant,
        },
        Content::LocalBytes | Content::LocalElements { .. } => ArgumentWorkgroup,
        Content::Texture if is_texel_buffer => ArgumentUniformTexelBuffer,
        Content::Texture => ArgumentSampledImage,
        Content::Surface if is_texel_buffer => ArgumentStorageTexelBuffer,
        Content::Surface => ArgumentStorageImage,
        Content::Sampler | Content::NormalizedSampler => ArgumentSampler,
        Content::SamplerBits => NormalizedSamplerMaskPushConstant,
        Content::ChannelOrder => ImageArgumentInfoChannelOrderPushConstant,
        Content::ChannelDataType => ImageArgumentInfoChannelDataTypePushConstant,
        _ => return None,
    })
}

/// The address, access and type qualifiers, as `clGetKernelArgInfo` numbers them.
fn qualifiers(argument: &Argument) -> [u32; 3] {
    let address = match argument.kind {
        ArgumentKind::Buffer { address_space: AddressSpace::Global }
        | ArgumentKind::Image { .. } => 0x119B,
        ArgumentKind::Local { .. } => 0x119C,
        ArgumentKind::Buffer { .. } => 0x119D,
        _ => 0x119E,
    };
    let access = match argument.kind {
        ArgumentKind::Image { access: Access::ReadOnly, .. } => 0x11A0,
        ArgumentKind::Image { access: Access::WriteOnly, .. } => 0x11A1,
        ArgumentKind::Image { .. } => 0x11A2,
        _ => 0x11A3,
    };
    let given = [("const", 1), ("restrict", 2), ("volatile", 4)].into_iter();
    let given = given.filter(|(name, _)| argument.qualifiers.iter().any(|given| given == name));
    [address, access, given.map(|(_, bit)| bit).sum()]
}

/// What `CL_KERNEL_ATTRIBUTES` returns.
fn attributes(kernel: &Kernel) -> String {
    let group = &kernel.work_group;
    let size = |name, size: Option<[u32; 3]>| size.map(|[x, y, z]| format!("{name}({x},{y},{z})"));
    let all = [
        size("reqd_work_group_size", group.required_size),
        size("work_group_size_hint", group.size_hint),
        group.sub_group_size.map(|size| format!("intel_reqd_sub_group_size({size})")),
        group.vec_type_hint.as_ref().map(|ty| format!("vec_type_hint({ty})")),
    ];
    Vec::from_iter(all.into_iter().flatten()).join(" ")
}
