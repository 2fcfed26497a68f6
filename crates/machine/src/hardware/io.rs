//! Accesses to devices. Each brings the time up to date first, and ends the slice if it moves a deadline.

use syracuse_chips::ioc::{self, Ioc};
use syracuse_chips::vidc::Screen;
use syracuse_chips::vidc::register::HCR;

use super::Hardware;
use super::memory::{HIGH_ROM, IO, LOW_ROM, MEMC_REGISTERS};
use super::service::Service;
use crate::board::{IOC_SELECT, SCL, SDA};
use crate::{Chip, ChipWrite, Logged, Stop, Time};

const PODULE_BANK: u32 = 4;
const IOC_CLOCK: u64 = Time::period_of_mhz(8).0;
const OPEN_BUS: u16 = u16::MAX;
const PODULE_SIZE: u32 = 0x4000;
/// MEMC's registers.
const VSTART: u32 = 1;
const VEND: u32 = 2;
const SSTART: u32 = 4;
const CONTROL: u32 = 7;

enum Device {
    Ioc,
    Podule(usize),
    Board,
}

#[inline(always)]
fn is_ioc(address: u32) -> bool {
    address & (IOC_SELECT | 7 << 16) == IOC_SELECT
}

impl Hardware {
    fn device_at(&self, address: u32) -> Device {
        let slot = (address / PODULE_SIZE % 4) as usize;
        match address >> 16 & 7 {
            _ if is_ioc(address) => Device::Ioc,
            PODULE_BANK if address & IOC_SELECT != 0 && self.podules[slot].is_some() => Device::Podule(slot),
            _ => Device::Board,
        }
    }

    #[inline(always)]
    fn reach_device(&mut self) -> Time {
        let now = self.keep_up();
        if !self.look_ahead.is_on {
            self.chips.clock.end_slice();
        }
        now
    }

    /// Stretches the N cycle already paid for into an I/O cycle, on IOC's 8 MHz clock.
    ///
    /// The extra clocks are estimates from the strobe widths of the four cycle types, not measurements.
    #[inline(always)]
    fn wait_for_io(&mut self, address: u32, now: Time) -> Time {
        let (synchronous, clocks) = match address >> 19 & 3 {
            _ if address & IOC_SELECT == 0 || address >> 16 & 7 == 0 => (false, 1),
            0 => (false, 5),
            1 => (false, 4),
            2 => (false, 3),
            _ => (true, 4),
        };
        // Dividing by a constant is several times quicker.
        let to_edge = |edge: u64| edge - 1 - (now.0 + edge - 1) % edge;
        let wait = if synchronous { to_edge(4 * IOC_CLOCK) } else { to_edge(IOC_CLOCK) };
        let now = self.wait(now, wait + clocks * IOC_CLOCK);
        if now >= self.next_event {
            self.catch_up();
        }
        now
    }

    pub fn peek_io(&self, address: u32) -> u16 {
        match self.device_at(address) {
            Device::Ioc => Some(self.chips.ioc.peek(address).into()),
            Device::Podule(slot) => {
                self.podules[slot].as_ref().map(|card| card.read(address % PODULE_SIZE, self.now()))
            }
            Device::Board => self.chips.board.peek(address, self.now()),
        }
        .unwrap_or(OPEN_BUS)
    }

    /// Devices answer on the low half of the data bus.
    #[inline(always)]
    pub(super) fn read_io(&mut self, address: u32) -> u16 {
        let now = self.reach_device();
        self.wait_for_io(address, now);
        if is_ioc(address) && !Ioc::reading_has_effect(address) {
            self.chips.ioc.peek(address).into()
        } else {
            self.read_with_effects(address)
        }
    }

    #[inline(never)]
    fn read_with_effects(&mut self, address: u32) -> u16 {
        let now = self.now();
        match self.device_at(address) {
            Device::Ioc => {
                let value = self.chips.ioc.read(address);
                self.update_interrupts();
                value.into()
            }
            Device::Podule(_) => self.peek_io(address),
            Device::Board => {
                let vidc = &self.chips.vidc;
                self.chips.board.set_hsync_level(vidc.beam().pixel_at(now) < vidc.horizontal().sync_end);
                let value = self.chips.board.read(address, now);
                self.sense_board();
                value.unwrap_or(OPEN_BUS)
            }
        }
    }

    #[inline(always)]
    pub(super) fn write_device(&mut self, address: u32, data: u32) {
        let now = self.reach_device();
        match address {
            IO..LOW_ROM => {
                let now = self.wait_for_io(address, now);
                if is_ioc(address) && Ioc::only_latches_count(address) {
                    self.chips.ioc.latch_count(address, now);
                } else {
                    self.write_io(address, (data >> 16) as u16);
                }
            }
            LOW_ROM..MEMC_REGISTERS => self.write_vidc(data, now),
            MEMC_REGISTERS..HIGH_ROM => self.write_memc(address),
            _ => self.write_cam(address),
        }
        if self.probes.log.is_some() || self.probes.stops.chip_writes {
            self.report_write(address, data);
        }
    }

    #[cold]
    fn report_write(&mut self, address: u32, data: u32) {
        let (chip, register, value) = match address {
            IO..LOW_ROM if is_ioc(address) => (Chip::Ioc, ioc::register::at(address), data >> 16 & 0xFF),
            IO..LOW_ROM => (Chip::Board, address, data >> 16),
            LOW_ROM..MEMC_REGISTERS => (Chip::Vidc, (data >> 26) * 4, data & 0xFF_FFFF),
            MEMC_REGISTERS..HIGH_ROM => match address >> 17 & 7 {
                CONTROL => (Chip::Memc, CONTROL, self.chips.memc.control().0.into()),
                pointer => (Chip::Memc, pointer, (address & 0x1FFFC) << 2),
            },
            _ => (Chip::Cam, address, address),
        };
        let write = ChipWrite { chip, register, value };
        if self.probes.log.is_some() {
            self.log(self.probes.executing, Logged::Write(write));
        }
        if self.probes.stops.chip_writes {
            self.stop(Stop::ChipWrite(write));
        }
    }

    /// Devices take the top half of the data bus.
    #[inline(never)]
    fn write_io(&mut self, address: u32, value: u16) {
        let now = self.now();
        match self.device_at(address) {
            Device::Ioc => {
                self.chips.ioc.write(address, value as u8, now);
                if ioc::register::at(address) != ioc::register::CONTROL {
                    return self.update_interrupts();
                }
                self.drive_control_pins();
            }
            Device::Podule(slot) => {
                if self.podules[slot].as_mut().is_some_and(|card| card.write(address % PODULE_SIZE, value)) {
                    self.request(Service::Podule(slot));
                }
            }
            Device::Board => self.chips.board.write(address, value, now),
        }
        self.sense_board();
    }

    fn drive_control_pins(&mut self) {
        let (now, pins) = (self.now(), self.chips.ioc.control_outputs());
        self.chips.rtc.drive(pins & SCL != 0, pins & SDA != 0, now);
        self.chips.board.set_control_pins(pins, now);
    }

    #[inline(always)]
    fn write_vidc(&mut self, data: u32, now: Time) {
        let register = (data >> 26) as usize;
        if self.chips.vidc.register(register) == data & 0xFF_FFFF {
            return;
        }
        let visible = Screen::is_affected_by(register);
        if !visible {
            self.catch_up_sound();
        } else if self.screen.is_behind(&self.chips.vidc, now) {
            self.draw_to_beam();
        }
        self.chips.vidc.write(data);
        self.screen.register_changed(&self.chips.vidc, register);
        if register >= HCR {
            self.retime_raster();
        }
        if !visible {
            self.schedule_sound();
            self.update_interrupts();
        }
    }

    #[inline(never)]
    fn write_memc(&mut self, address: u32) {
        let register = address >> 17 & 7;
        let affects_sound = register >= SSTART;
        if affects_sound {
            self.catch_up_sound();
        }
        let before = self.chips.memc.control();
        self.chips.memc.write_register(address);
        let control = self.chips.memc.control();
        if (control.page_size(), control.os_mode()) != (before.page_size(), before.os_mode()) {
            self.memory.map_all(&self.chips.memc, &self.probes.stops.watches);
        }
        if control != before {
            self.retime_raster();
            self.reprice();
        }
        if matches!(register, VSTART | VEND) {
            // They decide which memory the coming lines show.
            self.chips.clock.end_slice();
        }
        if affects_sound {
            self.schedule_sound();
            self.update_interrupts();
        }
    }

    #[inline(never)]
    fn write_cam(&mut self, address: u32) {
        for logical in self.chips.memc.write_cam(address).into_iter().flatten() {
            self.memory.map_logical(&self.chips.memc, logical, &self.probes.stops.watches);
        }
    }
}
