//! The little that a host must know of SPIR-V's binary form.

use std::ffi::CString;
use std::io::Cursor;

const HEADER_WORDS: usize = 5;
const OP_EXTENSION: u32 = 10;
const OP_EXT_INST_IMPORT: u32 = 11;
const OP_EXT_INST: u32 = 12;
const OP_ENTRY_POINT: u32 = 15;
const OP_FUNCTION_END: u32 = 56;
const GL_COMPUTE: u32 = 5;

pub(super) struct Module {
    pub words: Vec<u32>,
    /// The names of its compute shaders.
    pub entry_points: Vec<CString>,
}

impl Module {
    /// `None` if the code is not SPIR-V, is cut short, or has no compute shader.
    ///
    /// clspv's reflection is in non-semantic instructions, which need an extension of the device.
    /// Without `keep_non_semantic` they are left out.
    pub fn read(code: &[u8], keep_non_semantic: bool) -> Option<Self> {
        let all = ash::util::read_spv(&mut Cursor::new(code)).ok()?;
        let (header, mut rest) = all.split_at_checked(HEADER_WORDS)?;
        let mut module = Self { words: header.to_vec(), entry_points: Vec::new() };
        let (mut non_semantic_sets, mut has_function) = (Vec::new(), false);
        while let Some(first) = rest.first() {
            let instruction;
            (instruction, rest) = rest.split_at_checked((first >> 16) as usize)?;
            let mut is_non_semantic = false;
            match (first & 0xffff, instruction.get(1..)?) {
                (OP_ENTRY_POINT, [GL_COMPUTE, _, name @ ..]) => {
                    module.entry_points.push(CString::new(text(name)).ok()?);
                }
                (OP_FUNCTION_END, _) => has_function = true,
                (OP_EXTENSION, name) => {
                    is_non_semantic = text(name) == b"SPV_KHR_non_semantic_info"
                }
                (OP_EXT_INST_IMPORT, [set, name @ ..])
                    if text(name).starts_with(b"NonSemantic.") =>
                {
                    non_semantic_sets.push(*set);
                    is_non_semantic = true;
                }
                (OP_EXT_INST, [_, _, set, ..]) => is_non_semantic = non_semantic_sets.contains(set),
                _ => {}
            }
            if keep_non_semantic || !is_non_semantic {
                module.words.extend(instruction);
            }
        }
        (has_function && !module.entry_points.is_empty()).then_some(module)
    }
}

fn text(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()
}
