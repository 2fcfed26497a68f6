//! `*MemoryA` and `*InitStore`.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::{APPLICATION, PROMPT_LINE, psr};
use syracuse_kernel::{Continuation, Error, Os, Result, first_word, input, memory, read_prompt_line};
use syracuse_riscos::error;

use super::display::Unit;
use super::{breakpoints, registers};

/// What `*InitStore` fills with unless told otherwise.
const UNDEFINED_INSTRUCTION: u32 = 0xE600_0010;

pub fn alter(os: &mut Os, tail: &str) -> Result {
    let (unit, tail) = Unit::parse(tail);
    let (address, data) = first_word(tail);
    let address = unit.align(registers::value(os, address)?);
    if data.is_empty() {
        return Altering { address, unit, is_backwards: false }.ask(os);
    }
    let data = registers::value(os, data.trim_end())?;
    let before = unit.hexadecimal(unit.read(os, address)?);
    let after = write(os, unit, address, data)?;
    let name = if unit == Unit::Byte { "Byte" } else { "Word" };
    os.print(&format!("{name} at &{address:08X} was &{before} altered to &{after}\n"));
    Ok(())
}

/// Gives what is there afterwards, in hexadecimal.
fn write(os: &mut Os, unit: Unit, address: u32, value: u32) -> Result<String> {
    let mut bytes = breakpoints::read_beneath(os, address & psr::PC)?.to_le_bytes();
    let size = unit.size() as usize;
    bytes[address as usize % 4..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
    breakpoints::write_beneath(os, address & psr::PC, u32::from_le_bytes(bytes))?;
    Ok(unit.hexadecimal(unit.read(os, address)?))
}

/// A line is being typed for this address.
#[derive(Clone, Serialize, Deserialize)]
pub struct Altering {
    address: u32,
    unit: Unit,
    is_backwards: bool,
}

impl Altering {
    fn ask(self, os: &mut Os) -> Result {
        let direction = if self.is_backwards { '-' } else { '+' };
        os.print(&format!("{direction} {}\n  Enter new value : ", self.unit.describe(os, self.address)?));
        read_prompt_line(os);
        os.then(self);
        Ok(())
    }
}

impl Continuation for Altering {
    const NAME: &str = "altering memory";

    fn resume(mut self, os: &mut Os) -> Result {
        if os.returned().carry {
            input::set_escape(os, false);
            return Err(Error::escape());
        }
        let (unit, address) = (self.unit, self.unit.align(self.address));
        match os.read_string(PROMPT_LINE)?.trim() {
            "." => return Ok(()),
            "+" => self.is_backwards = false,
            "-" => self.is_backwards = true,
            "" if self.is_backwards => self.address = unit.align(address.wrapping_sub(unit.size())),
            "" => self.address = unit.align(address + unit.size()),
            value => {
                let invalid = |_| Error::new(error::INVALID_VALUE, "Invalid value");
                let after = write(os, unit, address, registers::value(os, value).map_err(invalid)?)?;
                os.print(&format!("{:18}. {after}\n", ""));
            }
        }
        self.ask(os)
    }
}

pub fn fill(os: &mut Os, tail: &str) -> Result {
    let word = if tail.is_empty() { UNDEFINED_INSTRUCTION } else { registers::value(os, tail.trim_end())? };
    let words = (memory::application_end(os) - APPLICATION) / 4;
    os.write_bytes(APPLICATION, &word.to_le_bytes().repeat(words as usize))?;
    os.charge(words * 2);
    Ok(())
}
