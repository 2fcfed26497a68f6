//! The processor's view: the page tables first, and the whole address decoder behind them.

use syracuse_arm::decode::{Instruction, decode};
use syracuse_arm::{Abort, Access, Bus, Cache, Exception};

use super::Hardware;
use super::memory::{HIGH_ROM, IO, LOW_ROM, MEMC_REGISTERS, Memory, PHYSICAL_RAM, Use};
use super::service::{Service, trap_number};
use crate::{LogEntry, Logged, Stop};

/// What is read where nothing drives the bus.
const OPEN_BUS: u32 = u32::MAX;

impl Bus for Hardware {
    #[inline(always)]
    fn fetch(&mut self, access: Access) -> Result<u32, Abort> {
        self.time_read(access.address, access.cycle);
        match self.memory.translate(access.address, Use::Fetch, access.privileged) {
            Some(offset) => Ok(self.memory.word(offset)),
            None => self.fetch_slowly(access),
        }
    }

    #[inline(always)]
    fn read_word(&mut self, access: Access) -> Result<u32, Abort> {
        self.read(access, 4)
    }

    #[inline(always)]
    fn read_byte(&mut self, access: Access) -> Result<u8, Abort> {
        self.read(access, 1).map(|word| (word >> (access.address % 4 * 8)) as u8)
    }

    #[inline(always)]
    fn write_word(&mut self, access: Access, value: u32) -> Result<(), Abort> {
        self.time_write(access.address, access.cycle);
        match self.memory.translate(access.address, Use::Write, access.privileged) {
            Some(offset) => {
                self.before_store(offset);
                self.memory.set_word(offset, value);
            }
            None => self.write_slowly(access, 4, value)?,
        }
        Ok(())
    }

    /// The byte appears on all four lanes of the data bus.
    #[inline(always)]
    fn write_byte(&mut self, access: Access, value: u8) -> Result<(), Abort> {
        self.time_write(access.address, access.cycle);
        match self.memory.translate(access.address, Use::Write, access.privileged) {
            Some(offset) => {
                self.before_store(offset);
                self.memory.set_byte(offset, value);
            }
            None => self.write_slowly(access, 1, u32::from_ne_bytes([value; 4]))?,
        }
        Ok(())
    }

    #[inline(always)]
    fn idle(&mut self, cycles: u32) {
        self.spend(cycles * self.prices.internal);
    }

    fn read_cache_register(&mut self, register: u8) -> Option<u32> {
        self.chips.cache.as_ref().map(|cache| cache.read_register(register))
    }

    fn write_cache_register(&mut self, register: u8, value: u32) -> bool {
        self.settle();
        if register == Cache::FLUSH {
            self.show_cached_lines(false);
        }
        let Some(cache) = &mut self.chips.cache else { return false };
        self.memory.changes.setup |= register > 1 && cache.read_register(register) != value;
        cache.write_register(register, value);
        self.reprice();
        true
    }

    fn claim_undefined(&mut self, address: u32, word: u32) -> bool {
        let in_rom = address >= HIGH_ROM || self.chips.memc.rom_overlay();
        let Some(number) = trap_number(word).filter(|_| self.has_firmware && in_rom) else { return false };
        self.request(Service::Trap(number));
        true
    }

    #[inline]
    fn exception_taken(&mut self, exception: Exception, address: u32) {
        if exception == Exception::Swi && (self.probes.is_noted.is_some() || self.podules.iter().any(Option::is_some)) {
            self.notice_call(address);
        }
        if self.probes.hears_of(exception) {
            self.log(address, Logged::Exception(exception));
            if self.probes.stops_for(exception) {
                self.stop(Stop::Exception(exception));
            }
        }
    }
}

impl Hardware {
    #[inline(always)]
    fn read(&mut self, access: Access, length: u32) -> Result<u32, Abort> {
        self.time_read(access.address, access.cycle);
        match self.memory.translate(access.address, Use::Read, access.privileged) {
            Some(offset) => Ok(self.memory.word(offset)),
            None => self.read_slowly(access, length),
        }
    }

    /// Where a read finds an address in RAM or ROM.
    pub fn locate(&self, address: u32, privileged: bool) -> Option<usize> {
        let in_rom = address >= HIGH_ROM || address < PHYSICAL_RAM && self.chips.memc.rom_overlay();
        self.memory.translate(address, Use::Fetch, privileged).or_else(|| {
            if in_rom {
                return Some(self.memory.rom_offset(address));
            }
            let (offset, (user_may_read, _)) = Memory::locate_ram(&self.chips.memc, address)?;
            (privileged || user_may_read).then_some(offset)
        })
    }

    /// What a fetch would read. Instructions are not fetched from devices.
    #[inline]
    pub fn instruction_at(&self, address: u32, privileged: bool) -> Option<u32> {
        let undriven = || (address >= if privileged { IO } else { LOW_ROM }).then_some(OPEN_BUS);
        self.locate(address, privileged).map(|offset| self.memory.word(offset)).or_else(undriven)
    }

    #[cold]
    fn fetch_slowly(&mut self, Access { address, privileged, .. }: Access) -> Result<u32, Abort> {
        if address >= HIGH_ROM && self.chips.memc.rom_overlay() {
            self.chips.memc.drop_rom_overlay();
            self.memory.map_all(&self.chips.memc, &self.probes.stops.watches);
        }
        self.instruction_at(address, privileged).ok_or(Abort)
    }

    #[inline(never)]
    fn read_slowly(&mut self, access: Access, length: u32) -> Result<u32, Abort> {
        let is_io = access.privileged && (IO..LOW_ROM).contains(&access.address);
        self.has_used_device |= is_io;
        let word = if is_io { self.read_io(access.address).into() } else { self.fetch_slowly(access)? };
        self.check_watches(access.address & !(length - 1), length, false, word, word);
        Ok(word)
    }

    #[inline(never)]
    fn write_slowly(
        &mut self,
        Access { address, privileged, .. }: Access,
        length: u32,
        data: u32,
    ) -> Result<(), Abort> {
        let (old, new) = if address >= IO && privileged {
            self.has_used_device |= address < MEMC_REGISTERS;
            self.write_device(address, data);
            (data, data)
        } else {
            let (offset, (_, user_may_write)) = Memory::locate_ram(&self.chips.memc, address).ok_or(Abort)?;
            if !(privileged || user_may_write) {
                return Err(Abort);
            }
            self.before_store(offset);
            let old = self.memory.word(offset);
            if length == 1 {
                self.memory.set_byte(offset, data as u8)
            } else {
                self.memory.set_word(offset, data)
            }
            self.keep_frozen(address & !(length - 1), length);
            (old, self.memory.word(offset))
        };
        self.check_watches(address & !(length - 1), length, true, old, new);
        Ok(())
    }

    #[inline]
    pub fn check_watches(&mut self, address: u32, length: u32, write: bool, old: u32, new: u32) {
        if self.probes.stops.watches.iter().any(|watch| watch.covers(address, length, write)) {
            self.stop(Stop::Watch { address, length, write, old, new, pc: self.probes.executing });
        }
    }

    /// Ends the run when the present instruction has finished.
    pub fn stop(&mut self, stop: Stop) {
        self.probes.meet(stop);
        self.chips.clock.end_slice();
    }

    #[inline(never)]
    fn notice_call(&mut self, address: u32) {
        if let Some(Instruction::Swi { number }) = self.instruction_at(address, true).map(decode)
            && self.is_call_wanted(number)
        {
            self.probes.calling = Some(number);
            self.chips.clock.end_slice();
        }
    }

    /// Whether a SWI is noted, or a card hears of it.
    pub fn is_call_wanted(&self, number: u32) -> bool {
        self.probes.notes(number) || self.podules.iter().flatten().any(|podule| podule.hears_call(number))
    }

    pub fn request(&mut self, service: Service) {
        self.service = Some(service);
        self.chips.clock.end_slice();
    }

    #[cold]
    pub fn log(&mut self, pc: u32, what: Logged) {
        let (time, beam) = (self.unsettled_now(), self.chips.vidc.beam());
        self.probes.record(LogEntry { time, line: beam.line, pixel: beam.pixel_at(time), pc, what });
    }
}

/// For generated code, which knows that the access is privileged and reaches a device.
#[cfg(target_arch = "x86_64")]
impl Hardware {
    #[inline(always)]
    pub fn load_from_device(&mut self, address: u32, length: u32) -> u32 {
        self.time_read(address, syracuse_arm::Cycle::NonSequential);
        let word = self.read_io(address).into();
        self.check_watches(address & !(length - 1), length, false, word, word);
        word
    }

    #[inline(always)]
    pub fn store_to_device(&mut self, address: u32, cycle: syracuse_arm::Cycle, length: u32, data: u32) {
        self.time_write(address, cycle);
        self.write_device(address, data);
        self.check_watches(address & !(length - 1), length, true, data, data);
    }
}
