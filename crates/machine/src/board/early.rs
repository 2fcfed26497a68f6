//! The boards from the A305 to the A540: a WD1772, a 6551, an HD63463 and latches, on IOC's peripheral bus.

use serde::{Deserialize, Serialize};
use syracuse_chips::acia6551::Acia6551;
use syracuse_chips::floppy_drive::Drives;
use syracuse_chips::hd63463::Hd63463;
use syracuse_chips::ioc::pin;
use syracuse_chips::ioeb::vidc_clock_hz;
use syracuse_chips::serial_line::SerialLine;
use syracuse_chips::wd1772::Wd1772;

use super::hard_discs::{self, HostPlatters};
use super::{Activity, ECONET_BANK, LATCH_BANK, Lines, Peripherals, flag, ioc_bank};
use crate::{Config, Host, Model, Time};

const FLOPPY_BANK: u32 = 1;
const SERIAL_BANK: u32 = 3;

/// The HD63463's registers and its DACK are at different addresses for each direction.
const HDC_WRITE: u32 = 0x00;
const HDC_READ_DATA: u32 = 0x08;
const HDC_READ: u32 = 0x20;
const HDC_WRITE_DATA: u32 = 0x28;
/// Its register select.
const HDC_PARAMETERS: u32 = 0x04;
const PRINTER_DATA: u32 = 0x10;
const LATCH_B: u32 = 0x18;
const LATCH_A: u32 = 0x40;
/// Only the A540 has it.
const VIDEO_CONTROL: u32 = 0x48;

// What is wired to IOC's inputs.
const PRINTER_FREE_IRQ_A: u8 = 1 << 0;
const SERIAL_IRQ_B: u8 = 1 << 2;
const HARD_DISC_IRQ_B: u8 = 1 << 3;
const DISC_CHANGED_IRQ_B: u8 = 1 << 4;
const FLOPPY_DATA_FIQ: u8 = 1 << 0;
const FLOPPY_FIQ: u8 = 1 << 1;
const DRIVE_READY_PIN: u8 = 1 << 2;

// Latch A; its low four bits select the drives. All are active low.
const SIDE_0: u8 = 1 << 4;
const MOTOR_OFF: u8 = 1 << 5;
const KEEP_DISC_CHANGED: u8 = 1 << 7;
// Latch B.
const SINGLE_DENSITY: u8 = 1 << 1;
const FDC_RUNNING: u8 = 1 << 3;
const PRINTER_STROBE: u8 = 1 << 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct EarlyIo {
    fdc: Wd1772,
    acia: Acia6551,
    hdc: Option<Hd63463>,
    latch_a: u8,
    latch_b: u8,
    video_control: Option<u8>,
    drive_is_ready: bool,
    /// When that next changes by itself.
    drive_ready_at: Time,
}

impl EarlyIo {
    pub fn new(config: &Config) -> Self {
        // Any model that is given a disc gets the A440's controller, which Acorn also sold on a card.
        let has_hdc = config.model.spec().hard_disc.is_some() || config.hard_discs.iter().any(Option::is_some);
        Self {
            hdc: has_hdc.then(|| Hd63463::new(hard_discs::fitted(config))),
            fdc: Wd1772::default(),
            acia: Acia6551::default(),
            latch_a: 0xFF,
            latch_b: FDC_RUNNING,
            video_control: (config.model == Model::A540).then_some(0),
            drive_is_ready: false,
            drive_ready_at: Time::NEVER,
        }
    }

    pub fn reset(&mut self, peripherals: &mut Peripherals, now: Time) {
        self.fdc.reset();
        self.acia.reset();
        self.hdc.iter_mut().for_each(Hd63463::reset);
        self.video_control = self.video_control.and(Some(0));
        self.write_latch_a(0xFF, &mut peripherals.drives, now);
    }

    pub fn peek(&self, address: u32, peripherals: &Peripherals, now: Time) -> Option<u16> {
        let register = (address >> 2) as u8;
        match ioc_bank(address)? {
            FLOPPY_BANK => Some(self.fdc.peek(register, &peripherals.drives, now).into()),
            ECONET_BANK => peripherals.joysticks.read_rtfm(address).map(u16::from),
            SERIAL_BANK => Some(self.acia.peek(register).into()),
            LATCH_BANK => self.hdc.as_ref().and_then(|hdc| match address & 0x78 {
                HDC_READ if address & HDC_PARAMETERS != 0 => Some(hdc.peek_result()),
                HDC_READ => Some(hdc.status()),
                HDC_READ_DATA => Some(hdc.peek_data()),
                _ => None,
            }),
            _ => None,
        }
    }

    pub fn read(&mut self, address: u32, peripherals: &mut Peripherals, now: Time) -> Option<u16> {
        let register = (address >> 2) as u8;
        match ioc_bank(address)? {
            FLOPPY_BANK => Some(self.fdc.read(register, &peripherals.drives, now).into()),
            SERIAL_BANK => Some(self.acia.read(register, now).into()),
            LATCH_BANK if address & 0x7C == HDC_READ | HDC_PARAMETERS => Some(self.hdc.as_mut()?.read_result()),
            LATCH_BANK if address & 0x78 == HDC_READ_DATA => Some(self.hdc.as_mut()?.read_data(now)),
            _ => self.peek(address, peripherals, now),
        }
    }

    pub fn write(&mut self, address: u32, value: u16, peripherals: &mut Peripherals, now: Time) {
        let (register, byte) = ((address >> 2) as u8, value as u8);
        match (ioc_bank(address), address & 0x78) {
            (Some(FLOPPY_BANK), _) if self.latch_b & FDC_RUNNING != 0 => {
                self.fdc.write(register, byte, &peripherals.drives, now);
            }
            (Some(SERIAL_BANK), _) => self.acia.write(register, byte, now),
            (Some(LATCH_BANK), PRINTER_DATA) => {
                peripherals.if_edge |= peripherals.printer.set_data(byte, &mut peripherals.joysticks);
            }
            (Some(LATCH_BANK), offset @ (HDC_WRITE | HDC_WRITE_DATA)) => match &mut self.hdc {
                Some(hdc) if offset == HDC_WRITE_DATA => hdc.write_data(value, now),
                Some(hdc) if address & HDC_PARAMETERS != 0 => hdc.write_parameter(value),
                Some(hdc) => hdc.write_command(byte, now),
                None => {}
            },
            (Some(LATCH_BANK), LATCH_A) => self.write_latch_a(byte, &mut peripherals.drives, now),
            (Some(LATCH_BANK), LATCH_B) => self.write_latch_b(byte, peripherals, now),
            (Some(LATCH_BANK), VIDEO_CONTROL) => self.video_control = self.video_control.and(Some(byte)),
            _ => {}
        }
    }

    fn write_latch_a(&mut self, value: u8, drives: &mut Drives, now: Time) {
        drives.select((0..4).find(|drive| value & 1 << drive == 0));
        drives.select_head(value & SIDE_0 == 0);
        drives.set_motors(if value & MOTOR_OFF == 0 { 0xF } else { 0 }, now);
        // The first drives had a line to reset the signal with, which Arthur relies on.
        if self.latch_a & !value & KEEP_DISC_CHANGED != 0 {
            drives.acknowledge_change();
        }
        self.latch_a = value;
        self.drives_changed(drives, now);
    }

    fn write_latch_b(&mut self, value: u8, peripherals: &mut Peripherals, now: Time) {
        self.latch_b = value;
        if value & FDC_RUNNING == 0 {
            self.fdc.reset();
        }
        self.fdc.set_single_density(value & SINGLE_DENSITY != 0);
        self.fdc.drives_changed(&peripherals.drives, now);
        peripherals.printer.set_strobe(value & PRINTER_STROBE != 0, &peripherals.joysticks, now);
    }

    pub fn drives_changed(&mut self, drives: &Drives, now: Time) {
        self.fdc.drives_changed(drives, now);
        self.drive_is_ready = drives.ready_at() <= now;
        self.drive_ready_at = if self.drive_is_ready { Time::NEVER } else { drives.ready_at() };
    }

    pub fn next_event(&self) -> Time {
        let hdc = self.hdc.as_ref().map_or(Time::NEVER, Hd63463::next_event);
        self.fdc.next_event().min(hdc).min(self.acia.line.next_event()).min(self.drive_ready_at)
    }

    pub fn step(&mut self, peripherals: &mut Peripherals, now: Time, host: &mut dyn Host) {
        if self.fdc.next_event() <= now {
            return self.fdc.step(&mut peripherals.drives, now);
        }
        if let Some(hdc) = self.hdc.as_mut().filter(|hdc| hdc.next_event() <= now) {
            return hdc.step(&mut HostPlatters(host), now);
        }
        if self.drive_ready_at <= now {
            self.drive_is_ready = true;
            self.drive_ready_at = Time::NEVER;
        }
        self.acia.advance(now);
        peripherals.if_edge |= peripherals.printer.advance(now);
    }

    pub fn lines(&self, peripherals: &Peripherals) -> Lines {
        let printer = peripherals.printer.pins(&peripherals.joysticks);
        let hard_disc = self.hdc.as_ref().is_some_and(|hdc| hdc.interrupt() || hdc.data_request());
        Lines {
            irq_a_levels: flag(!printer.busy, PRINTER_FREE_IRQ_A),
            irq_b: flag(self.acia.interrupt(), SERIAL_IRQ_B)
                | flag(hard_disc, HARD_DISC_IRQ_B)
                | flag(peripherals.drives.disc_has_changed(), DISC_CHANGED_IRQ_B),
            fiq: flag(self.fdc.data_request(), FLOPPY_DATA_FIQ) | flag(self.fdc.interrupt(), FLOPPY_FIQ),
            control_pins: pin::C0_TO_C5 & !DRIVE_READY_PIN
                | flag(self.drive_is_ready, DRIVE_READY_PIN)
                | flag(printer.acknowledge, pin::IF),
        }
    }

    pub fn vidc_clock_hz(&self) -> u32 {
        vidc_clock_hz(self.video_control.unwrap_or(0))
    }

    pub fn receive_serial(&mut self, byte: u8, now: Time) {
        self.acia.receive(byte, now);
    }

    pub fn serial_line(&mut self) -> &mut SerialLine {
        &mut self.acia.line
    }

    pub fn activity(&self) -> Activity {
        let hard_disc_busy = self.hdc.as_ref().is_some_and(Hd63463::is_busy);
        let hard_disc_sectors = self.hdc.as_ref().map_or(0, Hd63463::sectors_moved);
        Activity { floppy_busy: self.fdc.is_busy(), hard_disc_busy, hard_disc_sectors, ..Activity::default() }
    }
}
