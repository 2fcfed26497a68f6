//! The methods of compression that Spark and ArcFS share with ARC, and their garbling.
//!
//! Not handled: methods 5 to 7, which ARC gave up in 1986 and no Acorn archiver writes.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use crate::archive::lzw::{Dialect, Lzw};
use crate::archive::usage::file_too_large;
use crate::archive::{ArchiveBytes, Packed};
use crate::bytes::number;
use crate::{Error, limits};

pub(super) const STORED_OLD: u8 = 1;
pub(super) const STORED: u8 = 2;
const PACKED: u8 = 3;
const SQUEEZED: u8 = 4;
const CRUNCHED: u8 = 8;
const SQUASHED: u8 = 9;
pub(super) const COMPRESSED: u8 = 0x7F;

const RUN_MARK: u8 = 0x90;

pub(super) struct Compressed {
    pub source: ArchiveBytes,
    pub range: Range<usize>,
    pub method: u8,
    /// The widest LZW code. None where the data's first byte gives it.
    pub code_bits: Option<u8>,
    pub length: u32,
    pub crc: Option<u16>,
    pub password: Option<Arc<str>>,
}

impl Packed for Compressed {
    /// Nothing marks a file as garbled, so a failure cannot be told from a missing password here.
    fn unpack_to(&self, out: &mut dyn Write, limit: u64) -> Result<(), Error> {
        if !matches!(self.method, STORED_OLD..=SQUEEZED | CRUNCHED | SQUASHED | COMPRESSED) {
            let method = self.method;
            return Err(Error::Unsupported(format!("ARC's method {method} is not supported; use another tool")));
        }
        // Only the CRC of the whole can show which password is right.
        let wanted = if self.password.is_some() { self.length.into() } else { limit.min(self.length.into()) };
        if wanted > limits::FILE_BYTES {
            return Err(file_too_large());
        }
        let is_good = |bytes: &Vec<u8>| wanted < self.length.into() || self.crc.is_none_or(|crc| crc == crc16(bytes));
        // ARC itself takes a password in capitals.
        let passwords = self.password.iter().flat_map(|password| [password.to_string(), password.to_ascii_uppercase()]);
        let mut attempts = passwords.chain([String::new()]).filter_map(|key| self.decode(&key, wanted as usize));
        let bytes = attempts.find(is_good).ok_or_else(|| Error::Damaged("it fails its check".into()))?;
        Ok(out.write_all(&bytes[..limit.min(wanted) as usize])?)
    }
}

impl Compressed {
    fn decode(&self, password: &str, wanted: usize) -> Option<Vec<u8>> {
        let is_lzw = matches!(self.method, CRUNCHED | COMPRESSED);
        let mut data = std::borrow::Cow::from(&self.source.as_ref()[self.range.clone()]);
        if !password.is_empty() {
            // The width of the codes uses up a letter of the password even where it is kept in the header.
            let key = password.chars().map(|c| c as u8).cycle().skip(usize::from(is_lzw && self.code_bits.is_some()));
            data.to_mut().iter_mut().zip(key).for_each(|(byte, key)| *byte ^= key);
        }
        let has_runs = matches!(self.method, PACKED | SQUEEZED | CRUNCHED);
        let mut out = RunExpander { bytes: Vec::new(), wanted, has_runs, is_after_mark: false };
        match (self.method, self.code_bits) {
            _ if wanted == 0 => {}
            (SQUEEZED, _) => unsqueeze(&data, &mut out)?,
            (SQUASHED, _) => expand_lzw(&data, 13, &mut out)?,
            (CRUNCHED | COMPRESSED, Some(bits)) => expand_lzw(&data, bits, &mut out)?,
            (CRUNCHED | COMPRESSED, None) => expand_lzw(data.get(1..)?, data[0], &mut out)?,
            _ => out.extend(&data),
        }
        out.bytes.truncate(wanted);
        (out.bytes.len() == wanted).then_some(out.bytes)
    }
}

/// Gathers bytes, expanding runs: a mark, then how many of the last byte there are, or zero for the mark itself.
struct RunExpander {
    bytes: Vec<u8>,
    wanted: usize,
    has_runs: bool,
    is_after_mark: bool,
}

impl RunExpander {
    fn is_full(&self) -> bool {
        self.bytes.len() >= self.wanted
    }

    fn extend(&mut self, bytes: &[u8]) {
        if !self.has_runs {
            return self.bytes.extend(&bytes[..bytes.len().min(self.wanted.saturating_sub(self.bytes.len()))]);
        }
        for &byte in bytes {
            match (std::mem::take(&mut self.is_after_mark), byte) {
                _ if self.is_full() => return,
                (false, RUN_MARK) => self.is_after_mark = true,
                (false, _) => self.bytes.push(byte),
                (true, 0) => self.bytes.push(RUN_MARK),
                // No archiver writes a run of one, and a flood of them would take time and give nothing.
                (true, 1) => self.wanted = 0,
                (true, count) => {
                    let last = self.bytes.last().copied().unwrap_or(0);
                    self.bytes.resize(self.bytes.len() + usize::from(count) - 1, last);
                }
            }
        }
    }
}

/// Huffman coding: a count of nodes, each node's two branches, and then the bits. A negative branch is a leaf.
fn unsqueeze(data: &[u8], out: &mut RunExpander) -> Option<()> {
    let (nodes, bits) = data.get(2..)?.split_at_checked(number(data, 0, 2) as usize * 4)?;
    let mut node = 0;
    for bit in bits.iter().flat_map(|byte| (0..8).map(move |bit| usize::from(byte >> bit & 1))) {
        let branch = i16::from_le_bytes(*nodes.get(node * 4 + bit * 2..)?.first_chunk()?);
        node = branch.max(0) as usize;
        match u8::try_from(!branch) {
            _ if branch >= 0 => {}
            Ok(byte) if !out.is_full() => out.extend(&[byte]),
            _ => break,
        }
    }
    Some(())
}

fn expand_lzw(data: &[u8], max_bits: u8, out: &mut RunExpander) -> Option<()> {
    let mut codes = Lzw::new(data, Dialect::Unix, max_bits).ok()?;
    while !out.is_full() {
        match codes.next_string().ok()? {
            [] => break,
            string => out.extend(string),
        }
    }
    Some(())
}

fn crc16(bytes: &[u8]) -> u16 {
    const CRC: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_ARC);
    CRC.checksum(bytes)
}
