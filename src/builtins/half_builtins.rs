//! Rewrites the built-ins on `half`, of which libclc has none, as calls of other overloads.
//!
//! ```llvm
//! @sin(<4 x half> %x)            =>   fptrunc @sin(fpext %x)
//! @shuffle(<4 x half> %x, %m)    =>   bitcast @shuffle(bitcast %x to <4 x i16>, %m)
//! @nextafter(<2 x half> %x, %y)  =>   < @nextafter(%x.0, %y.0), @nextafter(%x.1, %y.1) >
//! ```
//!
//! Every half is a normal float, and a float has 13 more bits, so the first form is within any
//! limit that OpenCL sets. The last form calls the scalar functions of `half.h`.
//!
//! A call whose types do not fit its name is reported when the libraries are linked.

use inkwell::FloatPredicate::OGT;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{BitCast, FPExt, FPTrunc, SIToFP, Sub, Trunc, UIToFP};
use inkwell::values::InstructionValue;

use crate::ir::Cursor;
use crate::llvm::{BuilderExt, FunctionExt, InstructionExt, ModuleExt, Type, Value};
use crate::opencl::mangling::{HALF, replace_half};
use crate::opencl::{function_name, mangle};

#[rustfmt::skip]
const AS_FLOATS: &[&str] = &[
    "acos", "acosh", "acospi", "asin", "asinh", "asinpi", "atan", "atan2", "atan2pi", "atanh",
    "atanpi", "cbrt", "ceil", "clamp", "cos", "cosh", "cospi", "cross", "degrees", "distance",
    "dot", "erf", "erfc", "exp", "exp10", "exp2", "expm1", "fdim", "floor", "fmax", "fmin", "fmod",
    "frexp", "hypot", "ilogb", "isequal", "isfinite", "isgreater", "isgreaterequal", "isinf",
    "isless", "islessequal", "islessgreater", "isnan", "isnotequal", "isordered", "isunordered",
    "ldexp", "length", "lgamma", "lgamma_r", "log", "log10", "log1p", "log2", "logb", "mad", "max",
    "maxmag", "min", "minmag", "mix", "normalize", "pow", "pown", "powr", "radians", "remainder",
    "remquo", "rint", "rootn", "round", "rsqrt", "sign", "sin", "sinh", "sinpi", "smoothstep",
    "sqrt", "step", "tan", "tanh", "tanpi", "tgamma", "trunc",
];

/// These built-ins only move their operands, so the overloads for `ushort` will do. A name may be
/// followed by a number of lanes.
#[rustfmt::skip]
const AS_BITS: &[&str] = &[
    "async_work_group_copy", "async_work_group_strided_copy", "bitselect", "prefetch", "select",
    "shuffle", "vload", "vstore",
];

/// These depend on the format, or must keep the bits of a NaN.
const BY_LANES: &[&str] = &["copysign", "fabs", "isnormal", "nextafter", "signbit"];

/// The largest half below one.
const ALMOST_ONE: f64 = 1.0 - 1.0 / 2048.0;

struct Call<'a, 'ctx> {
    module: &'a Module<'ctx>,
    instruction: InstructionValue<'ctx>,
    cursor: Cursor<'ctx>,
    name: &'a str,
    /// The mangled parameters.
    parameters: &'a str,
    arguments: Vec<Value<'ctx>>,
    result: Type<'ctx>,
}

pub fn rewrite(module: &Module) {
    for function in Vec::from_iter(module.get_functions().filter(|it| !it.is_defined())) {
        let symbol = function.name();
        let name = function_name(&symbol);
        let Some(parameters) = symbol.strip_prefix(&mangle(name, "")) else { continue };
        if !parameters.contains(HALF) && !function.return_type().has_halves() {
            continue;
        }
        for instruction in function.call_sites() {
            let (cursor, arguments) = (Cursor::before(instruction), instruction.arguments());
            let result = instruction.value().ty();
            let call = Call { module, instruction, cursor, name, parameters, arguments, result };
            if let Some(new) = call.replacement() {
                instruction.replace_with(new);
            }
        }
    }
}

impl<'ctx> Call<'_, 'ctx> {
    fn replacement(&self) -> Option<Value<'ctx>> {
        match self.name {
            "nan" => self.by_lanes("t", &self.arguments, self.name),
            name if name.starts_with("convert_half") => self.convert_to_half(),
            _ if !self.parameters.contains(HALF) => None,
            "fract" | "modf" | "sincos" => self.with_second_result(),
            name if name.starts_with("convert_") => self.convert_from_half(),
            "fma" => self.fma(),
            name if AS_FLOATS.contains(&name.trim_start_matches("native_")) => {
                Some(self.as_floats())
            }
            name if BY_LANES.contains(&name) => self.by_lanes(HALF, &self.arguments, name),
            name => {
                AS_BITS.contains(&name.trim_end_matches(char::is_numeric)).then(|| self.as_bits())
            }
        }
    }

    fn call(&self, symbol: &str, result: Type<'ctx>, arguments: &[Value<'ctx>]) -> Value<'ctx> {
        let function = self.module.declare_for(symbol, result, arguments);
        self.cursor.builder.call_as(function, result, arguments)
    }

    fn floats_like(&self, ty: Type<'ctx>) -> Type<'ctx> {
        self.cursor.float_type().with_lanes(ty.lanes().1)
    }

    fn widen(&self, x: Value<'ctx>) -> Value<'ctx> {
        if x.ty().has_halves() { self.cursor.cast(FPExt, x, self.floats_like(x.ty())) } else { x }
    }

    /// Whether the result is a vector of truth values, which are as wide as the operands' lanes.
    fn gives_mask(&self) -> bool {
        let (lane, count) = self.result.lanes();
        lane.int_width() == Some(16) && count > 1 && !self.name.starts_with("convert_")
    }

    fn as_floats(&self) -> Value<'ctx> {
        let symbol = mangle(self.name, &replace_half(self.parameters, 'f'));
        let arguments = Vec::from_iter(self.arguments.iter().map(|&x| self.widen(x)));
        let (narrow, wide) = match self.result {
            ty if ty.has_halves() => (FPTrunc, self.floats_like(ty)),
            ty if self.gives_mask() => (Trunc, self.cursor.int_type(32).with_lanes(ty.lanes().1)),
            ty => return self.call(&symbol, ty, &arguments),
        };
        self.cursor.cast(narrow, self.call(&symbol, wide, &arguments), self.result)
    }

    fn as_bits(&self) -> Value<'ctx> {
        let cursor = &self.cursor;
        let shorts = |ty: Type<'ctx>| cursor.int_type(16).with_lanes(ty.lanes().1);
        let bits = |&x: &Value<'ctx>| match x.ty().has_halves() {
            true => cursor.cast(BitCast, x, shorts(x.ty())),
            false => x,
        };
        let symbol = mangle(self.name, &replace_half(self.parameters, 't'));
        let arguments = Vec::from_iter(self.arguments.iter().map(bits));
        match self.result {
            ty if ty.has_halves() => {
                cursor.cast(BitCast, self.call(&symbol, shorts(ty), &arguments), ty)
            }
            ty => self.call(&symbol, ty, &arguments),
        }
    }

    /// Calls the overload of `name` whose parameters are all the scalar `code`.
    fn by_lanes(&self, code: &str, operands: &[Value<'ctx>], name: &str) -> Option<Value<'ctx>> {
        let (cursor, (lane, count)) = (&self.cursor, self.result.lanes());
        if (count == 1 && name == self.name) || operands.iter().any(|x| x.ty().lanes().1 != count) {
            return None;
        }
        let symbol = mangle(name, &code.repeat(operands.len()));
        let results = (0..count).map(|index| {
            let operands = Vec::from_iter(operands.iter().map(|&x| cursor.part(x, index)));
            match self.gives_mask() {
                true => {
                    let truth = self.call(&symbol, cursor.int_type(32), &operands);
                    cursor.op(Sub, lane.null(), cursor.resize(truth, 16))
                }
                false => self.call(&symbol, lane, &operands),
            }
        });
        Some(cursor.join(self.result, &Vec::from_iter(results)))
    }

    /// The conversions are the kernel's own, so that a device that has halves does them.
    fn fma(&self) -> Option<Value<'ctx>> {
        let (cursor, wide) = (&self.cursor, self.floats_like(self.result));
        if self.arguments.iter().map(|x| x.ty()).ne([self.result; 3]) {
            return None;
        }
        let operands = Vec::from_iter(self.arguments.iter().map(|&x| self.widen(x)));
        let sums = (0..wide.lanes().1).map(|index| {
            let lanes = Vec::from_iter(operands.iter().map(|&x| cursor.part(x, index)));
            self.call(&mangle("__fma_of_halves", "fff"), cursor.float_type(), &lanes)
        });
        Some(cursor.cast(FPTrunc, cursor.join(wide, &Vec::from_iter(sums)), self.result))
    }

    /// The float overload writes its second result to a private variable.
    fn with_second_result(&self) -> Option<Value<'ctx>> {
        let (cursor, &[x, pointer]) = (&self.cursor, self.arguments.as_slice().try_into().ok()?);
        pointer.ty().address_space().filter(|_| x.ty().has_halves() && x.ty() == self.result)?;
        let (wide, count) = (self.floats_like(x.ty()), x.ty().lanes().1);
        let size = 2 * count.next_power_of_two();
        let slot = Cursor::at_entry(self.instruction.function()).stack_slot(wide, 2 * size);
        let space = match slot.ty().address_space()? {
            0 => String::new(),
            space => format!("U3AS{space}"),
        };
        let parameters = match count {
            1 => format!("fP{space}f"),
            _ => format!("Dv{count}_fP{space}S_"),
        };
        let mut first = self.call(&mangle(self.name, &parameters), wide, &[self.widen(x), slot]);
        cursor.store(
            cursor.cast(FPTrunc, cursor.load(wide, slot, 2 * size), x.ty()),
            pointer,
            size,
        );
        if self.name == "fract" {
            let most = cursor.float(cursor.float_type(), ALMOST_ONE);
            let limit = |x| cursor.select(cursor.fcmp(OGT, x, most), most, x);
            first = cursor.join(wide, &Vec::from_iter(cursor.parts(first).into_iter().map(limit)));
        }
        Some(cursor.cast(FPTrunc, first, self.result))
    }

    /// The only argument, if it has as many lanes as the result.
    fn converted(&self) -> Option<Value<'ctx>> {
        let &[x] = self.arguments.as_slice().try_into().ok()?;
        (x.ty().lanes().1 == self.result.lanes().1).then_some(x)
    }

    fn convert_from_half(&self) -> Option<Value<'ctx>> {
        let x = self.converted().filter(|x| x.ty().has_halves())?;
        Some(match self.result.lanes().0.float_width() {
            Some(32 | 64) => self.cursor.cast(FPExt, x, self.result),
            _ => self.as_floats(),
        })
    }

    fn convert_to_half(&self) -> Option<Value<'ctx>> {
        let x = self.converted().filter(|_| self.result.has_halves())?;
        let lane = x.ty().lanes().0;
        let (x, code) = match lane.float_width() {
            Some(16) => return Some(x),
            Some(32) => (x, "f"),
            Some(64) => (x, "d"),
            // An integer that a float cannot hold is far beyond the largest half.
            _ => {
                lane.int_width()?;
                let is_unsigned = self.parameters.ends_with(['h', 't', 'j', 'm']);
                let opcode = if is_unsigned { UIToFP } else { SIToFP };
                (self.cursor.cast(opcode, x, self.floats_like(x.ty())), "f")
            }
        };
        match self.name.rsplit_once('_')?.1 {
            mode @ ("rtz" | "rtp" | "rtn") => {
                self.by_lanes(code, &[x], &format!("__to_half_{mode}"))
            }
            _ => Some(self.cursor.cast(FPTrunc, x, self.result)),
        }
    }
}
