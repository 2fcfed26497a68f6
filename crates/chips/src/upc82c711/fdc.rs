//! The 82C711's floppy controller: a µPD765 behind a PC's digital output, data rate and digital input registers.
//!
//! This module has the registers, the command and result phases and the seeks; `transfer` has the execution phase.
//! Not modelled: head load times, precompensation, and a write that is cut short by a reset or an overrun, which here
//! leaves the sector or track as it was.

mod transfer;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::floppy_drive::Drives;
use transfer::Transfer;

// Digital output register; below these is the drive's number, and above them are the motors.
const RUNNING: u8 = 1 << 2;
const OUTPUTS_ON: u8 = 1 << 3;
// Main status register; below these, each drive has a bit that is set while it seeks.
const BUSY: u8 = 1 << 4;
const EXECUTING: u8 = 1 << 5;
const TO_HOST: u8 = 1 << 6;
const READY: u8 = 1 << 7;
// ST0.
const EQUIPMENT_CHECK: u8 = 1 << 4;
const SEEK_END: u8 = 1 << 5;
const ABNORMAL: u8 = 1 << 6;
const INVALID: u8 = 1 << 7;
const READY_CHANGED: u8 = 3 << 6;
// ST3.
const TWO_SIDED: u8 = 1 << 3;
const TRACK_0: u8 = 1 << 4;
const DRIVE_READY: u8 = 1 << 5;
const WRITE_PROTECTED: u8 = 1 << 6;

const RATE_500K: u8 = 0;
const RATE_300K: u8 = 1;
const RATE_250K: u8 = 2;
/// Recalibrate gives up after this many steps, so a head on the last three tracks needs two.
const RECALIBRATE_STEPS: u8 = 77;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Command {
    ReadTrack,
    Specify,
    SenseDrive,
    Write {
        deleted: bool,
    },
    Read {
        deleted: bool,
    },
    Recalibrate,
    SenseInterrupt,
    ReadId,
    Format,
    Seek,
    /// The disc's bytes may also be lower, or higher, than the host's.
    Scan {
        lower: bool,
        higher: bool,
    },
    Invalid,
}

impl Command {
    /// With its length in bytes.
    fn of(byte: u8) -> (Self, usize) {
        match byte & 0x1F {
            0x02 => (Self::ReadTrack, 9),
            0x03 => (Self::Specify, 3),
            0x04 => (Self::SenseDrive, 2),
            code @ (0x05 | 0x09) => (Self::Write { deleted: code == 0x09 }, 9),
            code @ (0x06 | 0x0C) => (Self::Read { deleted: code == 0x0C }, 9),
            0x07 => (Self::Recalibrate, 2),
            0x08 => (Self::SenseInterrupt, 1),
            0x0A => (Self::ReadId, 2),
            0x0D => (Self::Format, 6),
            0x0F => (Self::Seek, 3),
            code @ (0x11 | 0x19 | 0x1D) => (Self::Scan { lower: code == 0x19, higher: code == 0x1D }, 9),
            _ => (Self::Invalid, 1),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Goal {
    Cylinder(u8),
    Track0 { steps_left: u8 },
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Unit {
    /// Where the controller believes the head to be.
    cylinder: u8,
    seek: Option<(Goal, Time)>,
    /// What Sense Interrupt Status has yet to report.
    st0: Option<u8>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fdc {
    output: u8,
    rate: u8,
    step_rate: u8,
    non_dma: bool,
    units: [Unit; 4],
    command: Vec<u8>,
    transfer: Option<Transfer>,
    result: VecDeque<u8>,
    result_interrupt: bool,
}

fn flag(set: bool, bit: u8) -> u8 {
    if set { bit } else { 0 }
}

impl Fdc {
    pub fn reset(&mut self, drives: &mut Drives, now: Time) {
        *self = Self { rate: RATE_250K, ..Self::default() };
        self.write_output(0, drives, now);
    }

    fn wants_byte_moved(&self) -> bool {
        self.transfer.as_ref().is_some_and(|transfer| transfer.request)
    }

    pub fn interrupt(&self) -> bool {
        let has_news = self.result_interrupt || self.units.iter().any(|unit| unit.st0.is_some());
        self.output & OUTPUTS_ON != 0 && (has_news || self.non_dma && self.wants_byte_moved())
    }

    pub fn data_request(&self) -> bool {
        self.output & OUTPUTS_ON != 0 && !self.non_dma && self.wants_byte_moved()
    }

    pub fn is_busy(&self) -> bool {
        self.transfer.is_some() || self.units.iter().any(|unit| unit.seek.is_some())
    }

    pub fn next_event(&self) -> Time {
        let seeks = self.units.iter().filter_map(|unit| unit.seek.map(|(_, time)| time));
        seeks.chain(self.transfer.as_ref().map(|transfer| transfer.deadline)).min().unwrap_or(Time::NEVER)
    }

    fn main_status(&self) -> u8 {
        let is_seeking = |unit: &Unit| unit.seek.is_some() || unit.st0.is_some_and(|st0| st0 & SEEK_END != 0);
        let seeking: u8 = self.units.iter().enumerate().map(|(index, unit)| flag(is_seeking(unit), 1 << index)).sum();
        seeking
            | match &self.transfer {
                _ if self.output & RUNNING == 0 => 0,
                Some(transfer) if self.non_dma => {
                    BUSY | EXECUTING | flag(transfer.request, READY) | flag(transfer.is_to_host(), TO_HOST)
                }
                Some(_) => BUSY,
                None if self.result.is_empty() => READY | flag(!self.command.is_empty(), BUSY),
                None => READY | TO_HOST | BUSY,
            }
    }

    pub fn peek(&self, register: u8, drives: &Drives) -> u8 {
        match register & 7 {
            4 => self.main_status(),
            5 => self.result.front().copied().unwrap_or(self.peek_data()),
            7 => 0x7F | flag(drives.disc_has_changed(), 0x80),
            _ => 0xFF,
        }
    }

    pub fn read(&mut self, register: u8, drives: &Drives) -> u8 {
        let value = self.peek(register, drives);
        if register & 7 == 5 {
            self.result.pop_front();
            self.result_interrupt = false;
            if self.non_dma {
                self.read_data(false);
            }
        }
        value
    }

    pub fn write(&mut self, register: u8, value: u8, drives: &mut Drives, now: Time) {
        match register & 7 {
            2 => self.write_output(value, drives, now),
            5 if self.transfer.is_some() && self.non_dma => self.write_data(value, false),
            5 if self.main_status() & (READY | TO_HOST) == READY => {
                self.command.push(value);
                let (command, length) = Command::of(self.command[0]);
                if self.command.len() >= length {
                    let bytes = std::array::from_fn(|index| self.command.get(index).copied().unwrap_or(0));
                    self.command.clear();
                    self.start(command, bytes, drives, now);
                }
            }
            7 => self.rate = value & 3,
            _ => {}
        }
    }

    pub fn peek_data(&self) -> u8 {
        self.transfer.as_ref().map_or(0xFF, |transfer| transfer.data)
    }

    /// A read with DACK, and with TC if it is the last.
    pub fn read_data(&mut self, terminal_count: bool) -> u8 {
        if let Some(transfer) = &mut self.transfer {
            transfer.acknowledge(None, terminal_count);
        }
        self.peek_data()
    }

    /// A write with DACK, and with TC if it is the last.
    pub fn write_data(&mut self, value: u8, terminal_count: bool) {
        if let Some(transfer) = &mut self.transfer {
            transfer.acknowledge(Some(value), terminal_count);
        }
    }

    /// To be called when a disc goes in or comes out.
    pub fn drives_changed(&mut self, drives: &Drives, now: Time) {
        if let Some(transfer) = &mut self.transfer {
            transfer.drives_changed(drives, now);
        }
    }

    fn write_output(&mut self, value: u8, drives: &mut Drives, now: Time) {
        if value & RUNNING == 0 {
            *self = Self { rate: self.rate, step_rate: self.step_rate, non_dma: self.non_dma, ..Self::default() };
        } else if self.output & RUNNING == 0 {
            // READY is tied on, so the first poll after a reset finds that it has changed on every drive.
            (0..4).for_each(|index| self.units[usize::from(index)].st0 = Some(READY_CHANGED | index));
        }
        self.output = value;
        drives.set_motors(value >> 4, now);
        drives.select(Some(value & 3).filter(|drive| value & 0x10 << drive != 0));
        self.drives_changed(drives, now);
    }

    fn start(&mut self, command: Command, bytes: [u8; 9], drives: &mut Drives, now: Time) {
        let unit = &mut self.units[usize::from(bytes[1] & 3)];
        match command {
            Command::Specify => {
                self.step_rate = bytes[1] >> 4;
                self.non_dma = bytes[2] & 1 != 0;
            }
            Command::SenseDrive => self.result.push_back(
                bytes[1] & 7
                    | TWO_SIDED
                    | DRIVE_READY
                    | flag(drives.is_at_track_0(), TRACK_0)
                    | flag(drives.is_write_protected(), WRITE_PROTECTED),
            ),
            Command::Recalibrate | Command::Seek => {
                let recalibrate = Goal::Track0 { steps_left: RECALIBRATE_STEPS };
                let goal = if command == Command::Seek { Goal::Cylinder(bytes[2]) } else { recalibrate };
                unit.seek = Some((goal, now + Time::from_micros(100)));
                unit.st0 = None;
            }
            Command::SenseInterrupt => {
                let news = self.units.iter_mut().find_map(|unit| Some(vec![unit.st0.take()?, unit.cylinder]));
                self.result = news.unwrap_or(vec![INVALID]).into();
            }
            Command::Invalid => self.result.push_back(INVALID),
            _ => self.transfer = Some(Transfer::new(command, bytes, self.rate, drives, now)),
        }
    }

    /// Does the one thing that was due at [`Self::next_event`], as of `now`.
    pub fn step(&mut self, drives: &mut Drives, now: Time) {
        if let Some(index) = self.units.iter().position(|unit| unit.seek.is_some_and(|(_, time)| time <= now)) {
            self.step_head(index, drives, now);
        } else if let Some(result) = self.transfer.as_mut().and_then(|transfer| transfer.step(drives, now)) {
            self.transfer = None;
            self.result = result.into();
            self.result_interrupt = true;
        }
    }

    fn step_head(&mut self, index: usize, drives: &mut Drives, now: Time) {
        let unit_micros = match self.rate {
            RATE_250K => 2000,
            RATE_300K => 1667,
            _ => 1000,
        };
        let next = now + Time::from_micros(unit_micros * u64::from(16 - (self.step_rate & 15)));
        let unit = &mut self.units[index];
        let Some((goal, _)) = unit.seek.take() else { return };
        match goal {
            Goal::Cylinder(target) if target == unit.cylinder => unit.st0 = Some(SEEK_END | index as u8),
            Goal::Cylinder(target) => {
                drives.step(target > unit.cylinder);
                unit.cylinder = if target > unit.cylinder { unit.cylinder + 1 } else { unit.cylinder - 1 };
                unit.seek = Some((goal, next));
            }
            Goal::Track0 { steps_left } if steps_left == 0 || drives.is_at_track_0() => {
                unit.cylinder = 0;
                unit.st0 = Some(SEEK_END | index as u8 | flag(!drives.is_at_track_0(), ABNORMAL | EQUIPMENT_CHECK));
            }
            Goal::Track0 { steps_left } => {
                drives.step(false);
                unit.seek = Some((Goal::Track0 { steps_left: steps_left - 1 }, next));
            }
        }
    }
}
