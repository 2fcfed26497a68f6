//! Squash_Compress and Squash_Decompress: 12-bit LZW, in the format of Unix's `compress`.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Error, Module, Os, Result};
use syracuse_riscos::{error, swi};

const HEADER: [u8; 3] = [0x1F, 0x9D, 0x80 | WIDEST as u8];
const NARROWEST: usize = 9;
const WIDEST: usize = 12;
const FIRST_FREE: usize = 257;
/// No more is ever taken in or given out in one operation.
const LARGEST: usize = 16 << 20;
const CYCLES_PER_BYTE: u32 = 20;
const WORKSPACE: u32 = 31 * 1024;

// The flags in R0.
const CONTINUE: u32 = 1;
const MORE_INPUT: u32 = 2;
const ONLY_SIZES: u32 = 8;
// The status in R0.
const DONE: u32 = 0;
const NEEDS_INPUT: u32 = 1;
const NEEDS_ROOM: u32 = 2;
/// In place of a size.
const UNKNOWN: u32 = u32::MAX;

/// The operation in progress: all input is gathered first, and the output is then handed over as there is room.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Squash {
    #[serde(with = "serde_bytes")]
    input: Vec<u8>,
    #[serde(with = "serde_bytes")]
    output: Option<Vec<u8>>,
}

impl Module for Squash {
    const TITLE: &str = "Squash";
    const VERSION: Option<&str> = Some("0.21");

    fn register(calls: &mut Calls) {
        calls.swi(swi::Squash_Compress, squash_compress);
        calls.swi(swi::Squash_Decompress, squash_decompress);
    }
}

fn squash_compress(os: &mut Os) -> Result {
    if os.reg(0) & ONLY_SIZES == 0 {
        return transfer(os, |input| Some(compress(input)));
    }
    // At worst every byte becomes a twelve-bit code. An unknown length stays unknown.
    let length = os.reg(1);
    os.set_regs(&[WORKSPACE, length.saturating_add(length / 2).saturating_add(12)]);
    Ok(())
}

fn squash_decompress(os: &mut Os) -> Result {
    if os.reg(0) & ONLY_SIZES == 0 {
        return transfer(os, decompress);
    }
    os.set_regs(&[WORKSPACE, UNKNOWN]);
    Ok(())
}

fn bad_input() -> Error {
    Error::new(error::BAD_SQUASH_INPUT, "Bad input for module Squash")
}

/// Takes the caller's input, and gives as much output as is ready and fits. An error ends the operation.
fn transfer(os: &mut Os, convert: fn(&[u8]) -> Option<Vec<u8>>) -> Result {
    let [flags, workspace, from, length, to, room, ..] = os.frame.r;
    let mut operation = std::mem::take(Squash::of_mut(os));
    if flags & CONTINUE == 0 {
        operation = Squash::default();
    }
    operation.input.extend(os.read_bytes(from, length)?);
    if operation.input.len() > LARGEST {
        return Err(bad_input());
    }
    if operation.output.is_none() && flags & MORE_INPUT == 0 {
        let input = std::mem::take(&mut operation.input);
        operation.output = Some(convert(&input).ok_or_else(bad_input)?);
    }
    let (status, given) = match &mut operation.output {
        None => (NEEDS_INPUT, Vec::new()),
        Some(output) => {
            let given: Vec<u8> = output.drain(..output.len().min(room as usize)).collect();
            (if output.is_empty() { DONE } else { NEEDS_ROOM }, given)
        }
    };
    os.write_bytes(to, &given)?;
    let count = given.len() as u32;
    os.charge(count * CYCLES_PER_BYTE);
    os.set_regs(&[status, workspace, from.wrapping_add(length), 0, to.wrapping_add(count), room - count]);
    *Squash::of_mut(os) = operation;
    Ok(())
}

fn decompress(input: &[u8]) -> Option<Vec<u8>> {
    syracuse_media::decompress_unix(input.strip_prefix(&HEADER)?, WIDEST as u8, LARGEST)
}

fn compress(input: &[u8]) -> Vec<u8> {
    let mut writer = CodeWriter::new();
    let Some((&first, rest)) = input.split_first() else { return writer.bytes };
    // Each code stands for an earlier code and one more byte.
    let mut codes: HashMap<(usize, u8), usize> = HashMap::new();
    let mut prefix = usize::from(first);
    for &byte in rest {
        if let Some(&longer) = codes.get(&(prefix, byte)) {
            prefix = longer;
            continue;
        }
        writer.write(prefix);
        let new_code = FIRST_FREE + codes.len();
        if new_code < 1 << WIDEST {
            codes.insert((prefix, byte), new_code);
            writer.make_room_for(new_code);
        }
        prefix = byte.into();
    }
    writer.write(prefix);
    writer.bytes
}

/// Packs codes after the header, low bit first.
struct CodeWriter {
    bytes: Vec<u8>,
    /// In bits, as are the others.
    position: usize,
    width: usize,
    /// Where the codes of this width began.
    width_start: usize,
}

impl CodeWriter {
    fn new() -> Self {
        let start = HEADER.len() * 8;
        Self { bytes: HEADER.to_vec(), position: start, width: NARROWEST, width_start: start }
    }

    fn write(&mut self, code: usize) {
        self.bytes.resize((self.position + self.width).div_ceil(8), 0);
        for bit in 0..self.width {
            self.bytes[self.position / 8] |= ((code >> bit & 1) << (self.position % 8)) as u8;
            self.position += 1;
        }
    }

    /// Codes come in groups of eight, and the rest of a group is skipped when they widen.
    fn make_room_for(&mut self, code: usize) {
        if code >= 1 << self.width {
            self.position = self.width_start + (self.position - self.width_start).next_multiple_of(self.width * 8);
            self.width_start = self.position;
            self.width += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_nine_bits_at_first_and_may_name_themselves() {
        // 'a', then 257 for "aa", then 'b'.
        let packed = [0x1F, 0x9D, 0x8C, 0x61, 0x02, 0x8A, 0x01];
        assert_eq!(compress(b"aaab"), packed);
        assert_eq!(decompress(&packed).unwrap(), b"aaab");
    }

    #[test]
    fn data_that_fills_the_table_comes_back() {
        let data: Vec<u8> = (0..40_000_u32).map(|n| (n.wrapping_mul(n) >> 7) as u8).collect();
        assert_eq!(decompress(&compress(&data)).unwrap(), data);
    }
}
