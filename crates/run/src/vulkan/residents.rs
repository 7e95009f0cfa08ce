//! The buffers that kernels reach by their addresses.
//!
//! A kernel may store such an address for a later one. So in a chain these buffers stay where they are,
//! and a later step gets the very buffer in place of a copy.

use std::collections::HashMap;
use std::rc::Rc;

use ash::vk;

use super::bindings::{Bindings, Resource};
use super::context::Context;
use super::objects::Objects;
use super::variables::Variables;
use crate::{Data, Error, Launch, Plan, Route};

pub(super) struct Residents<'a> {
    owner: Objects<'a>,
    /// Each buffer that a step has left for later ones, with its size, by the memory of its route.
    left: HashMap<vk::Buffer, (vk::Buffer, usize)>,
}

/// A buffer of one launch. If its route starts at the buffer itself, the data is there already.
pub(super) struct Resident {
    pub buffer: vk::Buffer,
    pub size: usize,
    pub route: Route<vk::Buffer>,
}

impl<'a> Residents<'a> {
    pub fn new(context: &Rc<Context<'a>>) -> Self {
        Self { owner: Objects::new(context), left: HashMap::new() }
    }

    /// Finds a buffer for each of the `addressed` of `bindings`, and writes its address there.
    pub fn settle(
        &mut self,
        bindings: &mut Bindings,
        launch: &Launch,
        plan: &Plan<vk::Buffer>,
        variables: &mut Variables,
    ) -> Result<Vec<Resident>, Error> {
        if plan.routes.is_empty() {
            *self = Self::new(&self.owner.context);
        }
        self.left.retain(|&memory, _| plan.routes.iter().all(|route| route.to != Some(memory)));
        let mut all = Vec::new();
        for index in 0..bindings.addressed.len() {
            let resident = match &bindings.addressed[index].0 {
                Resource::Variables(bytes) => {
                    let route = variables
                        .route(bytes.len(), vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS)?;
                    let buffer = route.to.expect("the variables have a buffer");
                    Resident { buffer, size: bytes.len(), route: Route { to: None, ..route } }
                }
                &Resource::Argument(argument) => match &launch.arguments[argument] {
                    Data::Buffer(bytes) => self.house(bytes.len(), plan.route(argument))?,
                    _ => unreachable!("only a buffer has an address"),
                },
                other => self.house(other.bytes().len(), Route::default())?,
            };
            let info = vk::BufferDeviceAddressInfo::default().buffer(resident.buffer);
            // SAFETY: the buffer was made to have an address, on a device with that feature.
            bindings.set_address(index, unsafe {
                self.owner.context.vk.get_buffer_device_address(&info)
            });
            all.push(resident);
        }
        Ok(all)
    }

    fn house(&mut self, bytes: usize, mut route: Route<vk::Buffer>) -> Result<Resident, Error> {
        let size = bytes.max(1).next_multiple_of(4);
        let (buffer, room) = match route.from.and_then(|memory| self.left.get(&memory)) {
            Some(&(buffer, room)) => {
                route.from = Some(buffer);
                (buffer, room)
            }
            None => (self.owner.buffer(size, vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS)?, size),
        };
        self.left.extend(route.to.map(|memory| (memory, (buffer, room))));
        Ok(Resident { buffer, size: size.min(room), route })
    }
}
