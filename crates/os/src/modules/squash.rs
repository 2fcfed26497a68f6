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
const WORKSPACE: u32 = 31 * 1024;

// The flags in R0.
const CONTINUE: u32 = 1;
const MORE_INPUT: u32 = 2;
const ONLY_SIZES: u32 = 8;
// The status in R0.
const DONE: u32 = 0;
const NEEDS_INPUT: u32 = 1;
const NEEDS_ROOM: u32 = 2;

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
        calls.swi(swi::Squash_Compress, |os| transfer(os, true));
        calls.swi(swi::Squash_Decompress, |os| transfer(os, false));
    }
}

/// Codes come in groups of eight; after a change of width, the rest of a group is skipped.
struct Position {
    bit: usize,
    width: usize,
    group_start: usize,
}

impl Position {
    fn new() -> Self {
        Self { bit: HEADER.len() * 8, width: NARROWEST, group_start: HEADER.len() * 8 }
    }

    fn set_width(&mut self, width: usize) {
        self.bit = self.group_start + (self.bit - self.group_start).next_multiple_of(self.width * 8);
        self.width = width;
        self.group_start = self.bit;
    }
}

fn compress(input: &[u8]) -> Vec<u8> {
    let (mut output, mut at) = (HEADER.to_vec(), Position::new());
    let mut put = |code: usize, next_code: usize| {
        output.resize((at.bit + at.width).div_ceil(8), 0);
        (0..at.width).for_each(|n| output[(at.bit + n) / 8] |= ((code >> n & 1) << ((at.bit + n) % 8)) as u8);
        at.bit += at.width;
        if next_code >= 1 << at.width && at.width < WIDEST {
            at.set_width(at.width + 1);
        }
    };
    let mut codes = HashMap::new();
    let Some((&first, rest)) = input.split_first() else { return HEADER.to_vec() };
    let last = rest.iter().fold(usize::from(first), |prefix, &byte| {
        codes.get(&(prefix, byte)).copied().unwrap_or_else(|| {
            let next_code = FIRST_FREE + codes.len();
            put(prefix, next_code);
            if next_code < 1 << WIDEST {
                codes.insert((prefix, byte), next_code);
            }
            byte.into()
        })
    });
    put(last, 0);
    output
}

fn decompress(input: &[u8]) -> Option<Vec<u8>> {
    syracuse_media::decompress_unix(input.strip_prefix(&HEADER)?, WIDEST as u8, LARGEST)
}

fn transfer(os: &mut Os, compressing: bool) -> Result {
    let [flags, workspace, from, length, to, room, ..] = os.frame.r;
    if flags & ONLY_SIZES != 0 {
        let is_known = compressing && workspace != u32::MAX;
        os.set_regs(&[
            WORKSPACE,
            if is_known { (workspace / 2).saturating_add(workspace).saturating_add(12) } else { u32::MAX },
        ]);
        return Ok(());
    }
    let mut streams = std::mem::take(Squash::of_mut(os));
    if flags & CONTINUE == 0 {
        streams = Squash::default();
    }
    streams.input.extend(os.read_bytes(from, length)?);
    let corrupt = || Error::new(error::BAD_SQUASH_INPUT, "Bad input for module Squash");
    if streams.input.len() > LARGEST {
        return Err(corrupt());
    } else if streams.output.is_none() && flags & MORE_INPUT == 0 {
        let input = std::mem::take(&mut streams.input);
        streams.output = Some(if compressing { compress(&input) } else { decompress(&input).ok_or_else(corrupt)? });
    }
    let (status, given) = match &mut streams.output {
        None => (NEEDS_INPUT, Vec::new()),
        Some(output) => {
            let given: Vec<u8> = output.drain(..output.len().min(room as usize)).collect();
            (if output.is_empty() { DONE } else { NEEDS_ROOM }, given)
        }
    };
    os.write_bytes(to, &given)?;
    let count = given.len() as u32;
    os.charge(count * 20);
    os.set_regs(&[status, workspace, from.wrapping_add(length), 0, to.wrapping_add(count), room - count]);
    *Squash::of_mut(os) = streams;
    Ok(())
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
