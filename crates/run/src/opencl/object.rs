//! An argument's data on an OpenCL device.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use ocl_reflection::{Access, Addressing, Filter, ImageType};
use opencl3::command_queue::{enqueue_copy_buffer, enqueue_copy_image_to_buffer};
use opencl3::error_codes::CL_IMAGE_FORMAT_NOT_SUPPORTED;
use opencl3::event::Event;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{self as cl, ClMem};
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

use super::{Device, failed};
use crate::{Data, Error, Image, Route, Sampler};

/// A buffer that outlives a launch.
pub(crate) type Memory = cl::Buffer<u8>;

const ORIGIN: [usize; 3] = [0; 3];

pub(super) enum Object {
    Value(Vec<u8>),
    Local(u32),
    /// `None` is a null pointer.
    Buffer(Option<cl::Buffer<u8>>),
    Image {
        image: cl::Image,
        writable: bool,
        /// The texels of an `image1d_buffer_t`.
        _backing: Option<cl::Buffer<u8>>,
    },
    Sampler(cl::Sampler),
}

impl Object {
    /// Copies `data`, which must have been checked, to the device.
    pub(super) fn new(
        device: &Device,
        data: &Data,
        access: Access,
        route: Route<&Memory>,
    ) -> Result<Self, Error> {
        match data {
            Data::Value(bytes) => Ok(Self::Value(bytes.clone())),
            Data::Local(bytes) => Ok(Self::Local(*bytes)),
            Data::Buffer(bytes) if bytes.is_empty() => Ok(Self::Buffer(None)),
            Data::Buffer(bytes) => Ok(Self::Buffer(Some(buffer(device, bytes, route)?))),
            // The earlier argument's object is set in place of this one.
            Data::SameAs(_) => Ok(Self::Buffer(None)),
            Data::Image(data) => image(device, data, access, route),
            Data::Sampler(data) => sampler(device, *data),
        }
    }

    /// Makes this the kernel's argument `index`.
    pub(super) fn set(&self, kernel: &Kernel, index: u32) -> Result<(), Error> {
        let handle = match self {
            Self::Buffer(Some(buffer)) => buffer.get(),
            Self::Image { image, .. } => image.get(),
            Self::Sampler(sampler) => sampler.get(),
            _ => null_mut(),
        };
        let (size, value): (_, *const c_void) = match self {
            Self::Value(bytes) => (bytes.len(), bytes.as_ptr().cast()),
            Self::Local(bytes) => (*bytes as usize, null()),
            _ => (size_of_val(&handle), (&raw const handle).cast()),
        };
        // SAFETY: `value` is null or has `size` bytes, which the driver copies.
        unsafe { set_kernel_arg(kernel.get(), index, size, value) }
            .map_err(failed(format!("clSetKernelArg for argument {index}")))
    }

    /// Copies the result to where `route` says. It and `data` are those that this was made from.
    pub(super) fn read(
        &self,
        device: &Device,
        data: &mut Data,
        route: Route<&Memory>,
    ) -> Result<(), Error> {
        match (self, data) {
            (Self::Buffer(Some(buffer)), Data::Buffer(bytes)) => {
                if let Some(to) = route.to {
                    copy(device, buffer, to, route.length)?;
                }
                let first = route.first_returned();
                if first < bytes.len() {
                    // SAFETY: the read blocks, and the buffer has the length of `bytes`.
                    unsafe {
                        device.queue.enqueue_read_buffer(
                            buffer,
                            CL_BLOCKING,
                            first,
                            &mut bytes[first..],
                            &[],
                        )
                    }
                    .map_err(failed("clEnqueueReadBuffer"))?;
                }
                Ok(())
            }
            (Self::Image { image, writable, .. }, Data::Image(data)) => {
                if let Some(to) = route.to {
                    copy_image(device, image, data, to)?;
                }
                let is_new = *writable || route.from.is_some();
                if is_new && route.first_returned() == 0 {
                    read_image(device, image, data)
                } else {
                    Ok(())
                }
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn allocate(device: &Device, length: usize) -> Result<Memory, Error> {
    // SAFETY: there is no memory of the host's to keep alive.
    unsafe { cl::Buffer::create(&device.context, cl::CL_MEM_READ_WRITE, length, null_mut()) }
        .map_err(failed("clCreateBuffer"))
}

fn buffer(device: &Device, bytes: &[u8], route: Route<&Memory>) -> Result<Memory, Error> {
    let (mut buffer, first) = (allocate(device, bytes.len())?, route.first_sent());
    if let Some(from) = route.from {
        copy(device, from, &buffer, route.length)?;
    }
    if first < bytes.len() {
        // SAFETY: the write blocks, and the buffer has the length of `bytes`.
        unsafe {
            device.queue.enqueue_write_buffer(&mut buffer, CL_BLOCKING, first, &bytes[first..], &[])
        }
        .map_err(failed("clEnqueueWriteBuffer"))?;
    }
    Ok(buffer)
}

fn copy(device: &Device, from: &Memory, to: &Memory, length: usize) -> Result<(), Error> {
    // SAFETY: the driver checks the length, and keeps both buffers until it has copied.
    unsafe {
        enqueue_copy_buffer(device.queue.get(), from.get(), to.get(), 0, 0, length, 0, null())
    }
    .map(|event| drop(Event::new(event)))
    .map_err(failed("clEnqueueCopyBuffer"))
}

fn copy_image(device: &Device, from: &cl::Image, like: &Image, to: &Memory) -> Result<(), Error> {
    let (queue, region) = (device.queue.get(), region(like));
    let (origin, region) = (ORIGIN.as_ptr(), region.as_ptr());
    // SAFETY: as in `copy`, and both arrays have three numbers.
    unsafe {
        enqueue_copy_image_to_buffer(queue, from.get(), to.get(), origin, region, 0, 0, null())
    }
    .map(|event| drop(Event::new(event)))
    .map_err(failed("clEnqueueCopyImageToBuffer"))
}

fn read_image(device: &Device, from: &cl::Image, data: &mut Image) -> Result<(), Error> {
    let (region, to) = (region(data), data.bytes.as_mut_ptr().cast());
    let (origin, region) = (ORIGIN.as_ptr(), region.as_ptr());
    // SAFETY: the read blocks, and `Image::check` saw that the region fills the bytes.
    unsafe { device.queue.enqueue_read_image(from, CL_BLOCKING, origin, region, 0, 0, to, &[]) }
        .map(drop)
        .map_err(failed("clEnqueueReadImage"))
}

/// All of an image. OpenCL counts the layers of a 1D array on the second axis.
fn region(image: &Image) -> [usize; 3] {
    let [width, height, depth] = image.size.map(|size| size as usize);
    if image.image_type == ImageType::Image1dArray {
        [width, depth, 1]
    } else {
        [width, height, depth]
    }
}

fn image(
    device: &Device,
    data: &Image,
    access: Access,
    route: Route<&Memory>,
) -> Result<Object, Error> {
    let image_type = match (data.image_type.dimensions(), data.image_type.is_array()) {
        _ if data.image_type == ImageType::Image1dBuffer => cl::CL_MEM_OBJECT_IMAGE1D_BUFFER,
        (1, false) => cl::CL_MEM_OBJECT_IMAGE1D,
        (1, true) => cl::CL_MEM_OBJECT_IMAGE1D_ARRAY,
        (2, false) => cl::CL_MEM_OBJECT_IMAGE2D,
        (2, true) => cl::CL_MEM_OBJECT_IMAGE2D_ARRAY,
        _ => cl::CL_MEM_OBJECT_IMAGE3D,
    };
    let mut flags = match access {
        Access::ReadOnly => cl::CL_MEM_READ_ONLY,
        Access::WriteOnly => cl::CL_MEM_WRITE_ONLY,
        Access::ReadWrite => cl::CL_MEM_READ_WRITE,
    };
    let (backing, texels) = if image_type == cl::CL_MEM_OBJECT_IMAGE1D_BUFFER {
        (Some(buffer(device, &data.bytes, route)?), null_mut())
    } else if route.from.is_some() {
        (None, null_mut())
    } else {
        flags |= cl::CL_MEM_COPY_HOST_PTR;
        (None, data.bytes.as_ptr() as *mut c_void)
    };
    let format = cl_image_format {
        image_channel_order: data.format.order,
        image_channel_data_type: data.format.ty,
    };
    let [image_width, image_height, depth] = data.size.map(|size| size as usize);
    let description = cl_image_desc {
        image_type,
        image_width,
        image_height,
        image_depth: if data.image_type.is_array() { 1 } else { depth },
        image_array_size: if data.image_type.is_array() { depth } else { 1 },
        image_row_pitch: 0,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: backing.as_ref().map_or(null_mut(), ClMem::get),
    };
    // SAFETY: `Image::check` saw that the bytes fill this size. The driver only copies them.
    match unsafe { cl::Image::create(&device.context, flags, &format, &description, texels) } {
        Ok(mut image) => {
            if let Some(from) = route.from.filter(|_| backing.is_none()) {
                let (queue, region) = (&device.queue, region(data));
                // SAFETY: the route's memory is as long as the bytes that fill the region.
                unsafe {
                    queue.enqueue_copy_buffer_to_image(
                        from,
                        &mut image,
                        0,
                        ORIGIN.as_ptr(),
                        region.as_ptr(),
                        &[],
                    )
                }
                .map_err(failed("clEnqueueCopyBufferToImage"))?;
            }
            Ok(Object::Image { image, writable: access != Access::ReadOnly, _backing: backing })
        }
        Err(error) if error.0 == CL_IMAGE_FORMAT_NOT_SUPPORTED => Err(Error::Unsupported(format!(
            "the device has no {access} {} of {}",
            data.image_type, data.format
        ))),
        Err(error) => Err(failed("clCreateImage")(error)),
    }
}

fn sampler(device: &Device, sampler: Sampler) -> Result<Object, Error> {
    let addressing = match sampler.addressing {
        Addressing::None => cl::CL_ADDRESS_NONE,
        Addressing::ClampToEdge => cl::CL_ADDRESS_CLAMP_TO_EDGE,
        Addressing::Clamp => cl::CL_ADDRESS_CLAMP,
        Addressing::Repeat => cl::CL_ADDRESS_REPEAT,
        Addressing::MirroredRepeat => cl::CL_ADDRESS_MIRRORED_REPEAT,
    };
    let filter = match sampler.filter {
        Filter::Nearest => cl::CL_FILTER_NEAREST,
        Filter::Linear => cl::CL_FILTER_LINEAR,
    };
    #[allow(deprecated, reason = "its successor is missing from OpenCL 1.2 drivers")]
    cl::Sampler::create(&device.context, sampler.normalized.into(), addressing, filter)
        .map(Object::Sampler)
        .map_err(failed("clCreateSampler"))
}
