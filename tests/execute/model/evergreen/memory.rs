//! What a work-group can reach. An access must be aligned, and inside one buffer.

use std::ops::Range;

use super::assembly::FIRST_TABLE;
use super::{GARBAGE, Outcome};
use crate::model::host::Bound;

pub struct Memory<'a> {
    pub bound: &'a mut Bound,
    tables: &'a [u8],
    local: Vec<u8>,
}

/// Where `bytes` bytes at `address` are, relative to the start of `extent`.
fn locate(
    space: &str,
    extent: Range<usize>,
    address: usize,
    bytes: usize,
) -> Outcome<Range<usize>> {
    let problem = if !address.is_multiple_of(bytes.min(4)) {
        "misaligned"
    } else if address < extent.start || address + bytes > extent.end {
        "out of range"
    } else {
        return Ok(address - extent.start..address - extent.start + bytes);
    };
    Err(format!("the {bytes}-byte access to {space} at {address:#x} is {problem}"))
}

/// Up to four bytes, extended with zeros.
pub fn word(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

impl<'a> Memory<'a> {
    pub fn new(bound: &'a mut Bound, tables: &'a [u8]) -> Self {
        let local = vec![GARBAGE as u8; bound.local_bytes.next_multiple_of(4) as usize];
        Self { bound, tables, local }
    }

    pub fn fetch(&mut self, buffer: u32, address: u32, bytes: usize) -> Outcome<&[u8]> {
        let (address, block, first) = (address as usize, &self.bound.block, FIRST_TABLE as usize);
        Ok(match buffer {
            0 | 3 => &self.bound.block[locate("parameters", 0..block.len(), address, bytes)?],
            1 => self.global(address, bytes)?,
            2 => &self.tables[locate("tables", first..first + self.tables.len(), address, bytes)?],
            _ => return Err(format!("nothing is bound to fetch buffer {buffer}")),
        })
    }

    /// Unlike a fetch, every write to a RAT counts in words.
    pub fn rat(&mut self, index: u32, words: usize) -> Outcome<&mut [u8]> {
        self.global(4 * index as usize, 4 * words)
    }

    fn global(&mut self, address: usize, bytes: usize) -> Outcome<&mut [u8]> {
        let (start, buffer) = self.bound.buffer_at(address);
        let range = locate("a buffer", start..start + buffer.len(), address, bytes)?;
        Ok(&mut buffer[range])
    }

    pub fn local(&mut self, address: u32, bytes: usize) -> Outcome<&mut [u8]> {
        let range = locate("local memory", 0..self.local.len(), address as usize, bytes)?;
        Ok(&mut self.local[range])
    }
}
