//! Matches the `NAME=VALUE` words of one step with its kernel's arguments, and reads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ocl_reflection::{Access, Argument, ArgumentKind, Kernel};
use ocl_run::{Data, Image};

use crate::links::{Earlier, Link};
use crate::values::{self, ImageValue};
use crate::{Failure, structs, texels};

#[derive(Default)]
pub struct Inputs {
    /// One for each argument of the kernel.
    pub arguments: Vec<Data>,
    /// The arguments that earlier steps supply, by index.
    pub links: BTreeMap<usize, Link>,
    /// The files that were read, each with what it is to the user.
    pub files: Vec<(String, PathBuf)>,
    /// Output images by index, and the file that each value names.
    pub outputs: Vec<(usize, PathBuf)>,
    /// The output images that have no value, by index.
    pub unnamed: Vec<usize>,
}

/// What the command line says of one argument.
#[derive(Clone, Default)]
struct Given<'a> {
    whole: Option<&'a str>,
    /// The members of a struct, each with its full name.
    members: Vec<(&'a str, &'a str)>,
}

impl Inputs {
    pub fn read(
        kernel: &Kernel,
        words: &[(String, String)],
        earlier: &Earlier,
        may_be_unnamed: impl Fn(usize) -> bool,
    ) -> Result<Self, Failure> {
        let given = sort(kernel, words)?;
        // Output images go last, because they get their size and format from the first input image.
        let mut order = Vec::from_iter(kernel.arguments.iter().enumerate());
        order.sort_by_key(|(_, argument)| access(argument) == Some(Access::WriteOnly));
        let mut inputs = Self { arguments: vec![Data::Local(0); order.len()], ..Self::default() };
        let (mut model, mut piped) = (None, earlier.last_output());
        for (index, argument) in order {
            let Given { whole, members } = &given[index];
            let is_output = access(argument) == Some(Access::WriteOnly);
            let link = match whole {
                Some(text) => earlier.named(text)?,
                None => piped.take_if(|_| access(argument).is_some() && !is_output),
            };
            inputs.arguments[index] = match (link, *whole) {
                _ if !members.is_empty() => inputs.read_struct(index, argument, &given[index])?,
                (Some(link), _) => inputs.link(index, argument, link, earlier)?,
                (_, Some(text)) if is_buffer(argument) && text.starts_with('=') => {
                    inputs.same_buffer(kernel, index, &text[1..]).map_err(about(argument))?
                }
                (_, Some(text)) => inputs.read_value(index, argument, text, model)?,
                _ if is_output && may_be_unnamed(index) => {
                    inputs.unnamed.push(index);
                    inputs.read_value(index, argument, "", model)?
                }
                _ => return Err(format!("`{}` is missing", argument.name).into()),
            };
            if let Some(image) = image_of(&inputs.arguments[index]) {
                texels::check(argument, image.format, link.is_some())?;
            }
            if !is_output && access(argument).is_some() {
                model.get_or_insert(index);
            }
        }
        Ok(inputs)
    }

    /// `model` is the argument whose size and format an output image gets by default.
    fn read_value(
        &mut self,
        index: usize,
        argument: &Argument,
        text: &str,
        model: Option<usize>,
    ) -> Result<Data, Failure> {
        let model = model.and_then(|model| image_of(&self.arguments[model]));
        let (data, output) = read(argument, text, model).map_err(about(argument))?;
        match (output, values::file_in(argument, text)) {
            (Some(path), _) => self.outputs.push((index, path.into())),
            (_, Some(path)) => {
                self.files.push((format!("the input of `{}`", argument.name), path.into()));
            }
            _ => {}
        }
        Ok(data)
    }

    /// The data of the argument at `index`, if it is to be the very buffer of the one called `name`.
    fn same_buffer(&self, kernel: &Kernel, index: usize, name: &str) -> Result<Data, Failure> {
        let earlier = kernel.arguments[..index].iter().position(|argument| argument.name == name);
        match earlier.map(|earlier| (earlier, &self.arguments[earlier])) {
            Some((first, Data::Buffer(_)) | (_, &Data::SameAs(first))) => Ok(Data::SameAs(first)),
            _ => Err(format!("`{name}` is no buffer that comes before it").into()),
        }
    }

    fn read_struct(
        &mut self,
        index: usize,
        argument: &Argument,
        given: &Given,
    ) -> Result<Data, Failure> {
        let base = match given
            .whole
            .map(|text| self.read_value(index, argument, text, None))
            .transpose()?
        {
            Some(Data::Value(bytes) | Data::Buffer(bytes)) => Some(bytes),
            _ => None,
        };
        let bytes = structs::build(argument, &given.members, base)?;
        Ok(match argument.kind {
            ArgumentKind::Buffer { .. } => Data::Buffer(bytes),
            _ => Data::Value(bytes),
        })
    }

    fn link(
        &mut self,
        index: usize,
        argument: &Argument,
        link: Link,
        earlier: &Earlier,
    ) -> Result<Data, Failure> {
        let data =
            earlier.stand_in(link, argument).map_err(Failure::from).map_err(about(argument))?;
        // A null buffer has nothing to pass on.
        if data != Data::Buffer(Vec::new()) {
            self.links.insert(index, link);
        }
        Ok(data)
    }
}

/// One entry for each argument of `kernel`.
fn sort<'a>(kernel: &Kernel, words: &'a [(String, String)]) -> Result<Vec<Given<'a>>, String> {
    let find = |name: &str| kernel.arguments.iter().position(|argument| argument.name == name);
    let mut given = vec![Given::default(); kernel.arguments.len()];
    for (name, text) in words {
        match (find(name), name.split_once('.').and_then(|(owner, _)| find(owner))) {
            (Some(index), _) if given[index].whole.is_none() => given[index].whole = Some(text),
            (Some(_), _) => return Err(format!("`{name}` is given twice")),
            (None, Some(owner)) => given[owner].members.push((name, text)),
            (None, None) => return Err(format!("there is no argument `{name}`")),
        }
    }
    Ok(given)
}

/// Puts the argument's name before a mistake in its value.
pub fn about(argument: &Argument) -> impl FnOnce(Failure) -> Failure {
    move |failure| match failure {
        Failure::Usage(problem) => format!("`{}`: {problem}", argument.name).into(),
        other => other,
    }
}

fn is_buffer(argument: &Argument) -> bool {
    matches!(argument.kind, ArgumentKind::Buffer { .. })
}

pub fn access(argument: &Argument) -> Option<Access> {
    match argument.kind {
        ArgumentKind::Image { access, .. } => Some(access),
        _ => None,
    }
}

pub fn image_of(data: &Data) -> Option<&Image> {
    if let Data::Image(image) = data { Some(image) } else { None }
}

/// An argument's data, and the file that it is saved to if its value names one.
fn read<'a>(
    argument: &Argument,
    text: &'a str,
    model: Option<&Image>,
) -> Result<(Data, Option<&'a Path>), Failure> {
    let ArgumentKind::Image { image_type, access } = argument.kind else {
        return Ok((values::parse(argument, text)?, None));
    };
    let value = ImageValue::parse(text)?;
    Ok(match (value.path, access) {
        (None, Access::ReadOnly) => return Err("it needs a file to read".into()),
        (None, _) | (_, Access::WriteOnly) => {
            (Data::Image(value.blank(image_type, model)?), value.path)
        }
        (Some(path), _) => (Data::Image(value.read(path, image_type)?), None),
    })
}
