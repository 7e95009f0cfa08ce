//! Compiles a GPU module for the host. Each target intrinsic becomes a call of a Rust closure.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

use ocl_opt::inkwell::attributes::{Attribute, AttributeLoc};
use ocl_opt::inkwell::builder::Builder;
use ocl_opt::inkwell::context::Context;
use ocl_opt::inkwell::execution_engine::ExecutionEngine;
use ocl_opt::inkwell::module::{Linkage, Module};
use ocl_opt::inkwell::targets::{InitializationConfig, Target, TargetData, TargetMachine};
use ocl_opt::inkwell::types::{BasicType, BasicTypeEnum};
use ocl_opt::inkwell::values::{BasicValueEnum, FunctionValue, PointerValue};
use ocl_opt::inkwell::{AddressSpace, OptimizationLevel};

/// Answers an intrinsic, given its name and the bits of each lane of each argument.
pub type Hardware<'a> = &'a dyn Fn(&str, &[u64]) -> [u64; 4];

/// A kernel's parameter, in the GPU's own data layout.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub size: usize,
    pub alignment: usize,
    /// For a pointer, its address space.
    pub space: Option<u32>,
}

pub struct Program<'ctx> {
    engine: ExecutionEngine<'ctx>,
    pub intrinsics: Vec<String>,
    pub parameters: HashMap<String, Vec<Parameter>>,
}

/// A kernel, ready to be run as one work-item on any thread.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    function: unsafe extern "C" fn(*const *const u8),
    intrinsics: &'a [String],
}

type Dispatch<'a> = &'a dyn Fn(usize, &[u64]) -> [u64; 4];
thread_local!(static DISPATCH: Cell<*const ()> = const { Cell::new(std::ptr::null()) });
const MAX_LANES: u32 = 16;

extern "C" fn dispatch(intrinsic: u64, lanes: &mut [u64; MAX_LANES as usize]) {
    let own = DISPATCH.get();
    // SAFETY: `Entry::run` set it to a closure that outlives the kernel.
    let result = unsafe { *own.cast::<Dispatch>() }(intrinsic as usize, lanes);
    // Other work-items may have run on this thread meanwhile.
    DISPATCH.set(own);
    lanes[..4].copy_from_slice(&result);
}

impl Entry<'_> {
    /// # Safety
    /// `parameters` has the address of each parameter's value, with pointers as the host's, and
    /// the kernel stays within the memory that they point to.
    pub unsafe fn run(self, parameters: &[usize], hardware: Hardware) {
        let closure: Dispatch = &|intrinsic, lanes| hardware(&self.intrinsics[intrinsic], lanes);
        DISPATCH.set((&raw const closure).cast());
        // SAFETY: promised by the caller.
        unsafe { (self.function)(parameters.as_ptr().cast()) }
    }
}

impl<'ctx> Program<'ctx> {
    /// `shared` is the address of the memory that an external `addrspace(3)` array stands for.
    pub fn new(context: &'ctx Context, ir: &str, shared: usize) -> Self {
        Target::initialize_native(&InitializationConfig::default()).unwrap();
        // Under another name they are ordinary functions, and can be given bodies.
        let prefixes = ["@llvm.r600.", "@llvm.amdgcn.", "@llvm.nvvm."];
        let ir = prefixes
            .iter()
            .fold(ir.replace(" immarg", ""), |ir, prefix| ir.replace(prefix, "@gpu."));
        let ir = assembly_as_calls(&ir);
        let module = ocl_opt::parse_ir(context, ir.as_bytes(), "lowered").unwrap();
        let layout = TargetData::create(module.get_data_layout().as_str().to_str().unwrap());
        let long = context.i64_type();
        let pointer = context.ptr_type(AddressSpace::default());
        let callback = module.add_function(
            "dispatch",
            context.void_type().fn_type(&[long.into(), pointer.into()], false),
            None,
        );

        let (mut intrinsics, mut parameters) = (Vec::new(), HashMap::new());
        for function in module.get_functions().collect::<Vec<_>>() {
            let name = function.get_name().to_str().unwrap().to_owned();
            if let Some(intrinsic) = name.strip_prefix("gpu.") {
                define_intrinsic(context, function, callback, intrinsics.len());
                intrinsics.push(intrinsic.to_owned());
            } else if function.get_string_attribute(AttributeLoc::Function, "ocl-target").is_some()
            {
                function.set_call_conventions(0);
                parameters.insert(name, add_entry(context, &module, function, &layout));
            }
        }
        let (cpu, features) =
            (TargetMachine::get_host_cpu_name(), TargetMachine::get_host_cpu_features());
        for function in module.get_functions() {
            for (key, value) in [("target-cpu", &cpu), ("target-features", &features)] {
                function.add_attribute(
                    AttributeLoc::Function,
                    context.create_string_attribute(key, value.to_str().unwrap()),
                );
            }
            // It would forbid the host its own floating-point registers.
            function.remove_enum_attribute(
                AttributeLoc::Function,
                Attribute::get_named_enum_kind_id("noimplicitfloat"),
            );
        }
        module.set_triple(&TargetMachine::get_default_triple());
        module.set_data_layout(&TargetData::create("").get_data_layout());

        let engine = module.create_jit_execution_engine(OptimizationLevel::Less).unwrap();
        engine.add_global_mapping(&callback, dispatch as *const () as usize);
        for global in module.get_globals().filter(|global| global.is_declaration()) {
            engine.add_global_mapping(&global, shared);
        }
        Self { engine, intrinsics, parameters }
    }

    pub fn entry(&self, kernel: &str) -> Entry<'_> {
        // SAFETY: `add_entry` made the function with this type, and the engine keeps it.
        let function =
            unsafe { self.engine.get_function(&format!("enter.{kernel}")).unwrap().as_raw() };
        Entry { function, intrinsics: &self.intrinsics }
    }
}

/// Turns each piece of inline PTX into a call of an intrinsic whose name is `asm` and its text.
fn assembly_as_calls(ir: &str) -> String {
    let mut pieces = ir.split("asm sideeffect \"");
    let (mut text, mut declarations) = (pieces.next().unwrap().to_owned(), BTreeSet::new());
    for piece in pieces {
        let (template, rest) = piece.split_once("\", \"").unwrap();
        let (constraints, rest) = rest.split_once('"').unwrap();
        let name = format!("@\"gpu.asm {template}\"");
        let types = constraints.replace('r', "i32").replace('l', "i64");
        declarations.insert(format!("\ndeclare void {name}({types})"));
        text.extend([&name, rest]);
    }
    text + &String::from_iter(declarations)
}

fn element<'ctx>(
    builder: &Builder<'ctx>,
    context: &'ctx Context,
    array: PointerValue<'ctx>,
    index: u32,
) -> PointerValue<'ctx> {
    let long = context.i64_type();
    // SAFETY: any one index suits an array.
    unsafe { builder.build_gep(long, array, &[long.const_int(index.into(), false)], "") }.unwrap()
}

/// Gives the function a body that passes its lanes through an array of 64-bit words.
fn define_intrinsic<'ctx>(
    context: &'ctx Context,
    function: FunctionValue<'ctx>,
    callback: FunctionValue<'ctx>,
    number: usize,
) {
    function.set_linkage(Linkage::Internal);
    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(function, ""));
    let array = context.i64_type().array_type(MAX_LANES);
    let lanes = builder.build_alloca(array, "").unwrap();
    builder.build_store(lanes, array.const_zero()).unwrap();
    let int = |n: u32| context.i32_type().const_int(n.into(), false);

    let scalars = function.get_param_iter().flat_map(|parameter| match parameter {
        BasicValueEnum::VectorValue(vector) => (0..vector.get_type().get_size())
            .map(|lane| builder.build_extract_element(vector, int(lane), "").unwrap())
            .collect(),
        scalar => vec![scalar],
    });
    for (index, scalar) in (0..).zip(scalars) {
        builder.build_store(element(&builder, context, lanes, index), scalar).unwrap();
    }
    let number = context.i64_type().const_int(number as u64, false);
    builder.build_call(callback, &[number.into(), lanes.into()], "").unwrap();

    let load = |ty: BasicTypeEnum<'ctx>, index| {
        builder.build_load(ty, element(&builder, context, lanes, index), "").unwrap()
    };
    let result = function.get_type().get_return_type().map(|ty| match ty {
        BasicTypeEnum::VectorType(ty) => (0..ty.get_size())
            .fold(ty.get_poison(), |vector, lane| {
                builder
                    .build_insert_element(vector, load(ty.get_element_type(), lane), int(lane), "")
                    .unwrap()
            })
            .into(),
        BasicTypeEnum::StructType(ty) => (0..)
            .zip(ty.get_field_types())
            .fold(ty.get_poison(), |fields, (index, field)| {
                builder
                    .build_insert_value(fields, load(field, index), index, "")
                    .unwrap()
                    .into_struct_value()
            })
            .into(),
        scalar => load(scalar, 0),
    });
    builder.build_return(result.as_ref().map(|value| value as _)).unwrap();
}

/// Adds `enter.NAME`, which takes the addresses of the kernel's parameters.
fn add_entry<'ctx>(
    context: &'ctx Context,
    module: &Module<'ctx>,
    kernel: FunctionValue<'ctx>,
    layout: &TargetData,
) -> Vec<Parameter> {
    let pointer = context.ptr_type(AddressSpace::default());
    let name = format!("enter.{}", kernel.get_name().to_str().unwrap());
    let entry =
        module.add_function(&name, context.void_type().fn_type(&[pointer.into()], false), None);
    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(entry, ""));
    let addresses = entry.get_first_param().unwrap().into_pointer_value();

    let (mut arguments, mut parameters) = (Vec::new(), Vec::new());
    let by_value = Attribute::get_named_enum_kind_id("byval");
    for (index, parameter) in (0..).zip(kernel.get_param_iter()) {
        let address =
            builder.build_load(pointer, element(&builder, context, addresses, index), "").unwrap();
        let attribute = kernel.get_enum_attribute(AttributeLoc::Param(index), by_value);
        let ty = match &attribute {
            Some(attribute) => {
                kernel.remove_enum_attribute(AttributeLoc::Param(index), by_value);
                arguments.push(address.into());
                attribute.get_type_value().into_struct_type().as_basic_type_enum()
            }
            None => {
                let value = builder
                    .build_load(parameter.get_type(), address.into_pointer_value(), "")
                    .unwrap();
                arguments.push(value.into());
                parameter.get_type()
            }
        };
        let space = ty.is_pointer_type().then(|| {
            (0..8).find(|&n| ty == context.ptr_type(AddressSpace::from(n)).into()).unwrap().into()
        });
        parameters.push(Parameter {
            size: layout.get_abi_size(&ty) as usize,
            alignment: layout.get_abi_alignment(&ty) as usize,
            space,
        });
    }
    builder.build_call(kernel, &arguments, "").unwrap();
    builder.build_return(None).unwrap();
    parameters
}
