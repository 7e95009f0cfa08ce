//! One launch of a kernel, as its source sees it.

use ocl_reflection::{ImageType, Sampler};

use crate::{Error, Format};

/// An image in host memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Its shape.
    pub image_type: ImageType,
    /// How a texel is stored.
    pub format: Format,
    /// Width, height, and depth or layers; 1 where it has none. A 1D array is `[width, 1, layers]`.
    pub size: [u32; 3],
    /// The texels, with no padding between rows.
    pub bytes: Vec<u8>,
}

/// What is supplied for one argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// The bytes of a scalar, vector or struct.
    Value(Vec<u8>),
    /// The contents of a buffer. An empty one is a null pointer.
    Buffer(Vec<u8>),
    /// The very buffer of the earlier argument with this index, which must be a `Buffer`.
    SameAs(usize),
    /// A number of bytes of local memory.
    Local(u32),
    /// An image.
    Image(Image),
    /// A sampler.
    Sampler(Sampler),
}

/// A kernel's name, arguments and sizes. A run updates buffers and writable images in place.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    /// The kernel's name.
    pub kernel: String,
    /// One for each argument of the source.
    pub arguments: Vec<Data>,
    /// The global size, in one to three dimensions.
    pub global: Vec<u32>,
    /// The local size, or `None` to have one chosen.
    pub local: Option<Vec<u32>>,
}

impl Image {
    /// Refuses an image whose type, format, size and bytes disagree.
    pub fn check(&self) -> Result<(), Error> {
        let Self { image_type, format, size: [width, height, depth], bytes } = self;
        let size = format!("{width}x{height}x{depth}");
        let has_depth = image_type.is_array() || image_type.dimensions() == 3;
        let problem = if format.texel_bytes() == 0 {
            format!("{format} is not an image format")
        } else if self.size.contains(&0)
            || (image_type.dimensions() == 1 && *height != 1)
            || (!has_depth && *depth != 1)
        {
            format!("an {image_type} cannot have the size {size}")
        } else if Self::byte_count(*format, self.size) != Some(bytes.len()) {
            format!("{} bytes do not make a {size} image of {format}", bytes.len())
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    /// The length of `bytes` for this format and size, unless it overflows.
    pub fn byte_count(format: Format, size: [u32; 3]) -> Option<usize> {
        size.iter().try_fold(format.texel_bytes(), |bytes, &n| bytes.checked_mul(n as usize))
    }
}

impl Launch {
    /// Refuses what no kernel could be launched with. The drivers' memory safety rests on this.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let invalid = |problem: String| Err(Error::Invalid(problem));
        let global = &self.global;
        if self.kernel.contains('\0') {
            return invalid(format!("{:?} is not the name of a kernel", self.kernel));
        }
        if !(1..=3).contains(&global.len()) || global.contains(&0) {
            return invalid(format!("the global size {global:?} is not 1 to 3 positive numbers"));
        }
        if let Some(local) = &self.local
            && (local.len() != global.len()
                || global.iter().zip(local).any(|(g, &l)| g.checked_rem(l) != Some(0)))
        {
            return invalid(format!(
                "the local size {local:?} does not divide the global size {global:?}"
            ));
        }
        self.arguments.iter().enumerate().try_for_each(|(index, data)| match *data {
            Data::Image(ref image) => image.check(),
            Data::SameAs(other)
                if !matches!(self.arguments[..index].get(other), Some(Data::Buffer(_))) =>
            {
                invalid(format!("argument {other} is no buffer that comes before argument {index}"))
            }
            _ => Ok(()),
        })
    }

    /// The index of the argument that holds the data of this one.
    pub fn holder(&self, argument: usize) -> usize {
        match self.arguments[argument] {
            Data::SameAs(earlier) => earlier,
            _ => argument,
        }
    }

    /// Global ids are 32 bits wide on most targets.
    pub(crate) fn check_offset(&self, offset: [u32; 3]) -> Result<(), Error> {
        let global = &self.global;
        let fits = |(axis, first): (usize, u32)| match global.get(axis) {
            Some(&size) => first.checked_add(size).is_some(),
            None => first == 0,
        };
        if offset.into_iter().enumerate().all(fits) {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the global size {global:?} at the offset {offset:?} goes beyond 32-bit ids, or has too few axes"
        )))
    }
}

/// `sizes`, with 1 in the dimensions that it lacks.
pub(crate) fn three(sizes: &[u32]) -> [u32; 3] {
    std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1))
}

/// A local size that divides `global`: an OpenCL kernel need not expect surplus work-items.
/// `most` is the limit on each axis, and `items` that on their product.
pub(crate) fn local_size(global: [u32; 3], most: [u32; 3], items: u32) -> [u32; 3] {
    let divisor = |axis: usize, room: u32| {
        (1..=room.min(most[axis])).rfind(|&size| global[axis].is_multiple_of(size)).unwrap_or(1)
    };
    let x = divisor(0, if global[1..] == [1, 1] { items } else { 32 });
    let y = divisor(1, items / x);
    [x, y, divisor(2, items / x / y)]
}
