//! Arguments that an earlier step of a chain supplies: `%NAME` or `%STEP.NAME`.

use ocl_reflection::{Access, Argument, ArgumentKind, Kernel};
use ocl_run::{Data, Image, Launch};

/// One argument of one step, both by index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Link {
    pub step: usize,
    pub argument: usize,
}

/// The steps before the one that is being read.
pub struct Earlier<'a>(pub Vec<(&'a Kernel, &'a Launch)>);

impl Earlier<'_> {
    /// None if `text` is no link. In the first step it never is, so a file may be called `%x`.
    pub fn named(&self, text: &str) -> Result<Option<Link>, String> {
        let Some(name) = text.strip_prefix('%').filter(|_| !self.0.is_empty()) else {
            return Ok(None);
        };
        let (number, name) = name.split_once('.').map_or((None, name), |(n, name)| (Some(n), name));
        let link = self.0.iter().enumerate().rev().find_map(|(step, (kernel, launch))| {
            let argument = kernel.arguments.iter().position(|argument| argument.name == name)?;
            let argument = launch.holder(argument);
            number.is_none_or(|n| n.parse() == Ok(step + 1)).then_some(Link { step, argument })
        });
        link.map(Some).ok_or_else(|| format!("`{text}` names no argument of an earlier step"))
    }

    /// The first image that the step just before can write.
    pub fn last_output(&self) -> Option<Link> {
        let argument = self.0.last()?.0.arguments.iter().position(|argument| {
            matches!(argument.kind, ArgumentKind::Image { access, .. } if access != Access::ReadOnly)
        })?;
        Some(Link { step: self.0.len() - 1, argument })
    }

    /// Zeros in the shape of the data that `argument` will get on the device.
    pub fn stand_in(&self, link: Link, argument: &Argument) -> Result<Data, String> {
        let (kernel, launch) = self.0[link.step];
        match (&launch.arguments[link.argument], argument.kind) {
            (_, ArgumentKind::Image { access: Access::WriteOnly, .. }) => {
                Err("it is write_only, so it takes nothing from an earlier step".into())
            }
            (Data::Buffer(bytes), ArgumentKind::Buffer { .. }) => {
                Ok(Data::Buffer(vec![0; bytes.len()]))
            }
            (Data::Image(image), ArgumentKind::Image { image_type, .. })
                if image.image_type == image_type =>
            {
                Ok(Data::Image(Image { bytes: vec![0; image.bytes.len()], ..*image }))
            }
            _ => {
                let Argument { name, type_name, .. } = &kernel.arguments[link.argument];
                Err(format!(
                    "it cannot take the {type_name} `{name}` of step {}: a buffer passes to a \
                     buffer, and an image to an image of the same type",
                    link.step + 1
                ))
            }
        }
    }
}
