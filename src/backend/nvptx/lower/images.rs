//! `nvcl-lower-images` and `cuda-lower-images`: give each kernel the parameters of its
//! [layout](super::layout), and [lower](super::accesses) each image operation.
//!
//! ```llvm
//! define void @k(ptr %src, ptr %smp, ptr %dst)
//!   nvcl:  define void @k(i64 %src, i64 %smp, i64 %dst)        ; with !nvvm.annotations
//!   cuda:  define void @k(i64 %src.smp, i64 %dst.surface, i32 %dst.width)
//! ```

use std::collections::HashMap;

use inkwell::attributes::AttributeLoc;
use inkwell::module::{Linkage, Module};
use ocl_reflection::Reflection;

use super::accesses::{self, Handles};
use super::launch::{self, Queries};
use super::layout::{Layout, Mode, Slot, limit_alignments};
use crate::analysis::argument_info::Annotation;
use crate::analysis::kernel::{Kernel, Kind};
use crate::analysis::{access, uses};
use crate::backend::isa::Isa;
use crate::backend::nvptx::isa::{CUDA, DYNAMIC_SHARED, NVCL};
use crate::diagnostic::{Error, Result};
use crate::ir::Cursor;
use crate::llvm::{Metadata, ModuleExt, Value};
use crate::opencl::space;
use crate::opencl::{Addressing, Builtin, Filter, Sampler};
use crate::options::Options;
use crate::pass::session::Session;
use crate::pass::{Pass, Run};
use crate::resolve::literal;
use crate::resolve::signature::{self, Parameter};

pub static NVCL_PASS: Pass = Pass {
    name: "nvcl-lower-images",
    summary: "lower images to annotated handles",
    run: Run::Plain(run_nvcl),
};

fn run_nvcl(module: &Module, session: &mut Session) -> Result<()> {
    run(module, session, &NVCL, Mode::Independent)
}

pub static CUDA_PASS: Pass = Pass {
    name: "cuda-lower-images",
    summary: "lower images to texture and surface objects",
    run: Run::Plain(run_cuda),
};

fn run_cuda(module: &Module, session: &mut Session) -> Result<()> {
    run(module, session, &CUDA, Mode::Unified)
}

fn run(module: &Module, session: &mut Session, isa: &Isa, mode: Mode) -> Result<()> {
    let has_offset = mode == Mode::Unified && session.options.cuda.global_offset;
    if has_offset || mode == Mode::Independent {
        launch::unlink_grid_functions(module);
    }
    if has_offset {
        launch::check_ids_are_calls(module)?;
    }
    launch::inline_callers(module, session, has_offset);

    let mut lowering = ModuleLowering {
        module,
        options: session.options,
        mode,
        has_offset,
        samplers: HashMap::new(),
        annotations: Vec::new(),
    };
    let mut reflection = Reflection::new(isa.target, isa.triple);
    reflection.cpu = Some(session.cpu.clone());
    reflection.kernels = session.for_each_kernel(module, |kernel| lowering.lower(kernel));
    session.reflection = Some(reflection);

    // Drop the input's annotations for kernels whose parameters have just changed.
    let mut annotations = module.named_metadata(Annotation::LIST);
    annotations.retain(|node| {
        let subject = node.operands().first().and_then(|first| first.as_value());
        subject.is_some_and(|it| it.as_global_variable().is_some())
    });
    annotations.extend(lowering.annotations);
    module.set_named_metadata(Annotation::LIST, &annotations);
    literal::erase_all(module);
    Ok(())
}

struct ModuleLowering<'a, 'ctx> {
    module: &'a Module<'ctx>,
    options: &'a Options,
    mode: Mode,
    /// Whether kernels take the global offset as a parameter.
    has_offset: bool,
    /// The global that stands for each literal sampler in independent mode.
    samplers: HashMap<Sampler, Value<'ctx>>,
    annotations: Vec<Metadata<'ctx>>,
}

impl<'ctx> ModuleLowering<'_, 'ctx> {
    fn lower(&mut self, kernel: &Kernel<'ctx>) -> Result<ocl_reflection::Kernel> {
        let module = self.module;
        let operations = access::operations(kernel, Builtin::is_opencl)?;
        let queries = Queries::of(module, kernel.function);
        let launch = [
            queries.needs_work_dim().then_some(Slot::WorkDim),
            self.has_offset.then_some(Slot::GlobalOffset),
        ];
        let layout = Layout::new(self.mode, kernel, &operations, launch.into_iter().flatten());
        let parameters = layout.parameters(module, kernel);
        Error::gather([layout.check_limits(kernel), check_replaceable(kernel, &parameters)])?;
        let described = layout.describe(module, kernel)?;

        let function = signature::rewrite(module, kernel, &parameters, |function, values| {
            let entry = Cursor::at_entry(function);
            let literals = layout.literals.iter().filter(|_| layout.mode == Mode::Independent);
            let literals =
                literals.map(|&literal| (literal, self.sampler_handle(&entry, literal))).collect();
            for (&slot, &value) in layout.slots.iter().zip(values) {
                match slot {
                    Slot::SharedOffset(argument) => {
                        let address = entry.offset(shared_memory(module), value);
                        kernel.arguments[argument].value.replace_uses_with(address);
                    }
                    Slot::Handle(argument) if layout.mode == Mode::Independent => {
                        let annotation = match kernel.arguments[argument].kind {
                            Kind::Image(_, access) => Annotation::Image(access),
                            _ => Annotation::Sampler,
                        };
                        self.annotate(Value::of(function), annotation, argument as u32);
                    }
                    Slot::WorkDim => queries.answer_work_dim(value),
                    Slot::GlobalOffset => queries.add_offset(value),
                    _ => {}
                }
            }
            let handles =
                Handles { kernel, layout: &layout, options: self.options, values, literals };
            operations
                .into_iter()
                .for_each(|operation| accesses::lower(module, &handles, operation));
            for argument in kernel.arguments.iter().filter(|argument| argument.value.is_used()) {
                argument.value.replace_uses_with(argument.value.ty().null());
            }
            Ok(())
        })?;
        if layout.mode == Mode::Unified {
            limit_alignments(module, function);
        }
        if let Some([x, y, z]) = described.work_group.required_size {
            let attribute = module
                .get_context()
                .create_string_attribute("nvvm.reqntid", &format!("{x},{y},{z}"));
            function.add_attribute(AttributeLoc::Function, attribute);
        }
        Ok(described)
    }

    /// Creates the handle of a literal sampler. It is created once, in the entry block, so that the
    /// optimiser cannot merge two copies of it in a phi.
    fn sampler_handle(&mut self, entry: &Cursor<'ctx>, sampler: Sampler) -> Value<'ctx> {
        let module = self.module;
        let global = self.samplers.get(&sampler).copied().unwrap_or_else(|| {
            let long = module.get_context().i64_type();
            let global = module.add_global(
                long,
                Some((space::GLOBAL as u16).into()),
                &format!("__sampler_{:x}", sampler.bits()),
            );
            global.set_linkage(Linkage::Internal);
            global.set_initializer(&long.const_int(back_end_bits(sampler), false));
            // Otherwise the optimiser would mark it constant and merge it with any equal number.
            global.set_externally_initialized(true);
            self.annotate(Value::of(global.as_pointer_value()), Annotation::Sampler, 1);
            Value::of(global.as_pointer_value())
        });
        self.samplers.insert(sampler, global);
        entry.intrinsic(module, "nvvm.texsurf.handle.internal", &[global])
    }

    fn annotate(&mut self, subject: Value<'ctx>, annotation: Annotation, number: u32) {
        let context = self.module.get_context();
        let number = Metadata::int(context, number);
        let operands =
            [Metadata::constant(subject), Metadata::string(context, annotation.key()), number];
        self.annotations.push(Metadata::node(context, operands));
    }
}

/// The back end's encoding of a sampler, which is not clang's.
fn back_end_bits(sampler: Sampler) -> u64 {
    let addressing = match sampler.addressing {
        Addressing::Clamp => 1,
        // The back end's 0 means wrap, which is undefined for unnormalised coordinates, so `None`
        // clamps too.
        Addressing::ClampToEdge | Addressing::None => 2,
        Addressing::Repeat => 3,
        Addressing::MirroredRepeat => 4,
    };
    addressing
        | u64::from(sampler.normalized) << 3
        | u64::from(sampler.filter == Filter::Linear) << 4
}

/// The start of the launch's dynamic shared memory.
fn shared_memory<'ctx>(module: &Module<'ctx>) -> Value<'ctx> {
    Value::of(module.get_global(DYNAMIC_SHARED).unwrap_or_else(|| {
        let bytes = module.get_context().i8_type().array_type(0);
        let global = module.add_global(bytes, Some((space::LOCAL as u16).into()), DYNAMIC_SHARED);
        // This is the alignment of the widest type, long16.
        global.set_alignment(128);
        global
    }))
}

/// Checks that the kernel is not called, and that only built-ins use the handles to be replaced.
fn check_replaceable(kernel: &Kernel, parameters: &[Parameter]) -> Result<()> {
    signature::check_fresh(kernel)?;
    let is_kept = |index| {
        parameters.iter().any(|p| matches!(p, Parameter::Keep { argument } if *argument == index))
    };
    let handles = kernel
        .arguments
        .iter()
        .filter(|argument| argument.kind != Kind::Plain && !is_kept(argument.index));
    Error::gather(handles.map(|argument| uses::check_handle(kernel, argument))).map(drop)
}
