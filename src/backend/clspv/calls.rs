//! The functions that clspv's SPIR-V writer knows by name.

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::{FunctionValue, InstructionValue};

use super::metadata::{self, MASK_SLOT};
use crate::analysis::origin::{self, Origin, Step};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Cursor;
use crate::legalize::rescale::Spelling;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::{ImageType, SAMPLER_INITIALIZER, Sampler, function_name, mangle};
use crate::resolve::literal::make_sampler;

pub const GET_MASK: &str = "clspv.get_normalized_sampler_mask";
/// clspv's function for a literal sampler. It takes a descriptor set, a binding, the sampler's bits
/// and a placeholder.
const BOUND_LITERAL: &str = "clspv.sampler_var_literal";

pub struct Calls<'a, 'ctx> {
    pub module: &'a Module<'ctx>,
    pub splat: bool,
}

/// Whether clspv treats the sampler as a literal.
pub fn is_literal(sampler: Value) -> bool {
    let names = [SAMPLER_INITIALIZER, BOUND_LITERAL];
    names.iter().any(|name| call_of(name, sampler).is_some())
}

fn call_of<'ctx>(name: &str, value: Value<'ctx>) -> Option<InstructionValue<'ctx>> {
    let call = value.as_instruction()?;
    (function_name(&call.callee()?.name()) == name).then_some(call)
}

impl<'ctx> Calls<'_, 'ctx> {
    /// Replaces the coordinate of a read. A read with integer coordinates becomes its float
    /// overload.
    pub fn set_coordinate(&self, read: InstructionValue<'ctx>, coordinate: Value<'ctx>) {
        if coordinate.ty() == read.operand(2).ty() {
            return read.replace_operand(2, coordinate);
        }
        let old = read.callee().expect("a read calls a built-in");
        let stem = old.name().strip_suffix('i').expect("the coordinate is mangled last").to_owned();
        let arguments = [read.operand(0), read.operand(1), coordinate];
        let new = self.declare(&[stem + "f"], read.value().ty(), &arguments);
        if !new.is_referenced() {
            new.set_call_conventions(old.get_call_conventions());
        }
        let (name, texel) = (read.value().name(), Builder::before(read).call(new, &arguments));
        read.replace_with(texel);
        texel.set_name(&name);
    }

    /// Gives a read the normalized copy of its literal sampler.
    pub fn normalize_literal(&self, read: InstructionValue<'ctx>, sampler: Sampler) -> Result<()> {
        let bits = Sampler { normalized: true, ..sampler }.bits();
        let (builder, old) = (Builder::before(read), read.operand(1));
        let normalized = match call_of(BOUND_LITERAL, old) {
            Some(literal) => self.bind_literal(&builder, literal, bits),
            None if old.ty() == self.int(0).ty() => Some(self.int(bits.into())),
            None => make_sampler(self.module, &builder, self.int(bits.into()), old.ty()),
        };
        let normalized = normalized.ok_or_else(|| {
            let kernel = Some(read.function().name());
            Diagnostic { kernel, ..Diagnostic::new("a literal sampler has an unknown form") }
                .note(format!("at `{old}`"))
                .help(format!("make it with {SAMPLER_INITIALIZER}(i32)"))
        })?;
        read.replace_operand(1, normalized);
        Ok(())
    }

    /// Copies the literal `model` with other bits. Literals with equal bits share a binding, and a
    /// new literal takes the next free one.
    fn bind_literal(
        &self,
        builder: &Builder<'ctx>,
        model: InstructionValue<'ctx>,
        bits: u32,
    ) -> Option<Value<'ctx>> {
        let int = self.int(0).ty();
        if model.operand(1).ty() != int || model.operand(2).ty() != int {
            return None;
        }
        let mut literals = model.callee()?.call_sites();
        literals
            .retain(|other| other.arguments().len() > 2 && other.operand(0) == model.operand(0));
        let binding = |literal: &InstructionValue| literal.operand(1).as_constant_int();
        let same = literals.iter().find(|literal| {
            matches!(origin::step(literal.value()), Step::Origin(Origin::Literal(b)) if b == bits)
        });
        let binding = match same {
            Some(same) => binding(same)?,
            None => literals.iter().filter_map(binding).max()?.saturating_add(1),
        };
        let copy = builder.copy(model);
        copy.replace_operand(1, self.int(binding));
        copy.replace_operand(2, self.int(bits.into()));
        Some(copy.value())
    }

    fn int(&self, number: u64) -> Value<'ctx> {
        Value::of(self.module.get_context().i32_type().const_int(number, false))
    }

    /// Declares a function under the first of `names` that is free or already has these types.
    /// Failing that, it appends a number to the last name, which clspv ignores when it demangles.
    fn declare(
        &self,
        names: &[String],
        result: Type<'ctx>,
        arguments: &[Value<'ctx>],
    ) -> FunctionValue<'ctx> {
        let fits = |name: &String| match self.module.get_function(name) {
            Some(function) => !function.is_defined() && function.fits(result, arguments),
            None => self.module.get_global(name).is_none(),
        };
        let numbered = (1..).map(|number| format!("{}.{number}", names[names.len() - 1]));
        let name =
            names.iter().cloned().chain(numbered).find(fits).expect("numbers do not run out");
        self.module.declare_for(&name, result, arguments)
    }

    fn call(
        &self,
        cursor: &Cursor<'ctx>,
        names: &[String],
        result: Type<'ctx>,
        argument: Value<'ctx>,
    ) -> Value<'ctx> {
        cursor.call(self.declare(names, result, &[argument]), &[argument])
    }
}

impl<'ctx> Spelling<'ctx> for Calls<'_, 'ctx> {
    fn size(&self, cursor: &Cursor<'ctx>, image: Value<'ctx>, shape: ImageType) -> Value<'ctx> {
        let lanes = shape.dimensions().next_power_of_two();
        let query = if lanes == 1 { "get_image_width" } else { "get_image_dim" };
        // As in SPIR 1.2: `ocl_image2darray`, with no access qualifier.
        let shape = format!("ocl_{}", shape.name().trim_end_matches("_t").replace('_', ""));
        let name = mangle(query, &format!("{}{shape}", shape.len()));
        self.call(cursor, &[name], cursor.int_type(32).with_lanes(lanes), image)
    }

    fn floor(&self, cursor: &Cursor<'ctx>, value: Value<'ctx>) -> Value<'ctx> {
        let names: &[_] = match value.ty().lanes().1 {
            1 => &["_Z5floorf".to_owned()],
            2 => &["_Z5floorDv2_f".to_owned()],
            _ => &["floor".to_owned(), "_Z5floorDv4_f".to_owned()],
        };
        self.call(cursor, names, value.ty(), value)
    }

    fn mask(&self, cursor: &Cursor<'ctx>, slot: usize) -> Value<'ctx> {
        let mask = cursor.call(self.module.declare(GET_MASK, self.int(0).ty(), &[]), &[]);
        metadata::tag(mask.as_instruction().expect("the value is a call"), MASK_SLOT, slot);
        mask
    }

    fn splats_conditions(&self) -> bool {
        self.splat
    }
}
