//! `pipelines FILE.spv [STATISTIC]`: has the first Vulkan device build each entry point of a shader.
//! It prints the device's name and then theirs, each with the driver's statistic if one is named.
//!
//! It is a program of its own because a driver's LLVM and ours cannot share a process.

#![allow(unsafe_code)]

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::ffi::CString;

use ash::khr::{pipeline_executable_properties as executables, shader_non_semantic_info};
use ash::vk::{self, DescriptorType};
use ocl_opt::reflection::words::Binary;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Dim, Op, StorageClass};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// The descriptors of one entry point, by set and binding.
type Descriptors = BTreeMap<(u32, u32), DescriptorType>;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).ok_or("usage: pipelines FILE.spv [STATISTIC]")?;
    let wanted = std::env::args().nth(2);
    let code = std::fs::read(path)?;
    let words = ash::util::read_spv(&mut std::io::Cursor::new(&code))?;
    let declared = declarations(&code).ok_or("it is not a shader")?;
    let module = rspirv::dr::load_words(declared).map_err(|cause| cause.to_string())?;
    // SAFETY: the system's loader is a sound library.
    let entry = unsafe { ash::Entry::load()? };
    let (device, properties) = open(&entry)?;
    let info = vk::ShaderModuleCreateInfo::default().code(&words);
    // SAFETY: the caller has validated the shader. Every object lives until the process ends.
    let shader = unsafe { device.create_shader_module(&info, None)? };
    for entry_point in &module.entry_points {
        let name = entry_point.operands[2].unwrap_literal_string();
        let pipeline = build(&device, shader, name, &descriptors(&module, entry_point))?;
        match &wanted {
            Some(wanted) => println!("{name} {}", statistic(&properties, pipeline, wanted)?),
            None => println!("{name}"),
        }
    }
    Ok(())
}

/// The module up to its first function, without the reflection records, which rspirv refuses.
fn declarations(code: &[u8]) -> Option<Vec<u32>> {
    let mut binary = Binary::parse(code)?;
    let first_function = binary.instructions.iter().position(|it| it.opcode() == Op::Function)?;
    binary.instructions.truncate(first_function);
    binary.instructions.retain(|it| it.opcode() != Op::ExtInst);
    binary.to_words()
}

/// The device has every feature that it offers, but for bounds checks, which clvk does not use.
fn open(entry: &ash::Entry) -> Result<(ash::Device, executables::Device)> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    let mut first = vk::PhysicalDeviceVulkan11Features::default();
    let mut second = vk::PhysicalDeviceVulkan12Features::default();
    let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default();
    let features = vk::PhysicalDeviceFeatures2::default().push_next(&mut statistics);
    let mut features = features.push_next(&mut first).push_next(&mut second);
    let extensions = [executables::NAME.as_ptr(), shader_non_semantic_info::NAME.as_ptr()];
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    // SAFETY: each structure outlives the call that reads it.
    unsafe {
        let instance = entry.create_instance(&info, None)?;
        let physical = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
        let properties = instance.get_physical_device_properties(physical);
        println!("{}", properties.device_name_as_c_str()?.to_string_lossy());
        instance.get_physical_device_features2(physical, &mut features);
        features.features.robust_buffer_access = vk::FALSE;
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        let info = info.enabled_extension_names(&extensions).push_next(&mut features);
        let device = instance.create_device(physical, &info, None)?;
        let properties = executables::Device::new(&instance, &device);
        Ok((device, properties))
    }
}

fn descriptors(module: &Module, entry_point: &Instruction) -> Descriptors {
    let globals = module.types_global_values.iter();
    let defined: HashMap<_, _> = globals.filter_map(|it| Some((it.result_id?, it))).collect();
    let decoration = |variable, wanted| {
        module.annotations.iter().find_map(|annotation| match annotation.operands[..] {
            [Operand::IdRef(id), Operand::Decoration(kind), Operand::LiteralBit32(number)] => {
                (id == variable && kind == wanted).then_some(number)
            }
            _ => None,
        })
    };
    let describe = |variable: u32| {
        let set = decoration(variable, Decoration::DescriptorSet)?;
        let pointer = &defined[&defined[&variable].result_type?].operands;
        let pointee = defined[&pointer[1].unwrap_id_ref()];
        let ty = match (pointer[0].unwrap_storage_class(), pointee.class.opcode) {
            (StorageClass::StorageBuffer, _) => DescriptorType::STORAGE_BUFFER,
            (StorageClass::Uniform, _) => DescriptorType::UNIFORM_BUFFER,
            (_, Op::TypeSampler) => DescriptorType::SAMPLER,
            _ => {
                match (pointee.operands[1].unwrap_dim(), pointee.operands[5].unwrap_literal_bit32())
                {
                    (Dim::DimBuffer, 1) => DescriptorType::UNIFORM_TEXEL_BUFFER,
                    (Dim::DimBuffer, _) => DescriptorType::STORAGE_TEXEL_BUFFER,
                    (_, 1) => DescriptorType::SAMPLED_IMAGE,
                    _ => DescriptorType::STORAGE_IMAGE,
                }
            }
        };
        Some(((set, decoration(variable, Decoration::Binding)?), ty))
    };
    entry_point.operands[3..].iter().map(Operand::unwrap_id_ref).filter_map(describe).collect()
}

fn build(
    device: &ash::Device,
    shader: vk::ShaderModule,
    name: &str,
    descriptors: &Descriptors,
) -> Result<vk::Pipeline> {
    const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
    let set_layout = |set| {
        let members = descriptors.range((set, 0)..(set + 1, 0)).map(|(&(_, binding), &ty)| {
            let member = vk::DescriptorSetLayoutBinding::default().binding(binding);
            member.descriptor_type(ty).descriptor_count(1).stage_flags(COMPUTE)
        });
        let members = Vec::from_iter(members);
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&members);
        // SAFETY: the bindings are distinct, as they were the keys of a map.
        unsafe { device.create_descriptor_set_layout(&info, None) }
    };
    let count = descriptors.last_key_value().map_or(0, |((set, _), _)| set + 1);
    let sets = (0..count).map(set_layout).collect::<std::result::Result<Vec<_>, _>>()?;
    let range = [vk::PushConstantRange::default().stage_flags(COMPUTE).size(256)];
    let info =
        vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&range);

    // The first three specialisation constants are the size of a work-group.
    let size = [16u32, 8, 1].map(u32::to_ne_bytes).concat();
    let entries =
        [0, 1, 2].map(|id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 });
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&size);
    let name = CString::new(name)?;
    let stage = vk::PipelineShaderStageCreateInfo::default().stage(COMPUTE).module(shader);
    let stage = stage.name(&name).specialization_info(&constants);
    // SAFETY: the layout has all that the entry point lists.
    unsafe {
        let layout = device.create_pipeline_layout(&info, None)?;
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        let info = info.flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR);
        let built = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        Ok(built.map_err(|(_, cause)| format!("{name:?}: {cause}"))?[0])
    }
}

fn statistic(device: &executables::Device, pipeline: vk::Pipeline, name: &str) -> Result<u64> {
    let info = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
    // SAFETY: the pipeline was built with its statistics, all of which RADV gives as integers.
    unsafe {
        let all = device.get_pipeline_executable_statistics(&info)?;
        let found =
            all.iter().find(|it| it.name_as_c_str().is_ok_and(|it| it.to_str() == Ok(name)));
        Ok(found.ok_or("the driver has no such statistic")?.value.u64)
    }
}
