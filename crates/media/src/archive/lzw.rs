//! LZW, in the three dialects that Acorn's archivers use. Codes start at nine bits, and have their low bit first.

use std::io::{self, Read};

use crate::bytes::number;

const FIRST_WIDTH: usize = 9;
const WIDEST: usize = 16;
/// Each code below this stands for one byte.
const LITERALS: usize = 256;
const CLEAR: usize = 256;
const END: usize = 257;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// Of Unix's `compress`, Spark, ArcFS and Squash. Codes come in eights, and a change of width abandons the group.
    Unix,
    /// Of Zoo and PackDir, which have a code for the end.
    Zoo,
    /// A block of so many codes. None is special, and one bit is skipped when they widen.
    Cfs { codes: usize },
}

/// Unpacks the codes that follow the header of Unix's `compress`, unless they are damaged or give over `limit` bytes.
pub fn decompress_unix(codes: &[u8], max_width: u8, limit: usize) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    Lzw::new(codes, Dialect::Unix, max_width).ok()?.take(limit as u64 + 1).read_to_end(&mut output).ok()?;
    (output.len() <= limit).then_some(output)
}

pub(super) struct Lzw<'a> {
    data: &'a [u8],
    dialect: Dialect,
    max_width: usize,
    width: usize,
    /// In bits.
    position: usize,
    /// Where the codes of this width began.
    width_start: usize,
    codes_read: usize,
    has_ended: bool,
    /// Each code from `first_code` on stands for an earlier code and one more byte.
    table: Vec<(u16, u8)>,
    first_code: usize,
    previous: Option<usize>,
    string: Vec<u8>,
    /// How much of `string` has been read.
    taken: usize,
}

impl<'a> Lzw<'a> {
    pub fn new(data: &'a [u8], dialect: Dialect, max_width: u8) -> io::Result<Lzw<'a>> {
        let max_width = usize::from(max_width);
        if !(FIRST_WIDTH..=WIDEST).contains(&max_width) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let first_code = match dialect {
            Dialect::Unix => CLEAR + 1,
            Dialect::Zoo => END + 1,
            Dialect::Cfs { .. } => LITERALS,
        };
        Ok(Lzw {
            data,
            dialect,
            max_width,
            width: FIRST_WIDTH,
            position: 0,
            width_start: 0,
            codes_read: 0,
            has_ended: false,
            table: Vec::new(),
            first_code,
            previous: None,
            string: Vec::new(),
            taken: 0,
        })
    }

    /// How many bytes of the data the codes so far have reached into.
    pub fn bytes_used(&self) -> usize {
        self.position.div_ceil(8)
    }

    /// What the next code stands for. It is empty at the end.
    pub fn next_string(&mut self) -> io::Result<&[u8]> {
        self.string.clear();
        while self.string.is_empty()
            && let Some(code) = self.next_code()
        {
            match code {
                CLEAR if code < self.first_code => {
                    self.table.clear();
                    self.previous = None;
                    self.set_width(FIRST_WIDTH);
                }
                END if code < self.first_code => self.has_ended = true,
                _ => self.expand(code).ok_or(io::ErrorKind::InvalidData)?,
            }
        }
        Ok(&self.string)
    }

    fn next_free_code(&self) -> usize {
        self.first_code + self.table.len()
    }

    fn next_code(&mut self) -> Option<usize> {
        if self.has_ended || matches!(self.dialect, Dialect::Cfs { codes } if codes == self.codes_read) {
            return None;
        }
        if self.next_free_code() >= 1 << self.width && self.width < self.max_width {
            self.set_width(self.width + 1);
        }
        if self.position + self.width > self.data.len() * 8 {
            return None;
        }
        let bits = number(self.data, self.position / 8, 3) as usize >> (self.position % 8);
        self.position += self.width;
        self.codes_read += 1;
        Some(bits & ((1 << self.width) - 1))
    }

    fn set_width(&mut self, width: usize) {
        self.position = match self.dialect {
            Dialect::Unix => self.width_start + (self.position - self.width_start).next_multiple_of(self.width * 8),
            Dialect::Zoo => self.position,
            Dialect::Cfs { .. } => self.position + 1,
        };
        self.width_start = self.position;
        self.width = width;
    }

    fn expand(&mut self, code: usize) -> Option<()> {
        // A code may be used as it is being defined; its last byte is then its first.
        let is_new = code == self.next_free_code();
        let mut link = if is_new { self.previous? } else { code };
        while link >= LITERALS {
            let (prefix, byte) = *self.table.get(link - self.first_code)?;
            self.string.push(byte);
            link = prefix.into();
        }
        let first_byte = link as u8;
        self.string.push(first_byte);
        self.string.reverse();
        self.string.extend(is_new.then_some(first_byte));
        if let Some(previous) = self.previous.replace(code)
            && self.next_free_code() < 1 << self.max_width
        {
            self.table.push((previous as u16, first_byte));
        }
        Some(())
    }
}

impl Read for Lzw<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            if self.taken >= self.string.len() {
                self.taken = 0;
                if self.next_string()?.is_empty() {
                    break;
                }
            }
            let count = (&self.string[self.taken..]).read(&mut buffer[filled..])?;
            self.taken += count;
            filled += count;
        }
        Ok(filled)
    }
}
