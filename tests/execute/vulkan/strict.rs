//! A strict driver: rewrites a shader so that lavapipe does the worst that Vulkan allows.
//!
//! | Operation | Becomes |
//! |---|---|
//! | A quotient of floats | For some `a * (1 / b)`, and for the others 2 steps off |
//! | `InverseSqrt`; `Sqrt`, `Exp`, `Log` and their like | 1 step off; 2 steps off |
//! | A quotient or a root of doubles | `a * (1 / b)`, and good to only 30 bits |
//! | `SubgroupSize` | 32, whatever the sub-groups have |
//!
//! lavapipe always flushes subnormal floats. If the shader asks to keep them, its arithmetic on
//! floats is done in doubles, as a GPU would round it.

use std::collections::HashMap;

use ocl_opt::reflection::Reflection;
use rspirv::binary::Assemble;
use rspirv::dr::Operand::{self, IdRef, LiteralBit32, LiteralBit64, LiteralExtInstInteger};
use rspirv::dr::{Builder, Instruction};
use rspirv::spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, GlslStd450Op as Glsl, Op, Word,
};

const REPORTED_SUB_GROUP_SIZE: u32 = 32;
const SIGN: u32 = 1 << 31;
const FRACTION: u32 = (1 << 23) - 1;

/// Returns the new code, and makes `reflection` describe it.
pub fn rewrite(code: &[u8], reflection: &mut Reflection) -> Vec<u8> {
    let mut driver = Driver::new(code);
    for mut function in std::mem::take(&mut driver.builder.module_mut().functions) {
        let results = function.all_inst_iter().filter_map(|it| it.result_id.zip(it.result_type));
        driver.types.extend(results);
        for block in &mut function.blocks {
            block.instructions.drain(..).for_each(|old| driver.rewrite(old));
            block.instructions = std::mem::take(&mut driver.code);
        }
        driver.builder.module_mut().functions.push(function);
    }
    for kernel in &mut reflection.kernels {
        kernel.features.retain(|feature| feature != "shaderDenormPreserveFloat32");
        kernel.features.push("shaderFloat64".into());
    }
    let code = Vec::from_iter(driver.finish().into_iter().flat_map(u32::to_le_bytes));
    reflection.tie_to(&code);
    code
}

/// The words up to the last function's end. rspirv cannot read the records that follow.
fn without_records(code: &[u8]) -> Vec<u32> {
    let mut words = ash::util::read_spv(&mut std::io::Cursor::new(code)).unwrap();
    let (mut at, mut end) = (5, 0);
    while let Some(&first) = words.get(at) {
        at += first as usize >> 16;
        if first & 0xffff == Op::FunctionEnd as u32 {
            end = at;
        }
    }
    words.truncate(end);
    words
}

struct Driver {
    builder: Builder,
    /// The block that is being rewritten.
    code: Vec<Instruction>,
    /// The type of each value.
    types: HashMap<Word, Word>,
    bool: Word,
    uint: Word,
    float: Word,
    double: Word,
    glsl: Word,
    sub_group_size: Option<Word>,
    keeps_subnormals: bool,
}

impl Driver {
    fn new(code: &[u8]) -> Self {
        let mut module = rspirv::dr::load_words(without_records(code)).unwrap();
        let asks = |it: &Instruction| it.operands[0] == Capability::DenormPreserve.into();
        let keeps_subnormals = module.capabilities.iter().any(asks);
        module.capabilities.retain(|it| !asks(it));
        module.execution_modes.retain(|it| it.operands[1] != ExecutionMode::DenormPreserve.into());
        let mut annotations = module.annotations.iter();
        let size = annotations.find(|it| it.operands.contains(&BuiltIn::SubgroupSize.into()));
        let sub_group_size = size.map(|it| it.operands[0].unwrap_id_ref());
        let globals = module.types_global_values.iter();
        let types = globals.filter_map(|it| it.result_id.zip(it.result_type)).collect();
        let mut builder = Builder::new_from_module(module);
        Self {
            code: Vec::new(),
            types,
            bool: builder.type_bool(),
            uint: builder.type_int(32, 0),
            float: builder.type_float(32, None),
            double: builder.type_float(64, None),
            glsl: builder.ext_inst_import("GLSL.std.450"),
            sub_group_size,
            keeps_subnormals,
            builder,
        }
    }

    fn finish(mut self) -> Vec<u32> {
        self.builder.capability(Capability::Float64);
        // The floats are still at the mercy of lavapipe's optimiser, but not what stands in for them.
        if self.keeps_subnormals {
            self.builder.capability(Capability::SignedZeroInfNanPreserve);
            for entry in self.builder.module_ref().entry_points.clone() {
                let function = entry.operands[1].unwrap_id_ref();
                self.builder.execution_mode(
                    function,
                    ExecutionMode::SignedZeroInfNanPreserve,
                    [64],
                );
            }
        }
        self.builder.module().assemble()
    }

    fn rewrite(&mut self, old: Instruction) {
        let new = match self.replacement(&old) {
            Some(new) => {
                Instruction::new(Op::CopyObject, old.result_type, old.result_id, vec![IdRef(new)])
            }
            None => old,
        };
        self.code.push(new);
    }

    fn replacement(&mut self, old: &Instruction) -> Option<Word> {
        let (ty, op) = (old.result_type?, old.class.opcode);
        let (function, operands) = match &old.operands[..] {
            [_, LiteralExtInstInteger(number), rest @ ..] => (Glsl::from_u32(*number), rest),
            all => (None, all),
        };
        let values = Vec::from_iter(operands.iter().filter_map(Operand::id_ref_any));
        let first = *values.first()?;
        if op == Op::Load && Some(first) == self.sub_group_size {
            return Some(self.word(REPORTED_SUB_GROUP_SIZE));
        }
        let operand_type = *self.types.get(&first)?;
        let is_rough = op == Op::FDiv || function == Some(Glsl::Sqrt);
        if ty == self.double && is_rough {
            let near = match values[..] {
                [a, b] => self.times_reciprocal(a, b),
                _ => self.extended(Glsl::Sqrt, ty, &values),
            };
            let error = self.double(1.0 + 2f64.powi(-30));
            return Some(self.arithmetic(Op::FMul, ty, &[near, error]));
        }
        if operand_type != self.float {
            let narrows =
                self.keeps_subnormals && op == Op::FConvert && operand_type == self.double;
            return (narrows && ty == self.float).then(|| self.narrow(first));
        }
        match function {
            _ if op == Op::FDiv => Some(self.quotient(first, values[1])),
            Some(Glsl::InverseSqrt) => {
                let wide = self.push(Op::FConvert, self.double, &values);
                let (root, one) =
                    (self.extended(Glsl::Sqrt, self.double, &[wide]), self.double(1.0));
                let exact = self.arithmetic(Op::FDiv, self.double, &[one, root]);
                let rounded = self.push(Op::FConvert, ty, &[exact]);
                Some(self.nudge(rounded, 1))
            }
            Some(rough @ (Glsl::Sqrt | Glsl::Exp | Glsl::Exp2 | Glsl::Log | Glsl::Log2)) => {
                let near = self.extended(rough, ty, &values);
                Some(self.nudge(near, 2))
            }
            _ if self.keeps_subnormals => self.with_subnormals(op, function, ty, &values),
            _ => None,
        }
    }

    fn with_subnormals(
        &mut self,
        op: Op,
        function: Option<Glsl>,
        ty: Word,
        values: &[Word],
    ) -> Option<Word> {
        let compares =
            (Op::FOrdEqual as u32..=Op::FUnordGreaterThanEqual as u32).contains(&(op as u32));
        Some(match function {
            Some(Glsl::Fma) => {
                let product = self.rounded(Op::FMul, &values[..2]);
                self.rounded(Op::FAdd, &[product, values[2]])
            }
            Some(exact @ (Glsl::Floor | Glsl::Ceil | Glsl::NMin | Glsl::NMax)) => {
                let wide = self.widen_all(values);
                let result = self.extended(exact, self.double, &wide);
                self.narrow(result)
            }
            _ if matches!(op, Op::FAdd | Op::FSub | Op::FMul) => self.rounded(op, values),
            _ if op == Op::FConvert && ty == self.double => self.widen(values[0]),
            _ if compares => {
                let wide = self.widen_all(values);
                self.push(op, ty, &wide)
            }
            _ => return None,
        })
    }

    fn quotient(&mut self, a: Word, b: Word) -> Word {
        let (as_gpus_do, exact) = (self.times_reciprocal(a, b), self.rounded(Op::FDiv, &[a, b]));
        let off = self.nudge(exact, 2);
        let bits = self.push(Op::Bitcast, self.uint, &[b]);
        let exponent = self.on_bits(Op::BitwiseAnd, bits, !SIGN & !FRACTION);
        let above_zero = self.on_bits(Op::ISub, exponent, FRACTION + 1);
        let in_range = self.test(Op::ULessThan, above_zero, 252 << 23);
        let coin = self.coin(exact, 30);
        let is_off = self.push(Op::LogicalAnd, self.bool, &[in_range, coin]);
        self.push(Op::Select, self.float, &[is_off, off, as_gpus_do])
    }

    fn times_reciprocal(&mut self, a: Word, b: Word) -> Word {
        let ty = self.types[&a];
        let one = if ty == self.float {
            self.constant(ty, LiteralBit32(1f32.to_bits()))
        } else {
            self.double(1.0)
        };
        let reciprocal = self.arithmetic(Op::FDiv, ty, &[one, b]);
        self.rounded(Op::FMul, &[a, reciprocal])
    }

    /// Moves a normal float some steps either way, unless it is near a power of two, where their
    /// length changes.
    fn nudge(&mut self, x: Word, steps: u32) -> Word {
        let bits = self.push(Op::Bitcast, self.uint, &[x]);
        let fraction = self.on_bits(Op::BitwiseAnd, bits, FRACTION);
        let margin = self.on_bits(Op::ISub, fraction, 4);
        let has_room = self.test(Op::ULessThan, margin, FRACTION - 8);
        let size = self.on_bits(Op::BitwiseAnd, bits, !SIGN);
        let above_subnormal = self.on_bits(Op::ISub, size, FRACTION + 1);
        let is_normal = self.test(Op::ULessThan, above_subnormal, 254 << 23);
        let may_move = self.push(Op::LogicalAnd, self.bool, &[has_room, is_normal]);
        let [up, down] = [Op::IAdd, Op::ISub].map(|op| self.on_bits(op, bits, steps));
        let coin = self.coin(x, 31);
        let moved = self.push(Op::Select, self.uint, &[coin, up, down]);
        let chosen = self.push(Op::Select, self.uint, &[may_move, moved, bits]);
        self.push(Op::Bitcast, self.float, &[chosen])
    }

    /// One bit of a hash of a float.
    fn coin(&mut self, x: Word, bit: u32) -> Word {
        let bits = self.push(Op::Bitcast, self.uint, &[x]);
        let hash = self.on_bits(Op::IMul, bits, 0x9e37_79b1);
        let chosen = self.on_bits(Op::BitwiseAnd, hash, 1 << bit);
        self.test(Op::INotEqual, chosen, 0)
    }

    /// Correctly rounded arithmetic. A double has so many more digits that rounding twice is harmless.
    fn rounded(&mut self, op: Op, values: &[Word]) -> Word {
        let ty = self.types[&values[0]];
        if !self.keeps_subnormals || ty == self.double {
            return self.arithmetic(op, ty, values);
        }
        let wide = self.widen_all(values);
        let result = self.arithmetic(op, self.double, &wide);
        self.narrow(result)
    }

    fn widen_all(&mut self, values: &[Word]) -> Vec<Word> {
        values.iter().map(|&x| self.widen(x)).collect()
    }

    fn widen(&mut self, x: Word) -> Word {
        let (double, bits) = (self.double, self.push(Op::Bitcast, self.uint, &[x]));
        let size = self.on_bits(Op::BitwiseAnd, bits, !SIGN);
        let (is_tiny, is_positive) =
            (self.test(Op::ULessThanEqual, size, FRACTION), self.test(Op::ULessThan, bits, SIGN));
        let [plus, minus] = [1.0, -1.0].map(|sign| self.double(sign * 2f64.powi(-149)));
        let unit = self.push(Op::Select, double, &[is_positive, plus, minus]);
        let count = self.push(Op::ConvertUToF, double, &[size]);
        let (tiny, plain) = (
            self.arithmetic(Op::FMul, double, &[count, unit]),
            self.push(Op::FConvert, double, &[x]),
        );
        self.push(Op::Select, double, &[is_tiny, tiny, plain])
    }

    fn narrow(&mut self, x: Word) -> Word {
        let (double, flushed) = (self.double, self.push(Op::FConvert, self.float, &[x]));
        let bits = self.push(Op::Bitcast, self.uint, &[flushed]);
        let [least, scale] = [-126, 149].map(|power| self.double(2f64.powi(power)));
        let size = self.extended(Glsl::FAbs, double, &[x]);
        let is_tiny = self.push(Op::FOrdLessThan, self.bool, &[size, least]);
        let units = self.arithmetic(Op::FMul, double, &[size, scale]);
        let whole = self.extended(Glsl::RoundEven, double, &[units]);
        let (count, sign) = (
            self.push(Op::ConvertFToU, self.uint, &[whole]),
            self.on_bits(Op::BitwiseAnd, bits, SIGN),
        );
        let tiny = self.push(Op::BitwiseOr, self.uint, &[count, sign]);
        let chosen = self.push(Op::Select, self.uint, &[is_tiny, tiny, bits]);
        self.push(Op::Bitcast, self.float, &[chosen])
    }

    fn on_bits(&mut self, op: Op, bits: Word, number: u32) -> Word {
        let number = self.word(number);
        self.push(op, self.uint, &[bits, number])
    }

    fn test(&mut self, op: Op, bits: Word, number: u32) -> Word {
        let number = self.word(number);
        self.push(op, self.bool, &[bits, number])
    }

    fn arithmetic(&mut self, op: Op, ty: Word, values: &[Word]) -> Word {
        let id = self.push(op, ty, values);
        self.builder.decorate(id, Decoration::NoContraction, []);
        id
    }

    fn extended(&mut self, function: Glsl, ty: Word, values: &[Word]) -> Word {
        let id = self.push(Op::ExtInst, ty, values);
        let start = [IdRef(self.glsl), LiteralExtInstInteger(function as u32)];
        self.code.last_mut().unwrap().operands.splice(..0, start);
        id
    }

    fn push(&mut self, op: Op, ty: Word, values: &[Word]) -> Word {
        let (id, operands) = (self.builder.id(), values.iter().copied().map(IdRef).collect());
        self.code.push(Instruction::new(op, Some(ty), Some(id), operands));
        self.types.insert(id, ty);
        id
    }

    fn word(&mut self, number: u32) -> Word {
        self.constant(self.uint, LiteralBit32(number))
    }

    fn double(&mut self, number: f64) -> Word {
        self.constant(self.double, LiteralBit64(number.to_bits()))
    }

    fn constant(&mut self, ty: Word, literal: Operand) -> Word {
        let id = self.builder.id();
        let constant = Instruction::new(Op::Constant, Some(ty), Some(id), vec![literal]);
        self.builder.module_mut().types_global_values.push(constant);
        self.types.insert(id, ty);
        id
    }
}
