//! What the back end asks the driver to reserve for each kernel.
//!
//! It writes three pairs of a register's address and its value to the section `.AMDGPU.config`:
//! `SQ_PGM_RESOURCES_LS`, `DB_SHADER_CONTROL` and `SQ_LDS_ALLOC`.

use inkwell::memory_buffer::MemoryBuffer;
use inkwell::targets::FileType;

#[derive(Clone, Copy)]
pub struct Resources {
    pub registers: u32,
    pub local_bytes: u32,
}

/// One entry for each kernel of the back end's output, in order.
pub fn read(code: &[u8], file_type: FileType) -> Vec<Resources> {
    let words = match file_type {
        FileType::Assembly => in_assembly(&String::from_utf8_lossy(code)),
        FileType::Object => in_object(code).unwrap_or_default(),
    };
    (words.chunks_exact(6))
        .map(|words| Resources { registers: words[1] & 0xff, local_bytes: words[5] * 4 })
        .collect()
}

fn in_assembly(text: &str) -> Vec<u32> {
    let word = |line: &str| line.strip_prefix("\t.long\t")?.parse::<u32>().ok();
    let sections = text.split("\t.section\t.AMDGPU.config,").skip(1);
    sections.flat_map(|section| section.lines().skip(1).map_while(word)).collect()
}

fn in_object(code: &[u8]) -> Option<Vec<u32>> {
    let buffer = MemoryBuffer::create_from_memory_range_copy(code, "object");
    let object = buffer.create_binary_file(None).ok()?;
    let mut sections = object.get_sections()?;
    loop {
        let section = sections.next_section()?;
        if section.get_name() == Some(c".AMDGPU.config") {
            let (words, _) = section.get_contents().as_chunks();
            return Some(words.iter().map(|&word| u32::from_le_bytes(word)).collect());
        }
    }
}
