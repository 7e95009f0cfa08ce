//! The part of following reflection that is the same for every driver.

use ocl_reflection::{Argument, ArgumentKind, Binding, Content, Kernel};

use crate::launch::three;
use crate::{Data, Error, Launch};

/// Refuses a launch that does not fit `kernel`. Returns the local size, if either names one.
pub(crate) fn check(
    kernel: &Kernel,
    launch: &Launch,
    offset: [u32; 3],
) -> Result<Option<Vec<u32>>, Error> {
    launch.check()?;
    launch.check_offset(offset)?;
    let (name, wanted, given) = (&kernel.name, kernel.arguments.len(), launch.arguments.len());
    if wanted != given {
        return Err(Error::Invalid(format!("`{name}` takes {wanted} arguments, not {given}")));
    }
    for (argument, data) in kernel.arguments.iter().zip(&launch.arguments) {
        check_argument(argument, data)?;
    }
    let Some(required) = kernel.work_group.required_size else { return Ok(launch.local.clone()) };
    if launch.local.as_ref().is_some_and(|local| three(local) != required)
        || three(&launch.global).iter().zip(required).any(|(g, l)| g.checked_rem(l) != Some(0))
    {
        return Err(Error::Invalid(format!(
            "`{name}` requires the local size {required:?}, and a global size that it divides"
        )));
    }
    Ok(Some(required[..launch.global.len()].to_vec()))
}

fn check_argument(argument: &Argument, data: &Data) -> Result<(), Error> {
    let Argument { name, type_name, .. } = argument;
    let fits = match (argument.kind, data) {
        (ArgumentKind::Value { size }, Data::Value(bytes)) => bytes.len() == size as usize,
        (ArgumentKind::Image { image_type, .. }, Data::Image(image)) => {
            image.image_type == image_type
        }
        (ArgumentKind::Buffer { .. }, Data::Buffer(_) | Data::SameAs(_))
        | (ArgumentKind::Local { .. }, Data::Local(1..))
        | (ArgumentKind::Sampler, Data::Sampler(_)) => true,
        _ => false,
    };
    if !fits {
        return Err(Error::Invalid(format!("what is given for `{name}` is no {type_name}")));
    }
    if let (Some(formats), Data::Image(image)) = (&argument.formats, data) {
        let listed = |names: &[String], name| names.iter().any(|n| Some(n.as_str()) == name);
        if !listed(&formats.channel_orders, image.format.order_name())
            || !listed(&formats.channel_types, image.format.type_name())
        {
            return Err(Error::Unsupported(format!(
                "`{name}` cannot be {}: it takes {} with {}",
                image.format,
                formats.channel_orders.join(", "),
                formats.channel_types.join(", ")
            )));
        }
    }
    Ok(())
}

/// Every binding of `kernel`, with the index of the argument that it belongs to, if any.
pub(crate) fn bindings(kernel: &Kernel) -> impl Iterator<Item = (Option<usize>, &Binding)> {
    let arguments = kernel.arguments.iter().enumerate().flat_map(|(index, argument)| {
        argument.bindings.iter().map(move |binding| (Some(index), binding))
    });
    let literals = kernel.literal_samplers.iter().flat_map(|literal| &literal.bindings);
    arguments.chain(literals.chain(&kernel.launch).map(|binding| (None, binding)))
}

/// The bytes of a content that needs no driver, or `None` if it is not one.
pub(crate) fn plain(
    content: &Content,
    data: Option<&Data>,
    launch: &Launch,
    offset: [u32; 3],
) -> Option<Vec<u8>> {
    let numbers: &[u32] = match (content, data) {
        (Content::Value, Some(Data::Value(bytes))) => return Some(bytes.clone()),
        (Content::ImageSize, Some(Data::Image(image))) => &image.size,
        (Content::ImageWidth, Some(Data::Image(image))) => &image.size[..1],
        (Content::ImageHeight, Some(Data::Image(image))) => &image.size[1..2],
        (Content::ImageDepth | Content::ImageArraySize, Some(Data::Image(image))) => {
            &image.size[2..]
        }
        (Content::ImageFormat, Some(Data::Image(image))) => &[image.format.ty, image.format.order],
        (Content::ChannelOrder, Some(Data::Image(image))) => &[image.format.order],
        (Content::ChannelDataType, Some(Data::Image(image))) => &[image.format.ty],
        (Content::SamplerBits, Some(Data::Sampler(sampler))) => &[sampler.bits()],
        (Content::WorkDim, _) => &[launch.global.len() as u32],
        (Content::GlobalOffset, _) => &offset,
        (Content::GlobalSize, _) => &three(&launch.global),
        _ => return None,
    };
    Some(numbers.iter().flat_map(|number| number.to_le_bytes()).collect())
}

/// Refuses an offset that a kernel would not see, on a driver that has none of its own.
pub(crate) fn check_takes_offset(
    kernel: &Kernel,
    offset: [u32; 3],
    help: &str,
) -> Result<(), Error> {
    if offset == [0; 3]
        || kernel.launch.iter().any(|binding| binding.content == Content::GlobalOffset)
    {
        return Ok(());
    }
    Err(Error::Invalid(format!("`{}` takes no global offset; {help}", kernel.name)))
}

/// A number may go to a wider place: it is little-endian, and the block starts as zeros.
pub(crate) fn put(block: &mut [u8], offset: u32, size: u32, bytes: &[u8]) -> Option<()> {
    let place = block.get_mut(offset as usize..)?.get_mut(..size as usize)?;
    place.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(())
}

/// Guessing at a binding would run the kernel on garbage.
pub(crate) fn unknown(binding: &Binding) -> Error {
    let binding = serde_json::to_string(binding).unwrap_or_default();
    Error::Invalid(format!("the reflection has a binding that this back end lacks: {binding}"))
}
