//! The caller's registers.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::psr;
use syracuse_kernel::program::Environment;
use syracuse_kernel::{Os, Result};
use syracuse_machine::Fpa;

use super::chunk;

/// The two forms of the procedure call standard differ only in which of R10 to R13 is which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standard {
    R,
    A,
}

impl Standard {
    pub fn sl(self) -> usize {
        if self == Self::R { 10 } else { 13 }
    }

    pub fn fp(self) -> usize {
        if self == Self::R { 11 } else { 10 }
    }

    pub fn ip(self) -> usize {
        self.fp() + 1
    }

    pub fn sp(self) -> usize {
        self.fp() + 2
    }

    /// The address of a label in this standard's copy of the ARM code.
    pub fn label(self, os: &Os, name: &str) -> Result<u32> {
        let prefix = if self == Self::R { "clib_r_" } else { "clib_a_" };
        os.rom.entry(&format!("{prefix}{name}"))
    }
}

/// A call to the library.
pub struct Client<'a, 'b> {
    pub os: &'a mut Os<'b>,
    pub standard: Standard,
    /// The address of the static data, for a handler, which cannot find it through `sl`.
    pub statics: Option<u32>,
}

impl Client<'_, '_> {
    /// One of R0 to R14.
    pub fn reg(&self, n: usize) -> u32 {
        match n {
            0..10 => self.os.frame.r[n],
            10..13 => self.os.frame.high[n - 10],
            13 => self.os.frame.sp,
            _ => self.os.frame.link,
        }
    }

    pub fn set_reg(&mut self, n: usize, value: u32) {
        match n {
            0..10 => self.os.frame.r[n] = value,
            10..13 => self.os.frame.high[n - 10] = value,
            13 => self.os.frame.sp = value,
            _ => self.os.frame.link = value,
        }
    }

    /// R0 to R15, as they will be once the call has returned.
    pub fn registers(&self) -> [u32; 16] {
        std::array::from_fn(|n| self.reg(n))
    }

    /// The first arguments.
    pub fn args<const N: usize>(&self) -> [u32; N] {
        std::array::from_fn(|n| self.os.frame.r[n])
    }

    pub fn sl(&self) -> u32 {
        self.reg(self.standard.sl())
    }

    pub fn fp(&self) -> u32 {
        self.reg(self.standard.fp())
    }

    pub fn ip(&self) -> u32 {
        self.reg(self.standard.ip())
    }

    pub fn sp(&self) -> u32 {
        self.reg(self.standard.sp())
    }

    pub fn set_fp(&mut self, value: u32) {
        self.set_reg(self.standard.fp(), value);
    }

    pub fn set_ip(&mut self, value: u32) {
        self.set_reg(self.standard.ip(), value);
    }

    pub fn set_sp(&mut self, value: u32) {
        self.set_reg(self.standard.sp(), value);
    }

    /// The stack's present chunk.
    pub fn chunk(&self) -> u32 {
        self.sl().wrapping_sub(chunk::LIMIT) & psr::PC
    }

    pub fn set_chunk(&mut self, chunk: u32) {
        self.set_reg(self.standard.sl(), chunk.wrapping_add(chunk::LIMIT));
    }

    /// Moves to the top of a chunk.
    pub fn empty_stack(&mut self, chunk: u32) -> Result {
        self.set_chunk(chunk);
        self.set_sp(chunk.wrapping_add(self.field(chunk, chunk::SIZE)?));
        Ok(())
    }

    pub fn push(&mut self, words: &[u32]) -> Result {
        self.set_sp(self.sp().wrapping_sub(words.len() as u32 * 4));
        self.os.write_words(self.sp(), words)
    }

    pub fn pop<const N: usize>(&mut self) -> Result<[u32; N]> {
        let words = self.os.read_words(self.sp())?;
        self.set_sp(self.sp() + N as u32 * 4);
        Ok(words)
    }

    pub fn is_privileged(&self) -> bool {
        self.os.frame.psr & psr::MODE != psr::USR
    }

    pub fn floating_point(&mut self) -> &mut Fpa {
        Environment::floating_point(self.os)
    }

    /// Sets the result. Steps that are still to come may change it.
    pub fn answer(&mut self, value: u32) -> Result {
        self.os.frame.r[0] = value;
        Ok(())
    }

    pub fn answer_double(&mut self, value: f64) -> Result {
        self.floating_point().set_double(0, value);
        Ok(())
    }

    /// For a call that will not return: a backtrace is to show the call, and not the instruction after it.
    pub fn blame_call(&mut self) {
        self.os.frame.link = self.os.frame.link & !psr::PC | self.os.frame.link.wrapping_sub(4) & psr::PC;
    }

    pub fn label(&self, name: &str) -> Result<u32> {
        self.standard.label(self.os, name)
    }

    /// Goes on at an address, with the return address still in R14. No step may be waiting.
    pub fn branch(&mut self, address: u32) -> Result {
        let mut registers = self.registers();
        registers[15] = self.os.frame.psr & !psr::PC | address & psr::PC;
        self.resume(registers);
        Ok(())
    }

    pub fn branch_to(&mut self, label: &str) -> Result {
        self.branch(self.label(label)?)
    }

    /// Ends the call by loading every register.
    pub fn resume(&mut self, registers: [u32; 16]) {
        self.os.jump(registers[15]);
        let cpu = self.os.machine.cpu_mut();
        for (n, &value) in registers[..15].iter().enumerate() {
            cpu.set_reg(n, value);
        }
    }
}
