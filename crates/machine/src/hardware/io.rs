//! Accesses to devices. Each brings the time up to date first, and ends the slice if it moves a deadline.

use syracuse_chips::ioc::Ioc;
use syracuse_chips::vidc::Screen;
use syracuse_chips::vidc::register::HCR;

use super::Hardware;
use super::memory::{HIGH_ROM, IO, LOW_ROM, MEMC_REGISTERS};
use crate::extension::Service;
use crate::{Chip, ChipWrite, Logged, Stop, Time};

const IOC_SELECT: u32 = 1 << 21;
const IOC_CLOCK: u64 = Time::period_of_mhz(8).0;
const OPEN_BUS: u16 = u16::MAX;
const PODULE_SIZE: u32 = 0x4000;
const VSTART: u32 = 1;
const VEND: u32 = 2;

enum Device {
    Ioc,
    Podule(usize),
    Board,
}

impl Hardware {
    fn device_at(&self, address: u32) -> Device {
        let slot = (address / PODULE_SIZE % 4) as usize;
        match address >> 16 & 7 {
            0 if address & IOC_SELECT != 0 => Device::Ioc,
            4 if address & IOC_SELECT != 0 && self.podules[slot].is_some() => Device::Podule(slot),
            _ => Device::Board,
        }
    }

    #[inline(always)]
    fn reach_device(&mut self) {
        self.keep_up();
        if !self.look_ahead.is_on {
            self.chips.clock.end_slice();
        }
    }

    /// Stretches the N cycle already paid for into an I/O cycle, on IOC's 8 MHz clock.
    ///
    /// The extra clocks are estimates from the strobe widths of the four cycle types, not measurements.
    #[inline(always)]
    fn wait_for_io(&mut self, address: u32) {
        let (synchronous, clocks) = match address >> 19 & 3 {
            _ if address & IOC_SELECT == 0 || address >> 16 & 7 == 0 => (false, 1),
            0 => (false, 5),
            1 => (false, 4),
            2 => (false, 3),
            _ => (true, 4),
        };
        // Dividing by a constant is several times quicker.
        let to_edge = |edge: u64| (edge - self.now().0 % edge) % edge;
        let wait = if synchronous { to_edge(4 * IOC_CLOCK) } else { to_edge(IOC_CLOCK) };
        self.spend((wait + clocks * IOC_CLOCK) as u32 * self.prices.turbo);
        self.keep_up();
        if self.now() >= self.next_event {
            self.catch_up();
        }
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
        self.reach_device();
        self.wait_for_io(address);
        let now = self.now();
        match self.device_at(address) {
            Device::Ioc => {
                let value = self.chips.ioc.read(address);
                if Ioc::reading_has_effect(address) {
                    self.update_interrupts();
                }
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
        self.reach_device();
        let write = match address {
            IO..LOW_ROM => self.write_io(address, (data >> 16) as u16),
            LOW_ROM..MEMC_REGISTERS => self.write_vidc(data),
            MEMC_REGISTERS..HIGH_ROM => self.write_memc(address),
            _ => self.write_cam(address),
        };
        if self.probes.log.is_some() {
            self.log(self.probes.executing, Logged::Write(write));
        }
        if self.probes.stops.chip_writes {
            self.stop(Stop::ChipWrite(write));
        }
    }

    /// Devices take the top half of the data bus.
    #[inline(always)]
    fn write_io(&mut self, address: u32, value: u16) -> ChipWrite {
        self.wait_for_io(address);
        let now = self.now();
        let mut write = ChipWrite { chip: Chip::Board, register: address, value: value.into() };
        match self.device_at(address) {
            Device::Ioc => {
                write = ChipWrite { chip: Chip::Ioc, register: address & 0x7C, value: write.value & 0xFF };
                self.chips.ioc.write(address, value as u8, now);
                if write.register != 0 {
                    if !Ioc::only_latches_count(address) {
                        self.update_interrupts();
                    }
                    return write;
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
        write
    }

    /// C0 is the I²C bus's data line and C1 its clock.
    fn drive_control_pins(&mut self) {
        let (now, pins) = (self.now(), self.chips.ioc.control_outputs());
        self.chips.rtc.drive(pins & 2 != 0, pins & 1 != 0, now);
        self.chips.board.set_control_pins(pins, now);
    }

    fn write_vidc(&mut self, data: u32) -> ChipWrite {
        let (register, value) = ((data >> 26) as usize, data & 0xFF_FFFF);
        if self.chips.vidc.register(register) != value {
            let visible = Screen::is_affected_by(register);
            if visible {
                self.draw_to_beam()
            } else {
                self.catch_up_sound()
            }
            self.chips.vidc.write(data);
            if register >= HCR {
                self.retime_raster();
            }
            self.screen.register_changed(&self.chips.vidc, register);
            if !visible {
                self.schedule_sound();
                self.update_interrupts();
            }
        }
        ChipWrite { chip: Chip::Vidc, register: register as u32 * 4, value }
    }

    fn write_memc(&mut self, address: u32) -> ChipWrite {
        let register = address >> 17 & 7;
        let affects_sound = register >= 4;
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
        ChipWrite {
            chip: Chip::Memc,
            register,
            value: if register == 7 { control.0.into() } else { (address & 0x1FFFC) << 2 },
        }
    }

    fn write_cam(&mut self, address: u32) -> ChipWrite {
        for logical in self.chips.memc.write_cam(address).into_iter().flatten() {
            self.memory.map_logical(&self.chips.memc, logical, &self.probes.stops.watches);
        }
        ChipWrite { chip: Chip::Cam, register: address, value: address }
    }
}
