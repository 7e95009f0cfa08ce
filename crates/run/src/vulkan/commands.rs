//! What the device is told to do: copy in, run, copy out, and time further runs.

use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use ash::vk;
use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

use super::context::Context;
use super::describe::WHOLE_IMAGE;
use super::objects::Objects;
use super::pipeline::Pipeline;
use super::resources::{Resources, Transfer};
use super::storage::Storage;
use crate::Error;

/// The most runs that are timed in one submission.
const BATCH: u32 = 64;

/// One side of a barrier.
type Scope = (Stage, Access);

const NOTHING: Scope = (Stage::TOP_OF_PIPE, Access::NONE);
const HOST: Scope = (Stage::HOST, Access::HOST_READ);
const COPY: Scope = (Stage::TRANSFER, either(Access::TRANSFER_READ, Access::TRANSFER_WRITE));
const KERNEL: Scope = (Stage::COMPUTE_SHADER, either(Access::SHADER_READ, Access::SHADER_WRITE));

const fn either(a: Access, b: Access) -> Access {
    Access::from_raw(a.as_raw() | b.as_raw())
}

pub(super) struct Dispatch<'a> {
    pub pipeline: &'a Pipeline,
    pub sets: &'a [vk::DescriptorSet],
    pub push: &'a [u8],
    pub groups: [u32; 3],
}

/// Runs the kernel once, from the staging buffer and back into it.
pub(super) fn run(
    context: &Context,
    resources: &Resources,
    dispatch: &Dispatch,
) -> Result<(), Error> {
    context.submit(|commands| {
        let recorder = Recorder { vk: &context.vk, commands };
        let (staging, transfers) = (resources.staging.buffer, &resources.transfers);
        // An earlier launch may have filled the memory of a route, or a buffer that stays.
        recorder.barrier(COPY, COPY);
        recorder.barrier(KERNEL, KERNEL);
        transfers.iter().for_each(|transfer| recorder.upload(staging, transfer));
        recorder.barrier(COPY, KERNEL);
        recorder.dispatch(dispatch);
        recorder.barrier(KERNEL, COPY);
        // The results overwrite the staged input.
        recorder.barrier(COPY, COPY);
        transfers.iter().for_each(|transfer| recorder.download(staging, transfer));
        recorder.barrier(COPY, HOST);
        // For the runs that are timed.
        recorder.barrier(COPY, KERNEL);
    })
}

/// Runs the kernel `repeats` more times, each between two timestamps.
pub(super) fn time(
    context: &Rc<Context>,
    dispatch: &Dispatch,
    repeats: u32,
) -> Result<Vec<Duration>, Error> {
    let (vk, physical) = (&context.vk, &context.device.physical);
    if repeats == 0 {
        return Ok(Vec::new());
    } else if physical.timestamp_bits == 0 {
        return Err(Error::Unsupported("the device has no timestamps".into()));
    }
    let mut objects = Objects::new(context);
    let info = vk::QueryPoolCreateInfo::default()
        .query_type(vk::QueryType::TIMESTAMP)
        .query_count(2 * BATCH);
    // SAFETY: every device has pools of this type.
    let pool = objects.own(unsafe { call!(vk, create_query_pool(&info, None))? });
    let mut times = Vec::new();
    for done in (0..repeats).step_by(BATCH as usize) {
        let runs = BATCH.min(repeats - done);
        // SAFETY: the pool has two queries for each run, and they are reset before they are written.
        context.submit(|commands| unsafe {
            let recorder = Recorder { vk, commands };
            vk.cmd_reset_query_pool(commands, pool, 0, 2 * runs);
            for run in 0..runs {
                recorder.barrier(KERNEL, KERNEL);
                vk.cmd_write_timestamp(commands, Stage::BOTTOM_OF_PIPE, pool, 2 * run);
                recorder.dispatch(dispatch);
                vk.cmd_write_timestamp(commands, Stage::BOTTOM_OF_PIPE, pool, 2 * run + 1);
            }
        })?;
        let mut ticks = vec![0u64; 2 * runs as usize];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: this many queries have been written, and each result is 64 bits wide.
        unsafe { call!(vk, get_query_pool_results(pool, 0, &mut ticks, flags))? };
        times.extend(ticks.chunks(2).map(|pair| {
            let ticks = pair[1].wrapping_sub(pair[0]) & u64::MAX >> (64 - physical.timestamp_bits);
            Duration::from_nanos(
                (ticks as f64 * f64::from(physical.limits.timestamp_period)) as u64,
            )
        }));
    }
    Ok(times)
}

/// A buffer, and the offset in it that stands for the first byte of some data.
type Place = (vk::Buffer, usize);

/// A command buffer that `Context::submit` has begun. What it is given outlives the submission.
struct Recorder<'a> {
    vk: &'a ash::Device,
    commands: vk::CommandBuffer,
}

impl Recorder<'_> {
    fn barrier(&self, before: Scope, after: Scope) {
        let memory =
            vk::MemoryBarrier::default().src_access_mask(before.1).dst_access_mask(after.1);
        let (commands, flags) = (self.commands, Default::default());
        // SAFETY: each scope pairs a stage with accesses that it makes.
        unsafe {
            self.vk.cmd_pipeline_barrier(commands, before.0, after.0, flags, &[memory], &[], &[])
        };
    }

    fn transition(
        &self,
        image: vk::Image,
        (before, old): (Scope, Layout),
        (after, new): (Scope, Layout),
    ) {
        let change = vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(WHOLE_IMAGE)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .src_access_mask(before.1)
            .dst_access_mask(after.1)
            .old_layout(old)
            .new_layout(new);
        let (commands, flags) = (self.commands, Default::default());
        // SAFETY: as in `barrier`, and the image's usage allows both layouts.
        unsafe {
            self.vk.cmd_pipeline_barrier(commands, before.0, after.0, flags, &[], &[], &[change])
        };
    }

    /// Copies this part of some data, unless it is empty.
    fn copy(&self, (from, source): Place, (to, target): Place, part: Range<usize>) {
        let region = vk::BufferCopy::default()
            .src_offset((source + part.start) as u64)
            .dst_offset((target + part.start) as u64)
            .size(part.len() as u64);
        if !part.is_empty() {
            // SAFETY: both buffers have these bytes.
            unsafe { self.vk.cmd_copy_buffer(self.commands, from, to, &[region]) };
        }
    }

    fn upload(&self, staging: vk::Buffer, Transfer { storage, offset, route, .. }: &Transfer) {
        let (staged, kept) = ((staging, *offset), route.from.map(|from| (from, 0)));
        match *storage {
            Storage::Buffer { buffer, size } => {
                if let Some(kept) = kept.filter(|kept| kept.0 != buffer) {
                    self.copy(kept, (buffer, 0), 0..route.length);
                }
                self.copy(staged, (buffer, 0), route.first_sent()..size);
            }
            Storage::Image { image, extent, layers, layout } => {
                let (from, offset) = kept.unwrap_or(staged);
                let (filling, region) =
                    (Layout::TRANSFER_DST_OPTIMAL, region(offset as u64, extent, layers));
                self.transition(image, (NOTHING, Layout::UNDEFINED), (COPY, filling));
                // SAFETY: `Image::check` saw that the bytes fill this region.
                unsafe {
                    self.vk.cmd_copy_buffer_to_image(self.commands, from, image, filling, &[region])
                };
                self.transition(image, (COPY, filling), (KERNEL, layout));
            }
        }
    }

    fn download(
        &self,
        staging: vk::Buffer,
        Transfer { storage, offset, result, route }: &Transfer,
    ) {
        let (staged, kept) = (result.map(|_| (staging, *offset)), route.to.map(|to| (to, 0)));
        match *storage {
            Storage::Buffer { buffer, size } => {
                if let Some(kept) = kept {
                    self.copy((buffer, 0), kept, 0..route.length);
                }
                if let Some(staged) = staged {
                    self.copy((buffer, 0), staged, route.first_returned()..size);
                }
            }
            Storage::Image { image, extent, layers, layout } => {
                let staged = staged.filter(|_| route.first_returned() == 0);
                for (to, offset) in kept.into_iter().chain(staged) {
                    let (reading, region) =
                        (Layout::TRANSFER_SRC_OPTIMAL, region(offset as u64, extent, layers));
                    self.transition(image, (KERNEL, layout), (COPY, reading));
                    // SAFETY: the region is that of `upload`.
                    unsafe {
                        self.vk.cmd_copy_image_to_buffer(
                            self.commands,
                            image,
                            reading,
                            to,
                            &[region],
                        )
                    };
                    self.transition(image, (COPY, reading), (KERNEL, layout));
                }
            }
        }
    }

    fn dispatch(&self, &Dispatch { pipeline, sets, push, groups: [x, y, z] }: &Dispatch) {
        let (vk, commands, point) = (self.vk, self.commands, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the layout was made for these sets and constants, and `limits` checked the counts.
        unsafe {
            vk.cmd_bind_pipeline(commands, point, pipeline.handle);
            if !sets.is_empty() {
                vk.cmd_bind_descriptor_sets(commands, point, pipeline.layout, 0, sets, &[]);
            }
            if !push.is_empty() {
                vk.cmd_push_constants(
                    commands,
                    pipeline.layout,
                    vk::ShaderStageFlags::COMPUTE,
                    0,
                    push,
                );
            }
            vk.cmd_dispatch(commands, x, y, z);
        }
    }
}

/// A whole image, tightly packed at `offset` in a buffer.
fn region(offset: u64, extent: vk::Extent3D, layers: u32) -> vk::BufferImageCopy {
    let layers = vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .layer_count(layers);
    vk::BufferImageCopy::default()
        .buffer_offset(offset)
        .image_subresource(layers)
        .image_extent(extent)
}
