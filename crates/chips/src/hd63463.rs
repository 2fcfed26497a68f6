//! Hitachi's HD63463 controller for ST506 hard discs, on a 16-bit bus and in DMA mode.
//!
//! A command takes its parameters from a 16-byte block and leaves its results there; Recall frees the block again.
//! A disc image has no ID fields, so a track is taken to hold records of whatever length Specify gave.
//!
//! Not modelled: rotation, overlapped seeks (each ends with its command), error correction, and the commands that read
//! IDs or open the data buffers, which are refused as invalid.

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::hard_disc::{Geometry, Platters, seek_time};

// The status register's top byte.
const BSY: u8 = 1 << 7;
const CPR: u8 = 1 << 6;
const CED: u8 = 1 << 5;
const SED: u8 = 1 << 4;
const DER: u8 = 1 << 3;
const ABN: u8 = 1 << 2;

const RECALL: u8 = 0x08;
const ENABLE_POLLING: u8 = 0x10;
const DISABLE_POLLING: u8 = 0x18;
const CHECK_DRIVE: u8 = 0x28;
const READ_DATA: u8 = 0x40;
const CHECK_DATA: u8 = 0x48;
const WRITE_DATA: u8 = 0x87;
const COMPARE_DATA: u8 = 0x88;
const WRITE_FORMAT: u8 = 0xA3;
const WRITE_FORMAT_SKEW: u8 = 0xAB;
const SEEK: u8 = 0xC0;
const RECALIBRATE: u8 = 0xC8;
const SPECIFY: u8 = 0xE8;
const ABORT: u8 = 0xF0;

// Codes in the system status byte.
const ABORTED: u8 = 0x04;
const INVALID_COMMAND: u8 = 0x08;
const NOT_INITIALISED: u8 = 0x10;
const WRITE_FAULT: u8 = 0x1C;
const NOT_READY: u8 = 0x20;
const INVALID_CYLINDER: u8 = 0x2C;
const INVALID_HEAD: u8 = 0x3C;
const DATA_ERROR: u8 = 0x4C;
const NOT_HIT: u8 = 0x54;
const TIME_OVER: u8 = 0x58;

// Where things are in Specify's parameters.
const OM1: usize = 1;
const CONNECTED_UNITS: usize = 3;
const LAST_CYLINDER: usize = 4;
const LAST_HEAD: usize = 6;
const LAST_SECTOR: usize = 7;
const RECORD_LENGTH: usize = 8;
// And in those of the commands that take a drive.
const UNIT: usize = 0;
const PHYSICAL_HEAD: usize = 1;
const CYLINDER: usize = 2;
const LOGICAL_HEAD: usize = 4;
const SECTOR: usize = 5;
const COUNT: usize = 6;

/// A thirty-second of a turn at 3,600 rpm.
const SECTOR_TIME: Time = Time::from_micros(520);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Idle,
    /// Until the deadline.
    Working,
    ToHost,
    FromHost,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hd63463 {
    discs: [Option<Geometry>; 2],
    cylinders: [u16; 2],
    specified: Option<[u8; 16]>,
    block: [u8; 16],
    pointer: u8,
    command: u8,
    status: u8,
    phase: Phase,
    deadline: Time,
    #[serde(with = "serde_bytes")]
    buffer: Vec<u8>,
    position: usize,
    sectors_moved: u32,
}

fn word_at(block: &[u8; 16], index: usize) -> u16 {
    u16::from_be_bytes([block[index], block[index + 1]])
}

impl Hd63463 {
    pub fn new(discs: [Option<Geometry>; 2]) -> Self {
        Self { discs, ..Self::default() }
    }

    pub fn reset(&mut self) {
        *self = Self { cylinders: self.cylinders, sectors_moved: self.sectors_moved, ..Self::new(self.discs) };
    }

    pub fn interrupt(&self) -> bool {
        // OM1 masks each cause with the bit in the same place.
        self.status & (CED | SED | DER) & !self.specified.map_or(0xFF, |specified| specified[OM1]) != 0
    }

    pub fn data_request(&self) -> bool {
        matches!(self.phase, Phase::ToHost | Phase::FromHost)
    }

    pub fn is_busy(&self) -> bool {
        self.phase != Phase::Idle
    }

    pub fn sectors_moved(&self) -> u32 {
        self.sectors_moved
    }

    pub fn next_event(&self) -> Time {
        if self.phase == Phase::Working { self.deadline } else { Time::NEVER }
    }

    pub fn status(&self) -> u16 {
        u16::from(self.status | if self.is_busy() { BSY } else { 0 }) << 8
    }

    pub fn peek_result(&self) -> u16 {
        word_at(&self.block, usize::from(self.pointer & 14))
    }

    pub fn read_result(&mut self) -> u16 {
        let value = self.peek_result();
        self.pointer = self.pointer.wrapping_add(2);
        value
    }

    pub fn write_parameter(&mut self, value: u16) {
        if self.status & CPR == 0 && self.pointer < 16 {
            self.block[usize::from(self.pointer & 14)..][..2].copy_from_slice(&value.to_be_bytes());
            self.pointer += 2;
        }
    }

    pub fn peek_data(&self) -> u16 {
        match self.buffer.get(self.position..) {
            Some([low, high, ..]) if self.phase == Phase::ToHost => u16::from_le_bytes([*low, *high]),
            _ => 0xFFFF,
        }
    }

    /// A read with DACK.
    pub fn read_data(&mut self, now: Time) -> u16 {
        let value = self.peek_data();
        if self.phase == Phase::ToHost {
            self.position = self.position.saturating_add(2);
            if self.position >= self.buffer.len() {
                self.work(now + SECTOR_TIME);
            }
        }
        value
    }

    /// A write with DACK.
    pub fn write_data(&mut self, value: u16, now: Time) {
        if self.phase == Phase::FromHost {
            self.buffer.extend(value.to_le_bytes());
            if self.buffer.len() >= self.record_length() {
                self.work(now + SECTOR_TIME);
            }
        }
    }

    pub fn write_command(&mut self, command: u8, now: Time) {
        if command >= ABORT {
            self.command = ABORT;
            return self.end(Err(ABORTED));
        }
        if self.is_busy() {
            return;
        }
        self.command = command;
        self.pointer = 0;
        self.status = CPR;
        self.buffer.clear();
        match command {
            RECALL | ENABLE_POLLING | DISABLE_POLLING => self.status = 0,
            SPECIFY => {
                self.specified = Some(self.block);
                self.block[..2].fill(0);
            }
            CHECK_DRIVE => {
                // Ready, seek complete and track 0.
                let signals = self.unit().map_or(0, |unit| if self.cylinders[unit] == 0 { 0xE0 } else { 0xC0 });
                let unit = self.block[UNIT];
                self.block[..6].copy_from_slice(&[0, 0, unit, 0, signals, 0]);
            }
            SEEK | RECALIBRATE => {
                let from = self.unit().map_or(0, |unit| self.cylinders[unit]);
                self.work(now + SECTOR_TIME + seek_time(from, self.seek_target()));
            }
            _ => self.work(now + SECTOR_TIME),
        }
    }

    fn work(&mut self, until: Time) {
        self.phase = Phase::Working;
        self.deadline = until;
    }

    /// Acorn wires the two drives to units 1 and 2.
    fn unit(&self) -> Result<usize, u8> {
        let unit = usize::from(self.block[UNIT]).wrapping_sub(1);
        self.discs.get(unit).copied().flatten().map(|_| unit).ok_or(NOT_READY)
    }

    fn seek_target(&self) -> u16 {
        if self.command == SEEK { word_at(&self.block, CYLINDER) } else { 0 }
    }

    fn record_length(&self) -> usize {
        128 << self.specified.map_or(1, |specified| (specified[RECORD_LENGTH] & 7).clamp(1, 5))
    }

    /// The results are the system status byte and then the parameters, as far as they got.
    fn end(&mut self, result: Result<(), u8>) {
        self.block.copy_within(..14, 2);
        self.block[..2].copy_from_slice(&[0, result.err().unwrap_or(0)]);
        self.phase = Phase::Idle;
        self.pointer = 0;
        self.status = CPR | CED | if result.is_err() { ABN } else { 0 };
    }

    /// Does what was due at [`Self::next_event`].
    pub fn step(&mut self, platters: &mut dyn Platters, now: Time) {
        if self.phase == Phase::Working
            && let Err(code) = self.execute(platters, now)
        {
            self.end(Err(code));
        }
    }

    fn execute(&mut self, platters: &mut dyn Platters, now: Time) -> Result<(), u8> {
        let specified = self.specified.ok_or(NOT_INITIALISED)?;
        match self.command {
            SEEK | RECALIBRATE => {
                let (unit, target) = (self.unit()?, self.seek_target());
                if target > word_at(&specified, LAST_CYLINDER) & 0x3FF {
                    return Err(INVALID_CYLINDER);
                }
                self.cylinders[unit] = target;
                self.end(Ok(()));
                self.status |= SED;
                self.block[3] = specified[CONNECTED_UNITS];
                Ok(())
            }
            READ_DATA | CHECK_DATA | WRITE_DATA | COMPARE_DATA => self.transfer(&specified, platters, now),
            WRITE_FORMAT | WRITE_FORMAT_SKEW => self.format(&specified, platters),
            _ => Err(INVALID_COMMAND),
        }
    }

    /// Where a sector of the track under the head is in the image.
    fn offset(&self, specified: &[u8; 16], sector: u8) -> Result<u64, u8> {
        let (unit, head) = (self.unit()?, self.block[PHYSICAL_HEAD]);
        if head > specified[LAST_HEAD] {
            return Err(INVALID_HEAD);
        }
        let disc = self.discs[unit].ok_or(NOT_READY)?;
        let (cylinder, length) = (self.cylinders[unit], self.record_length() as u64);
        // A blank drive may be formatted with fewer heads or sectors than it has. Its image must hold only those, as
        // that is the shape that it will next be opened with.
        let heads = disc.heads.min(u32::from(specified[LAST_HEAD]) + 1);
        let track_size = u64::from(disc.sectors) * u64::from(disc.sector_size);
        let track_size = track_size.min((u64::from(specified[LAST_SECTOR]) + 1) * length);
        let track = u64::from(cylinder) * u64::from(heads) + u64::from(head);
        let start = u64::from(sector) * length;
        let offset = track * track_size + start;
        if u32::from(head) >= heads || start + length > track_size || offset + length > disc.size() {
            return Err(TIME_OVER);
        }
        Ok(offset)
    }

    fn transfer(&mut self, specified: &[u8; 16], platters: &mut dyn Platters, now: Time) -> Result<(), u8> {
        let (unit, count) = (self.unit()?, word_at(&self.block, COUNT));
        if count == 0 {
            self.end(Ok(()));
            return Ok(());
        }
        let offset = self.offset(specified, self.block[SECTOR])?;
        if word_at(&self.block, CYLINDER) != self.cylinders[unit] {
            return Err(TIME_OVER);
        }
        let from_host = matches!(self.command, WRITE_DATA | COMPARE_DATA);
        if from_host && self.buffer.len() != self.record_length() {
            self.buffer.clear();
            self.phase = Phase::FromHost;
            return Ok(());
        }
        if self.command == WRITE_DATA {
            platters.write(unit as u8, offset, &self.buffer).then_some(()).ok_or(WRITE_FAULT)?;
        } else {
            let mut data = vec![0; self.record_length()];
            platters.read(unit as u8, offset, &mut data).then_some(()).ok_or(DATA_ERROR)?;
            (self.command != COMPARE_DATA || data == self.buffer).then_some(()).ok_or(NOT_HIT)?;
            self.buffer = data;
        }
        self.sectors_moved = self.sectors_moved.wrapping_add(1);
        self.block[COUNT..][..2].copy_from_slice(&(count - 1).to_be_bytes());
        if self.block[SECTOR] < specified[LAST_SECTOR] {
            self.block[SECTOR] += 1;
        } else {
            self.block[SECTOR] = 0;
            for head in [PHYSICAL_HEAD, LOGICAL_HEAD] {
                self.block[head] = self.block[head].wrapping_add(1);
            }
        }
        if self.command == READ_DATA {
            self.phase = Phase::ToHost;
            self.position = 0;
        } else {
            self.buffer.clear();
            self.work(if from_host { now } else { now + SECTOR_TIME });
        }
        Ok(())
    }

    /// Takes a buffer of IDs, which an image has no place for, and clears the track.
    fn format(&mut self, specified: &[u8; 16], platters: &mut dyn Platters) -> Result<(), u8> {
        self.offset(specified, 0)?;
        if self.buffer.is_empty() {
            self.phase = Phase::FromHost;
            return Ok(());
        }
        let zeros = vec![0; self.record_length()];
        for sector in (0..=specified[LAST_SECTOR]).take(word_at(&self.block, 2).into()) {
            platters
                .write(self.unit()? as u8, self.offset(specified, sector)?, &zeros)
                .then_some(())
                .ok_or(WRITE_FAULT)?;
            self.sectors_moved = self.sectors_moved.wrapping_add(1);
        }
        self.end(Ok(()));
        Ok(())
    }
}
