//! The Vulkan back end, for `vulkan`. It follows "Host contract" in `docs/vulkan.md`.
//!
//! A launch reads the reflection into `bindings`, checks that against the device's `limits`, finds
//! or makes a `pipeline`, creates its `resources` and submits `commands`.
#![allow(unsafe_code)]

/// Calls the driver, and names the call in the error.
macro_rules! call {
    ($object:expr, $function:ident($($argument:expr),* $(,)?)) => {
        $object.$function($($argument),*).map_err(crate::vulkan::instance::failed(stringify!($function)))
    };
}

mod bindings;
mod borders;
mod commands;
mod context;
mod describe;
mod excerpt;
mod features;
mod float_modes;
mod images;
mod instance;
mod limits;
mod memory;
mod module;
mod objects;
mod old_lavapipe;
mod pipeline;
mod printf;
mod residents;
mod resources;
mod storage;
mod sub_groups;
mod variables;

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use ash::vk;
use ocl_reflection::{Content, Kernel, Reflection, Target};

use crate::launch::{local_size, three};
use crate::{Choice, Class, Error, Launch, Offer, Plan, bind, spirv_version};
use bindings::Bindings;
use commands::Dispatch;
use context::Context;
use features::Features;
use instance::{Instance, Physical};
use objects::Objects;
use pipeline::Pipelines;
use residents::Residents;
use resources::Resources;
use sub_groups::SubGroups;
use variables::Variables;

/// Its GPUs keep subnormal doubles, though its driver does not report that they can.
const NVIDIA: u32 = 0x10de;

pub use instance::Device;

/// The newest SPIR-V of Vulkan 1.2, which is the version that the instance asks for.
const NEWEST_SPIRV: (u8, u8) = (1, 5);

/// SPIR-V that is loaded on a device.
pub struct Program<'a> {
    pipelines: RefCell<Pipelines<'a>>,
    variables: RefCell<Variables<'a>>,
    /// The programs of a chain share these.
    residents: Rc<RefCell<Residents<'a>>>,
}

/// A buffer that outlives a launch.
pub(crate) struct Memory<'a> {
    owner: Objects<'a>,
    buffer: vk::Buffer,
}

/// The name of every device that has Vulkan 1.2, with real GPUs first.
pub fn list() -> Result<Vec<String>, Error> {
    Ok(Instance::new(false)?.devices()?.into_iter().map(|device| device.name).collect())
}

pub(crate) fn offers() -> Result<Vec<Offer>, Error> {
    let instance = Instance::new(false)?;
    let offer = |physical: Physical| {
        let features = Features::of(&instance, &physical).described().join(",");
        let mut flags = vec![
            format!("--device-features={features}"),
            format!("--device-push-constants={}", physical.limits.max_push_constants_size),
            // None of its instructions is trusted to be as accurate as OpenCL requires.
            "--device-native-builtins=".into(),
            "--device-access-bytes=16".into(),
            "--device-slow-switches".into(),
            // Drivers compile a large table slowly if it is part of the code.
            "--vulkan-table-buffer".into(),
        ];
        flags.extend((physical.class <= Class::Integrated).then(|| "--device-is-gpu".into()));
        flags
            .extend((physical.vendor == NVIDIA).then(|| "--device-keeps-subnormal-doubles".into()));
        Offer { name: physical.name, target: Target::Vulkan, class: physical.class, flags }
    };
    Ok(instance.devices()?.into_iter().map(offer).collect())
}

impl Device {
    /// Opens the first device in [`list`] that fits `choice`.
    pub fn open(choice: Choice) -> Result<Self, Error> {
        let instance = Instance::new(choice.validate)?;
        let mut devices = instance.devices()?;
        let filter = choice.name.unwrap_or_default().to_lowercase();
        let Some(found) = devices.iter().position(|d| d.name.to_lowercase().contains(&filter))
        else {
            let names: Vec<_> = devices.iter().map(|device| &device.name).collect();
            let problem = format!("there is no Vulkan device named `{filter}` among {names:?}");
            return Err(Error::NoDevice(problem));
        };
        Ok(Self { physical: devices.swap_remove(found), instance })
    }

    /// Its number and its name.
    pub fn name(&self) -> &str {
        &self.physical.name
    }

    /// Loads SPIR-V on a logical device of its own. That has only the features that `reflection`
    /// lists, so that the validation layer sees any that it forgot.
    pub fn load(&self, code: &[u8], reflection: &Reflection) -> Result<Program<'_>, Error> {
        Ok(self.load_together(&[(code, reflection)])?.remove(0))
    }

    /// As [`Self::load`], with one logical device for all the programs.
    pub(crate) fn load_together(
        &self,
        all: &[(&[u8], &Reflection)],
    ) -> Result<Vec<Program<'_>>, Error> {
        all.iter().try_for_each(|(code, _)| spirv_version::check(code, NEWEST_SPIRV, ""))?;
        let mut has = self.features();
        let runnable = all.iter().map(|(_, reflection)| runnable(&mut has, reflection));
        let runnable = runnable.collect::<Result<Vec<_>, _>>()?;
        let context = Rc::new(Context::new(
            self,
            features::choose(&has, runnable.iter().flatten().copied()),
        )?);
        let residents = Rc::new(RefCell::new(Residents::new(&context)));
        let load = |(&(code, reflection), kernels): (&(&[u8], &Reflection), &Vec<_>)| {
            let cut = || excerpt::of(&module::read(code, false)?.to_words()?, kernels);
            let excerpt = (kernels.len() < reflection.kernels.len()).then(cut).flatten();
            let pipelines = Pipelines::new(context.clone(), excerpt.as_deref().unwrap_or(code));
            let (variables, residents) = (Variables::new(&context).into(), residents.clone());
            Ok(Program { pipelines: self.validated().and(pipelines)?.into(), variables, residents })
        };
        all.iter().zip(&runnable).map(load).collect()
    }

    fn features(&self) -> Features {
        Features::of(&self.instance, &self.physical)
    }

    /// Whether the driver may end a loop of `code` early, as lavapipe before Mesa 26 does.
    pub fn may_cut_loops(&self, code: &[u8]) -> bool {
        self.physical.class == Class::Faulty && old_lavapipe::has_loop(code)
    }

    /// Fails if the validation layer has said anything since the last call.
    pub fn validated(&self) -> Result<(), Error> {
        self.instance.validated()
    }
}

/// The kernels whose features the device has. It is an error if that leaves none.
fn runnable<'a>(has: &mut Features, reflection: &'a Reflection) -> Result<Vec<&'a Kernel>, Error> {
    let (mut kernels, mut obstacles) = (Vec::new(), Vec::new());
    for kernel in &reflection.kernels {
        match features::obstacle(has, kernel)? {
            Some(obstacle) => obstacles.push(obstacle),
            None => kernels.push(kernel),
        }
    }
    match obstacles.into_iter().next() {
        Some(obstacle) if kernels.is_empty() => Err(Error::Unsupported(obstacle)),
        _ => Ok(kernels),
    }
}

impl<'a> Program<'a> {
    pub(crate) fn allocate(&self, length: usize) -> Result<Memory<'a>, Error> {
        let mut owner = Objects::new(self.pipelines.borrow().context());
        Ok(Memory { buffer: owner.buffer(length, vk::BufferUsageFlags::empty())?, owner })
    }

    /// None if the memory is another logical device's.
    pub(crate) fn buffer_of(&self, memory: &Memory) -> Option<vk::Buffer> {
        let is_ours =
            memory.owner.context.vk.handle() == self.pipelines.borrow().context().vk.handle();
        is_ours.then_some(memory.buffer)
    }

    /// Runs a kernel as its reflection says, and then times `repeats` more runs.
    pub fn run(
        &self,
        kernel: &Kernel,
        launch: &mut Launch,
        repeats: u32,
    ) -> Result<Vec<Duration>, Error> {
        self.run_as(kernel, launch, &Plan::new([0; 3], repeats))
    }

    pub(crate) fn run_as(
        &self,
        kernel: &Kernel,
        launch: &mut Launch,
        plan: &Plan<vk::Buffer>,
    ) -> Result<Vec<Duration>, Error> {
        let mut pipelines = self.pipelines.borrow_mut();
        let (mut variables, mut residents) =
            (self.variables.borrow_mut(), self.residents.borrow_mut());
        let times = run(&mut pipelines, &mut variables, &mut residents, kernel, launch, plan);
        // The layer explains a failure better than the driver does.
        pipelines.context().device.validated().and(times)
    }
}

fn run(
    pipelines: &mut Pipelines,
    variables: &mut Variables,
    residents: &mut Residents,
    kernel: &Kernel,
    launch: &mut Launch,
    plan: &Plan<vk::Buffer>,
) -> Result<Vec<Duration>, Error> {
    let (context, offset) = (pipelines.context().clone(), plan.offset);
    let mut features = context.device.features();
    if let Some(obstacle) = features::obstacle(&mut features, kernel)? {
        return Err(Error::Unsupported(obstacle));
    }
    if !kernel.launch.iter().any(|binding| binding.content == Content::RegionOffset) {
        bind::check_takes_offset(kernel, offset, "compile it with -global-offset")?;
    }
    let sub_groups = SubGroups::of(kernel, &features)?;
    let limits = &context.device.physical.limits;
    let (local, global) = (bind::check(kernel, launch, offset)?, three(&launch.global));
    let most = limits.max_compute_work_group_size;
    let items = limits.max_compute_work_group_invocations.min(sub_groups.most_items);
    let local =
        local.map_or_else(|| local_size(global, most, items.min(256)), |local| three(&local));
    let groups = [0, 1, 2].map(|axis| global[axis] / local[axis]);
    limits::check_launch(limits, kernel, launch, local, groups)?;
    let what = "the size of a work-group with such sub-groups";
    limits::at_most(what, local.iter().product::<u32>().into(), sub_groups.most_items)?;
    if context.device.physical.class == Class::Faulty && sub_groups::are_used(kernel) {
        old_lavapipe::check_rows(local, features.sub_groups.subgroup_size)?;
    }
    let mut bindings = Bindings::new(kernel, launch, offset, local)?;
    limits::check_descriptors(limits, &bindings)?;

    let pipeline = pipelines.get(&kernel.name, &bindings, sub_groups.request(local))?;
    let settled = residents.settle(&mut bindings, launch, plan, variables)?;
    let resources =
        Resources::new(&context, kernel, &bindings, launch, plan, pipeline, (variables, settled))?;
    let dispatch = Dispatch { pipeline, sets: &resources.sets, push: &bindings.push, groups };
    commands::run(&context, &resources, &dispatch)?;
    if bindings.has_variables() {
        variables.set_filled();
    }
    printf::print(kernel, &resources.download(launch)?)?;
    commands::time(&context, &dispatch, plan.repeats)
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Device").field(&self.name()).finish()
    }
}

impl fmt::Debug for Program<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Program").finish_non_exhaustive()
    }
}
