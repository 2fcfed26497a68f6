//! All of I/O space but IOC's own registers and the podules, wired as on each model's circuit board.

mod early;
mod hard_discs;
mod joysticks;
mod later;
mod printer_port;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use syracuse_chips::floppy_drive::Drives;
use syracuse_chips::ioc::irq_a;
use syracuse_media::floppy::Floppy;

use crate::{Config, Host, IoKind, Notice, Time};
use early::EarlyIo;
use joysticks::Joysticks;
use later::LaterIo;
use printer_port::PrinterPort;

/// The address line that selects IOC and its eight banks of devices.
pub(crate) const IOC_SELECT: u32 = 1 << 21;
const ECONET_BANK: u32 = 2;
const LATCH_BANK: u32 = 5;
/// IOC's C0 and C1 are the I²C bus's data and clock.
pub(crate) const SDA: u8 = 1 << 0;
pub(crate) const SCL: u8 = 1 << 1;

/// The levels that the board puts on IOC's inputs, as bits of IOC's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lines {
    pub irq_a_levels: u8,
    pub irq_b: u8,
    pub fiq: u8,
    /// C0 to C5, clear where the board pulls a pin low, and in bit 6 the level of IF.
    pub control_pins: u8,
}

/// What can be seen and heard of the drives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    /// Each floppy drive's light.
    pub lights: [bool; 4],
    pub motors: [bool; 4],
    /// How many steps each head has taken since power-on.
    pub steps: [u32; 4],
    pub cylinders: [u8; 4],
    /// The floppy controller is in the middle of a command.
    pub floppy_busy: bool,
    pub hard_disc_busy: bool,
    /// How many hard disc sectors have been read or written since power-on.
    pub hard_disc_sectors: u32,
}

/// What is plugged into the board, whichever chips drive it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Peripherals {
    drives: Drives,
    printer: PrinterPort,
    joysticks: Joysticks,
    /// IOC's IF input has fallen.
    if_edge: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Io {
    Early(Box<EarlyIo>),
    Later(Box<LaterIo>),
}

/// Evaluates an expression with whichever kind of board this is.
macro_rules! either {
    ($io:expr, $name:ident => $body:expr) => {
        match $io {
            Io::Early($name) => $body,
            Io::Later($name) => $body,
        }
    };
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Board {
    io: Io,
    peripherals: Peripherals,
}

/// IOC's bank for an address, whatever the cycle's speed.
fn ioc_bank(address: u32) -> Option<u32> {
    (address & IOC_SELECT != 0).then_some(address >> 16 & 7)
}

fn flag(set: bool, bit: u8) -> u8 {
    if set { bit } else { 0 }
}

impl Board {
    pub(crate) fn new(config: &Config) -> Self {
        let peripherals = Peripherals {
            drives: Drives::default(),
            printer: PrinterPort::default(),
            joysticks: Joysticks::new(config.joystick),
            if_edge: false,
        };
        let io = match config.model.spec().io {
            IoKind::Wd1772 => Io::Early(Box::new(EarlyIo::new(config))),
            IoKind::Ioeb => Io::Later(Box::new(LaterIo::new(config))),
        };
        let mut board = Self { io, peripherals };
        board.reset(Time::ZERO);
        board
    }

    pub(crate) fn reset(&mut self, now: Time) {
        either!(&mut self.io, io => io.reset(&mut self.peripherals, now));
    }

    pub(crate) fn read(&mut self, address: u32, now: Time) -> Option<u16> {
        either!(&mut self.io, io => io.read(address, &mut self.peripherals, now))
    }

    pub(crate) fn peek(&self, address: u32, now: Time) -> Option<u16> {
        match &self.io {
            Io::Early(io) => io.peek(address, &self.peripherals, now),
            Io::Later(io) => io.peek(address, &self.peripherals),
        }
    }

    pub(crate) fn write(&mut self, address: u32, value: u16, now: Time) {
        either!(&mut self.io, io => io.write(address, value, &mut self.peripherals, now));
    }

    pub(crate) fn next_event(&self) -> Time {
        either!(&self.io, io => io.next_event()).min(self.peripherals.printer.next_event())
    }

    pub(crate) fn advance(&mut self, now: Time, host: &mut dyn Host) {
        // Each event happens at its own time, however late the call. One from a damaged snapshot may be ages old.
        let earliest = now - Time::from_secs(1);
        while self.next_event() <= now.min(Time::NEVER - Time::from_secs(1)) {
            let time = self.next_event().max(earliest);
            either!(&mut self.io, io => io.step(&mut self.peripherals, time, host));
        }
    }

    pub(crate) fn lines(&self) -> Lines {
        match &self.io {
            Io::Early(io) => io.lines(&self.peripherals),
            Io::Later(io) => io.lines(),
        }
    }

    pub(crate) fn take_irq_a_edges(&mut self) -> u8 {
        flag(std::mem::take(&mut self.peripherals.if_edge), irq_a::IF_EDGE)
    }

    pub(crate) fn set_control_pins(&mut self, pins: u8, now: Time) {
        if let Io::Later(io) = &mut self.io {
            io.set_control_pins(pins, now);
        }
    }

    pub(crate) fn vidc_clock_hz(&self) -> u32 {
        either!(&self.io, io => io.vidc_clock_hz())
    }

    pub(crate) fn set_hsync_level(&mut self, in_pulse: bool) {
        if let Io::Later(io) = &mut self.io {
            io.in_hsync = in_pulse;
        }
    }

    /// On the A4's own panel, the brightness that each value of VIDC's red gives.
    pub(crate) fn lcd_greys(&self) -> Option<[u8; 16]> {
        if let Io::Later(io) = &self.io { io.lcd_greys() } else { None }
    }

    pub(crate) fn set_joystick(&mut self, port: u8, state: u8) {
        self.peripherals.joysticks.set(port, state);
    }

    pub(crate) fn receive_serial(&mut self, byte: u8, now: Time) {
        either!(&mut self.io, io => io.receive_serial(byte, now));
    }

    pub(crate) fn change_disc(&mut self, drive: u8, disc: Option<Floppy>, now: Time) {
        self.peripherals.drives.change_disc(drive, disc, now);
        either!(&mut self.io, io => io.drives_changed(&self.peripherals.drives, now));
    }

    pub(crate) fn take_notices(&mut self, notices: &mut Vec<Notice>) {
        let printed = self.peripherals.printer.take_printed();
        let sent = either!(&mut self.io, io => io.serial_line().take_sent());
        notices.extend((!printed.is_empty()).then_some(Notice::Printer(printed)));
        notices.extend((!sent.is_empty()).then_some(Notice::Serial(sent)));
    }

    pub fn floppy(&self, drive: u8) -> Option<&Floppy> {
        self.peripherals.drives.disc(drive)
    }

    pub fn floppy_mut(&mut self, drive: u8) -> Option<&mut Floppy> {
        self.peripherals.drives.disc_mut(drive)
    }

    pub fn activity(&self) -> Activity {
        let drives = &self.peripherals.drives;
        let motors = drives.motors();
        let lights = std::array::from_fn(|drive| motors[drive] && drives.selected() == Some(drive as u8));
        let controllers = either!(&self.io, io => io.activity());
        Activity { lights, motors, steps: drives.steps(), cylinders: drives.cylinders(), ..controllers }
    }
}
