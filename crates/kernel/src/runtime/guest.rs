//! Guest memory as services see it: privileged, and an unmapped address is an error.

use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{charset, cmos};

use super::os::Os;
use crate::layout::{BYTE_VARIABLES, ESCAPE_FLAG, SCRATCH, SCRATCH_SIZE};
use crate::{Error, Result};

/// No string that a service reads is longer.
const LONGEST_STRING: u32 = 4096;
/// No block that a service reads is longer: the most RAM that a machine can have.
const LONGEST_BLOCK: u32 = 16 << 20;

const ESCAPE_BIT: u8 = 0x40;

pub fn variable_address(number: u8) -> u32 {
    BYTE_VARIABLES + u32::from(number) - u32::from(variable::FIRST)
}

impl Os<'_> {
    pub fn read_into(&self, address: u32, buffer: &mut [u8]) -> Result {
        let fits = u64::from(address) + buffer.len() as u64 <= 1 << 26;
        if buffer.is_empty() || fits && self.machine.peek_bytes(address, buffer) {
            Ok(())
        } else {
            Err(Error::bad_address(address))
        }
    }

    pub fn read_bytes(&self, address: u32, length: u32) -> Result<Vec<u8>> {
        if length > LONGEST_BLOCK {
            return Err(Error::bad_address(address));
        }
        let mut buffer = vec![0; length as usize];
        self.read_into(address, &mut buffer)?;
        Ok(buffer)
    }

    pub fn read_byte(&self, address: u32) -> Result<u8> {
        let mut byte = [0];
        self.read_into(address, &mut byte)?;
        Ok(byte[0])
    }

    /// Four bytes, at any alignment.
    pub fn read_word(&self, address: u32) -> Result<u32> {
        let mut word = [0; 4];
        self.read_into(address, &mut word)?;
        Ok(u32::from_le_bytes(word))
    }

    pub fn read_words<const N: usize>(&self, address: u32) -> Result<[u32; N]> {
        let mut words = [0; N];
        for (offset, word) in (0..).step_by(4).zip(&mut words) {
            *word = self.read_word(address.wrapping_add(offset))?;
        }
        Ok(words)
    }

    /// Text up to the first byte that `is_end` picks.
    pub fn read_until(&self, address: u32, is_end: impl Fn(u8) -> bool) -> Result<String> {
        let mut text = String::new();
        for offset in 0..LONGEST_STRING {
            match self.read_byte(address.wrapping_add(offset))? {
                byte if is_end(byte) => return Ok(text),
                byte => text.push(char::from(byte)),
            }
        }
        Err(Error::buffer_overflow())
    }

    /// Text up to any control character.
    pub fn read_string(&self, address: u32) -> Result<String> {
        self.read_until(address, |byte| byte < b' ')
    }

    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) -> Result {
        let fits = u64::from(address) + bytes.len() as u64 <= 1 << 26;
        if bytes.is_empty() || fits && self.machine.poke_bytes(address, bytes) {
            Ok(())
        } else {
            Err(Error::bad_address(address))
        }
    }

    pub fn write_byte(&mut self, address: u32, byte: u8) -> Result {
        self.write_bytes(address, &[byte])
    }

    pub fn write_word(&mut self, address: u32, word: u32) -> Result {
        self.write_bytes(address, &word.to_le_bytes())
    }

    pub fn write_words(&mut self, address: u32, words: &[u32]) -> Result {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.write_bytes(address, &bytes)
    }

    /// Writes text and a zero into a buffer of `size` bytes, and gives the address of the zero.
    pub fn write_string(&mut self, address: u32, size: u32, text: &str) -> Result<u32> {
        let mut bytes = charset::bytes(text);
        let length = bytes.len() as u32;
        if length >= size {
            return Err(Error::buffer_overflow());
        }
        bytes.push(0);
        self.write_bytes(address, &bytes)?;
        Ok(address.wrapping_add(length))
    }

    /// The bytes of a line, up to a zero, a line feed or a carriage return.
    pub fn read_line(&self, address: u32) -> Result<Vec<u8>> {
        Ok(charset::bytes(&self.read_until(address, |byte| matches!(byte, 0 | b'\n' | b'\r'))?))
    }

    /// A word of the system's own workspace, which reads as zero if a program has mapped that away.
    pub fn system_word(&self, address: u32) -> u32 {
        self.read_word(address).unwrap_or(0)
    }

    pub fn set_system_word(&mut self, address: u32, word: u32) {
        self.machine.poke_bytes(address, &word.to_le_bytes());
    }

    pub fn system_byte(&self, address: u32) -> u8 {
        self.read_byte(address).unwrap_or(0)
    }

    pub fn set_system_byte(&mut self, address: u32, byte: u8) {
        self.machine.poke_bytes(address, &[byte]);
    }

    /// One of the variables of OS_Byte 166 to 255.
    pub fn byte_variable(&self, number: u8) -> u8 {
        self.system_byte(variable_address(number))
    }

    pub fn set_byte_variable(&mut self, number: u8, value: u8) {
        self.set_system_byte(variable_address(number), value);
    }

    pub fn escape_pending(&self) -> bool {
        self.system_byte(ESCAPE_FLAG) & ESCAPE_BIT != 0
    }

    /// Five bytes of centiseconds.
    pub fn read_time(&self, address: u32) -> Result<u64> {
        let mut bytes = [0; 8];
        self.read_into(address, &mut bytes[..5])?;
        Ok(u64::from_le_bytes(bytes))
    }

    pub fn write_time(&mut self, address: u32, time: u64) -> Result {
        self.write_bytes(address, &time.to_le_bytes()[..5])
    }

    /// Keeps the checksum right, and so ignores a write to that, as it does to the station number.
    pub fn write_cmos(&mut self, address: usize, value: u8) {
        let before = self.machine.cmos();
        if (1..cmos::CHECKSUM).contains(&address) {
            let checksum = before[cmos::CHECKSUM].wrapping_sub(before[address]).wrapping_add(value);
            self.machine.set_cmos_byte(address as u8, value);
            self.machine.set_cmos_byte(cmos::CHECKSUM as u8, checksum);
        }
    }

    /// Puts a short text and a zero where the guest can read it until a few more have been put.
    pub fn scratch_string(&mut self, text: &str) -> u32 {
        self.scratch(&[], text, 1023)
    }

    /// Makes an error block, which lasts as a scratch string does.
    pub fn error_block(&mut self, error: &Error) -> u32 {
        self.scratch(&error.number.to_le_bytes(), &error.message, 251)
    }

    pub fn read_error(&self, address: u32) -> Error {
        let message = self.read_until(address.wrapping_add(4), |byte| byte == 0);
        Error::new(self.system_word(address), message.unwrap_or_else(|error| error.message))
    }

    fn scratch(&mut self, header: &[u8], text: &str, longest: usize) -> u32 {
        let block: Vec<u8> =
            header.iter().copied().chain(charset::bytes(text).into_iter().take(longest)).chain([0]).collect();
        let size = (block.len() as u32).next_multiple_of(4);
        let offset = if self.core.scratch_used > SCRATCH_SIZE - size { 0 } else { self.core.scratch_used };
        self.core.scratch_used = offset + size;
        self.machine.poke_bytes(SCRATCH + offset, &block);
        SCRATCH + offset
    }
}
