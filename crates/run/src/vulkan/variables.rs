//! Keeps a program's `global` variables on the device from one launch to the next.

use std::rc::Rc;

use ash::vk;

use super::context::Context;
use super::objects::Objects;
use crate::{Error, Route};

/// A launch works on a copy of them, so that the runs that are only timed leave no trace. With
/// physical addresses it works on the buffer itself.
pub(super) struct Variables<'a> {
    owner: Objects<'a>,
    /// The buffer and its length, once a launch has asked for it.
    kept: Option<(vk::Buffer, usize)>,
    /// Until a launch has filled the buffer, the variables come from their initialisers.
    is_filled: bool,
}

impl<'a> Variables<'a> {
    pub fn new(context: &Rc<Context<'a>>) -> Self {
        Self { owner: Objects::new(context), kept: None, is_filled: false }
    }

    /// The way into a launch and back, for variables of this many bytes.
    pub fn route(
        &mut self,
        length: usize,
        usage: vk::BufferUsageFlags,
    ) -> Result<Route<vk::Buffer>, Error> {
        let buffer = match self.kept {
            None => self.owner.buffer(length, usage)?,
            Some((buffer, kept)) if kept == length => buffer,
            Some(_) => {
                let problem = "the reflection gives the program's variables two sizes";
                return Err(Error::Invalid(problem.into()));
            }
        };
        self.kept = Some((buffer, length));
        let from = self.is_filled.then_some(buffer);
        Ok(Route { length, from, to: Some(buffer), returns: false })
    }

    /// Notes that a launch has taken the route to its end.
    pub fn set_filled(&mut self) {
        self.is_filled = true;
    }
}
