//! A shader module, and the pipelines that have been made from it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::CString;
use std::rc::Rc;

use ash::vk;
use ocl_reflection::words::Binary;

use super::bindings::Bindings;
use super::context::Context;
use super::instance::failed;
use super::module;
use super::objects::Objects;
use super::{borders, float_modes, sub_groups};
use crate::Error;

pub(super) struct Pipelines<'a> {
    objects: Objects<'a>,
    module: vk::ShaderModule,
    code: Binary,
    made: HashMap<Key, Pipeline>,
}

/// All that a pipeline depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    entry_point: CString,
    constants: BTreeMap<u32, u32>,
    descriptors: Vec<((u32, u32), vk::DescriptorType)>,
    push_bytes: u32,
    sub_groups: Option<sub_groups::Request>,
}

pub(super) struct Pipeline {
    pub handle: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub sets: Vec<vk::DescriptorSetLayout>,
    /// The samplers whose border must be integers, by set and binding number.
    pub integer_samplers: BTreeSet<(u32, u32)>,
}

impl<'a> Pipelines<'a> {
    pub fn new(context: Rc<Context<'a>>, code: &[u8]) -> Result<Self, Error> {
        let Some(mut code) = module::read(code, context.device.physical.has_non_semantic) else {
            return Err(Error::Invalid("the code is not SPIR-V for Vulkan".into()));
        };
        float_modes::add(&mut code, &context.device.features().floats);
        let words = code.to_words().expect("no instruction has grown");
        let mut objects = Objects::new(&context);
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: `info` has the words' length. That they are valid is the compiler's promise.
        let module = objects.own(unsafe { call!(context.vk, create_shader_module(&info, None))? });
        Ok(Self { objects, module, code, made: HashMap::new() })
    }

    pub fn context(&self) -> &Rc<Context<'a>> {
        &self.objects.context
    }

    pub fn get(
        &mut self,
        kernel: &str,
        bindings: &Bindings,
        sub_groups: Option<sub_groups::Request>,
    ) -> Result<&Pipeline, Error> {
        // Drivers may crash on a name that the module lacks.
        let Some((function, name)) =
            module::entry_points(&self.code).find(|entry| entry.1.as_bytes() == kernel.as_bytes())
        else {
            return Err(Error::Invalid(format!("the code has no kernel `{kernel}`")));
        };
        let key = Key {
            entry_point: name,
            constants: bindings.constants.clone(),
            descriptors: bindings
                .descriptors
                .iter()
                .map(|(&place, &(ty, _))| (place, ty))
                .collect(),
            push_bytes: bindings.push.len() as u32,
            sub_groups,
        };
        if !self.made.contains_key(&key) {
            let pipeline = self.make(&key, function)?;
            self.context().device.validated()?;
            self.made.insert(key.clone(), pipeline);
        }
        Ok(&self.made[&key])
    }

    fn make(&mut self, key: &Key, function: u32) -> Result<Pipeline, Error> {
        let count = key.descriptors.last().map_or(0, |((set, _), _)| set + 1);
        let sets: Vec<_> =
            (0..count).map(|set| self.set_layout(key, set)).collect::<Result<_, _>>()?;
        let range = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
            .size(key.push_bytes)];
        let ranges = if key.push_bytes == 0 { &[][..] } else { &range };
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(ranges);
        // SAFETY: `limits` has checked the number of descriptors and the size of the range.
        let layout = unsafe { call!(self.context().vk, create_pipeline_layout(&info, None))? };
        self.objects.own(layout);

        let data: Vec<_> = key.constants.values().flat_map(|value| value.to_ne_bytes()).collect();
        let entries: Vec<_> = (key.constants.keys().zip((0..).step_by(4)))
            .map(|(&constant_id, offset)| vk::SpecializationMapEntry {
                constant_id,
                offset,
                size: 4,
            })
            .collect();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(self.module)
            .name(&key.entry_point)
            .specialization_info(&constants);
        let mut size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        if let Some(request) = key.sub_groups {
            size.required_subgroup_size = request.size;
            stage = stage.push_next(&mut size);
            if request.are_full {
                stage.flags = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
            }
        }
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the module has this entry point, and its reflection gave the layout.
        let made = unsafe {
            self.context().vk.create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        let made = made.map_err(|(_, result)| failed("create_compute_pipelines")(result))?;
        let integer_samplers = borders::integer_samplers(&self.code, function);
        Ok(Pipeline { handle: self.objects.own(made[0]), layout, sets, integer_samplers })
    }

    fn set_layout(&mut self, key: &Key, set: u32) -> Result<vk::DescriptorSetLayout, Error> {
        let members = key.descriptors.iter().filter(|(place, _)| place.0 == set);
        let members = members.map(|&((_, binding), ty)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(ty)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        });
        let members: Vec<_> = members.collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&members);
        // SAFETY: the binding numbers are distinct, as they were the keys of a map.
        let layout =
            unsafe { call!(self.context().vk, create_descriptor_set_layout(&info, None))? };
        Ok(self.objects.own(layout))
    }
}
