//! `spirv-lower-builtins`: respells the built-ins that the back end lacks or translates wrongly,
//! as plain instructions or as built-ins that it gets right.
//!
//! ```llvm
//! %r = call i32 @_Z3anyDv2_i(<2 x i32> %v)   =>   %bits = or i32 %v.0, %v.1
//!                                                 %negative = icmp slt i32 %bits, 0
//!                                                 %r = zext i1 %negative to i32
//! ```
//!
//! A call whose types do not fit its name is left as it is.

mod convert;
mod copies;
mod sync;

use inkwell::IntPredicate;
use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::values::{BasicValueEnum, FunctionValue, InstructionValue};

use super::vectors::{gather, lanes_of};
use super::{BACKEND, SPIR_FUNC, printf};
use crate::diagnostic::Result;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::function_name;
use crate::session::Session;

/// One call of what may be a built-in.
struct Call<'a, 'ctx> {
    module: &'a Module<'ctx>,
    instruction: InstructionValue<'ctx>,
    builder: Builder<'ctx>,
    name: &'a str,
    /// The mangled parameters.
    parameters: &'a str,
    arguments: Vec<Value<'ctx>>,
}

/// What takes the call's place, if anything does.
type Replacement<'ctx> = Result<Option<Value<'ctx>>>;

pub fn run(module: &Module, _: &mut Session) -> Result<()> {
    BACKEND.check_architecture(module)?;
    let copies_are_immediate = copies::must_be_immediate(module);
    let declared: Vec<_> = module.get_functions().filter(|f| !f.is_defined()).collect();
    for function in declared {
        let symbol = function.name();
        let name = function_name(&symbol);
        let unmangled = symbol.starts_with("__to_").then_some("");
        let Some(parameters) = symbol.strip_prefix(&mangle(name, "")).or(unmangled) else {
            continue;
        };
        for instruction in function.call_sites() {
            let (builder, arguments) = (Builder::before(instruction), instruction.arguments());
            let call = Call { module, instruction, builder, name, parameters, arguments };
            if let Some(new) = replacement(&call, copies_are_immediate)? {
                instruction.replace_with(new);
            }
        }
    }
    if copies_are_immediate {
        // The lists of events are now only written to.
        module.definitions().into_iter().for_each(|function| function.simplify("sroa,dce"));
    }
    if let Some(function) = module.get_function("printf").filter(|f| !f.is_defined()) {
        Value::of(function).set_name(printf::SYMBOL);
    }
    Ok(())
}

fn replacement<'ctx>(call: &Call<'_, 'ctx>, copies_are_immediate: bool) -> Replacement<'ctx> {
    match call.name {
        "any" | "all" => sign_test(call),
        "__to_global" => Ok(leave_generic(call, "Global", 5)),
        "__to_local" => Ok(leave_generic(call, "Local", 4)),
        "__to_private" => Ok(leave_generic(call, "Private", 7)),
        "ldexp" => ldexp(call),
        "vloada_half3" => aligned_halves(call),
        "async_work_group_copy" | "async_work_group_strided_copy" | "wait_group_events" => {
            Ok(copies::lower(call, copies_are_immediate))
        }
        name if name.starts_with("convert_") => convert::lower(call),
        name if name.starts_with("atomic_compare_exchange_") => sync::compare_exchange(call),
        _ => Ok(sync::lower(call)),
    }
}

fn mangle(name: &str, parameters: &str) -> String {
    format!("_Z{}{name}{parameters}", name.len())
}

impl<'ctx> Call<'_, 'ctx> {
    /// Calls another built-in with the same result, unless the module declares it differently.
    fn forward(&self, name: &str, mangled: &str, arguments: &[Value<'ctx>]) -> Option<Value<'ctx>> {
        let result = self.instruction.value().ty();
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let function = self.module.declare(&mangle(name, mangled), result, &types);
        if !function.is_referenced() {
            function.set_call_conventions(SPIR_FUNC);
        }
        self.call_if_it_fits(function, result, arguments)
    }

    fn call_if_it_fits(
        &self,
        function: FunctionValue<'ctx>,
        result: Type<'ctx>,
        arguments: &[Value<'ctx>],
    ) -> Option<Value<'ctx>> {
        let types = arguments.iter().map(|argument| argument.ty());
        let fits = function.parameters().into_iter().map(Value::ty).eq(types);
        (fits && function.return_type() == result).then(|| self.builder.call(function, arguments))
    }

    fn int(&self, number: u64) -> Value<'ctx> {
        Value::of(self.module.get_context().i32_type().const_int(number, false))
    }
}

/// `any` and `all` test sign bits. The back end hands the integers to instructions for booleans.
fn sign_test<'ctx>(call: &Call<'_, 'ctx>) -> Replacement<'ctx> {
    let (&[operand], Some(result)) = (&call.arguments[..], call.instruction.value().as_int())
    else {
        return Ok(None);
    };
    if operand.ty().lanes().0.int_width().is_none() {
        return Ok(None);
    }
    let builder = &call.builder;
    let mut lanes = lanes_of(builder, operand)?.into_iter().map(BasicValueEnum::into_int_value);
    let first = lanes.next().expect("a vector has a lane");
    let bits = lanes.try_fold(first, |bits, lane| match call.name {
        "all" => builder.build_and(bits, lane, ""),
        _ => builder.build_or(bits, lane, ""),
    })?;
    let zero = bits.get_type().const_zero();
    let is_negative = builder.build_int_compare(IntPredicate::SLT, bits, zero, "")?;
    Ok(Some(Value::of(builder.build_int_z_extend(is_negative, result.get_type(), "")?)))
}

/// `to_global` and its like. `class` is SPIR-V's storage class for the space.
fn leave_generic<'ctx>(call: &Call<'_, 'ctx>, space: &str, class: u64) -> Option<Value<'ctx>> {
    let name = format!("__spirv_GenericCastToPtrExplicit_To{space}");
    call.forward(&name, "PU3AS4ci", &[*call.arguments.first()?, call.int(class)])
}

/// SPIR-V wants one exponent for each lane.
fn ldexp<'ctx>(call: &Call<'_, 'ctx>) -> Replacement<'ctx> {
    let &[x, exponent] = &call.arguments[..] else {
        return Ok(None);
    };
    let (lanes @ 2.., Some(exponent), Some(first)) =
        (x.ty().lanes().1, exponent.as_int(), call.parameters.strip_suffix('i'))
    else {
        return Ok(None);
    };
    let ty = exponent.get_type().vec_type(lanes).into();
    let exponents = gather(&call.builder, ty, &vec![exponent.into(); lanes as usize])?;
    Ok(call.forward("ldexp", &format!("{first}Dv{lanes}_i"), &[x, exponents]))
}

/// The back end takes it for `vload_half3`, which steps by three halves and not by four.
fn aligned_halves<'ctx>(call: &Call<'_, 'ctx>) -> Replacement<'ctx> {
    use BasicValueEnum::{IntValue, PointerValue};
    let arguments: Vec<_> = call.arguments.iter().map(|argument| argument.as_basic()).collect();
    let [Some(IntValue(index)), Some(PointerValue(base))] = arguments[..] else {
        return Ok(None);
    };
    let size = index.get_type();
    let offset = call.builder.build_int_mul(index, size.const_int(8, false), "")?;
    let arguments =
        [Value::of(size.const_zero()), Value::of(call.builder.byte_offset(base, offset)?)];
    Ok(call.forward("vload_half3", call.parameters, &arguments))
}
