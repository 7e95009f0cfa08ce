//! The text after `NAME=`, as an argument's data.

use std::path::Path;

use ocl_reflection::{Addressing, Argument, ArgumentKind, Filter, Kernel};
use ocl_run::files::{self, LeftOut, Pages};
use ocl_run::{Data, Error, Format, Image, ImageType, Sampler, read_file};

use crate::numbers::Element;
use crate::{Failure, arrays, options, structs, warn};

/// Before the name of a file whose bytes are taken as they are, whatever they look like.
const RAW: &str = "raw:";

/// Reads the value of any argument but an image.
pub fn parse(argument: &Argument, text: &str) -> Result<Data, Failure> {
    let element = Element::of(argument);
    let read =
        |path| if text.starts_with(RAW) { read_file(path) } else { arrays::read(path, element) };
    let file = named_file(text).map(read).transpose()?;
    let numeric = || element.ok_or("its type is not a number, so its bytes must come from @FILE");
    let list: Vec<_> = text.split(',').collect();
    Ok(match argument.kind {
        ArgumentKind::Value { size } => {
            let bytes = match file {
                Some(bytes) => bytes,
                // As in OpenCL C, one number fills a vector.
                None if list.len() == 1 => numeric()?.parse(&list.repeat(numeric()?.lanes))?,
                None => numeric()?.parse(&list)?,
            };
            if bytes.len() != size as usize {
                return Err(format!("it takes {size} bytes, and this makes {}", bytes.len()).into());
            }
            Data::Value(bytes)
        }
        ArgumentKind::Buffer { .. } => Data::Buffer(match (file, text.strip_prefix("zeros:")) {
            (Some(bytes), _) if bytes.is_empty() => {
                return Err("the file is empty; for no buffer write `null`".into());
            }
            (Some(bytes), _) => bytes,
            (_, Some(count)) => {
                let count: usize = count.parse().map_err(|_| format!("`{count}` is no count"))?;
                zeros(count.checked_mul(element.map_or(1, Element::size)))?
            }
            _ if text == "null" => Vec::new(),
            _ => numeric()?.parse(&list)?,
        }),
        ArgumentKind::Local { .. } => match text.parse() {
            Ok(bytes @ 1..) => Data::Local(bytes),
            _ => return Err(format!("`{text}` is no number of bytes").into()),
        },
        ArgumentKind::Sampler => Data::Sampler(sampler(&list)?),
        _ => return Err("this release does not know its kind".into()),
    })
}

fn named_file(text: &str) -> Option<&Path> {
    text.strip_prefix('@').or(text.strip_prefix(RAW)).map(Path::new)
}

/// The file that a value of this argument names, if any.
pub fn file_in<'a>(argument: &Argument, text: &'a str) -> Option<&'a Path> {
    match argument.kind {
        ArgumentKind::Image { .. } => ImageValue::parse(text).ok()?.path,
        _ => named_file(text),
    }
}

fn zeros(length: Option<usize>) -> Result<Vec<u8>, &'static str> {
    let mut bytes = Vec::new();
    let length = length.filter(|&length| bytes.try_reserve_exact(length).is_ok());
    bytes.resize(length.ok_or("it does not fit in memory")?, 0);
    Ok(bytes)
}

fn sampler(words: &[&str]) -> Result<Sampler, String> {
    let (normalized, addressing, filter) = (false, Addressing::ClampToEdge, Filter::Nearest);
    let mut sampler = Sampler { normalized, addressing, filter };
    for &word in words {
        match word {
            "normalized" => sampler.normalized = true,
            "unnormalized" => sampler.normalized = false,
            "nearest" => sampler.filter = Filter::Nearest,
            "linear" => sampler.filter = Filter::Linear,
            _ => {
                sampler.addressing = serde_json::from_value(word.into())
                    .map_err(|_| format!("`{word}` is no setting of a sampler"))?;
            }
        }
    }
    let repeats = matches!(sampler.addressing, Addressing::Repeat | Addressing::MirroredRepeat);
    if repeats && !sampler.normalized {
        return Err("a sampler that repeats must be `normalized`".into());
    }
    Ok(sampler)
}

/// `FILE,size=SIZE,format=ORDER/TYPE`, in which each part is optional.
#[derive(Default)]
pub struct ImageValue<'a> {
    pub path: Option<&'a Path>,
    size: Option<[u32; 3]>,
    format: Option<Format>,
}

impl<'a> ImageValue<'a> {
    pub fn parse(mut text: &'a str) -> Result<Self, String> {
        let mut value = Self::default();
        // From the end, so that a file's name may have commas.
        loop {
            let (rest, last) = text.rsplit_once(',').unwrap_or(("", text));
            if let Some(size) = last.strip_prefix("size=") {
                let size = options::size(size)?.0;
                value.size = Some(std::array::from_fn(|axis| *size.get(axis).unwrap_or(&1)));
            } else if let Some(name) = last.strip_prefix("format=") {
                let format = name.split_once('/').and_then(|(o, ty)| Format::from_names(o, ty));
                let unknown = || format!("`{name}` is not a format such as RGBA/UNORM_INT8");
                value.format = Some(format.filter(|f| f.texel_bytes() > 0).ok_or_else(unknown)?);
            } else {
                value.path = (!text.is_empty()).then(|| Path::new(text));
                return Ok(value);
            }
            text = rest;
        }
    }

    /// Reads the file at `path` as an image of this type.
    pub fn read(&self, path: &Path, image_type: ImageType) -> Result<Image, Failure> {
        let file = read_image(path, image_type)?;
        let format = self.format.unwrap_or_else(|| format_for(image_type, file.format));
        let size = files::size_for(image_type, self.size.unwrap_or(file.size));
        if Image::byte_count(file.format, size) != Some(file.bytes.len()) {
            return Err(format!("the file's size {:?} does not make {size:?}", file.size).into());
        }
        checked(Image { image_type, size, ..files::convert(&file, format)? })
    }

    /// Reads the file to compare `actual` with, in the format of `actual`.
    pub fn reference(&self, actual: &Image) -> Result<Image, Failure> {
        if self.format.is_some() {
            return Err("a reference takes the result's format".into());
        }
        let path = self.path.ok_or("it needs a file to compare with")?;
        let mut image = files::convert(&read_image(path, actual.image_type)?, actual.format)?;
        // A PNG has its slices one below another.
        let [width, height, depth] = actual.size;
        let stacked = image.size == [width, height.saturating_mul(depth), 1];
        let size = self.size.unwrap_or(if stacked { actual.size } else { image.size });
        image.size = files::size_for(actual.image_type, size);
        checked(image)
    }

    /// An image of zeros. What the value leaves out is as in `model`.
    pub fn blank(&self, image_type: ImageType, model: Option<&Image>) -> Result<Image, Failure> {
        let size = self.size.or(model.map(|model| model.size));
        let size = size.ok_or("there is no input image to take its size from; add `,size=WxH`")?;
        let size = files::size_for(image_type, size);
        let usual = model.map(|model| model.format).or(Format::from_names("RGBA", "UNORM_INT8"));
        let usual = format_for(image_type, usual.expect("OpenCL has this format"));
        let format = self.format.unwrap_or(usual);
        checked(Image { image_type, format, size, bytes: zeros(Image::byte_count(format, size))? })
    }
}

/// The pages of a file are an image's slices or layers, if its type has any.
fn read_image(path: &Path, image_type: ImageType) -> Result<Image, Error> {
    let has_slices = image_type.dimensions() + u32::from(image_type.is_array()) == 3;
    let decoded = files::read_pages(path, if has_slices { Pages::All } else { Pages::First })?;
    for part in decoded.left_out {
        let what = match part {
            LeftOut::Pages => {
                format!("several pages or frames, and an {image_type} takes only the first")
            }
            LeftOut::Channels => {
                "channels that are neither colour nor alpha, and they are left out".into()
            }
        };
        warn(format!("{} has {what}", path.display()));
    }
    Ok(decoded.image)
}

/// A depth image has an order of its own, and two types.
fn format_for(image_type: ImageType, format: Format) -> Format {
    let ty = if format.type_name() == Some("CL_UNORM_INT16") { "UNORM_INT16" } else { "FLOAT" };
    Format::from_names("DEPTH", ty).filter(|_| image_type.is_depth()).unwrap_or(format)
}

fn checked(image: Image) -> Result<Image, Failure> {
    image.check().map_err(|error| error.to_string())?;
    Ok(image)
}

/// What `kernel` takes, and how each argument is written.
pub fn describe(kernel: &Kernel) -> String {
    use ocl_reflection::Access::WriteOnly;
    let row = |name: &str, ty: &str, value: &str| format!("\n  {name:12} {ty:22} {value}");
    let numbers = |count| if count == 1 { "a number".into() } else { format!("{count} numbers") };
    let rows = kernel.arguments.iter().map(|argument| {
        let ty = &argument.type_name;
        let lanes = Element::of(argument).map(|element| element.lanes);
        let (ty, value) = match (argument.kind, lanes) {
            (ArgumentKind::Value { .. }, Some(lanes)) => (ty.clone(), numbers(lanes)),
            (ArgumentKind::Value { size }, None) => (ty.clone(), format!("@FILE of {size} bytes")),
            (ArgumentKind::Buffer { .. }, Some(_)) => {
                (ty.clone(), "a list of numbers, @FILE, zeros:COUNT or null".into())
            }
            (ArgumentKind::Buffer { .. }, None) => {
                (ty.clone(), "@FILE, zeros:BYTES or null".into())
            }
            (ArgumentKind::Local { .. }, _) => (format!("local {ty}"), "a number of bytes".into()),
            (ArgumentKind::Image { image_type, access }, _) => {
                let verb = if access == WriteOnly { "write" } else { "read" };
                (format!("{access} {image_type}"), format!("a picture or an .npy file to {verb}"))
            }
            (ArgumentKind::Sampler, _) => (
                ty.clone(),
                "any of normalized; nearest or linear; \
                 none, clamp_to_edge, clamp, repeat or mirrored_repeat"
                    .into(),
            ),
            _ => (ty.clone(), "unknown to this release".into()),
        };
        let fields = structs::fields(argument);
        let value = if fields.is_empty() { value } else { format!("its members, or {value}") };
        let fields = fields.iter().map(|field| {
            let value = field.numbers().map_or("null, unless it is in the file".into(), numbers);
            row(&field.name, &field.type_name, &value)
        });
        row(&argument.name, &ty, &value) + &fields.collect::<String>()
    });
    let nothing = if kernel.arguments.is_empty() { " nothing" } else { "" };
    format!("`{}` takes:{nothing}{}", kernel.name, rows.collect::<String>())
}
