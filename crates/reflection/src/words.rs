//! A SPIR-V module as a list of instructions, with no knowledge of what their operands mean.
//!
//! rspirv's parser refuses clspv's records, and the stray operands that LLVM's back end writes.

use spirv::{MAGIC_NUMBER, Op};

const HEADER_WORDS: usize = 5;
/// The index of the header's bound, which is greater than every id.
const BOUND: usize = 3;

pub struct Binary {
    pub header: [u32; HEADER_WORDS],
    pub instructions: Vec<Instruction>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    opcode: u16,
    pub operands: Vec<u32>,
}

impl Instruction {
    pub fn new(opcode: Op, operands: impl Into<Vec<u32>>) -> Self {
        Self { opcode: opcode as u16, operands: operands.into() }
    }

    /// An instruction that is newer than this program reads as `Nop`.
    pub fn opcode(&self) -> Op {
        Op::from_u32(self.opcode.into()).unwrap_or(Op::Nop)
    }

    pub fn parts(&self) -> (Op, &[u32]) {
        (self.opcode(), &self.operands)
    }
}

impl Binary {
    /// None if the bytes are not SPIR-V, or end within an instruction.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (chunks @ [first, ..], []) = bytes.as_chunks() else { return None };
        let mut orders = [u32::from_le_bytes, u32::from_be_bytes].into_iter();
        let order = orders.find(|order| order(*first) == MAGIC_NUMBER)?;
        let words = Vec::from_iter(chunks.iter().copied().map(order));
        let (&header, mut rest) = words.split_first_chunk()?;
        let mut instructions = Vec::new();
        while let Some(&first) = rest.first() {
            let whole;
            (whole, rest) = rest.split_at_checked(first as usize >> 16)?;
            instructions
                .push(Instruction { opcode: first as u16, operands: whole.get(1..)?.into() });
        }
        Some(Self { header, instructions })
    }

    /// None if an instruction is too long for its 16-bit word count.
    pub fn to_words(&self) -> Option<Vec<u32>> {
        let mut words = self.header.to_vec();
        for Instruction { opcode, operands } in &self.instructions {
            let count = u16::try_from(operands.len() + 1).ok()?;
            words.push(u32::from(count) << 16 | u32::from(*opcode));
            words.extend(operands);
        }
        Some(words)
    }

    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        Some(self.to_words()?.into_iter().flat_map(u32::to_le_bytes).collect())
    }

    pub fn new_id(&mut self) -> u32 {
        self.header[BOUND] += 1;
        self.header[BOUND] - 1
    }

    /// The operands of each instruction with that opcode.
    pub fn all(&self, opcode: Op) -> impl Iterator<Item = &[u32]> {
        let matching = self.instructions.iter().filter(move |found| found.opcode == opcode as u16);
        matching.map(|found| &found.operands[..])
    }

    /// Inserts `new` before the first instruction whose opcode satisfies `follows`, or else at the
    /// end.
    pub fn insert(&mut self, new: Instruction, follows: impl Fn(Op) -> bool) {
        let place = self.instructions.iter().position(|other| follows(other.opcode()));
        self.instructions.insert(place.unwrap_or(self.instructions.len()), new);
    }

    /// Puts `new` after the last instruction with that opcode, or else first.
    pub fn insert_after(&mut self, opcode: Op, new: impl IntoIterator<Item = Instruction>) {
        let last = self.instructions.iter().rposition(|found| found.opcode == opcode as u16);
        let place = last.map_or(0, |last| last + 1);
        self.instructions.splice(place..place, new);
    }
}

/// Strings come right after the capabilities, entry points and modes.
pub fn precedes_strings(opcode: Op) -> bool {
    use Op::*;
    matches!(
        opcode,
        Capability
            | Extension
            | ExtInstImport
            | MemoryModel
            | EntryPoint
            | ExecutionMode
            | ExecutionModeId
    )
}

/// Encodes a literal string: its bytes, padded to whole words with at least one zero.
pub fn encode(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

pub fn decode(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}
