//! The part of a kernel's reflection that is the same on every target.

use inkwell::attributes::AttributeLoc;
use inkwell::targets::TargetData;
use inkwell::types::BasicTypeEnum;
use ocl_reflection as reflection;
use ocl_reflection::{Access, AddressSpace, ArgumentKind, Binding, Content, WorkGroup};

use super::kernel::{Argument, Kernel, Kind};
use super::{members, texels};
use crate::diagnostic::Result;
use crate::llvm::{FunctionExt, Type};
use crate::opencl::space::{LOCAL, gpu, spir};

impl<'ctx> Kernel<'ctx> {
    /// The kernel's reflection, with each source argument bound as `bind` says.
    pub fn describe(
        &self,
        layout: &TargetData,
        mut bind: impl FnMut(&Argument<'ctx>, ArgumentKind) -> Vec<Binding>,
    ) -> Result<reflection::Kernel> {
        let mut described = reflection::Kernel::default();
        described.name = self.name.clone();
        described.work_group = self.work_group();
        let structs = members::noted(self);
        let mut texel_types = texels::of(self);
        for argument in self.arguments.iter().filter(|argument| argument.kind != Kind::Hidden) {
            let kind = self.argument_kind(argument, layout)?;
            let type_name = match argument.type_name.as_str() {
                "" => argument.value.ty().to_string(),
                name => short_vector_names(name),
            };
            let base_type = short_vector_names(&argument.base_type);
            let mut entry = reflection::Argument::new(argument.name.clone(), type_name, kind);
            entry.base_type =
                Some(base_type).filter(|base| !base.is_empty() && *base != entry.type_name);
            entry.qualifiers = argument.qualifiers.split_whitespace().map(str::to_owned).collect();
            if let Some(whole) = structs.iter().find(|whole| whole.name == argument.name) {
                entry.members.clone_from(&whole.members);
                entry.element_size =
                    matches!(kind, ArgumentKind::Buffer { .. }).then_some(whole.size);
            }
            entry.texel_types = texel_types.remove(&argument.name).unwrap_or_default();
            entry.bindings = bind(argument, kind);
            described.arguments.push(entry);
        }
        Ok(described)
    }

    /// The type of what the host passes: the parameter's own, or the struct that it points to.
    pub fn passed_type(&self, argument: &Argument<'ctx>) -> Type<'ctx> {
        self.function.passed_type(argument.index as u32).unwrap_or(argument.value.ty())
    }

    /// The alignment that a pointer argument is declared with.
    pub fn declared_alignment(&self, argument: &Argument) -> Option<u32> {
        let attribute =
            self.function.attribute(AttributeLoc::Param(argument.index as u32), "align");
        attribute.map(|align| align.get_enum_value() as u32)
    }

    fn argument_kind(
        &self,
        argument: &Argument<'ctx>,
        layout: &TargetData,
    ) -> Result<ArgumentKind> {
        let is_struct = self.function.passed_type(argument.index as u32).is_some();
        let space = argument.value.ty().address_space().filter(|_| !is_struct);
        Ok(match (argument.kind, space) {
            (Kind::Image(image_type, access), _) => ArgumentKind::Image { image_type, access },
            (Kind::Sampler, _) => ArgumentKind::Sampler,
            // The default alignment is that of the widest type, long16.
            (_, Some(LOCAL)) => {
                ArgumentKind::Local { alignment: self.declared_alignment(argument).unwrap_or(128) }
            }
            (_, Some(spir::CONSTANT | gpu::CONSTANT)) => {
                ArgumentKind::Buffer { address_space: AddressSpace::Constant }
            }
            (_, Some(_)) => ArgumentKind::Buffer { address_space: AddressSpace::Global },
            (_, None) => {
                let ty = self.passed_type(argument);
                let size = ty.size(layout).ok_or_else(|| {
                    let error = self.error_in(argument, format!("a host cannot pass a {ty}"));
                    error.help("kernels take buffers, images, samplers, numbers and structs")
                })?;
                ArgumentKind::Value { size }
            }
        })
    }

    pub fn work_group(&self) -> WorkGroup {
        let numbers = |name| -> Option<Vec<u32>> {
            self.metadata(name)?.into_iter().map(|number| number.as_u32()).collect()
        };
        let size = |name| {
            numbers(name).map(|given| std::array::from_fn(|axis| *given.get(axis).unwrap_or(&1)))
        };
        let mut attributes = WorkGroup::default();
        attributes.required_size = size("reqd_work_group_size");
        attributes.size_hint = size("work_group_size_hint");
        attributes.vec_type_hint = self.vec_type_hint();
        attributes.sub_group_size = numbers("reqd_sub_group_size")
            .or_else(|| numbers("intel_reqd_sub_group_size"))
            .and_then(|sizes| sizes.first().copied());
        attributes
    }

    fn vec_type_hint(&self) -> Option<String> {
        let hint = self.metadata("vec_type_hint")?;
        let (scalar, lanes) = hint.first()?.as_value()?.ty().lanes();
        let name = match scalar.as_basic()? {
            BasicTypeEnum::IntType(int) => {
                let names = [(8, "char"), (16, "short"), (32, "int"), (64, "long")];
                let (_, name) = names.into_iter().find(|&(bits, _)| bits == int.get_bit_width())?;
                let is_signed = hint.get(1)?.as_u32()? != 0;
                format!("{}{name}", if is_signed { "" } else { "u" })
            }
            _ => scalar.to_string(),
        };
        Some(if lanes > 1 { format!("{name}{lanes}") } else { name })
    }
}

/// What the host supplies for an argument that stays one parameter.
pub fn whole(kind: ArgumentKind) -> Content {
    match kind {
        ArgumentKind::Image { access: Access::ReadOnly, .. } => Content::Texture,
        ArgumentKind::Image { .. } => Content::Surface,
        ArgumentKind::Sampler => Content::Sampler,
        ArgumentKind::Buffer { .. } => Content::Buffer,
        ArgumentKind::Local { .. } => Content::LocalBytes,
        _ => Content::Value,
    }
}

/// Turns clang's `float __attribute__((ext_vector_type(4)))*` into `float4*`.
fn short_vector_names(name: &str) -> String {
    match name.contains('(') {
        true => name.replace(" __attribute__((ext_vector_type(", "").replace(")))", ""),
        false => name.to_owned(),
    }
}
