//! Transfers that the interpreter has seen reach a device, made without leaving generated code.
//!
//! Words pass through memory's spare words. MEMC is left to the interpreter, since a write there can change what
//! has been prefetched.

use dynasmrt::{DynasmApi, DynasmLabelApi};
use syracuse_arm::Cycle;
use syracuse_arm::decode::{BlockTransfer, Instruction, Transfer, decode};

use super::calls::Call;
use super::emitter::{EAX, ECX, EDI, Emitter, field, home, x64};
use crate::hardware::memory::{IO, LOW_ROM, MEMC_REGISTERS};

pub(super) fn suits_device(word: u32) -> bool {
    match decode(word) {
        Instruction::Transfer(Transfer { load, rd, indexing, .. }) => {
            (!load || rd != 15) && (indexing.pre || !indexing.write_back)
        }
        Instruction::BlockTransfer(block) => !block.load,
        _ => false,
    }
}

impl Emitter<'_> {
    /// Bails out unless `words` from the address lie between the start of I/O space and `end`.
    fn check_device(&mut self, address: u8, words: u32, end: u32) {
        let bail = self.bail();
        self.add_constant(EDI, address, -(IO as i32));
        x64!(self ; cmp edi, (end - IO - 4 * (words - 1)) as i32 ; jae =>bail);
    }

    fn call_device(&mut self, call: Call, address: u8) {
        let executing = field!(self, probes.executing);
        self.pay_ticks();
        self.copy(EDI, address);
        x64!(self ; mov DWORD [rbx + executing], self.address as i32);
        self.call(call);
    }

    pub fn device_transfer(&mut self, transfer: Transfer) {
        let Transfer { load, byte, rd, .. } = transfer;
        let (address, spare) = (self.address_of(transfer), self.hardware.memory.parts.spare as i32);
        self.check_device(address, 1, if load { LOW_ROM } else { MEMC_REGISTERS });
        if load {
            x64!(self ; mov ecx, i32::from(byte));
            self.call_device(Call::ReadDevice, address);
            self.write_back(transfer, address);
            let to = home(rd).unwrap_or(ECX);
            x64!(self ; mov Rd(to), [rsi + spare]);
            self.set_register(rd, to);
            self.finish(Cycle::Merged);
        } else {
            let value = self.b_bus(rd, 12, ECX);
            if byte {
                self.copy(ECX, value);
            } else {
                x64!(self ; mov [rsi + spare], Rd(value) ; mov ecx, 1);
            }
            self.call_device(if byte { Call::WriteDeviceByte } else { Call::WriteDevice }, address);
            self.write_back(transfer, address);
            self.finish(Cycle::NonSequential);
        }
    }

    pub fn device_block_store(&mut self, block: BlockTransfer) {
        let (moved, words) = (self.block_address(block), block.registers.count_ones());
        self.check_device(EAX, words, MEMC_REGISTERS);
        x64!(self ; lea rdx, [rsi + self.hardware.memory.parts.spare as i32]);
        self.store_registers(block, moved);
        x64!(self ; mov ecx, words as i32);
        self.call_device(Call::WriteDevice, EAX);
        self.finish(Cycle::NonSequential);
    }
}
