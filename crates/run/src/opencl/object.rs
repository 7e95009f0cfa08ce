//! An argument's data on an OpenCL device.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use ocl_reflection::{Access, Addressing, Filter, ImageType};
use opencl3::error_codes::CL_IMAGE_FORMAT_NOT_SUPPORTED;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{self as cl, ClMem};
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

use super::{Device, failed};
use crate::{Data, Error, Image, Sampler};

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
    pub(super) fn new(device: &Device, data: &Data, access: Access) -> Result<Self, Error> {
        match data {
            Data::Value(bytes) => Ok(Self::Value(bytes.clone())),
            Data::Local(bytes) => Ok(Self::Local(*bytes)),
            Data::Buffer(bytes) if bytes.is_empty() => Ok(Self::Buffer(None)),
            Data::Buffer(bytes) => Ok(Self::Buffer(Some(buffer(device, bytes)?))),
            Data::Image(data) => image(device, data, access),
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

    /// Copies what a kernel may have written into the `data` that this was made from.
    pub(super) fn read(&self, device: &Device, data: &mut Data) -> Result<(), Error> {
        let queue = &device.queue;
        match (self, data) {
            (Self::Buffer(Some(buffer)), Data::Buffer(bytes)) => {
                // SAFETY: the read blocks, and has the length of `bytes`.
                unsafe { queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, bytes, &[]) }
                    .map_err(failed("clEnqueueReadBuffer"))?;
            }
            (Self::Image { image, writable: true, .. }, Data::Image(data)) => {
                let mut region = data.size.map(|size| size as usize);
                if data.image_type == ImageType::Image1dArray {
                    region.swap(1, 2);
                }
                let (origin, to) = ([0; 3], data.bytes.as_mut_ptr().cast());
                let (origin, region) = (origin.as_ptr(), region.as_ptr());
                // SAFETY: the read blocks, and `Image::check` saw that the region fills the bytes.
                unsafe {
                    queue.enqueue_read_image(image, CL_BLOCKING, origin, region, 0, 0, to, &[])
                }
                .map_err(failed("clEnqueueReadImage"))?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn buffer(device: &Device, bytes: &[u8]) -> Result<cl::Buffer<u8>, Error> {
    let flags = cl::CL_MEM_READ_WRITE | cl::CL_MEM_COPY_HOST_PTR;
    // SAFETY: the driver only reads `bytes`, and only during the call.
    unsafe { cl::Buffer::create(&device.context, flags, bytes.len(), bytes.as_ptr() as *mut _) }
        .map_err(failed("clCreateBuffer"))
}

fn image(device: &Device, data: &Image, access: Access) -> Result<Object, Error> {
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
        (Some(buffer(device, &data.bytes)?), null_mut())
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
        Ok(image) => {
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
