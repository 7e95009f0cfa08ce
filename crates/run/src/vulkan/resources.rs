//! The buffers, images and samplers of one launch, in descriptor sets.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use ash::vk;
use ocl_reflection::{Access, ArgumentKind, Filter, Kernel};

use super::bindings::{Bindings, Resource};
use super::context::Context;
use super::describe;
use super::images::{self, Use};
use super::memory::Staging;
use super::objects::Objects;
use super::pipeline::Pipeline;
use super::residents::Resident;
use super::storage::{Storage, View};
use super::variables::Variables;
use crate::{Data, Error, Image, Launch, Plan, Route};

/// A copy to an image must start at a multiple of 4 and of the size of a texel.
const ALIGNMENT: usize = 48;

pub(super) struct Resources<'a> {
    objects: Objects<'a>,
    pub staging: Staging,
    pub transfers: Vec<Transfer>,
    pub sets: Vec<vk::DescriptorSet>,
}

/// Data on its way to the device, and perhaps back.
pub(super) struct Transfer {
    pub storage: Storage,
    /// Where it starts in the staging buffer.
    pub offset: usize,
    /// Where it returns to, if the kernel can change it.
    pub result: Option<Receiver>,
    /// The part of it that bypasses the staging buffer.
    pub route: Route<vk::Buffer>,
}

#[derive(Clone, Copy)]
pub(super) enum Receiver {
    Argument(usize),
    Printer { bytes: usize },
}

impl<'a> Resources<'a> {
    /// Makes every object, and puts the data into the staging buffer.
    pub fn new<'b>(
        context: &Rc<Context<'a>>,
        kernel: &Kernel,
        bindings: &'b Bindings,
        launch: &'b Launch,
        plan: &Plan<vk::Buffer>,
        pipeline: &Pipeline,
        (variables, residents): (&mut Variables, Vec<Resident>),
    ) -> Result<Self, Error> {
        let mut objects = Objects::new(context);
        let (mut transfers, mut uploads, mut end) = (Vec::new(), Vec::new(), 0);
        let mut stage = |storage, bytes: &'b [u8], result, route: Route<_>| {
            let (offset, first) = (end, route.first_sent());
            end += bytes.len().max(1).next_multiple_of(ALIGNMENT);
            transfers.push(Transfer { storage, offset, result, route });
            uploads.push((offset + first..end, &bytes[first..]));
        };
        // An image may be both a texture and a surface.
        let mut of_argument = HashMap::new();
        let mut views = Vec::new();
        for (place, (ty, resource)) in &bindings.descriptors {
            let ((storage, view), bytes, result) = match *resource {
                Resource::Sampler(settings) => {
                    let is_integer = pipeline.integer_samplers.contains(place);
                    views.push(sampler(&mut objects, &describe::sampler(settings, is_integer))?);
                    continue;
                }
                Resource::Argument(index) if of_argument.contains_key(&index) => {
                    views.push(of_argument[&index]);
                    continue;
                }
                Resource::StandIn(ref image) => {
                    let used = Use {
                        types: vec![*ty],
                        is_filtered: false,
                        formatless: Default::default(),
                    };
                    (images::make(&mut objects, image, &used)?, &image.bytes, None)
                }
                Resource::Values(ref bytes) | Resource::Variables(ref bytes) => {
                    (buffer(&mut objects, bytes)?, bytes, None)
                }
                Resource::Printf(ref zeros) => (
                    buffer(&mut objects, zeros)?,
                    zeros,
                    Some(Receiver::Printer { bytes: zeros.len() }),
                ),
                Resource::Argument(index) => match &launch.arguments[index] {
                    Data::Buffer(bytes) => {
                        (buffer(&mut objects, bytes)?, bytes, Some(Receiver::Argument(index)))
                    }
                    Data::Image(image) => {
                        let used = use_of(kernel, bindings, index);
                        let made = images::make(&mut objects, image, &used)?;
                        let is_new = used.is_written() || plan.route(index).from.is_some();
                        (made, &image.bytes, is_new.then_some(Receiver::Argument(index)))
                    }
                    _ => unreachable!("`Bindings` names only buffers and images"),
                },
            };
            let route = match *resource {
                Resource::Argument(index) => {
                    of_argument.insert(index, view);
                    plan.route(index)
                }
                Resource::Variables(ref bytes) => {
                    variables.route(bytes.len(), Default::default())?
                }
                _ => Route::default(),
            };
            views.push(view);
            stage(storage, bytes, result, route);
        }
        let mut addressed = HashSet::new();
        for ((resource, _), Resident { buffer, size, route }) in
            bindings.addressed.iter().zip(residents)
        {
            let (bytes, result) = match *resource {
                Resource::Argument(index) => {
                    addressed.insert(index);
                    let Data::Buffer(bytes) = &launch.arguments[index] else { continue };
                    (&bytes[..], Some(Receiver::Argument(index)))
                }
                Resource::Printf(ref zeros) => {
                    (&zeros[..], Some(Receiver::Printer { bytes: zeros.len() }))
                }
                _ => (resource.bytes(), None),
            };
            stage(Storage::Buffer { buffer, size }, bytes, result, route);
        }
        // What the kernel never touches has no descriptor, but may still be on its way elsewhere.
        for (index, data) in launch.arguments.iter().enumerate() {
            let route = plan.route(index);
            if let Data::Buffer(bytes) | Data::Image(Image { bytes, .. }) = data
                && route.from.or(route.to).is_some()
                && !of_argument.contains_key(&index)
                && !addressed.contains(&index)
            {
                stage(
                    buffer(&mut objects, bytes)?.0,
                    bytes,
                    Some(Receiver::Argument(index)),
                    route,
                );
            }
        }

        let staging = objects.staging(end)?;
        objects.map(&staging, |staged| {
            for (range, bytes) in uploads {
                let (data, padding) = staged[range].split_at_mut(bytes.len());
                data.copy_from_slice(bytes);
                padding.fill(0);
            }
        })?;
        let sets = descriptor_sets(&mut objects, pipeline, bindings, &views)?;
        Ok(Self { objects, staging, transfers, sets })
    }

    /// Copies the results from the staging buffer into the launch that this was made from. Returns
    /// the buffer of `printf`, if there is one.
    pub fn download(&self, launch: &mut Launch) -> Result<Vec<u8>, Error> {
        let mut printed = Vec::new();
        self.objects.map(&self.staging, |staged| {
            for transfer in &self.transfers {
                let staged = &staged[transfer.offset..];
                match transfer.result {
                    Some(Receiver::Printer { bytes }) => printed = staged[..bytes].to_vec(),
                    Some(Receiver::Argument(index)) => {
                        if let Data::Buffer(bytes) | Data::Image(Image { bytes, .. }) =
                            &mut launch.arguments[index]
                        {
                            let returned = transfer.route.first_returned()..bytes.len();
                            bytes[returned.clone()].copy_from_slice(&staged[returned]);
                        }
                    }
                    None => {}
                }
            }
        })?;
        Ok(printed)
    }
}

fn use_of(kernel: &Kernel, bindings: &Bindings, argument: usize) -> Use {
    let types = bindings.descriptors.values().filter_map(|(ty, resource)| {
        matches!(*resource, Resource::Argument(index) if index == argument).then_some(*ty)
    });
    let is_filtered = bindings.samplers().any(|sampler| sampler.filter == Filter::Linear);
    let needs = |feature: &str| kernel.features.iter().any(|name| name.ends_with(feature));
    let mut formatless = vk::FormatFeatureFlags2::empty();
    if let ArgumentKind::Image { access, .. } = kernel.arguments[argument].kind {
        if access != Access::ReadOnly && needs("WriteWithoutFormat") {
            formatless |= vk::FormatFeatureFlags2::STORAGE_WRITE_WITHOUT_FORMAT;
        }
        if access == Access::ReadWrite && needs("ReadWithoutFormat") {
            formatless |= vk::FormatFeatureFlags2::STORAGE_READ_WITHOUT_FORMAT;
        }
    }
    Use { types: types.collect(), is_filtered, formatless }
}

/// Kernels address whole words. A null pointer gets one word, since something must be bound.
fn buffer(objects: &mut Objects, bytes: &[u8]) -> Result<(Storage, View), Error> {
    let size = bytes.len().max(1).next_multiple_of(4);
    let buffer = objects.buffer(
        size,
        vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER,
    )?;
    let view = vk::DescriptorBufferInfo { buffer, offset: 0, range: size as u64 };
    Ok((Storage::Buffer { buffer, size }, View::Buffer([view])))
}

fn sampler(objects: &mut Objects, info: &vk::SamplerCreateInfo) -> Result<View, Error> {
    // SAFETY: `Bindings` has refused the settings that Vulkan forbids.
    let sampler = unsafe { call!(objects.context.vk, create_sampler(info, None))? };
    Ok(View::Image([vk::DescriptorImageInfo::default().sampler(objects.own(sampler))]))
}

/// `views` has one entry for each descriptor of `bindings`.
fn descriptor_sets(
    objects: &mut Objects,
    pipeline: &Pipeline,
    bindings: &Bindings,
    views: &[View],
) -> Result<Vec<vk::DescriptorSet>, Error> {
    if views.is_empty() {
        return Ok(Vec::new());
    }
    let sizes = bindings
        .descriptors
        .values()
        .map(|&(ty, _)| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
    let sizes: Vec<_> = sizes.collect();
    let info = vk::DescriptorPoolCreateInfo::default()
        .max_sets(pipeline.sets.len() as u32)
        .pool_sizes(&sizes);
    // SAFETY: the pool has room for the pipeline's sets, which were laid out from these bindings.
    let sets = unsafe {
        let pool = objects.own(call!(objects.context.vk, create_descriptor_pool(&info, None))?);
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool)
            .set_layouts(&pipeline.sets);
        call!(objects.context.vk, allocate_descriptor_sets(&info))?
    };
    let writes =
        bindings.descriptors.iter().zip(views).map(|((&(set, binding), &(ty, _)), view)| {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[set as usize])
                .dst_binding(binding)
                .descriptor_type(ty);
            match view {
                View::Buffer(info) => write.buffer_info(info),
                View::Texels(view) => write.texel_buffer_view(view),
                View::Image(info) => write.image_info(info),
            }
        });
    // SAFETY: each view was made for its descriptor's type.
    unsafe { objects.context.vk.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]) };
    Ok(sets)
}
