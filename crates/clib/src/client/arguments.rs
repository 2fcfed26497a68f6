//! A call's arguments, one after another.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;

use super::Client;

const IN_REGISTERS: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
pub struct Arguments {
    register: usize,
    /// Of the next, once the registers have been used.
    address: u32,
}

impl Arguments {
    /// Those that follow the first `skipped`.
    pub fn after(client: &Client, skipped: usize) -> Self {
        Self { register: skipped, address: client.sp() }
    }

    /// A `va_list`, which is the address of a pointer to them.
    pub fn listed(client: &Client, list: u32) -> Result<Self> {
        Ok(Self { register: IN_REGISTERS, address: client.os.read_word(list)? })
    }

    pub fn word(&mut self, client: &Client) -> Result<u32> {
        if self.register < IN_REGISTERS {
            self.register += 1;
            return Ok(client.reg(self.register - 1));
        }
        let word = client.os.read_word(self.address)?;
        self.address += 4;
        Ok(word)
    }

    pub fn double(&mut self, client: &Client) -> Result<f64> {
        let (high, low) = (self.word(client)?, self.word(client)?);
        Ok(f64::from_bits(u64::from(high) << 32 | u64::from(low)))
    }

    /// Stacks those that are left in registers, and gives the address of all that are left.
    pub fn spill(self, client: &mut Client) -> Result<u32> {
        let in_registers: Vec<u32> = (self.register..IN_REGISTERS).map(|n| client.reg(n)).collect();
        client.push(&in_registers)?;
        Ok(self.address.wrapping_sub(in_registers.len() as u32 * 4))
    }
}
