//! The OpenCL back end: `spirv` on any driver that takes it, `nvcl` on NVIDIA's, and source.
#![allow(unsafe_code)]

mod object;
mod offers;

use std::ptr::null;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ocl_reflection::{Access, ArgumentKind, Content, Kernel, Location, Target};
use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::error_codes::ClError;
use opencl3::{device, kernel, platform, program};

use crate::{Data, Error, Launch, Plan, Route, bind, spirv_version};
pub(crate) use object::Memory;
use object::Object;
pub(crate) use offers::offers;

/// A device that can be opened.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    /// The platform's name and the device's.
    pub name: String,
    /// The targets whose code it takes.
    pub targets: Vec<Target>,
    id: opencl3::types::cl_device_id,
}

/// An open device.
#[derive(Clone, Debug)]
pub struct Device {
    name: String,
    // Declared first, so released before its context.
    queue: Arc<CommandQueue>,
    context: Arc<Context>,
}

/// Code that is built for a device.
#[derive(Debug)]
pub struct Program {
    program: program::Program,
    device: Device,
    ignores_offset: bool,
}

/// Names the call that an error came from.
fn failed<E: Into<ClError>>(call: impl std::fmt::Display) -> impl FnOnce(E) -> Error {
    move |error| Error::Driver(format!("{call} failed: {}", error.into()))
}

/// Refuses SPIR-V that is newer than all of `listed`.
fn check_version(code: &[u8], listed: &str) -> Result<(), Error> {
    let help = "; compile it with a lower --spirv-version";
    spirv_version::newest(listed).map_or(Ok(()), |newest| spirv_version::check(code, newest, help))
}

/// Every OpenCL device.
pub fn list() -> Result<Vec<Listing>, Error> {
    // Drivers start up in the first query, and some find no device if two threads race to it.
    static FIRST: Mutex<()> = Mutex::new(());
    let _guard = FIRST.lock();
    let platforms = platform::get_platforms().unwrap_or_default();
    if platforms.is_empty() {
        return Err(Error::NoDevice("no OpenCL driver is installed".into()));
    }
    let mut listings = Vec::new();
    for platform in platforms {
        let platform_name = platform.name().unwrap_or_default();
        for id in platform.get_devices(device::CL_DEVICE_TYPE_ALL).unwrap_or_default() {
            let device = device::Device::new(id);
            let spirv = device.il_version().is_ok_and(|il| il.contains("SPIR-V"));
            let targets =
                [(spirv, Target::Spirv), (platform_name.contains("NVIDIA"), Target::Nvcl)];
            let targets = targets.iter().filter(|row| row.0).map(|row| row.1).collect();
            let name = format!("{platform_name}: {}", device.name().unwrap_or_default());
            listings.push(Listing { name, targets, id });
        }
    }
    Ok(listings)
}

impl Device {
    /// Opens the first device whose name, or its platform's, contains `name_filter` in any case.
    pub fn open(name_filter: Option<&str>) -> Result<Self, Error> {
        Self::open_for(None, name_filter)
    }

    /// As [`Self::open`], among the devices that take code for `target`.
    pub fn open_for(target: Option<Target>, name_filter: Option<&str>) -> Result<Self, Error> {
        let listings = list()?;
        let filter = name_filter.unwrap_or_default().to_lowercase();
        let Some(found) = listings.iter().find(|listing| {
            listing.name.to_lowercase().contains(&filter)
                && target.is_none_or(|target| listing.targets.contains(&target))
        }) else {
            let named = name_filter.map(|name| format!(" named `{name}`")).unwrap_or_default();
            let takes = target.map(|target| format!(" that takes {target}")).unwrap_or_default();
            let names: Vec<_> = listings.iter().map(|listing| &listing.name).collect();
            let problem = format!("there is no OpenCL device{named}{takes} among {names:?}");
            return Err(Error::NoDevice(problem));
        };
        let context = Context::from_device(&device::Device::new(found.id))
            .map_err(failed("clCreateContext"))?;
        #[allow(deprecated, reason = "its successor is missing from OpenCL 1.2 drivers")]
        let queue = CommandQueue::create_default(&context, CL_QUEUE_PROFILING_ENABLE)
            .map_err(failed("clCreateCommandQueue"))?;
        Ok(Self { name: found.name.clone(), queue: queue.into(), context: context.into() })
    }

    /// The platform's name and the device's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Builds OpenCL C with the driver's own compiler.
    pub fn build_source(&self, source: &str, flags: &str) -> Result<Program, Error> {
        if flags.contains('\0') {
            return Err(Error::Invalid("the build flags contain a null character".into()));
        }
        let program = program::Program::create_from_source(&self.context, source);
        self.build(program.map_err(failed("clCreateProgramWithSource"))?, flags)
    }

    /// Builds what `ocl-opt` wrote: SPIR-V for `spirv`, PTX for `nvcl`.
    pub fn load(&self, target: Target, code: &[u8]) -> Result<Program, Error> {
        let context = &self.context;
        let program = if target == Target::Spirv {
            let versions = device::Device::new(context.default_device()).il_version();
            check_version(code, &versions.unwrap_or_default())?;
            program::Program::create_from_il(context, code).map_err(failed("clCreateProgramWithIL"))
        } else {
            // SAFETY: the devices are the context's own, and there is one, as there is one binary.
            unsafe { program::Program::create_from_binary(context, context.devices(), &[code]) }
                .map_err(failed("clCreateProgramWithBinary"))
        };
        // Such PTX comes from version 0.1.0, or from IR that had libclc inlined.
        let reads =
            |register| target == Target::Nvcl && String::from_utf8_lossy(code).contains(register);
        let ignores_offset = reads("%ctaid") && !reads("%envreg");
        Ok(Program { ignores_offset, ..self.build(program?, "")? })
    }

    fn build(&self, mut program: program::Program, flags: &str) -> Result<Program, Error> {
        if let Err(error) = program.build(self.context.devices(), flags) {
            let log = program.get_build_log(self.context.default_device()).unwrap_or_default();
            return Err(Error::Driver(format!("clBuildProgram failed: {error}\n{}", log.trim())));
        }
        Ok(Program { program, device: self.clone(), ignores_offset: false })
    }
}

impl Program {
    pub(crate) fn allocate(&self, length: usize) -> Result<Memory, Error> {
        object::allocate(&self.device, length)
    }

    /// Runs a kernel without reflection: each argument goes to its own index.
    pub fn run_source(&self, launch: &mut Launch) -> Result<(), Error> {
        launch.check()?;
        let kernel = self.kernel(&launch.kernel)?;
        let mut objects = Vec::new();
        for (index, data) in (0..).zip(&launch.arguments) {
            objects.push(Object::new(&self.device, data, Access::ReadWrite, Route::default())?);
            objects[launch.holder(index as usize)].set(&kernel, index)?;
        }
        self.enqueue(&kernel, [0; 3], &launch.global, launch.local.as_deref())?;
        self.read_back(&objects, launch, &Plan::new([0; 3], 0))
    }

    /// Runs a kernel as its reflection says, and then times `repeats` more runs.
    pub fn run(
        &self,
        reflected: &Kernel,
        launch: &mut Launch,
        repeats: u32,
    ) -> Result<Vec<Duration>, Error> {
        self.run_as(reflected, launch, &Plan::new([0; 3], repeats))
    }

    pub(crate) fn run_as(
        &self,
        reflected: &Kernel,
        launch: &mut Launch,
        plan: &Plan<&Memory>,
    ) -> Result<Vec<Duration>, Error> {
        let Plan { offset, repeats, .. } = *plan;
        let local = bind::check(reflected, launch, offset)?;
        if offset != [0; 3] && self.ignores_offset {
            let problem = "this PTX ignores the global offset; compile it again";
            return Err(Error::Invalid(problem.into()));
        }
        let kernel = self.kernel(&launch.kernel)?;
        let mut objects = Vec::new();
        for (argument, data) in reflected.arguments.iter().zip(&launch.arguments) {
            let access = match argument.kind {
                ArgumentKind::Image { access, .. } => access,
                _ => Access::ReadWrite,
            };
            objects.push(Object::new(&self.device, data, access, plan.route(objects.len()))?);
        }
        for (owner, binding) in bind::bindings(reflected) {
            let Location::KernelArg { index } = binding.location else {
                return Err(bind::unknown(binding));
            };
            let owner = owner.map(|owner| launch.holder(owner));
            let data = owner.map(|owner| &launch.arguments[owner]);
            match (&binding.content, owner.zip(data)) {
                (Content::Buffer, Some((owner, Data::Buffer(_))))
                | (Content::LocalBytes, Some((owner, Data::Local(_))))
                | (Content::Texture | Content::Surface, Some((owner, Data::Image(_))))
                | (Content::Sampler, Some((owner, Data::Sampler(_))))
                | (Content::Unused, Some((owner, _))) => objects[owner].set(&kernel, index)?,
                (content, _) => match bind::plain(content, data, launch, offset) {
                    Some(bytes) => Object::Value(bytes).set(&kernel, index)?,
                    None => return Err(bind::unknown(binding)),
                },
            }
        }
        self.enqueue(&kernel, offset, &launch.global, local.as_deref())?;
        self.read_back(&objects, launch, plan)?;
        (0..repeats)
            .map(|_| self.enqueue(&kernel, offset, &launch.global, local.as_deref()))
            .collect()
    }

    fn kernel(&self, name: &str) -> Result<kernel::Kernel, Error> {
        kernel::Kernel::create(&self.program, name)
            .map_err(failed(format!("clCreateKernel for `{name}`")))
    }

    /// Runs the kernel once, and says how long the device took.
    fn enqueue(
        &self,
        kernel: &kernel::Kernel,
        offset: [u32; 3],
        global: &[u32],
        local: Option<&[u32]>,
    ) -> Result<Duration, Error> {
        let widen = |sizes: &[u32]| crate::launch::three(sizes).map(|size| size as usize);
        let (dimensions, global, local) = (global.len() as u32, widen(global), local.map(widen));
        let local = local.as_ref().map_or(null(), |local| local.as_ptr());
        let offset = widen(&offset);
        let (queue, kernel) = (&self.device.queue, kernel.get());
        // SAFETY: all arrays have three numbers, and the callers keep the arguments' objects alive.
        let event = unsafe {
            queue.enqueue_nd_range_kernel(
                kernel,
                dimensions,
                offset.as_ptr(),
                global.as_ptr(),
                local,
                &[],
            )
        };
        let event = event.map_err(failed("clEnqueueNDRangeKernel"))?;
        event.wait().map_err(failed("the kernel"))?;
        let start = event.profiling_command_start().map_err(failed("clGetEventProfilingInfo"))?;
        let end = event.profiling_command_end().map_err(failed("clGetEventProfilingInfo"))?;
        Ok(Duration::from_nanos(end.saturating_sub(start)))
    }

    fn read_back(
        &self,
        objects: &[Object],
        launch: &mut Launch,
        plan: &Plan<&Memory>,
    ) -> Result<(), Error> {
        for (index, (object, data)) in objects.iter().zip(&mut launch.arguments).enumerate() {
            object.read(&self.device, data, plan.route(index))?;
        }
        self.device.queue.finish().map_err(failed("clFinish"))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn spirv_must_be_no_newer_than_the_device_lists() {
        let check = |minor| {
            super::check_version(&[3, 2, 0x23, 7, 0, minor, 1, 0], "SPIR-V_1.4 SPIR-V_1.0 ")
        };
        assert_eq!([check(2), check(4)], [Ok(()), Ok(())]);
        assert!(
            check(5)
                .unwrap_err()
                .to_string()
                .contains("SPIR-V 1.5, and the device takes up to 1.4")
        );
    }
}
