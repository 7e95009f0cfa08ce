//! Gives out every descriptor, push constant and specialization constant of a module.
//!
//! The arguments are placed by [our own rules](native) or by [clspv's](clspv). The buffers for `printf`,
//! variables and tables follow them, in the order of their passes. The result is the reflection: the
//! code is made from that, and so are clspv's records.

pub mod clashes;
mod clspv;
pub mod draft;
mod native;
pub mod samplers;
pub mod spec;

use std::collections::BTreeSet;
use std::mem::discriminant;

use inkwell::targets::TargetData;
use inkwell::values::GlobalValue;
use ocl_reflection::{Binding, Content, Kernel, Location, Reflection};
use rspirv::spirv::Decoration;

use self::draft::{Draft, Wants};
use super::dialect::decorate;
use super::profile::{Host, ModuleBuffers, Profile};
use crate::diagnostic::{Diagnostic, Result};
use crate::options::Feature;
use crate::pass::session::Session;

const LITERAL_SET: u32 = 0;

pub fn lay_out(drafts: &mut [Draft], wants: &Wants, profile: &Profile, data: &TargetData) {
    match profile.host.clspv {
        Some(layout) => clspv::lay_out(drafts, wants, profile, layout, data),
        None => native::lay_out(drafts, wants, profile),
    }
}

/// The layout of a module whose kernels have been [laid out](lay_out).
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

    /// Whether the host can bind one more buffer of variables or of tables. clspv's hosts know of one.
    pub fn has_room(&self) -> bool {
        let has_data = self.launch().any(|it| matches!(it.content, Content::Variables { .. }));
        self.next_place("").is_ok() && !(has_data && self.host.clspv.is_some())
    }

    /// Whether the layout has push constants for the address of the variables and the tables.
    pub fn has_address_for_data(&self) -> bool {
        self.launch().any(|it| {
            matches!(it.content, Content::Variables { .. }) && it.location.span().is_some()
        })
    }

    /// Says what is in a buffer whose address has its place already, and which kernels use it.
    pub fn fill(&mut self, content: &Content, is_user: impl Fn(&str) -> bool) {
        for kernel in &mut self.reflection.kernels {
            let is_user = is_user(&kernel.name);
            kernel.launch.retain_mut(|binding| {
                let is_it = discriminant(&binding.content) == discriminant(content);
                if is_it {
                    binding.content = content.clone();
                }
                is_user || !is_it
            });
        }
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

    fn launch(&self) -> impl Iterator<Item = &Binding> {
        self.kernels().iter().flat_map(|kernel| &kernel.launch)
    }

    fn next_place(&self, what: &str) -> Result<(u32, u32)> {
        let taken =
            self.launch().filter_map(|it| Some((it.location.descriptor()?, name_of(&it.content))));
        let has_literals = self.kernels().iter().any(|kernel| !kernel.literal_samplers.is_empty());
        let has_descriptors = |kernel: &Kernel| {
            let mut bindings = kernel.arguments.iter().flat_map(|argument| &argument.bindings);
            bindings.any(|binding| binding.location.descriptor().is_some())
        };
        let kinds = BTreeSet::from_iter(self.kernels().iter().map(has_descriptors));
        let next_set = u32::from(has_literals) + u32::from(kinds.contains(&true));
        let (message, help) = match (self.host.module_buffers, taken.max()) {
            (ModuleBuffers::InOneSet, Some(((set, binding), _))) => return Ok((set, binding + 1)),
            (ModuleBuffers::InOwnSets, Some(((set, _), _))) => return Ok((set + 1, 0)),
            (ModuleBuffers::OnlyOne, Some((_, other))) => {
                (format!("both {other} and {what}"), "pass the variables in a buffer")
            }
            (ModuleBuffers::OnlyOne, None) if kinds.len() > 1 => (
                format!("{what} if only some kernels take a buffer or an image"),
                "give the others one too",
            ),
            (_, None) => return Ok((next_set, 0)),
        };
        Err(Diagnostic::new(format!("clvk cannot bind {message}")).help(help).into())
    }
}

fn name_of(content: &Content) -> &'static str {
    match content {
        Content::Printf { .. } => "printf's buffer",
        Content::Tables { .. } => "constant tables",
        _ => "program-scope variables",
    }
}
