//! `*Memory` and `*MemoryI`.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::psr;
use syracuse_kernel::{Continuation, Error, Os, Result, first_word, input};
use syracuse_riscos::error;

use super::disassemble::disassemble;
use super::{breakpoints, registers};

pub const MEMORY_SYNTAX: &str = "[B] <addr1|reg1> [[+|-] <addr2|reg2> [+ <addr3|reg3>]]";
pub const RANGE_SYNTAX: &str = "<addr1|reg1> [[+|-] <addr2|reg2> [+ <addr3|reg3>]]";
const BYTES_IN_A_ROW: u32 = 16;
const USUAL_BYTES: u32 = 256;
const USUAL_INSTRUCTIONS: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Byte,
    Word,
}

impl Unit {
    /// Takes any `B` off the front of a command's tail.
    pub fn parse(tail: &str) -> (Self, &str) {
        match first_word(tail) {
            ("B" | "b", rest) if !rest.is_empty() => (Self::Byte, rest),
            _ => (Self::Word, tail),
        }
    }

    pub fn size(self) -> u32 {
        if self == Self::Byte { 1 } else { 4 }
    }

    /// The start of the one that holds an address.
    pub fn align(self, address: u32) -> u32 {
        address & if self == Self::Byte { psr::PC | 3 } else { psr::PC }
    }

    /// What is there, or would be but for a breakpoint.
    pub fn read(self, os: &Os, address: u32) -> Result<u32> {
        let word = breakpoints::read_beneath(os, address & psr::PC)?;
        Ok(if self == Self::Byte { word >> (address % 4 * 8) & 0xFF } else { word })
    }

    pub fn hexadecimal(self, value: u32) -> String {
        format!("{value:0digits$X}", digits = self.size() as usize * 2)
    }

    fn characters(self, value: u32) -> String {
        let bytes = value.to_le_bytes().into_iter().take(self.size() as usize);
        bytes.map(|byte| if byte.is_ascii_control() { '.' } else { char::from(byte) }).collect()
    }

    /// A line's worth about one of them. A word is disassembled too.
    pub fn describe(self, os: &Os, address: u32) -> Result<String> {
        let value = self.read(os, address)?;
        let mark = if breakpoints::is_at(os, address) { '*' } else { ':' };
        let instruction = if self == Self::Word { disassemble(os, value, address) } else { String::new() };
        Ok(format!("{address:08X} : {} : {} {mark} {instruction}", self.characters(value), self.hexadecimal(value)))
    }
}

/// The lines that are still to be printed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    address: u32,
    end: u32,
    /// With none, they are instructions.
    unit: Option<Unit>,
}

impl Continuation for Listing {
    const NAME: &str = "memory listing";

    fn resume(self, os: &mut Os) -> Result {
        if os.escape_pending() {
            input::set_escape(os, false);
            return Err(Error::escape());
        }
        let (line, length) = match self.unit {
            Some(unit) => (row(os, unit, self.address, self.end)?, BYTES_IN_A_ROW),
            None => (Unit::Word.describe(os, self.address)?, 4),
        };
        os.print(&format!("{line}\n"));
        let address = self.address.saturating_add(length);
        if address < self.end {
            os.then(Self { address, ..self });
        }
        Ok(())
    }
}

fn column(unit: Unit, text: &str) -> String {
    format!("{text:>width$}", width = unit.size() as usize * 3)
}

fn row(os: &Os, unit: Unit, start: u32, end: u32) -> Result<String> {
    let length = end.wrapping_sub(start).min(BYTES_IN_A_ROW);
    let (mut numbers, mut characters) = (String::new(), String::new());
    for offset in (0..length).step_by(unit.size() as usize) {
        let value = unit.read(os, start.wrapping_add(offset))?;
        numbers += &column(unit, &unit.hexadecimal(value));
        characters += &unit.characters(value);
    }
    Ok(format!("{start:08X} :{numbers:48} : {characters}"))
}

fn heading(unit: Unit, start: u32) -> String {
    let label = |address: u32| match unit {
        Unit::Byte => format!("{:02X}", address % 16),
        Unit::Word => [3, 2, 1, 0].map(|byte| format!("{:X}", (address + byte) % 16)).join(" "),
    };
    let addresses = (start..start + BYTES_IN_A_ROW).step_by(unit.size() as usize);
    let labels: String = addresses.map(|address| column(unit, &label(address))).collect();
    format!("\nAddress  :{labels} :    ASCII Data\n")
}

/// The first address, and the one after the last. There is always at least one unit between them.
fn range(os: &Os, text: &str, unit: Unit, usual_length: u32) -> Option<(u32, u32)> {
    let spaced = text.replace('+', " + ").replace('-', " - ");
    let value = |word: &str| registers::value(os, word).ok();
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let (first, rest) = words.split_first()?;
    let first = value(first)?;
    let moved = |sign: &str, by: &str| match sign {
        "+" => Some(first.wrapping_add(value(by)?)),
        "-" => Some(first.wrapping_sub(value(by)?)),
        _ => None,
    };
    let (start, end) = match *rest {
        [] => (first, first.wrapping_add(usual_length)),
        [end] => (first, value(end)?),
        ["-", by] => (moved("-", by)?, first),
        [sign, by] => (first, moved(sign, by)?),
        [sign, by, "+", length] => (moved(sign, by)?, moved(sign, by)?.wrapping_add(value(length)?)),
        _ => return None,
    };
    let (start, end) = (unit.align(start), unit.align(end));
    Some((start, if end == start { start + unit.size() } else { end }))
}

fn syntax(command: &str, parameters: &str) -> Error {
    Error::new(error::SYNTAX, format!("Syntax: *{command} {parameters}"))
}

pub fn memory(os: &mut Os, tail: &str) -> Result {
    let (unit, tail) = Unit::parse(tail);
    let (address, end) = range(os, tail, unit, USUAL_BYTES).ok_or_else(|| syntax("Memory", MEMORY_SYNTAX))?;
    os.print(&heading(unit, address));
    os.then(Listing { address, end, unit: Some(unit) });
    Ok(())
}

pub fn instructions(os: &mut Os, tail: &str) -> Result {
    let range = range(os, tail, Unit::Word, USUAL_INSTRUCTIONS * 4);
    let (address, end) = range.ok_or_else(|| syntax("MemoryI", RANGE_SYNTAX))?;
    os.then(Listing { address, end, unit: None });
    Ok(())
}
