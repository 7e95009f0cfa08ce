//! Gives out every descriptor, push constant and specialization constant of a module.
//!
//! | What | Where |
//! |---|---|
//! | Literal samplers | Set 0, shared by the module's kernels |
//! | Buffers, images and samplers | The next set, in the order of the arguments |
//! | Values | Push constants, or else one more buffer |
//! | `printf`'s records, variables and tables | The set after that, in the order of their passes |
//! | Formats and sampler bits | Push constants, after the values |
//! | The launch, `local` sizes, and null or equal buffers | Specialization constants |
//!
//! For clvk the push constants start with the launch's regions, and the formats come before the
//! values. The result is the reflection: the code is made from that, and so are clspv's records.

pub mod clashes;
pub mod kernels;
pub mod samplers;
pub mod spec;

use std::collections::BTreeSet;

use inkwell::values::GlobalValue;
use ocl_reflection::{Binding, Content, Kernel, Location, Reflection};
use rspirv::spirv::Decoration;

use super::dialect::decorate;
use super::profile::{Host, Profile};
use crate::diagnostic::{Diagnostic, Result};
use crate::options::Feature;
use crate::pass::session::Session;

const LITERAL_SET: u32 = 0;

/// The layout of a module whose kernels have been [laid out](kernels::Planner).
pub struct Interface {
    reflection: Reflection,
    host: Host,
}

impl Interface {
    /// Lends the session's layout to a pass.
    pub fn with(
        session: &mut Session,
        work: impl FnOnce(&mut Self, &mut Session) -> Result<()>,
    ) -> Result<()> {
        let reflection = session.reflection.take().ok_or_else(|| {
            Diagnostic::new("the module's arguments have not been lowered for Vulkan")
                .help("run vulkan-lower-arguments first, or use --target=vulkan")
        })?;
        let mut interface = Self { reflection, host: Profile::of(session).host };
        let outcome = work(&mut interface, session);
        session.reflection = Some(interface.reflection);
        outcome
    }

    pub fn kernels(&self) -> &[Kernel] {
        &self.reflection.kernels
    }

    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels().iter().find(|kernel| kernel.name == name)
    }

    /// Whether the host can bind one more buffer for the whole module.
    pub fn has_room(&self) -> bool {
        self.next_place("").is_ok()
    }

    /// Gives a place to a buffer of the whole module, and has the host bind it for the kernels whose
    /// names satisfy `is_user`.
    pub fn bind(
        &mut self,
        buffer: GlobalValue,
        content: Content,
        is_user: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let (set, binding) = self.next_place(name_of(&content))?;
        decorate(buffer, Decoration::DescriptorSet, Some(set));
        decorate(buffer, Decoration::Binding, Some(binding));
        let bound = Binding::new(content, Location::Descriptor { set, binding });
        for kernel in self.reflection.kernels.iter_mut().filter(|kernel| is_user(&kernel.name)) {
            kernel.launch.push(bound.clone());
        }
        Ok(())
    }

    /// Has the host say, for some of each kernel's arguments, which earlier one is the same buffer.
    pub fn ask_for_equal_buffers(&mut self, positions: impl Fn(&str) -> Vec<usize>) {
        for kernel in &mut self.reflection.kernels {
            for position in positions(&kernel.name) {
                let location = Location::SpecConstant { id: spec::same_as(position) };
                kernel.arguments[position].bindings.push(Binding::new(Content::SameAs, location));
            }
        }
    }

    /// Records the features and the bytes of `local` memory that each kernel needs. A kernel for which
    /// there is no answer is dropped.
    pub fn record_needs(&mut self, needs: impl Fn(&str) -> Option<(BTreeSet<Feature>, u32)>) {
        self.reflection.kernels.retain_mut(|kernel| {
            let Some((features, local_bytes)) = needs(&kernel.name) else { return false };
            kernel.features = features.iter().map(Feature::to_string).collect();
            kernel.features.sort();
            kernel.local_bytes = Some(local_bytes).filter(|&bytes| bytes > 0);
            true
        });
    }

    fn next_place(&self, what: &str) -> Result<(u32, u32)> {
        let launch = self.kernels().iter().flat_map(|kernel| &kernel.launch);
        let taken = launch.filter_map(|bound| match bound.location {
            Location::Descriptor { binding, .. } => Some((binding + 1, name_of(&bound.content))),
            _ => None,
        });
        let (message, help) = match (self.set_after_arguments(), taken.max()) {
            (Some(set), None) => return Ok((set, 0)),
            (set, last) if !self.host.has_one_module_buffer => {
                return Ok((set.unwrap_or(LITERAL_SET + 2), last.map_or(0, |(next, _)| next)));
            }
            (_, Some((_, other))) => {
                (format!("both {other} and {what}"), "pass the variables in a buffer")
            }
            (None, None) => (
                format!("{what} if only some kernels take a buffer or an image"),
                "give the others one too",
            ),
        };
        Err(Diagnostic::new(format!("clvk cannot bind {message}")).help(help).into())
    }

    /// The set after those of the samplers and the arguments, if that is the same in all kernels.
    fn set_after_arguments(&self) -> Option<u32> {
        let has_literals = self.kernels().iter().any(|kernel| !kernel.literal_samplers.is_empty());
        let has_descriptors = |kernel: &Kernel| {
            let mut bindings = kernel.arguments.iter().flat_map(|argument| &argument.bindings);
            bindings.any(|binding| {
                matches!(
                    binding.location,
                    Location::Descriptor { .. } | Location::ValueBuffer { .. }
                )
            })
        };
        let first = has_descriptors(self.kernels().first()?);
        let is_agreed = self.kernels().iter().all(|kernel| has_descriptors(kernel) == first);
        is_agreed.then_some(u32::from(has_literals) + u32::from(first))
    }
}

fn name_of(content: &Content) -> &'static str {
    match content {
        Content::Printf { .. } => "printf's buffer",
        Content::Tables { .. } => "constant tables",
        _ => "program-scope variables",
    }
}
