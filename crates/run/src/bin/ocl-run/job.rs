//! What the command line asks of one kernel: its launch, and what to do with the results.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ocl_reflection::{Access, Argument, Kernel};
use ocl_run::compare::{Tolerance, differences};
use ocl_run::{Data, Error, Image, ImageType, Launch, Memory, Plan, Program, Route, files};

use crate::guards::Guards;
use crate::inputs::{Inputs, about, access, image_of};
use crate::links::{Earlier, Link};
use crate::numbers::Element;
use crate::options::Options;
use crate::values::{self, ImageValue};
use crate::{Failure, arrays, say};

const SHARED: &str = "it is the buffer of an earlier argument; name that one";

#[derive(Clone)]
pub struct Job<'a> {
    pub kernel: &'a Kernel,
    pub launch: Launch,
    /// The arguments that earlier steps supply, by index.
    pub links: BTreeMap<usize, Link>,
    /// The files that were read, each with what it is to the user.
    pub input_files: Vec<(String, PathBuf)>,
    offset: [u32; 3],
    /// Arguments by index, and where each is saved.
    outputs: Vec<(usize, PathBuf)>,
    /// Arguments by index, and what each must become.
    expected: Vec<(usize, Data)>,
    tolerance: Tolerance,
    /// The output images that the command line leaves out, by index.
    unnamed: Vec<usize>,
}

impl<'a> Job<'a> {
    /// Reads every input and reference.
    pub fn new(
        kernel: &'a Kernel,
        options: &Options,
        earlier: &Earlier,
        is_last: bool,
    ) -> Result<Self, Failure> {
        let saved = by_index(kernel, &options.output)?;
        let references = by_index(kernel, &options.expect)?;
        let may_be_unnamed =
            |index| !is_last || saved.iter().chain(&references).any(|pair| pair.0 == index);
        let Inputs { arguments, links, files: mut input_files, mut outputs, unnamed } =
            Inputs::read(kernel, &options.arguments, earlier, may_be_unnamed)?;

        outputs.extend(saved.iter().map(|&(index, path)| (index, path.into())));
        for (index, path) in &outputs {
            let argument = &kernel.arguments[*index];
            can_save(argument, &arguments[*index], path).map_err(about(argument))?;
        }
        let mut expected = Vec::new();
        for &(index, text) in &references {
            let argument = &kernel.arguments[index];
            let data = reference(argument, &arguments[index], text).map_err(about(argument))?;
            expected.push((index, data));
            let role = format!("the reference of `{}`", argument.name);
            input_files.extend(values::file_in(argument, text).map(|path| (role, path.into())));
        }
        let tolerance =
            Tolerance { absolute: options.tolerance, relative: options.relative_tolerance };

        let global = options.global.clone().map(|size| size.0);
        let global = global.or_else(|| default_global(kernel, &arguments));
        let global = global.ok_or("there is no image to take a size from; add --global")?;
        let local = options.local.clone().map(|size| size.0);
        let offset = options.offset.as_ref().map_or(&[][..], |offset| &offset.0);
        if options.offset.is_some() && offset.len() != global.len() {
            let problem =
                format!("--offset needs a number for each axis of the global size {global:?}");
            return Err(problem.into());
        }
        let offset = std::array::from_fn(|axis| offset.get(axis).copied().unwrap_or(0));
        let launch = Launch { kernel: kernel.name.clone(), arguments, global, local };
        Ok(Self {
            kernel,
            launch,
            links,
            input_files,
            offset,
            outputs,
            expected,
            tolerance,
            unnamed,
        })
    }

    /// Refuses an output image that has no file, if nothing else wants it either.
    pub fn check_nothing_is_lost(&self, is_taken: impl Fn(usize) -> bool) -> Result<(), Failure> {
        match self.unnamed.iter().find(|&&index| !self.is_result(index) && !is_taken(index)) {
            Some(&index) => {
                let name = &self.kernel.arguments[index].name;
                Err(format!("`{name}` is missing, and no later step takes it").into())
            }
            None => Ok(()),
        }
    }

    /// Refuses to save a buffer under the name of another kind of file.
    pub fn check_output_names(&self) -> Result<(), Failure> {
        for (index, path) in &self.outputs {
            let argument = &self.kernel.arguments[*index];
            if access(argument).is_none() {
                let checked = arrays::check_output_name(path, Element::of(argument));
                checked.map_err(Failure::from).map_err(about(argument))?;
            }
        }
        Ok(())
    }

    fn is_result(&self, index: usize) -> bool {
        self.outputs.iter().any(|pair| pair.0 == index)
            || self.expected.iter().any(|pair| pair.0 == index)
    }

    /// The files that will be written, each with what it is to the user.
    pub fn output_files(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let saved = self.outputs.iter().filter(|(_, path)| path != Path::new("-"));
        saved.map(|(index, path)| {
            (format!("the result of `{}`", self.kernel.arguments[*index].name), path.clone())
        })
    }

    /// The number of bytes in a buffer or an image; 0 for other arguments.
    pub fn length(&self, argument: usize) -> usize {
        match &self.launch.arguments[argument] {
            Data::Buffer(bytes) | Data::Image(Image { bytes, .. }) => bytes.len(),
            _ => 0,
        }
    }

    /// Runs the kernel as this step of a chain, and then times `repeats` more runs. `kept` is the
    /// memory through which the steps pass their data.
    pub fn run(
        &mut self,
        program: &Program,
        step: usize,
        kept: &HashMap<Link, Memory>,
        repeats: u32,
    ) -> Result<Vec<Duration>, Error> {
        // A guard lies beyond the length of its buffer's route, so it always returns to the host to
        // be checked.
        let routes = (0..self.launch.arguments.len()).map(|argument| Route {
            length: self.length(argument),
            from: self.links.get(&argument).map(|link| &kept[link]),
            to: kept.get(&Link { step, argument }),
            returns: self.is_result(argument),
        });
        let plan = Plan { offset: self.offset, repeats, routes: routes.collect() };
        let guards = Guards::add(self.kernel, &mut self.launch);
        let times = program.run_as(self.kernel, &mut self.launch, &plan)?;
        guards.remove(self.kernel, &mut self.launch)?;
        Ok(times)
    }

    /// Prints the results that go to standard output, and returns the files of the others.
    pub fn results(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
        let mut contents = Vec::new();
        for (index, path) in &self.outputs {
            let argument = &self.kernel.arguments[*index];
            match (&self.launch.arguments[*index], Element::of(argument)) {
                (Data::Buffer(bytes), Some(element)) if path == Path::new("-") => {
                    say(format!("{}={}", argument.name, element.show(bytes)));
                }
                (Data::Buffer(bytes), element) => {
                    contents.push((path.clone(), arrays::encode(bytes, path, element)))
                }
                (Data::Image(image), _) => {
                    contents.push((path.clone(), files::encode_image(image, path)?));
                }
                _ => unreachable!("`can_save` refuses the rest"),
            }
        }
        Ok(contents)
    }

    /// Compares the results with their references.
    pub fn compare(&self) -> Result<(), Error> {
        for (index, expected) in &self.expected {
            let (argument, actual) =
                (&self.kernel.arguments[*index], &self.launch.arguments[*index]);
            let name = &argument.name;
            match compare(argument, actual, expected, self.tolerance) {
                Some(difference) => return Err(Error::Mismatch(name.clone(), difference)),
                None => say(format!("`{name}` is as expected")),
            }
        }
        Ok(())
    }
}

fn by_index<'a>(
    kernel: &Kernel,
    pairs: &'a [(String, String)],
) -> Result<Vec<(usize, &'a str)>, String> {
    let find = |(name, text): &'a (String, String)| {
        let index = kernel.arguments.iter().position(|argument| argument.name == *name);
        Ok((index.ok_or_else(|| format!("there is no argument `{name}`"))?, text.as_str()))
    };
    pairs.iter().map(find).collect()
}

fn can_save(argument: &Argument, data: &Data, path: &Path) -> Result<(), Failure> {
    match data {
        Data::Image(image) => {
            // One texel shows whether this kind of file can hold the format.
            let bytes = vec![0; image.format.texel_bytes()];
            let texel = Image { size: [1; 3], bytes, ..*image };
            files::encode_image(&texel, path).map(drop).map_err(|error| error.to_string().into())
        }
        Data::Buffer(_) if path == Path::new("-") && Element::of(argument).is_none() => {
            Err("it does not hold numbers, so it can only be saved to a file".into())
        }
        Data::Buffer(_) => Ok(()),
        Data::SameAs(_) => Err(SHARED.into()),
        _ => Err("only a buffer or an image can be saved".into()),
    }
}

fn reference(argument: &Argument, actual: &Data, text: &str) -> Result<Data, Failure> {
    match actual {
        Data::Buffer(_) => values::parse(argument, text),
        Data::SameAs(_) => Err(SHARED.into()),
        Data::Image(actual) => Ok(Data::Image(ImageValue::parse(text)?.reference(actual)?)),
        _ => Err("only a buffer or an image can be compared".into()),
    }
}

fn compare(
    argument: &Argument,
    actual: &Data,
    expected: &Data,
    tolerance: Tolerance,
) -> Option<String> {
    match (actual, expected, Element::of(argument)) {
        (Data::Buffer(actual), Data::Buffer(expected), Some(element))
            if actual.len() == expected.len() && actual.len().is_multiple_of(element.size()) =>
        {
            element.differences(actual, expected, tolerance)
        }
        (Data::Buffer(_), ..) => differences(actual, expected, Tolerance::EXACT),
        _ => differences(actual, expected, tolerance),
    }
}

/// One work-item for each texel of the first image that the kernel can write, or else can read.
fn default_global(kernel: &Kernel, arguments: &[Data]) -> Option<Vec<u32>> {
    let images = kernel.arguments.iter().zip(arguments).filter(|pair| access(pair.0).is_some());
    let (_, data) = images.min_by_key(|pair| access(pair.0) == Some(Access::ReadOnly))?;
    let &Image { image_type, size, .. } = image_of(data)?;
    if image_type == ImageType::Image1dArray {
        return Some(vec![size[0], size[2]]);
    }
    Some(size[..image_type.dimensions() as usize + usize::from(image_type.is_array())].to_vec())
}
